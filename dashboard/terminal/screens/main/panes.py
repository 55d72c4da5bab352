"""The main screen's widgets: how they are laid out, which rows they need, and which of them a frame goes to."""

from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from dashboard.live.frame import Frame, Status, View
from dashboard.live.tabs import Tabs
from dashboard.terminal.screens.opening import Opening
from dashboard.terminal.widgets.activity_feed import ActivityFeed
from dashboard.terminal.widgets.around import Around
from dashboard.terminal.widgets.banner import Banner
from dashboard.terminal.widgets.caption import Caption
from dashboard.terminal.widgets.chart import ChartPane
from dashboard.terminal.widgets.countdown import Countdown
from dashboard.terminal.widgets.entry_line import EntryLine
from dashboard.terminal.widgets.hints import Hints
from dashboard.terminal.widgets.pane import Pane
from dashboard.terminal.widgets.projector import Projector
from dashboard.terminal.widgets.season_notice import SeasonNotice
from dashboard.terminal.widgets.side import Place, Side
from dashboard.terminal.widgets.standings import Standings
from dashboard.terminal.widgets.top_bar import TopBar

_NARROW, _ROOM_BESIDE_CHART, _ROOM_BELOW_CHART = 80, 110, 22


class Panes:
    """The layout is switched by classes on `screen`, which the stylesheet refers to."""

    def __init__(self, screen: Screen[None], tabs: Tabs, opening: Opening) -> None:
        self._screen, self._tabs = screen, tabs
        self.top_bar, self.banner, self.hints = TopBar(tabs, opening.address), Banner(), Hints()
        self.table, self.chart, self.projector = Standings(opening.top), ChartPane(), Projector(opening.top)
        self.countdown, self.around, self.activity_feed = Countdown(), Around(), ActivityFeed()
        self.side = Side(self.countdown, self.around, self.activity_feed)
        self.caption, self.season_notice = Caption(), SeasonNotice()
        self.entry_line: EntryLine | None = None
        """None without --edit."""
        self.is_full_width = False

    def compose(self) -> ComposeResult:
        yield self.top_bar
        yield self.banner
        yield self.caption
        with Container(id="panes"):
            yield Container(self.chart, self.table, id="main")
            yield self.side
        yield self.projector
        if self.entry_line:
            yield self.entry_line
        yield self.hints
        yield self.season_notice

    @property
    def projecting(self) -> bool:
        return self._screen.has_class("-projector")

    @projecting.setter
    def projecting(self, is_on: bool) -> None:
        self._screen.set_class(is_on, "-projector")

    @property
    def rows(self) -> Projector | Standings:
        """The pane that has the standings, and takes the keys that move through them."""
        return self.projector if self.projecting else self.table

    @property
    def main(self) -> Pane:
        """The same pane as `rows`, unless a chart has taken the table's place."""
        return self.chart if self._screen.has_class("-chart-only") and not self.projecting else self.rows

    @property
    def can_widen(self) -> bool:
        """Whether the table would show more columns without the side panes."""
        return bool(self.table.hidden_columns and self.side.heights and self._screen.size.width >= _NARROW)

    def sized(self, view: View) -> View:
        """The view with the rows, neighbours and chart that there is room for."""
        if self.projecting:
            start, rows = self.projector.window
            return view._replace(start=start, rows=rows, neighbours=1)
        # A chart is not asked for until it has been laid out, since its width decides what is read.
        chart = self.chart.kind if self.chart.inner_width else None
        return view._replace(
            start=self.table.start,
            rows=self.table.count,
            neighbours=self.around.neighbours if "around" in self.side.heights else 1,
            chart=chart,
            bars=self.chart.bars if chart == "distribution" else view.bars,
        )

    def show_rows(self, frame: Frame) -> None:
        if self.projecting:
            self.projector.heading = self._tabs.heading
        self.rows.show(frame)

    def clear_rows(self) -> None:
        self.table.notice = None
        self.table.clear()
        self.table.draw()
        self.projector.heading = self._tabs.heading
        self.projector.show(None)

    def show_status(self, status: Status) -> None:
        for pane in (self.top_bar, self.table, self.projector):
            pane.status = status
            pane.draw()

    def show_sides(self, frame: Frame | None, *, is_paused: bool, has_pick: bool) -> None:
        """Everything but the rows and the hints."""
        if frame:
            self.banner.set_audience(is_frozen=frame.snapshot.frozen, is_projected=self.projecting)
        self.caption.show(frame, is_wanted=not self.projecting)
        if not self.projecting:
            self.chart.is_paused = is_paused
            for pane in (self.countdown, self.around, self.activity_feed, self.chart):
                pane.show(frame)
            self._arrange(frame, has_pick)
        shows_countdown = "countdown" not in self.side.heights and self.side.choices.get("countdown") is not False
        self.top_bar.frame = frame if shows_countdown else None
        self.top_bar.draw()

    def _arrange(self, frame: Frame | None, has_pick: bool) -> None:
        (width, height), has_chart = self._screen.app.size, self.chart.kind is not None
        is_chart_only = has_chart and height < _ROOM_BELOW_CHART
        place: Place = "below" if width < _NARROW or self.is_full_width else "beside"
        if has_chart and (place == "below" or width < _ROOM_BESIDE_CHART):
            place = "nowhere"
        classes = {"-chart": has_chart, "-chart-only": is_chart_only, "-side-below": place == "below"}
        for name, is_set in (classes | ({"-columns": bool(frame.table.columns)} if frame else {})).items():
            self._screen.set_class(is_set, name)
        room = height - 2 - sum(line.size.height for line in (self.banner, self.entry_line) if line and line.display)
        self.side.allot_heights(frame, room - self.caption.height, place, has_pick=has_pick)
