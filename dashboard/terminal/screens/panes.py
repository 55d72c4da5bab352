"""The base of the main screen: lays out the panes, asks for the rows that they need, and passes them frames."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from dashboard.live.cohorts import Cohorts
from dashboard.live.frame import Chart, Frame, Status, View
from dashboard.live.tabs import Tabs
from dashboard.live.watcher import FRAME_SECONDS, Watcher
from dashboard.terminal import keymap
from dashboard.terminal.tasks import start
from dashboard.terminal.widgets.activity_feed import ActivityFeed
from dashboard.terminal.widgets.around import Around
from dashboard.terminal.widgets.banner import Banner
from dashboard.terminal.widgets.chart import ChartPane
from dashboard.terminal.widgets.countdown import Countdown
from dashboard.terminal.widgets.hints import Hints
from dashboard.terminal.widgets.projector import Projector
from dashboard.terminal.widgets.side import Place, Side
from dashboard.terminal.widgets.standings import Standings
from dashboard.terminal.widgets.top_bar import TopBar
from leaderboard import AsyncServer

if TYPE_CHECKING:
    from dashboard.terminal.edit_keys import EditKeys

SIDE_SECONDS = 0.25
"""The least time between two redraws of the side panes while the table changes."""
_SIDE_DELAY = 0.01
"""The side panes wait this long, so that the table reaches the terminal first."""
SLOW_FRAME_SECONDS, FROZEN_FRAME_SECONDS = 0.5, 0.2
"""Seconds between frames on a projector and behind a dialog, and on a projector that may show a reveal."""
_CHART_KEYS = ("r", "race"), ("d", "distribution")
_NARROW, _ROOM_BESIDE_CHART, _ROOM_BELOW_CHART = 80, 110, 34


class Opening(NamedTuple):
    """What the dashboard shows first."""

    boards: Sequence[str] = ()
    patterns: Sequence[str] = ()
    """With any, it opens on an overview of the boards that match."""
    player: str | None = None
    top: int | None = None
    address: str = ""
    view: Mapping[str, Any] = {}
    """The keywords of the server's `view`."""


