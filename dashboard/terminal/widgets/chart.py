"""The pane that holds the race, the distribution or the latest results."""

import math
from typing import TYPE_CHECKING

from dashboard.live.distribution import Distribution
from dashboard.live.frame import Chart, Frame, picked_entry, state_of
from dashboard.live.race import Race
from dashboard.terminal.cells import Line, clip, page_note
from dashboard.terminal.charts import distribution
from dashboard.terminal.widgets.pane import FramePane
from leaderboard import show_score

if TYPE_CHECKING:
    from dashboard.live.latest_results import Latest
    from dashboard.terminal.charts.race import RaceChart


class ChartPane(FramePane):
    kind: Chart | None = None
    has_own_order = True
    """False where the user has chosen an order."""
    gaps = is_paused = False
    """With `gaps`, the race shows each player's distance from the best score."""

    def __init__(self) -> None:
        super().__init__()
        self._drawn: object = None
        self._source: object = None
        self._player: str | None = None
        self._page = 0
        self._race_chart: RaceChart | None = None

    @property
    def bars(self) -> int:
        return distribution.most_bars(self.inner_width)

    def draw(self) -> None:
        if self.kind is None:
            return
        frame, size = self.frame, (self.inner_width, self.inner_height)
        found = self._found(frame) if frame else None
        if frame and frame.view.source != self._source:
            self._source, self._page, self._race_chart = frame.view.source, 0, None
        if frame and frame.view.player != self._player:
            self._player, self._page = frame.view.player, 0
        # The data is read twice a second, so most frames bring nothing new.
        subject = self._source, self._player, frame and state_of(frame)
        wanted = found, size, self.kind, self.gaps, self.is_paused, self._page, subject
        if wanted == self._drawn:
            return
        self._drawn = wanted
        title: Line = ((self.kind.capitalize(), "plain!"),)
        if frame is None or found is None:
            notice = "Press p to resume and see this" if self.is_paused else "Reading…"
            self.paint(self.message(notice, style="muted"), title)
            return
        if not isinstance(found, Race | Distribution):
            self._draw_results(frame, found, title)
            return
        lines, detail, footnote = self._race(frame, found) if isinstance(found, Race) else self._bars(frame, found)
        state = state_of(frame)
        title += (detail, "muted"), (f" · {state}" * bool(state), "gold")
        nothing = "No room for the chart" if frame.snapshot.size and self.inner_height < 5 else "No scores to draw"
        self.paint([(line, "") for line in lines] or self.message(nothing, style="muted"), title, footnote)

    def _found(self, frame: Frame) -> "Race | Distribution | Latest | None":
        if self.kind == "results":
            return frame.latest if frame.latest and frame.latest.player == frame.view.player else None
        return frame.race if self.kind == "race" else frame.distribution

    def turn_page(self, pages: int) -> None:
        """Only the results have pages."""
        self._page += pages
        self.draw()

    def turn_wheel(self, notches: int) -> None:
        self.turn_page(notches)

    def _draw_results(self, frame: Frame, latest: "Latest", title: Line) -> None:
        from dashboard.terminal import result_list

        lines, height = result_list.lines(latest, frame, self.inner_width), max(1, self.inner_height)
        pages = max(1, math.ceil(len(lines) / height))
        self._page = max(0, min(self._page, pages - 1))
        if frame.pick:
            name = clip(frame.pick.name, self.inner_width // 3)
            title += (" of ", "muted"), (name, "accent!"), *result_list.form(latest)
        title += ((f" · {state}", "gold"),) if (state := state_of(frame)) else ()
        body = [(line, "") for line in lines[self._page * height :]]
        body = body or self.message(*result_list.why_empty(frame, has_own_order=self.has_own_order))
        self.paint(body, title, page_note(self._page, pages))

    def _race(self, frame: Frame, race: Race) -> tuple[list[Line], str, Line]:
        from dashboard.terminal.charts.race import RaceChart

        self._race_chart = self._race_chart or RaceChart()
        size = self.inner_width, self.inner_height
        lines = self._race_chart.lines(race, frame.snapshot.rules, frame.view.player, size, gaps=self.gaps)
        source = "round by round" if race.rounds else "from the history" if race.from_history else "since opening"
        stretch = "gaps to the best" if self.gaps else self._race_chart.zoom.title
        other = " scores" if self.gaps else " the whole race, as gaps" if stretch else " gaps"
        return lines, f" · {f'{stretch}, ' * bool(stretch)}{source}", (("R", "primary!"), (other, "muted"))

    def _bars(self, frame: Frame, found: Distribution) -> tuple[list[Line], str, Line]:
        display, size = frame.snapshot.rules.display, (self.inner_width, self.inner_height)
        picked = picked_entry(frame.snapshot, frame.view.player)
        lines = distribution.lines(found, display, picked, frame.pick.name if frame.pick else "", size)
        total = found.below + found.above + sum(bucket.count for bucket in found.buckets)
        median = "" if found.median is None else f" · median {show_score(found.median, display)}"
        outside = [f"{count:,} {side}" for count, side in ((found.below, "lower"), (found.above, "higher")) if count]
        return lines, f" of {total:,}{median}", ((f"not drawn: {', '.join(outside)}", "gold"),) * bool(outside)
