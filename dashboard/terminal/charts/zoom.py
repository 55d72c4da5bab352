"""Chooses how much of a race to draw. Totals grow far more than they differ, so over a long time their lines merge."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from dashboard.live.race import Race, Trace

_LENGTHS = {
    10: "10 seconds",
    30: "30 seconds",
    60: "minute",
    **{60 * count: f"{count} minutes" for count in (2, 5, 10, 30)},
    3600: "hour",
    **{3600 * count: f"{count} hours" for count in (3, 6, 12, 24)},
    **{86_400 * count: f"{count} days" for count in (3, 7, 14, 30, 90, 365)},
}
_FEWEST_CHANGES = 8
"""The fewest changes of score that a stretch must have for each line, on average, to show a race."""
_APART = 0.3
"""Lines can be told apart if their ends take up this share of the height."""
_STEADINESS = 2.5
"""The stretch on screen stays until that share is wrong by this factor, so that the chart does not jump."""


class Zoom:
    def __init__(self) -> None:
        self._seconds = math.inf

    @property
    def title(self) -> str:
        """Empty while the whole race is drawn."""
        return f"last {_LENGTHS[int(self._seconds)]}" if self._seconds < math.inf else ""

    def apply(self, race: Race, leaders: Sequence[Trace]) -> Race:
        """The longest stretch at the end of the race in which the leaders' lines are apart."""
        shorter = (each for each in reversed(_LENGTHS) if 1000 * each < race.end - race.start and not race.rounds)
        choices = [math.inf, *(each for each in shorter if _has_changes(leaders, race.end - 1000 * each))]

        def longest(least_share: float) -> float:
            apart = (each for each in choices if _share_of_ends(leaders, race.end - 1000 * each) >= least_share)
            return next(apart, choices[-1])

        will_do = longest(_APART * _STEADINESS) <= self._seconds <= longest(_APART / _STEADINESS)
        if not (will_do and self._seconds in choices):
            self._seconds = longest(_APART)
        return race._replace(start=int(max(race.start, race.end - 1000 * self._seconds)))


def _since(trace: Trace, start: float) -> list[float]:
    """The score that held at `start`, and those after it."""
    first = max(0, bisect_right(trace.points, start, key=lambda point: point[0]) - 1)
    return [score for _, score in trace.points[first:] if math.isfinite(score)]


def _has_changes(traces: Sequence[Trace], start: float) -> bool:
    return sum(len(_since(trace, start)) for trace in traces) > _FEWEST_CHANGES * len(traces)


def _share_of_ends(traces: Sequence[Trace], start: float) -> float:
    ends, scores = [trace.score for trace in traces], [score for trace in traces for score in _since(trace, start)]
    spread = max(ends) - min(ends)
    return spread / (max(scores + ends) - min(scores + ends)) if spread else 1.0
