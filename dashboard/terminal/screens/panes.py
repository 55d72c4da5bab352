"""The base of the main screen: lays out the panes, asks for the rows that they need, and passes them frames."""

import time
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from dashboard.live.cohorts import Cohorts
from dashboard.live.frame import Frame, Status, View
from dashboard.live.tabs import Tabs
from dashboard.live.watcher import FRAME_SECONDS, Watcher
from dashboard.terminal import keymap
from dashboard.terminal.tasks import start
from dashboard.terminal.widgets.activity_feed import ActivityFeed
from dashboard.terminal.widgets.around import Around
from dashboard.terminal.widgets.banner import Banner
from dashboard.terminal.widgets.countdown import Countdown
from dashboard.terminal.widgets.hints import Hints
from dashboard.terminal.widgets.projector import Projector
from dashboard.terminal.widgets.side import Side
from dashboard.terminal.widgets.standings import Standings
from dashboard.terminal.widgets.top_bar import TopBar
from leaderboard import AsyncServer

SIDE_SECONDS = 0.09
"""The least time between two redraws of the side panes."""
SLOW_FRAME_SECONDS = 0.5
"""Seconds between frames on a projector, and behind a dialog."""


class PanesScreen(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (80, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (20, "-medium"), (32, "-tall"), (44, "-very-tall")]  # noqa: RUF012

    def __init__(
        self, server: AsyncServer, boards: Sequence[str], player: str | None, top: int | None, address: str
    ) -> None:
        super().__init__()
        self.server, self.player, self.tabs = server, player, Tabs(boards)
        self.cohorts = Cohorts()
        self.season: str | None = None
        self.frame: Frame | None = None
        self.watcher = Watcher(server, self._show, self._show_status, self._announce)
        self.top_bar, self.table, self.projector = TopBar(self.tabs, address), Standings(top), Projector()
        self.countdown, self.around, self.activity_feed, self.hints = Countdown(), Around(), ActivityFeed(), Hints()
        self.side = Side(self.countdown, self.around, self.activity_feed)
        self.banner = Banner()
        self._sides_drawn = 0.0

    def compose(self) -> ComposeResult:
        yield self.top_bar
        yield self.banner
        with Container(id="panes"):
            yield self.table
            yield self.side
        yield self.projector
        yield self.hints

    def on_mount(self) -> None:
        self._draw_sides()
        start(self, self.watcher.run)

    @property
    def projecting(self) -> bool:
        return self.has_class("-projector")

    def _request_view(self) -> None:
        """Tell the watcher which board and rows the panes need."""
        if self.tabs.current is not None and (self.projector if self.projecting else self.table).inner_height:
            window = (1, self.projector.count) if self.projecting else (self.table.start, self.table.count)
            self.watcher.frame_time = SLOW_FRAME_SECONDS if self.projecting or not self.is_active else FRAME_SECONDS
            cohort = self.cohorts.number(self.tabs.current, self.season)
            self.watcher.show(
                View(self.tabs.current, self.season, *window, self.player, self.around.neighbours, cohort)
            )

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
            self.table.show(frame)
        if last is None or last.view != frame.view or time.monotonic() - self._sides_drawn >= SIDE_SECONDS:
            self._draw_sides()
        self._request_view()

    def _draw_sides(self) -> None:
        frame, self._sides_drawn = self.frame, time.monotonic()
        self.set_class(self.player is not None, "-picked")
        for pane in (self.countdown, self.around, self.activity_feed):
            pane.show(frame)
        if frame:
            self.set_class(bool(frame.table.columns), "-columns")
        narrow, full_width = self.has_class("-narrow"), self.has_class("-full-width")
        self.side.fit_scorecard(self.size.height - 2, below_table=narrow or full_width)
        self.top_bar.frame = frame if narrow or full_width else None
        self.top_bar.draw()
        seasons = bool(frame and frame.snapshot.season)
        self.hints.show(
            keymap.hints(
                tabs=len(self.tabs.names) > 1,
                others=self._more_hints(),
                seasons=seasons,
                projector=self.projecting,
                can_widen=bool(self.table.hidden_columns) and not narrow,
                full_width=full_width and not narrow,
            )
        )

    def _more_hints(self) -> list[tuple[str, str]]:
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
        self._request_view()

    def on_pane_resized(self) -> None:
        self._request_view()

    def on_standings_scrolled(self) -> None:
        self._request_view()
