"""Finds a player. Matches are listed as they arrive, and the user can keep typing meanwhile."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from dashboard.terminal.cells import Line, clip, spread
from dashboard.terminal.tasks import start
from dashboard.terminal.widgets.choices import Choices
from leaderboard import LeaderboardError, Match

MOST_MATCHES = 200
_TYPING_PAUSE = 0.08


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
        matches: Callable[[str], AsyncIterator[Match]],
        *,
        prepare: Callable[[], Awaitable[None]] | None = None,
        is_partial: bool = False,
    ) -> None:
        """`prepare` runs as it opens. `is_partial` says that `matches` covers only the players that a pause holds."""
        super().__init__()
        self.choices = Choices("Find a player", self._describe)
        self._matches, self._prepare, self._is_partial = matches, prepare, is_partial
        self._usernames: dict[str, str | None] = {}
        self._searching = self._choose_first = False
        self.choices.notice = "Type part of an id or username."

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Input(placeholder="Id or username", max_length=256)
            yield self.choices

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))
        start(self, self._read_ahead)

    async def _read_ahead(self) -> None:
        if self._prepare:
            with suppress(LeaderboardError):  # The first search meets the same error, and shows it.
                await self._prepare()

    def action_move(self, rows: int) -> None:
        self.choices.move(rows)

    def choose(self) -> None:
        if self.choices.items and self.is_current:
            self.dismiss(self.choices.items[self.choices.cursor])

    def on_choices_clicked(self) -> None:
        self.choose()

    def _describe(self, item: str, inner_width: int) -> Line:
        username = self._usernames.get(item) or item
        return spread(
            ((clip(username, inner_width), "plain"),),
            ((clip(item, inner_width // 2), "muted"),) * (username != item),
            inner_width,
        )

    def on_input_changed(self, event: Input.Changed) -> None:
        self.choices.items, self.choices.cursor, self._usernames = [], 0, {}
        self._searching, self._choose_first = bool(event.value), False
        self._set_notice("Searching…" if event.value else "Type part of an id or username.")
        start(self, lambda: self._search(event.value), group="search")

    def on_input_submitted(self) -> None:
        # If Enter comes before any match has arrived, choose the first that does.
        self._choose_first = self._searching and not self.choices.items
        self.choose()

    async def _search(self, text: str) -> None:
        if not text:
            return
        await asyncio.sleep(_TYPING_PAUSE)
        items = self.choices.items
        try:
            async for match in self._matches(text):
                items.append(match.player)
                self._usernames[match.player] = match.username
                if self._choose_first:
                    self.choose()
                    return
                if len(items) == MOST_MATCHES:
                    self._set_notice("", f"the first {MOST_MATCHES}; type more to narrow them")
                    return
                self._set_notice("", f"{len(items)} so far…")
            footnotes = [f"{len(items)} found"] * bool(items) + ["resume to search everyone"] * self._is_partial
            self._set_notice(
                "Nobody matches" + " among the paused rows" * self._is_partial + ".", " · ".join(footnotes)
            )
        except LeaderboardError as error:
            self._set_notice(clip(str(error), 300))
        self._searching = False

    def _set_notice(self, notice: str, footnote: str = "") -> None:
        self.choices.notice, self.choices.footnote = notice, footnote
        self.choices.draw()
