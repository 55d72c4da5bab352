"""Describes a board: its rules in words, the seasons that wait for a job, its bans and its keys."""

import asyncio
import time
from collections.abc import Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from dashboard.live.description import Description, read_description
from dashboard.live.rule_words import rule_words
from dashboard.live.table import counted
from dashboard.terminal.cells import Line, clip, show_bytes, wrapped
from dashboard.terminal.grid import grid
from dashboard.terminal.tasks import start
from dashboard.terminal.widgets.pane import ScrollingPane
from leaderboard import AsyncLeaderboard, LeaderboardError, StoredKey, printable, show_duration

_REFRESH_SECONDS, _PAUSE_FOR_A_READ = 1.0, 10
_MOST_BANS, _MOST_SEASONS, _SUBJECT = 200, 12, 9
_TYPES = {"zset": "sorted set"}


def _listed(names: list[str], most: int) -> str:
    listed = " · ".join(clip(name, 64) for name in names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


def _paragraphs(found: Description) -> Iterator[tuple[str, str, str]]:
    """Each paragraph has a subject, a text and a style."""
    yield from ((subject, text, "plain") for subject, text in rule_words(found.snapshot))
    if found.snapshot.out_of_step:
        advice = "Another program wrote here, so the ties are not settled until `ranktop repair` has run."
        yield "Repair", advice, "gold"
    if found.jobs == {} and (found.snapshot.season or found.snapshot.rules.ends):
        yield "Jobs", "None has claimed a season.", "plain"
    for number, (job, seasons) in enumerate((found.jobs or {}).items()):
        labels = _listed([season.label for season in seasons], _MOST_SEASONS)
        state = f"has {counted(len(seasons), 'season')} waiting: {labels}" if seasons else "has no season waiting."
        yield "Jobs" * (not number), f"{job} {state}", "gold" if seasons else "plain"
    if found.bans is not None:
        yield "Bans", f"{len(found.bans):,}: {_listed(found.bans, _MOST_BANS)}" if found.bans else "None.", "plain"


def _key_lines(keys: list[StoredKey], width: int) -> list[Line]:
    sizes = [key.memory for key in keys if key.memory is not None]
    heading = counted(len(keys), "key") + (f", {show_bytes(sum(sizes))}" if sizes else "")
    rows = [[(heading, "plain!"), *((title, "muted") for title in ("Type", "Length", "Memory" * bool(sizes), "TTL"))]]
    for key in keys:
        length = "" if key.length is None or key.type == "string" else f"{key.length:,}"
        memory = "" if key.memory is None else show_bytes(key.memory)
        ttl = ("none", "muted") if key.ttl is None else (show_duration(key.ttl), "plain")
        rows.append(
            [(key.name, "plain"), (_TYPES.get(key.type, key.type), "muted"), (length, "plain"), (memory, "plain"), ttl]
        )
    return grid(rows, "l<>>>", width, optional=[(1,), (2,)])


class DescriptionPane(ScrollingPane):
    found: Description | None = None
    problem = ""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._board_name = name

    def draw(self) -> None:
        found, width = self.found, self.inner_width
        name = clip(found.snapshot.owner if found else self._board_name, width // 2)
        title: Line = ("Describe ", "plain!"), (name, "primary!")
        if self.problem or not (found and found.snapshot.exists):
            absent = "There is no such board now" if found else "Reading…"
            notice = ("The board cannot be described", self.problem) if self.problem else (absent, "")
            self.paint_scrolled([line for line, _ in self.message(*notice)], title)
            return
        lines: list[Line] = [
            ((("" if number else subject).ljust(_SUBJECT), "muted"), (part, style))
            for subject, text, style in _paragraphs(found)
            for number, part in enumerate(wrapped(printable(text), width - _SUBJECT))
        ]
        self.paint_scrolled([*lines, (), *(_key_lines(found.keys, width) if found.keys else ())], title)


class Describe(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,i,enter", "dismiss", priority=True),
        Binding("q", "app.quit"),
    ]

    def __init__(self, board: AsyncLeaderboard) -> None:
        super().__init__()
        self._board, self.pane = board, DescriptionPane(board.name)

    def compose(self) -> ComposeResult:
        yield self.pane

    def on_mount(self) -> None:
        self.set_focus(self.pane)
        start(self, self._keep_reading)

    async def _keep_reading(self) -> None:
        while True:
            began = time.monotonic()
            try:
                self.pane.found, self.pane.problem = await read_description(self._board, self.pane.found), ""
                took = time.monotonic() - began
            except LeaderboardError as error:
                self.pane.problem, took = clip(str(error), 400), 0
            self.pane.draw()
            await asyncio.sleep(max(_REFRESH_SECONDS, _PAUSE_FOR_A_READ * took))
