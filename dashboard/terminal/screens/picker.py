"""Chooses among the server's boards. Sizes and times are read only for the lines on screen."""

import asyncio
import time

from textual.widgets import Input

from dashboard.terminal.cells import Line, clip, spread
from dashboard.terminal.screens.chooser import Chooser
from dashboard.terminal.tasks import start
from leaderboard import AsyncServer, LeaderboardError, Summary
from leaderboard.model.notation import show_duration


class Picker(Chooser):
    HEADING = "Boards"
    PROMPT = "Type to filter"

    def __init__(self, server: AsyncServer, names: list[str] | None = None) -> None:
        super().__init__()
        self._server, self._names, self._filter = server, names, ""
        self._summaries: dict[str, Summary] = {}
        self.choices.notice = "Looking…"

    def describe(self, item: str, inner_width: int) -> Line:
        summary = self._summaries.get(item)
        name: Line = ((clip(item, inner_width), "plain"),)
        if summary is None:
            return name
        left = "no expiry" if summary.time_left is None else show_duration(summary.time_left)
        left = "final" if summary.rules.ends and summary.time_left == 0 else left
        leagues = len(summary.rules.leagues)
        facts = (f"{summary.size:,} player{'s' if summary.size != 1 else ' '}", "plain"), (left.rjust(13), "muted")
        return spread(
            (*name, (f"  {leagues} leagues" * bool(leagues), "accent")), facts[: 1 + (inner_width > 44)], inner_width
        )

    def on_mount(self) -> None:
        start(self, self._keep_current)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._filter, self.choices.cursor = event.value.lower(), 0
        self._list()

    def _list(self) -> None:
        if self._names is not None:
            items = self.choices.items = [name for name in self._names if self._filter in name.lower()]
            self.choices.notice = "No board matches." if self._names else "This server has no boards."
            self.choices.footnote = f"{len(items):,} of {len(self._names):,} · ⏎ open · Esc close"
        self.choices.draw()

    async def _keep_current(self) -> None:
        read_at, listed = 0.0, False
        while True:
            try:
                if not listed:
                    self._names = await self._server.names() if self._names is None else self._names
                    self._list()
                    listed = True
                visible_items = self.choices.visible_items
                if time.monotonic() - read_at > 1 or not self._summaries.keys() >= set(visible_items):
                    self._summaries = {summary.name: summary for summary in await self._server.boards(visible_items)}
                    read_at = time.monotonic()
                    self.choices.draw()
            except LeaderboardError as error:
                self.choices.notice, self._summaries = clip(str(error), 300), {}
                self.choices.draw()
                await asyncio.sleep(1)
            await asyncio.sleep(0.05)
