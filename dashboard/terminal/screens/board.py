"""The main screen: turns keys and clicks into views."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from dashboard.live import lookup
from dashboard.live.frame import Frame, Status, View, other_league
from dashboard.terminal import keymap
from dashboard.terminal.cells import clip
from dashboard.terminal.news import SourceNews
from dashboard.terminal.notices import NO_BOARDS
from dashboard.terminal.screens.panes import PanesScreen
from dashboard.terminal.tasks import start
from dashboard.terminal.widgets.standings import Standings
from dashboard.terminal.widgets.top_bar import TopBar
from leaderboard import AsyncLeaderboard, AsyncServer, LeaderboardError
from leaderboard.model.notation import as_text_cell, plain_number, printable

PROJECTOR_TAB_SECONDS = 10.0
"""How long the projector shows each tab."""
_NOTE_SECONDS = 8


class BoardScreen(PanesScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*keymap.BINDINGS]

    def __init__(
        self, server: AsyncServer, boards: Sequence[str], player: str | None, top: int | None, address: str
    ) -> None:
        super().__init__(server, boards, player, top, address)
        self._going_to_pick = False
        self._fed_boards, self._has_had_news = boards, False

    def on_mount(self) -> None:
        self._tab_timer = self.set_interval(PROJECTOR_TAB_SECONDS, self._cycle_tabs)
        start(self, self._expand_games if self.tabs.names else self._find_boards)

    def _board(self, name: str) -> AsyncLeaderboard:
        board = self.server.board(name)
        return board.season(self.season) if self.season else board

    def _show(self, frame: Frame) -> None:
        super()._show(frame)
        if self._going_to_pick and self.frame is frame and frame.view.player == self.player:
            self._go_to_pick(frame)

    def _open(self, name: str | None) -> None:
        if name is not None:
            self.tabs.open([name])
            self.season = None
            self._reload()

    async def _expand_games(self) -> None:
        self._reload()
        for name in self.tabs.names[1:]:
            with contextlib.suppress(LeaderboardError):
                snapshot = await self.server.board(name).snapshot(count=0)
                self.tabs.expand_game(name, snapshot)
                self.tabs.learn_title(snapshot)
                self.cohorts.learn(snapshot)

    async def _find_boards(self) -> None:
        """Open the server's board if it has one, show the picker if it has several, or wait until it has any."""
        while not self.tabs.names:
            began = time.monotonic()
            try:
                names, status = await self.server.names(), Status("live")
                notice = ("No board is open", "Press b to choose one.") if names else NO_BOARDS
            except LeaderboardError as error:
                names, status, notice = [], Status("failed"), ("The boards cannot be listed", clip(str(error), 400))
            if not (self.watcher.pause or self.tabs.names):
                self.table.notice = notice
                self._show_status(status)
                if len(names) == 1:
                    self._open(names[0])
                elif names:
                    await self.action_boards(names)
                    return
            # The longer the scan took, the longer the wait, so that a large keyspace is not scanned constantly.
            await asyncio.sleep(max(0.5, 20 * (time.monotonic() - began)))

    def _go_to_pick(self, frame: Frame) -> None:
        """Move the cursor to the picked player, switching to their league if needed."""
        snapshot = frame.snapshot
        places = (n for n, entry in enumerate(snapshot.around, snapshot.around_start) if entry.player == self.player)
        position, self._going_to_pick = next(places, None), False
        if position:
            on_screen = 0 <= position - self.table.start < self.table.count
            self.table.go_to(position, None if on_screen else position - self.table.count // 2)
        elif league := other_league(snapshot):
            self.action_tab(self.tabs.include(f"{snapshot.owner}/{league}"))
            self._going_to_pick = True

    def _pick(self, player: str | None) -> None:
        self.player = player
        self._draw_sides()
        self._request_view()

    @property
    def _cycling(self) -> bool:
        return self.projecting and self.is_active and not self.watcher.pause

    def _cycle_tabs(self) -> None:
        if self._cycling:
            self.action_next_tab(1)

    def take_news(self, news: SourceNews) -> None:
        self.banner.show(news.problem)
        # A room that watches a projector needs no notes, but whoever sets it up should see what was chosen.
        if notes := news.notes[: 4 if not self.projecting else 0 if self._has_had_news else 1]:
            seconds = _NOTE_SECONDS / (1 + self.projecting)
            self.notify("\n".join(printable(note[:300]) for note in notes), timeout=seconds, markup=False)
        if news.boards and news.boards != self._fed_boards:
            self._fed_boards, current = news.boards, self.tabs.current
            self.tabs.open(news.boards)
            self.tabs.index = self.tabs.names.index(current) if current in self.tabs.names else 0
            start(self, self._expand_games)
        self._has_had_news = True
        self.watcher.read_now()

    def on_standings_picked(self, event: Standings.Picked) -> None:
        self._pick(event.player)

    def on_top_bar_chosen(self, event: TopBar.Chosen) -> None:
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
        from dashboard.terminal.screens.number_prompt import NumberPrompt

        async def go(rank: int | None) -> None:
            if not (rank and (frame := self.frame)):
                return
            if pause := self.watcher.pause:
                position = pause.position_of_rank(frame.view, rank)
            else:
                board = self._board(frame.view.source[0])
                position = await lookup.position_of_rank(board, rank, out_of_step=frame.snapshot.out_of_step)
            if position is None:
                self._ask_to_resume("go to that rank")
            else:
                self.table.go_to(position, position - self.table.count // 2)

        await self.app.push_screen(NumberPrompt("Go to rank"), lambda rank: start(self, lambda: go(rank), group="rank"))

    def action_pick(self) -> None:
        if self.table.under_cursor is not None:
            self._pick(self.table.under_cursor)

    async def action_find(self) -> None:
        from dashboard.terminal.screens.search import Search

        def found(player: str | None) -> None:
            if player is not None:
                self._pick(player)
                self._find_pick()

        if self.frame and (pause := self.watcher.pause):
            view = self.frame.view
            search = Search(partial(pause.search, view), held_in_part=not pause.holds_everyone(view))
            await self.app.push_screen(search, found)
        elif self.frame:
            # A game's hall has the players of every league.
            name = self.frame.snapshot.owner if self.frame.snapshot.league else self.frame.view.board
            await self.app.push_screen(Search(partial(lookup.search, self._board(name))), found)

    def action_centre(self) -> None:
        self._find_pick()

    def _find_pick(self) -> None:
        self._going_to_pick = self.player is not None
        if self.frame and self._going_to_pick and self.frame.view.player == self.player:
            self._go_to_pick(self.frame)

    def action_back(self) -> None:
        if self.projecting:
            self.action_projector()
        else:
            self._pick(None)

    def action_scorecard(self, pages: int) -> None:
        self.around.turn_page(pages)

    def action_copy(self) -> None:
        if self.frame is None:
            return
        snapshot = self.frame.snapshot
        for row, entry in zip(self.frame.rows, snapshot.rows, strict=True):
            if row.player == self.table.under_cursor:
                numbers = entry.score, *map(entry.values.get, snapshot.values), *map(entry.rounds.get, snapshot.rounds)
                cells = ("" if number is None else plain_number(number) for number in numbers)
                # A name must not turn into a formula where it is pasted.
                self.app.copy_to_clipboard("\t".join((str(row.rank), as_text_cell(printable(row.player)), *cells)))
                self.notify(f"Copied the row of {clip(row.name, 40)}", timeout=2, markup=False)

    def _season_of(self, tab: str) -> str | None:
        """The season that a tab would open in. It carries over only within a game."""
        same_game = self.frame and tab.startswith(self.frame.snapshot.owner + "/")
        return self.season if same_game or self.tabs.game else None

    def action_tab(self, index: int) -> None:
        if index < len(self.tabs.names) and index != self.tabs.index:
            self.tabs.index = index
            self.season = self._season_of(self.tabs.names[index])
            self._tab_timer.reset()
            self._reload()

    def action_next_tab(self, step: int) -> None:
        self.action_tab((self.tabs.index + step) % max(1, len(self.tabs.names)))

    def action_season(self, back: int) -> None:
        async def step(name: str) -> None:
            labels = [season.label for season in await self.server.board(name).seasons()]
            # A season that expired while on screen counts as older than all that are kept.
            index = (labels.index(self.season) if self.season in labels else len(labels) if self.season else 0) + back
            if 0 <= index < len(labels):
                self.season = labels[index] if index else None
                self._reload()
            elif back > 0:
                self.notify("No earlier season is kept." if labels else "This board has no seasons.", timeout=2)

        if self.watcher.pause:
            self._ask_to_resume("see another season")
        elif (name := self.tabs.current) is not None:
            start(self, lambda: step(name))

    async def action_boards(self, names: list[str] | None = None) -> None:
        from dashboard.terminal.screens.picker import Picker

        if self.watcher.pause:
            self._ask_to_resume("open another board")
        else:
            await self.app.push_screen(Picker(self.server, names), self._open)

    def action_pause(self) -> None:
        if self.watcher.pause:
            self.workers.cancel_group(self, "pause")
            self.watcher.resume()
        else:
            views = (View(tab, cohort=self.cohorts.number(tab, self._season_of(tab))) for tab in self.tabs.names)
            start(self, self.watcher.begin_pause([view.source[0] for view in views]), group="pause")

    def _ask_to_resume(self, purpose: str) -> None:
        self.notify(f"To {purpose}, press p to resume first.", timeout=3)

    def action_full_width(self) -> None:
        self.toggle_class("-full-width")
        self._draw_sides()

    def action_projector(self) -> None:
        self.toggle_class("-projector")
        self._tab_timer.reset()
        self._reload()

    async def action_help(self) -> None:
        from dashboard.terminal.screens.help import Help

        await self.app.push_screen(Help())
