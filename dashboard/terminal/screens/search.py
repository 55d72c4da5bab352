"""Finds a player. Matches are listed as they arrive, and the user can keep typing meanwhile."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.screen import ModalScreen
from textual.widgets import Input

from dashboard.terminal.cells import Line, clip, spread
from dashboard.terminal.tasks import start
from dashboard.terminal.widgets.pane import WHEEL_ROWS, Pane, PaneLine
from leaderboard import LeaderboardError, Match

MOST_MATCHES = 200
_TYPING_PAUSE = 0.08
_INVITATION = "Type part of an id or username."


class MatchList(Pane):
    class Clicked(Message):
        """A match was clicked, and now has the cursor."""

    def __init__(self) -> None:
        super().__init__()
        self.matches: list[Match] = []
        self._first = self.cursor = 0
        self._notice, self._footnote = _INVITATION, ""

    @property
    def _shown(self) -> list[Match]:
        return self.matches[self._first : self._first + self.inner_height]

    def show(self, notice: str, footnote: str = "") -> None:
        """The notice shows only while there are no matches."""
        self._notice, self._footnote = notice, footnote
        self.draw()

    def move(self, rows: int) -> None:
        self.cursor += rows
        self.draw()

    def draw(self) -> None:
        self.cursor = max(0, min(self.cursor, len(self.matches) - 1))
        self._first = max(0, self.cursor - self.inner_height + 1, min(self._first, self.cursor))
        body = [self._line(match, index == self.cursor) for index, match in enumerate(self._shown, self._first)]
        footnote: Line = ((self._footnote, "muted"),) if self._footnote else ()
        self.paint(body or self.message(self._notice, style="muted"), (("Find a player", "plain!"),), footnote)

    def _line(self, match: Match, has_cursor: bool) -> PaneLine:
        name, width = match.username or match.player, self.inner_width - 2
        player: Line = ((clip(match.player, width // 2), "muted"),) if name != match.player else ()
        line = ("› " if has_cursor else "  ", "primary!"), *spread(((clip(name, width), "plain"),), player, width)
        return line, "cursor" * has_cursor

    def on_click(self, event: events.Click) -> None:
        if 0 <= event.y - 1 < len(self._shown):
            self.cursor = self._first + event.y - 1
            self.post_message(self.Clicked())

    def turn_wheel(self, notches: int) -> None:
        self.move(notches * WHEEL_ROWS)


class Search(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", priority=True),
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-10)"),
        Binding("pagedown", "move(10)"),
    ]

    def __init__(
        self,
        find: Callable[[str], AsyncIterator[Match]],
        *,
        prepare: Callable[[], Awaitable[None]] | None = None,
        is_partial: bool = False,
    ) -> None:
        """`prepare` runs as the dialog opens. `is_partial` says that `find` covers only the players of a pause."""
        super().__init__()
        self._list = MatchList()
        self._find, self._prepare, self._is_partial = find, prepare, is_partial
        self._searching = self._choose_first = False

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Input(placeholder="Id or username", max_length=256)
            yield self._list

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))
        start(self, self._read_ahead)

    async def _read_ahead(self) -> None:
        if self._prepare:
            with suppress(LeaderboardError):  # The first search meets the same error, and shows it.
                await self._prepare()

    def action_move(self, rows: int) -> None:
        self._list.move(rows)

    def _choose(self) -> None:
        if self._list.matches and self.is_current:
            self.dismiss(self._list.matches[self._list.cursor].player)

    def on_match_list_clicked(self) -> None:
        self._choose()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list.matches, self._list.cursor = [], 0
        self._searching, self._choose_first = bool(event.value), False
        self._list.show("Searching…" if event.value else _INVITATION)
        start(self, lambda: self._search(event.value), group="search")

    def on_input_submitted(self) -> None:
        # If Enter comes before any match has arrived, choose the first that does.
        self._choose_first = self._searching and not self._list.matches
        self._choose()

    async def _search(self, text: str) -> None:
        if not text:
            return
        await asyncio.sleep(_TYPING_PAUSE)
        matches = self._list.matches
        try:
            async for match in self._find(text):
                matches.append(match)
                if self._choose_first:
                    self._choose()
                    return
                if len(matches) == MOST_MATCHES:
                    self._list.show("", f"the first {MOST_MATCHES}; type more to narrow them")
                    return
                self._list.show("", f"{len(matches)} so far…")
            footnotes = [f"{len(matches)} found"] * bool(matches) + ["resume to search everyone"] * self._is_partial
            self._list.show("Nobody matches" + " among the paused rows" * self._is_partial + ".", " · ".join(footnotes))
        except LeaderboardError as error:
            self._list.show(clip(str(error), 300))
        self._searching = False
