"""The main screen: passes the watcher's frames to the panes, and keys and clicks to the part that they are for."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip

from dashboard.live import lookup
from dashboard.live.cohorts import Place
from dashboard.live.frame import Chart, Frame, Status, View
from dashboard.live.notes import note_text
from dashboard.live.reads import board_of
from dashboard.live.tabs import Tabs
from dashboard.live.watcher import FRAME_SECONDS, Watcher
from dashboard.terminal import keymap
from dashboard.terminal.cells import clip
from dashboard.terminal.screens.main import available_keys
from dashboard.terminal.screens.main.navigator import Navigator
from dashboard.terminal.screens.main.panes import Panes
from dashboard.terminal.screens.main.sources import Sources
from dashboard.terminal.screens.main.tour import Tour
from dashboard.terminal.screens.opening import Opening
from dashboard.terminal.tasks import start
from dashboard.terminal.widgets.standings import Standings
from dashboard.terminal.widgets.top_bar import TopBar
from leaderboard import AsyncServer, Entry, Snapshot, as_text_cell, plain_number, printable, unix_seconds

if TYPE_CHECKING:
    from dashboard.live.editing.conventions import Permission
    from dashboard.terminal.screens.main.edit_keys import EditKeys

PAGE_SECONDS = 8.0
"""How long the projector shows each page."""
SIDE_SECONDS = 1 / 3
"""The least time between two redraws of the side panes while the table changes."""
_SIDE_DELAY = 0.01
"""The side panes wait this long, so that the table reaches the terminal first."""
SLOW_FRAME_SECONDS, FROZEN_FRAME_SECONDS = 0.5, 0.2
"""Seconds between frames: SLOW on a projector or behind a dialog, and FROZEN on a projector that may show a reveal."""


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [*keymap.bindings(keymap.BOARD, "tab")]

    def __init__(self, server: AsyncServer, opening: Opening, edits: "Permission | None") -> None:
        super().__init__()
        self.tabs = Tabs(opening.boards)
        self.panes = Panes(self, self.tabs, opening)
        self.navigator = Navigator(self.tabs, opening.player, self.panes.table, self.reload)
        self.watcher = Watcher(server, self._show, self.show_status, self.panes.season_notice.show)
        parts = self.navigator, self.panes, self.watcher
        self.sources = Sources(
            self, server, opening, *parts, request_view=self.request_view, show_status=self.show_status
        )
        self.editing: EditKeys | None = None
        if edits:
            from dashboard.terminal.screens.main import edit_keys

            self.editing = edit_keys.EditKeys(edits, *parts)
            self.panes.entry_line = self.editing.line
        self.tour = Tour(self.navigator, self.panes.projector, can_reveal=bool(edits))
        self.takes_keys = asyncio.Event()
        """Set once the screen is mounted. Keys that come earlier wait for it."""
        self._sides_drawn_at, self._charted = 0.0, self.tabs.current
        self._side_timer: asyncio.TimerHandle | None = None

    def compose(self) -> ComposeResult:
        return self.panes.compose()

    def on_mount(self) -> None:
        self._page_timer = self.set_interval(PAGE_SECONDS, self._turn_page)
        self._draw_sides()
        start(self, self.sources.open_first)
        start(self, self.watcher.run)
        self.takes_keys.set()
        start(self, partial(self.panes.projector.reveals.look_out, self._projected_boards))

    def on_unmount(self) -> None:
        if self._side_timer:
            self._side_timer.cancel()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual asks for the background in every frame, though the panes cover it. Its lines are all alike."""
        return super().render_lines(crop._replace(height=1)) * crop.height

    @property
    def frame(self) -> Frame | None:
        return self.navigator.frame

    @property
    def key_groups(self) -> keymap.Groups:
        return available_keys.key_groups(self.navigator, self.editing)

    # Views go to the watcher, and frames come back.

    def request_view(self) -> None:
        """Tell the watcher which board and rows the panes need."""
        panes, tab = self.panes, self.tabs.current
        if tab is None or not (main := panes.main).inner_height:
            return
        may_reveal = main is panes.projector and panes.projector.reveals.has_frozen
        slow = FROZEN_FRAME_SECONDS if may_reveal else SLOW_FRAME_SECONDS
        self.watcher.frame_time = FRAME_SECONDS if main is panes.table and self.is_active else slow
        self.watcher.show(panes.sized(self.navigator.view_of(tab)))

    def reload(self) -> None:
        """Clear the panes and load the current tab and season."""
        self.navigator.frame, self.panes.table.order = None, self.sources.view.get("order")
        self.panes.chart.has_own_order = self.panes.table.order is None
        self.panes.clear_rows()
        if (subject := self.tabs.game or self.tabs.current) != self._charted:
            # A chart is of one board, or of the leagues of one game.
            self._charted, self.panes.chart.kind = subject, None
        self._page_timer.reset()
        self._redraw()

    def _redraw(self) -> None:
        self._draw_sides()
        self.request_view()

    def _show(self, frame: Frame) -> None:
        last, activity = self.frame, self.watcher.activity
        if self.navigator.redirect(frame):
            if activity and self.watcher.activity:
                self.watcher.activity.keep_results(activity, time.monotonic())
            return
        if not self.navigator.accept(frame):
            return
        self.panes.show_rows(frame)
        self.sources.note_missing_names(frame)
        if self.editing:
            self.editing.observe(frame, self.sources.server)
        if last is None or last.view != frame.view or (last.rows == frame.rows and not self._side_timer):
            self._draw_sides()
        elif not self._side_timer:
            delay = max(_SIDE_DELAY, self._sides_drawn_at + SIDE_SECONDS - time.monotonic())
            self._side_timer = asyncio.get_running_loop().call_later(delay, self._draw_sides)
        self.request_view()
        self.navigator.continue_to_pick()
        if self._is_touring:
            self.tour.go_to_reveal()

    def _draw_sides(self) -> None:
        if self._side_timer:
            self._side_timer.cancel()
        self._sides_drawn_at, self._side_timer = time.monotonic(), None
        is_paused, has_pick = self.watcher.pause is not None, self.navigator.player is not None
        self.panes.show_sides(self.frame, is_paused=is_paused, has_pick=has_pick)
        self._draw_hints()

    def _draw_hints(self) -> None:
        is_paused = self.watcher.pause is not None
        self.panes.hints.show(available_keys.hints(self.navigator, self.panes, self.editing, is_paused=is_paused))

    def show_status(self, status: Status) -> None:
        self.panes.show_status(status)
        self._draw_sides()

    def _ask_to_resume(self, purpose: str) -> None:
        self.notify(f"To {purpose}, press p to resume first.", timeout=3)

    @property
    def _is_touring(self) -> bool:
        return self.panes.projecting and self.is_active and not self.watcher.pause

    async def _projected_boards(self) -> tuple[AsyncServer, list[View]]:
        return self.sources.server, self.tour.views if self._is_touring else []

    def _turn_page(self) -> None:
        if self._is_touring:
            self.tour.turn()
            self.request_view()

    def on_resize(self) -> None:
        self._draw_sides()

    def on_pane_view_changed(self) -> None:
        self.request_view()

    def on_projector_turned(self) -> None:
        self._page_timer.reset()
        self.request_view()

    def on_standings_picked(self, event: Standings.Picked) -> None:
        self._pick(event.player)

    def on_top_bar_chosen(self, event: TopBar.Chosen) -> None:
        self.navigator.go_to_tab(event.tab)

    async def take_key(self, event: events.Key) -> bool:
        """Returns True if the key was taken for editing."""
        if not self.editing:
            return False
        is_taken = await self.editing.take_key(event)
        if is_taken:
            # In a small window, the opening notifications would cover the scores and the entry line.
            self.app.clear_notifications()
        self._draw_hints()
        return is_taken

    # The actions, in the order of the keymap's groups. Moving comes first.

    def action_cursor(self, rows: int) -> None:
        self.panes.rows.move_by(rows)

    def action_page(self, pages: int) -> None:
        self.panes.rows.page_by(pages)

    def action_first(self) -> None:
        self.panes.rows.go_to_first()

    def action_last(self) -> None:
        self.panes.rows.go_to_last()

    def action_top(self, change: int) -> None:
        self.panes.table.resize_top(change)

    async def action_rank(self) -> None:
        def go(rank: int | None) -> None:
            if rank and self.frame:
                start(self, partial(self._go_to_rank, self.frame, rank), group="rank")

        await self._ask_for_number("Go to rank", go)

    async def _ask_for_number(self, question: str, then: Callable[[int | None], None]) -> None:
        from dashboard.terminal.screens.number_prompt import NumberPrompt

        await self.app.push_screen(NumberPrompt(question), then)

    async def _go_to_rank(self, frame: Frame, rank: int) -> None:
        if pause := self.watcher.pause:
            position = pause.position_of_rank(frame.view, rank)
        else:
            board = board_of(self.sources.server, frame.view)
            position = await lookup.position_of_rank(board, rank, out_of_step=frame.snapshot.out_of_step)
        if self.frame is None or self.frame.view.source != frame.view.source:
            return  # The user has gone to another board meanwhile.
        if position is None:
            self._ask_to_resume("go to that rank")
        else:
            self.panes.table.go_to(position, position - self.panes.table.count // 2)

    # Players.

    def _pick(self, player: str | None) -> None:
        self.navigator.pick(player)
        self._redraw()

    def action_pick(self) -> None:
        if (player := self.panes.table.under_cursor) is not None and not self.panes.projecting:
            self._pick(player)

    async def action_find(self) -> None:
        from dashboard.terminal.screens.search import Search

        def found(player: str | None) -> None:
            if player is not None:
                self._pick(player)
                self.navigator.go_to_pick()

        if self.frame is None:
            return
        view, snapshot, server = self.frame.view, self.frame.snapshot, self.sources.server
        if pause := self.watcher.pause:
            search = Search(partial(pause.search, view), is_partial=not pause.holds_everyone(view))
        else:
            # A game's hall has the players of every league.
            everyone = View(snapshot.owner if snapshot.league else view.board, view.season)
            players = lookup.PlayerSearch(server, board_of(server, everyone))
            search = Search(players.matches, prepare=players.prepare)
        await self.app.push_screen(search, found)

    def action_centre(self) -> None:
        """In the hall, the first press goes to the player's row, and the second to their cohort."""
        if self.navigator.is_on_pick_in_hall:
            self.navigator.go_to_cohort_of_pick()
        else:
            self.navigator.go_to_pick()

    async def action_back(self) -> None:
        """Esc undoes the last step: the projector, a chart, the pick, and then the opening of the board."""
        has_seen_overview = self.sources.overview is not None
        if self.panes.projecting:
            self.action_projector()
        elif kind := self.panes.chart.kind:
            self.action_chart(kind)
        elif self.navigator.player is not None and (self.navigator.was_picked_here or not has_seen_overview):
            self._pick(None)
        elif has_seen_overview or not self.editing:
            await self.action_boards()

    def action_scorecard(self, pages: int) -> None:
        (self.panes.chart if self.panes.chart.kind == "results" else self.panes.around).turn_page(pages)

    def action_copy(self) -> None:
        if frame := self.frame:
            for row, entry in frame.pairs:
                if row.player == self.panes.table.under_cursor:
                    self.app.copy_to_clipboard(_row_text(entry, frame.snapshot))
                    self.notify(f"Copied the row of {clip(row.name, 40)}", timeout=2, markup=False)

    # Charts.

    def action_chart(self, kind: Chart) -> None:
        self.panes.chart.kind = None if self.panes.chart.kind == kind else kind
        if self.panes.projecting:
            self.action_projector()
        else:
            self._redraw()

    def action_gaps(self) -> None:
        chart = self.panes.chart
        chart.gaps, chart.kind = not chart.gaps or chart.kind != "race", None
        self.action_chart("race")

    # Boards.

    async def action_boards(self) -> None:
        if self.watcher.pause:
            self._ask_to_resume("open another board")
        else:
            await self.sources.show_overview()

    async def action_describe(self) -> None:
        from dashboard.terminal.screens.describe import Describe

        if self.watcher.pause:
            self._ask_to_resume("describe the board")
        elif tab := self.tabs.current:
            await self.app.push_screen(Describe(self.sources.plain_server.board(tab)))

    def action_tab(self, index: int) -> None:
        self.navigator.go_to_tab(index)

    def action_next_tab(self, step: int) -> None:
        self.navigator.step_tab(step)

    def action_next_cohort(self, step: int) -> None:
        if place := self.navigator.cohort_place:
            self._go_to_cohort(place, place.step(step))

    async def action_cohort(self) -> None:
        def go(number: int | None) -> None:
            if number and (place := self.navigator.cohort_place):
                self._go_to_cohort(place, min(number, place.total))

        if place := self.navigator.cohort_place:
            await self._ask_for_number(f"Go to cohort (1–{place.total:,})", go)

    def _go_to_cohort(self, place: Place, number: int) -> None:
        if self.watcher.pause and not self.watcher.pause.holds(f"{place.league}/{number}", self.navigator.season):
            self._ask_to_resume(f"see cohort {number:,}")
        else:
            self.navigator.go_to_cohort(place, number)

    def action_season(self, back: int) -> None:
        async def step(tab: str) -> None:
            labels = [season.label for season in await self.sources.server.board(tab).seasons()]
            if tab != self.tabs.current or self.watcher.pause:
                return  # The user has gone to another board meanwhile, or paused.
            if not self.navigator.step_season(labels, back) and back > 0:
                self.notify("No earlier season is kept." if labels else "This board has no seasons.", timeout=2)

        if self.watcher.pause:
            self._ask_to_resume("see another season")
        elif (tab := self.tabs.current) is not None:
            start(self, partial(step, tab))

    # The screen.

    def action_pause(self) -> None:
        if self.watcher.pause:
            self.workers.cancel_group(self, "pause")
            self.watcher.resume()
        else:
            start(self, self.watcher.begin_pause(self.tour.views), group="pause")

    def action_projector(self) -> None:
        self.panes.projecting = not self.panes.projecting
        self.reload()

    def action_order(self) -> None:
        if self.frame:
            self._change_view(order="asc" if self.frame.snapshot.rules.order == "desc" else "desc")

    def action_display(self) -> None:
        if self.frame:
            has_dates = any(unix_seconds(row.score) for row in self.frame.rows)
            following = {"number": "date" if has_dates else "time", "date": "time"}
            self._change_view(display=following.get(self.frame.snapshot.rules.display, "number"))

    def _change_view(self, **changes: str) -> None:
        if self.watcher.pause:
            self._ask_to_resume("change the view")
        else:
            self.sources.use_view({**self.sources.view, **changes})
            self.reload()

    def action_full_width(self) -> None:
        self.panes.is_full_width = not self.panes.is_full_width
        self._draw_sides()

    def action_pane(self, name: str) -> None:
        self.panes.side.toggle(name)
        self._draw_sides()

    async def action_help(self) -> None:
        from dashboard.terminal.screens.help import Help

        await self.app.push_screen(Help(self.key_groups))


def _row_text(entry: Entry, snapshot: Snapshot) -> str:
    """The rank, id, score, values, rounds and notes, for pasting into a spreadsheet. No text becomes a formula."""
    numbers = entry.score, *map(entry.values.get, snapshot.values), *map(entry.rounds.get, snapshot.rounds)
    cells = ("" if number is None else plain_number(number) for number in numbers)
    notes = (as_text_cell(printable(note_text(entry, name))) for name in snapshot.rules.notes)
    return "\t".join((str(entry.place or ""), as_text_cell(printable(entry.player)), *cells, *notes))
