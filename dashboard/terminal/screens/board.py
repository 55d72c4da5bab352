"""The main screen: passes frames to the panes, and turns keys into views."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.screen import Screen

from dashboard.live.feed import FRAME, Feed
from dashboard.live.frame import Frame, Status, View, other_league
from dashboard.live.tabs import Tabs
from dashboard.terminal import keymap
from dashboard.terminal.cells import clip
from dashboard.terminal.notices import NO_BOARDS
from dashboard.terminal.tasks import start
from dashboard.terminal.widgets.countdown import Countdown
from dashboard.terminal.widgets.hints import Hints
from dashboard.terminal.widgets.masthead import Masthead
from dashboard.terminal.widgets.neighbourhood import Neighbourhood
from dashboard.terminal.widgets.podium import Podium
from dashboard.terminal.widgets.standings import Standings
from dashboard.terminal.widgets.ticker import Ticker
from leaderboard import AsyncLeaderboard, AsyncServer, LeaderboardError
from leaderboard.notation import as_text_cell, plain_number, printable

SIDE_SECONDS = 0.09
CALM_FRAME = 0.5
"""Seconds between frames on a projector, and behind a dialog."""
PROJECTOR_TURN = 10.0


class BoardScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*keymap.BINDINGS]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (80, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (20, "-medium"), (32, "-tall"), (44, "-towering")]  # noqa: RUF012

    def __init__(
        self, server: AsyncServer, boards: Sequence[str], player: str | None, top: int | None, address: str
    ) -> None:
        super().__init__()
        self.server, self.player, self.tabs = server, player, Tabs(boards)
        self.season: str | None = None
        self.frame: Frame | None = None
        self.feed = Feed(server, self._show, self._show_status, self._announce)
        self.masthead, self.table, self.podium = Masthead(self.tabs, address), Standings(top), Podium()
        self.countdown, self.around, self.ticker, self.hints = Countdown(), Neighbourhood(), Ticker(), Hints()
        self._sides_drawn = 0.0
        self._seeking = False

    def compose(self) -> ComposeResult:
        yield self.masthead
        with Container(id="panes"):
            yield self.table
            with Vertical(id="side"):
                yield from (self.countdown, self.around, self.ticker)
        yield self.podium
        yield self.hints

    def on_mount(self) -> None:
        self._turn = self.set_interval(PROJECTOR_TURN, self._cycle)
        self._draw_sides()
        start(self, self.feed.run)
        start(self, self._unfold_games if self.tabs.names else self._find_boards)

    @property
    def projecting(self) -> bool:
        return self.has_class("-projector")

    def _board(self, name: str) -> AsyncLeaderboard:
        board = self.server.board(name)
        return board.season(self.season) if self.season else board

    def _ask(self) -> None:
        """Tell the feed what the panes need now."""
        if self.tabs.current is not None and (self.podium if self.projecting else self.table).depth:
            window = (1, self.podium.count) if self.projecting else (self.table.start, self.table.count)
            self.feed.frame_time = CALM_FRAME if self.projecting or not self.is_active else FRAME
            self.feed.show(View(self.tabs.current, self.season, *window, self.player, self.around.neighbours))

    def _show(self, frame: Frame) -> None:
        if self.tabs.unfold(frame.view.board, frame.snapshot) or self.tabs.fold(frame.view.board, frame.snapshot):
            self._switch()
            return
        last, self.frame = self.frame, frame
        if self.projecting:
            self.podium.show(frame)
        else:
            self.table.show(frame)
        if self._seeking and frame.view.player == self.player:
            self._seek(frame)
        if last is None or last.view != frame.view or time.monotonic() - self._sides_drawn >= SIDE_SECONDS:
            self._draw_sides()
        self._ask()

    def _draw_sides(self) -> None:
        frame, self._sides_drawn = self.frame, time.monotonic()
        self.set_class(self.player is not None, "-picked")
        for pane in (self.countdown, self.around, self.ticker):
            pane.show(frame)
        self.masthead.frame = frame if self.has_class("-narrow") else None
        self.masthead.draw()
        seasons = bool(frame and frame.snapshot.season)
        self.hints.show(keymap.hints(tabs=len(self.tabs.names) > 1, seasons=seasons, projector=self.projecting))

    def _show_status(self, status: Status) -> None:
        for pane in (self.masthead, self.table, self.podium):
            pane.status = status
            pane.draw()
        self._draw_sides()

    def _announce(self, headline: str) -> None:
        self.notify(headline, title="The season is over", timeout=8, markup=False)

    def _switch(self) -> None:
        """Start afresh on the current tab and season."""
        self.frame = self.table.notice = None
        self.table.clear()
        self.table.draw()
        if self.tabs.names:
            self.podium.heading = " · ".join(filter(None, (self.tabs.game, self.tabs.titles[self.tabs.index])))
        self.podium.show(None)
        self._draw_sides()
        self._ask()

    def _open(self, name: str | None) -> None:
        if name is not None:
            self.tabs.open([name])
            self.season = None
            self._switch()

    async def _unfold_games(self) -> None:
        self._switch()
        for name in self.tabs.names[1:]:
            with contextlib.suppress(LeaderboardError):
                self.tabs.unfold(name, await self.server.board(name).snapshot(count=0))

    async def _find_boards(self) -> None:
        """Open the only board, offer the several, or wait for the first."""
        while not self.tabs.names:
            began = time.monotonic()
            try:
                names = await self.server.names()
                self.table.notice = ("No board is open", "Press b to choose one.") if names else NO_BOARDS
                self._show_status(Status("live"))
            except LeaderboardError as error:
                names, self.table.notice = [], ("The boards cannot be listed", clip(str(error), 400))
                self._show_status(Status("failed"))
            if len(names) == 1 and not self.tabs.names:
                self._open(names[0])
            elif names:
                await self.action_boards(names)
                return
            # A scan of a large keyspace is repeated the less often.
            await asyncio.sleep(max(0.5, 20 * (time.monotonic() - began)))

    def _seek(self, frame: Frame) -> None:
        seen = frame.snapshot
        places = (n for n, entry in enumerate(seen.around, seen.around_start) if entry.player == self.player)
        position, self._seeking = next(places, None), False
        if position:
            on_screen = 0 <= position - self.table.start < self.table.count
            self.table.go_to(position, None if on_screen else position - self.table.count // 2)
        elif league := other_league(seen):
            self.action_tab(self.tabs.include(f"{seen.owner}/{league}"))
            self._seeking = True

    def _pick(self, player: str | None) -> None:
        self.player = player
        self._draw_sides()
        self._ask()

    def _cycle(self) -> None:
        if self.projecting and self.is_active and self.podium.status.state != "paused":
            self.action_next_tab(1)

    def on_pane_resized(self) -> None:
        self._ask()

    def on_standings_scrolled(self) -> None:
        self._ask()

    def on_standings_picked(self, event: Standings.Picked) -> None:
        self._pick(event.player)

    def on_masthead_chosen(self, event: Masthead.Chosen) -> None:
        self.action_tab(event.tab)

    def action_cursor(self, rows: int) -> None:
        self.table.go_to(self.table.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.table.scroll_by(pages * self.table.count)

    def action_first(self) -> None:
        self.table.go_to(1)

    def action_last(self) -> None:
        self.table.go_to(self.frame.snapshot.size if self.frame else 1)

    def action_top(self, change: int) -> None:
        self.table.resize_top(change)

    async def action_rank(self) -> None:
        from dashboard.terminal.screens.rank_prompt import RankPrompt

        async def go(rank: int | None) -> None:
            if rank and self.tabs.current is not None:
                position = await self._board(self.tabs.current).position_of_rank(rank)
                self.table.go_to(position, position - self.table.count // 2)

        await self.app.push_screen(RankPrompt(), lambda rank: start(self, lambda: go(rank), group="rank"))

    def action_pick(self) -> None:
        if self.table.under_cursor is not None:
            self._pick(self.table.under_cursor)

    async def action_find(self) -> None:
        from dashboard.terminal.screens.search import Search

        def found(player: str | None) -> None:
            if player is not None:
                self._pick(player)
                self.action_centre()

        if self.frame:
            # A game's hall has the players of every league.
            name = self.frame.snapshot.owner if self.frame.snapshot.league else self.frame.view.board
            await self.app.push_screen(Search(self._board(name)), found)

    def action_centre(self) -> None:
        self._seeking = self.player is not None
        if self.frame and self._seeking and self.frame.view.player == self.player:
            self._seek(self.frame)

    def action_back(self) -> None:
        if self.projecting:
            self.action_projector()
        else:
            self._pick(None)

    def action_copy(self) -> None:
        for row in self.frame.rows if self.frame else ():
            if row.player == self.table.under_cursor:
                # A name must not turn into a formula where it is pasted.
                self.app.copy_to_clipboard(
                    f"{row.rank}\t{as_text_cell(printable(row.player))}\t{plain_number(row.score)}"
                )
                self.notify(f"Copied the row of {clip(row.name, 40)}", timeout=2, markup=False)

    def action_tab(self, index: int) -> None:
        if index < len(self.tabs.names) and index != self.tabs.index:
            self.tabs.index = index
            same_game = self.frame and self.tabs.names[index].startswith(self.frame.snapshot.owner + "/")
            if not (same_game or self.tabs.game):
                self.season = None
            self._turn.reset()
            self._switch()

    def action_next_tab(self, step: int) -> None:
        self.action_tab((self.tabs.index + step) % max(1, len(self.tabs.names)))

    def action_season(self, back: int) -> None:
        async def step(name: str) -> None:
            labels = [season.label for season in await self.server.board(name).seasons()]
            # A season that has expired while on screen lies beyond the oldest.
            index = (labels.index(self.season) if self.season in labels else len(labels) if self.season else 0) + back
            if 0 <= index < len(labels):
                self.season = labels[index] if index else None
                self._switch()
            elif back > 0:
                self.notify("No earlier season is kept." if labels else "This board has no seasons.", timeout=2)

        if (name := self.tabs.current) is not None:
            start(self, lambda: step(name))

    async def action_boards(self, names: list[str] | None = None) -> None:
        from dashboard.terminal.screens.picker import Picker

        await self.app.push_screen(Picker(self.server, names), self._open)

    def action_pause(self) -> None:
        self.feed.toggle_pause()

    def action_projector(self) -> None:
        self.toggle_class("-projector")
        self._turn.reset()
        self._switch()

    async def action_help(self) -> None:
        from dashboard.terminal.screens.help import Help

        await self.app.push_screen(Help())