class PanesScreen(Screen[None]):
    def __init__(self, server: AsyncServer, opening: Opening) -> None:
        super().__init__()
        self.opening, self.player, self.tabs = opening, opening.player, Tabs(opening.boards)
        self._unviewed, self.view = server, opening.view
        self.server = self.viewed(self.view)
        self.cohorts = Cohorts()
        self.season: str | None = None
        self.frame: Frame | None = None
        self.watcher = Watcher(self.server, self._show, self._show_status, self._announce)
        self.top_bar, self.banner, self.hints = TopBar(self.tabs, opening.address), Banner(), Hints()
        self.table, self.chart, self.projector = Standings(opening.top), ChartPane(), Projector(opening.top)
        self.countdown, self.around, self.activity_feed = Countdown(), Around(), ActivityFeed()
        self.side = Side(self.countdown, self.around, self.activity_feed)
        self.editing: EditKeys | None = None
        self.is_full_width = False
        self._sides_drawn = 0.0
        self._side_timer: asyncio.TimerHandle | None = None

    def compose(self) -> ComposeResult:
        yield self.top_bar
        yield self.banner
        with Container(id="panes"):
            yield Container(self.chart, self.table, id="main")
            yield self.side
        yield self.projector
        if self.editing:
            yield self.editing.line
        yield self.hints

    def on_mount(self) -> None:
        self._draw_sides()
        start(self, self.watcher.run)

    def on_unmount(self) -> None:
        if self._side_timer:
            self._side_timer.cancel()

    @property
    def projecting(self) -> bool:
        return self.has_class("-projector")

    def viewed(self, view: Mapping[str, Any]) -> AsyncServer:
        return self._unviewed.view(**view) if any(view.values()) else self._unviewed

    def use_view(self, view: Mapping[str, Any]) -> None:
        """The caller then reloads."""
        if view != self.view:
            self.view, self.server = view, self.viewed(view)
            self.watcher.use(self.server)

    def request_view(self) -> None:
        """Tell the watcher which board and rows the panes need."""
        main = self.projector if self.projecting else self.chart if self.has_class("-chart-only") else self.table
        if self.tabs.current is None or not main.inner_height:
            return
        is_frozen = bool(self.frame and self.frame.snapshot.frozen)
        slow = FROZEN_FRAME_SECONDS if self.projecting and is_frozen else SLOW_FRAME_SECONDS
        self.watcher.frame_time = FRAME_SECONDS if main is self.table and self.is_active else slow
        window = self.projector.window if self.projecting else (self.table.start, self.table.count)
        neighbours = self.around.neighbours if "around" in self.side.heights and not self.projecting else 1
        cohort, chart = (
            self.cohorts.number(self.tabs.current, self.season),
            self.chart.kind if self.chart.inner_width and not self.projecting else None,
        )
        view = View(self.tabs.current, self.season, *window, self.player, neighbours, cohort, chart)
        self.watcher.show(view._replace(bars=self.chart.bars) if chart == "distribution" else view)

    def _show(self, frame: Frame) -> None:
        if self.tabs.expand_game(frame.view.board, frame.snapshot) or self.tabs.collapse_game(
            frame.view.board, frame.snapshot
        ):
            self._reload()
            return
        last, self.frame = self.frame, frame
        self.tabs.learn_title(frame.snapshot)
        if self.projecting:
            self.projector.heading = self.tabs.heading
            self.projector.show(frame)
        else:
            self.table.order = self.view.get("order")
            self.table.show(frame)
        if self.editing:
            self.editing.observe(frame)
        if last is None or last.view != frame.view or (last.rows == frame.rows and not self._side_timer):
            self._draw_sides()
        elif not self._side_timer:
            delay = max(_SIDE_DELAY, self._sides_drawn + SIDE_SECONDS - time.monotonic())
            self._side_timer = asyncio.get_running_loop().call_later(delay, self._draw_sides)
        self.request_view()

    def _draw_sides(self) -> None:
        """Everything but the table."""
        if self._side_timer:
            self._side_timer.cancel()
        frame, self._sides_drawn, self._side_timer = self.frame, time.monotonic(), None
        if frame:
            self.banner.keep_secrets(is_frozen=frame.snapshot.frozen, is_projected=self.projecting)
        if not self.projecting:
            self.chart.is_paused = self.watcher.pause is not None
            for pane in (self.countdown, self.around, self.activity_feed, self.chart):
                pane.show(frame)
            self._arrange()
        self.top_bar.frame = (
            None if "countdown" in self.side.heights or self.side.choices.get("countdown") is False else frame
        )
        self.top_bar.draw()
        self.draw_hints()

    def _arrange(self) -> None:
        (width, height), has_chart = self.size, self.chart.kind is not None
        is_chart_only = has_chart and height < _ROOM_BELOW_CHART
        place: Place = "below" if width < _NARROW or self.is_full_width else "beside"
        if has_chart and (place == "below" or width < _ROOM_BESIDE_CHART):
            place = "nowhere"
        classes = {"-chart": has_chart, "-chart-only": is_chart_only, "-side-below": place == "below"}
        for name, is_set in (classes | ({"-columns": bool(self.frame.table.columns)} if self.frame else {})).items():
            self.set_class(is_set, name)
        lines = (self.banner, *([self.editing.line] if self.editing else ()))
        room = height - 2 - sum(line.size.height for line in lines if line.display)
        self.side.share_out(self.frame, room, place, has_pick=self.player is not None)

    def draw_hints(self) -> None:
        """The keys for the bottom line, most needed first."""
        if self.editing and (taken_over := self.editing.modal_hints()):
            self.hints.show(taken_over)
            return
        seasons = [("[ ]", "season")] * bool(self.frame and self.frame.snapshot.season)
        tabs = [("tab", "league" if self.tabs.game else "next board")] * (len(self.tabs.names) > 1) + self._more_hints()
        if self.projecting:
            main = [("f", "back to the table"), *[("↑↓", "page")] * (self.projector.pages > 1), *tabs, *seasons]
        else:
            can_widen = self.table.hidden_columns and self.side.heights and self.size.width >= _NARROW
            widen = [("w", "side panes")] if self.is_full_width else [("w", "widen")] * bool(can_widen)
            race, bars = ((key, "close" if name == self.chart.kind else name) for key, name in _CHART_KEYS)
            boards, projector = ("b", "boards"), ("f", "projector")
            first = (
                [race, bars] if self.chart.kind else [projector, boards] * bool(self.editing and self.editing.hints())
            )
            usual = [("⏎", "pick"), ("/", "find"), *widen, *tabs, race, boards, *seasons, bars, projector]
            main = list(dict.fromkeys([*first, *usual, ("p", "resume" if self.watcher.pause else "pause")]))
        self.hints.show([*(self.editing.hints() if self.editing else ()), *main, ("?", "help"), ("q", "quit")])

    def _more_hints(self) -> list[keymap.Hint]:
        """Further keys that choose what the table shows."""
        return []

    def _show_status(self, status: Status) -> None:
        for pane in (self.top_bar, self.table, self.projector):
            pane.status = status
            pane.draw()
        self._draw_sides()

    def _announce(self, season_result: str) -> None:
        self.notify(season_result, title="The season is over", timeout=8, markup=False)

    def _reload(self) -> None:
        """Clear the panes and load the current tab and season."""
        self.frame = self.table.notice = None
        self.table.clear()
        self.table.draw()
        self.projector.heading = self.tabs.heading
        self.projector.show(None)
        self._draw_sides()
        self.request_view()

    def on_resize(self) -> None:
        self._draw_sides()

    def on_pane_resized(self) -> None:
        self.request_view()

    def on_standings_scrolled(self) -> None:
        self.request_view()

    def action_chart(self, kind: Chart) -> None:
        self.chart.kind = None if self.chart.kind == kind else kind
        self._leave_projector()
        self._draw_sides()
        self.request_view()

    def action_gaps(self) -> None:
        self.chart.gaps, self.chart.kind = not self.chart.gaps or self.chart.kind != "race", None
        self.action_chart("race")

    def _leave_projector(self) -> None:
        if self.projecting:
            self.remove_class("-projector")
            self._reload()

    def action_pane(self, name: str) -> None:
        self.side.toggle(name)
        self._draw_sides()

    def action_full_width(self) -> None:
        self.is_full_width = not self.is_full_width
        self._draw_sides()
