"""The main screen: turns keys and clicks into views."""

import time
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import BindingType

from dashboard.live import lookup
from dashboard.live.frame import Frame, View, other_league
from dashboard.terminal import keymap
from dashboard.terminal.cells import clip
from dashboard.terminal.screens.panes import Opening
from dashboard.terminal.screens.sources import SourcesScreen
from dashboard.terminal.tasks import start
from dashboard.terminal.widgets.standings import Standings
from dashboard.terminal.widgets.top_bar import TopBar
from leaderboard import AsyncLeaderboard, AsyncServer
from leaderboard.model.notation import as_text_cell, plain_number, printable

PAGE_SECONDS = 8.0
"""How long the projector shows each page."""


class BoardScreen(SourcesScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*keymap.bindings(keymap.BOARD, "tab")]

    def __init__(self, server: AsyncServer, opening: Opening) -> None:
        super().__init__(server, opening)
        self._going_to_pick = False

    def on_mount(self) -> None:
        self._page_timer = self.set_interval(PAGE_SECONDS, self._turn_page)

    @property
    def key_groups(self) -> keymap.Groups:
        return keymap.available(keymap.BOARD, [name for name, is_there in self._features().items() if is_there])

    def _features(self) -> dict[str, object]:
        frame, scoring = self.frame, self.editing and self.editing.takes_scores
        return {
            "tabs": len(self.tabs.names) > 1,
            "tab numbers": len(self.tabs.names) > 1 and not scoring,
            "seasons": frame and frame.snapshot.season,
            "columns": frame and frame.table.columns,
            "scoring": scoring,
            "freezing": self.editing and self.editing.can_freeze,
        }

    async def take_key(self, event: events.Key) -> bool:
        """Returns True if the key was an edit's."""
        return bool(self.editing and await self.editing.take_key(event))

    def _board(self, name: str) -> AsyncLeaderboard:
        board = self.server.board(name)
        return board.season(self.season) if self.season else board

    def _show(self, frame: Frame) -> None:
        super()._show(frame)
        if self._going_to_pick and self.frame is frame and frame.view.player == self.player:
            self._go_to_pick(frame)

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
        self.player, self._picked_here = player, True
        self._draw_sides()
        self.request_view()

    def _turn_page(self) -> None:
        """The projector goes through a board's pages, and then to the next tab. A reveal keeps it where it is."""
        is_held = self.watcher.pause or self.projector.reveal.is_on(time.monotonic())
        if self.projecting and self.is_active and not is_held:
            if not self.projector.next_page():
                self._cycle_tabs()
            self.request_view()

    def _cycle_tabs(self) -> None:
        self.action_next_tab(1)

    def _go_to_page(self, page: int) -> None:
        self.projector.go_to_page(page)
        self._page_timer.reset()
        self.request_view()

    def on_standings_picked(self, event: Standings.Picked) -> None:
        self._pick(event.player)

    def on_top_bar_chosen(self, event: TopBar.Chosen) -> None:
        self.action_tab(event.tab)

    def action_cursor(self, rows: int) -> None:
        if self.projecting:
            self._go_to_page(self.projector.page + rows)
        else:
            self.table.go_to(self.table.cursor + rows)

    def action_page(self, pages: int) -> None:
        if self.projecting:
            self._go_to_page(self.projector.page + pages)
        else:
            self.table.scroll_by(pages * self.table.count)

    def action_first(self) -> None:
        if self.projecting:
            self._go_to_page(0)
        else:
            self.table.go_to(1)

    def action_last(self) -> None:
        if self.projecting:
            self._go_to_page(-1)
        else:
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
        if self.table.under_cursor is not None and not self.projecting:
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
            players = lookup.PlayerSearch(self.server, self._board(name))
            await self.app.push_screen(Search(players.matches, prepare=players.prepare), found)

    def action_centre(self) -> None:
        self._find_pick()

    def _find_pick(self) -> None:
        self._going_to_pick = self.player is not None
        if self.frame and self._going_to_pick and self.frame.view.player == self.player:
            self._go_to_pick(self.frame)

    async def action_back(self) -> None:
        """Esc undoes the last step: the projector, a chart, the pick, and then the opening of the board."""
        if self.projecting:
            self.action_projector()
        elif self.chart.kind:
            self.action_chart(self.chart.kind)
        elif self.player is not None and (self._picked_here or not self._overview):
            self._pick(None)
        elif self._overview or not self.editing:
            await self.action_boards()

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
            self._page_timer.reset()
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

    def action_pause(self) -> None:
        if self.watcher.pause:
            self.workers.cancel_group(self, "pause")
            self.watcher.resume()
        else:
            seasons = {tab: self._season_of(tab) for tab in self.tabs.names}
            views = [View(tab, season, cohort=self.cohorts.number(tab, season)) for tab, season in seasons.items()]
            start(self, self.watcher.begin_pause(views), group="pause")

    def action_projector(self) -> None:
        self.toggle_class("-projector")
        self._page_timer.reset()
        self._reload()

    async def action_help(self) -> None:
        from dashboard.terminal.screens.help import Help

        await self.app.push_screen(Help(self.key_groups))
