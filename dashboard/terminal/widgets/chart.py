"""The pane that holds the race or the distribution."""

from typing import TYPE_CHECKING

from dashboard.live.distribution import Distribution
from dashboard.live.frame import Chart, Frame, picked_entry, state_of
from dashboard.live.race import Race
from dashboard.terminal.cells import Line
from dashboard.terminal.charts import distribution
from dashboard.terminal.widgets.pane import FramePane
from leaderboard import show_score

if TYPE_CHECKING:
    from dashboard.terminal.charts.race import RaceChart


class ChartPane(FramePane):
    kind: Chart | None = None
    gaps = is_paused = False
    """`gaps` has the race show each player's distance to the best of them."""

    def __init__(self) -> None:
        super().__init__()
        self._drawn: object = None
        self._race_chart: RaceChart | None = None

    @property
    def bars(self) -> int:
        return distribution.most_bars(self.inner_width)

    def draw(self) -> None:
        if self.kind is None:
            return
        frame, size = self.frame, (self.inner_width, self.inner_height)
        found = (frame.race if self.kind == "race" else frame.distribution) if frame else None
        # The data is read twice a second, and most frames bring the same.
        wanted = found, size, self.kind, self.gaps, self.is_paused, frame and (frame.view.player, state_of(frame))
        if wanted == self._drawn:
            return
        self._drawn = wanted
        title: Line = (("Race" if self.kind == "race" else "Distribution", "plain!"),)
        if frame is None or found is None:
            self.paint(
                self.message("Press p to resume and see this" if self.is_paused else "Reading…", style="muted"), title
            )
            return
        lines, subject, footnote = self._race(frame, found) if isinstance(found, Race) else self._bars(frame, found)
        state = state_of(frame)
        title += (subject, "muted"), (f" · {state}" * bool(state), "gold")
        nothing = "No room for the chart" if frame.snapshot.size and self.inner_height < 5 else "No scores to draw"
        self.paint([(line, "") for line in lines] or self.message(nothing, style="muted"), title, footnote)

    def _race(self, frame: Frame, race: Race) -> tuple[list[Line], str, Line]:
        from dashboard.terminal.charts.race import RaceChart

        self._race_chart = self._race_chart or RaceChart()
        size = self.inner_width, self.inner_height
        lines = self._race_chart.lines(race, frame.snapshot.rules, frame.view.player, size, gaps=self.gaps)
        source = "round by round" if race.rounds else "from the history" if race.from_history else "since opening"
        key: Line = ("R", "primary!"), (" scores" if self.gaps else " gaps", "muted")
        return lines, f" · {'gaps to the best, ' * self.gaps}{source}", key

    def _bars(self, frame: Frame, found: Distribution) -> tuple[list[Line], str, Line]:
        display, size = frame.snapshot.rules.display, (self.inner_width, self.inner_height)
        picked = picked_entry(frame.snapshot, frame.view.player)
        lines = distribution.lines(found, display, picked, frame.pick.name if frame.pick else "", size)
        total = found.below + found.above + sum(bucket.count for bucket in found.buckets)
        median = "" if found.median is None else f" · median {show_score(found.median, display)}"
        outside = [f"{count:,} {side}" for count, side in ((found.below, "lower"), (found.above, "higher")) if count]
        return lines, f" of {total:,}{median}", ((f"not drawn: {', '.join(outside)}", "gold"),) * bool(outside)
