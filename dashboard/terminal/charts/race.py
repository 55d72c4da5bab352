"""The race: a line for each player, with the name at its end."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby, pairwise

from plotille import Canvas
from rich.cells import cell_len

from dashboard.live.race import RUNNERS, Race, Trace
from dashboard.live.round_numbers import round_step, ticks
from dashboard.live.table import place_text, round_title
from dashboard.terminal.cells import Line, clip, fit, labelled
from dashboard.terminal.charts.zoom import Zoom
from dashboard.terminal.themes import LINE_STYLES
from leaderboard import Rules, show_gap, show_score

Path = list[tuple[int, float]]
"""Pairs of a column of Braille dots and the score at that column."""
_CELL = re.compile(r"\x1b\[38;5;(\d+)m(.)\x1b\[0m|(.)")
_FEWEST_LINES, _ROWS_FOR_A_LINE = 4, 3
_GAP_SAMPLES = 8
"""Gaps swing with every score, so they are taken at about this many instants, and joined by straight lines."""
_TIME_FORMS = {3600: "%H:%M:%S", 86_400: "%H:%M", 800_000: "%d %b %H:%M", math.inf: "%d %b %Y"}
"""How the axis writes the times of a race that is shorter than each number of seconds."""
_PICKED = "accent!"
_STYLES = (*LINE_STYLES, _PICKED)


class RaceChart:
    """Players keep their colours for as long as they stay in the chart."""

    def __init__(self) -> None:
        self._styles: dict[str, str] = {}
        self.zoom = Zoom()

    def lines(self, race: Race, rules: Rules, picked: str | None, size: tuple[int, int], *, gaps: bool) -> list[Line]:
        width, rows = size[0], size[1] - 2
        finite = [each for each in race.traces if math.isfinite(each.score)]
        if not finite or rows < 2:
            return []
        leaders = finite[: min(rows - 1, RUNNERS, max(_FEWEST_LINES, rows // _ROWS_FOR_A_LINE) - gaps)]
        traces = [*leaders, *(each for each in finite[len(leaders) :] if each.player == picked)]
        race = race if gaps else self.zoom.apply(race, leaders)
        styles = self._assign_styles(traces, picked)
        labels = _labels(traces, rules, width, gaps=gaps)

        def scaled(dots: int) -> tuple[list[Path], _Scale]:
            paths = _paths(race, traces, dots, rules, gaps)
            return paths, _Scale(_in_view(paths, len(leaders)), rows, rules, gaps)

        # The axis's width depends on the scores, whose sampling depends on that width. So a rough pass comes first.
        axis = 1 + max(map(len, scaled(16)[1].ticks.values()), default=0)
        across = max(2, width - axis - 2 - max(map(cell_len, labels)))
        paths, scale = scaled(2 * across)
        plot = _plot(paths, styles, scale, across, rows)
        ends = _spread([scale.row(path[-1][1]) for path in paths], rows)
        named = {
            row: ((" " if scale.has(path[-1][1]) else "↓") + label, style)
            for row, label, style, path in zip(ends, labels, styles, paths, strict=True)
        }
        body = [
            (
                (tick.rjust(axis) if len(tick := scale.ticks.get(y, "")) <= axis else " " * axis, "muted"),
                ("┤" if tick else "│", "faint"),
                *plot[y],
                named.get(y, ("", "plain")),
            )
            for y in range(rows)
        ]
        margin = " " * axis, "plain"
        return [*body, (margin, ("└" + "─" * across, "faint")), (margin, *_time_axis(race, across + 1))]

    def _assign_styles(self, traces: Sequence[Trace], picked: str | None) -> list[str]:
        players = [trace.player for trace in traces if trace.player != picked]
        self._styles = {player: style for player, style in self._styles.items() if player in players}
        for player in players:
            if player not in self._styles:
                self._styles[player] = min(LINE_STYLES, key=list(self._styles.values()).count)
        return [self._styles.get(trace.player, _PICKED) for trace in traces]


class _Scale:
    """The better score is the higher on the screen."""

    def __init__(self, scores: Sequence[float], rows: int, rules: Rules, gaps: bool) -> None:
        low, high = self._clamped(min(scores)), self._clamped(max(scores))
        margin = 0 if high - low > max(1e-200, abs(high) * 1e-14) else max(1, abs(high) / 1e6)
        self._low, self._high = low - margin, high + margin
        self._rows, self._is_inverted = rows, rules.order == "asc"
        display = "number" if gaps and rules.display == "date" else rules.display
        step = round_step((self._high - self._low) / max(5, rows // 3), display, high)
        step = max(1.0, step) if all(float(score).is_integer() for score in scores) else step
        marks = ticks(self._low, self._high, step) or [low, high]
        self.ticks = {self.row(mark): show_score(mark, display) for mark in marks}

    @staticmethod
    def _clamped(score: float) -> float:
        """Limits a score so that the difference of two cannot overflow."""
        return max(-1e299, min(score, 1e299))

    def has(self, score: float) -> bool:
        return self._low <= self._clamped(score) <= self._high

    def dot(self, score: float) -> int:
        """The score's row of Braille dots, counted from the bottom."""
        share = min(1.0, max(0.0, (self._clamped(score) - self._low) / (self._high - self._low)))
        return round((1 - share if self._is_inverted else share) * (4 * self._rows - 1))

    def row(self, score: float) -> int:
        return self._rows - 1 - self.dot(score) // 4


def _in_view(paths: Sequence[Path], leaders: int) -> list[float]:
    """The scores that set the scale. A picked player who is far behind must not squeeze the leaders' lines together."""
    every = [score for path in paths for _, score in path]
    of_leaders = [score for path in paths[:leaders] for _, score in path]
    return of_leaders if 0 < 2 * (max(of_leaders) - min(of_leaders)) < max(every) - min(every) else every


def _paths(race: Race, traces: Sequence[Trace], dots: int, rules: Rules, gaps: bool) -> list[Path]:
    """A score holds until the next. Rounds are joined by straight lines."""
    length = race.end - race.start
    if gaps and not race.rounds:
        # The instants stay where they are as the race goes on, so that the lines keep their shapes.
        step = 1 << (2 * length // (3 * _GAP_SAMPLES)).bit_length()
        begun = {trace.points[0][0] - race.start for trace in traces}
        first = max((at for at in begun if at < step // 2), default=0)
        instants = [first, *range(step, length - step // 2, step), length]
    else:
        count = len(race.rounds) if 0 < len(race.rounds) < dots else dots - 1
        instants = [n * length // count for n in range(count + 1)]
    samples, paths = [(at * (dots - 1) // length, race.start + at) for at in instants], []
    for trace in traces:
        times = [at for at, _ in trace.points]
        known = ((x, bisect_right(times, at)) for x, at in samples)
        path = [(x, trace.points[n - 1][1]) for x, n in known if n and math.isfinite(trace.points[n - 1][1])]
        paths.append([*path[:-1], (dots - 1, trace.score)])
    if not gaps:
        return paths
    better, best = min if rules.order == "asc" else max, dict[int, float]()
    for x, score in (point for path in paths for point in path):
        best[x] = better(best.get(x, score), score)
    return [[(x, score - best[x]) for x, score in path] for path in paths]


def _plot(paths: Sequence[Path], styles: Sequence[str], scale: _Scale, across: int, rows: int) -> list[Line]:
    canvas = Canvas(across, rows, 0, 0, 2 * across, 4 * rows, mode="byte")
    # Where lines share a cell, the last one drawn gives it its colour.
    for path, style in sorted(zip(paths[::-1], styles[::-1], strict=True), key=lambda pair: pair[1] == _PICKED):
        for (x, score), (next_x, next_score) in pairwise([path[0], *path]):
            if scale.has(score) or scale.has(next_score):
                canvas.line(x, scale.dot(score), next_x, scale.dot(next_score), color=1 + _STYLES.index(style))
    lines = []
    for text in canvas.plot(linesep="\n").split("\n"):
        runs = groupby(_CELL.findall(text), key=lambda cell: _STYLES[int(cell[0]) - 1] if cell[0] else "plain")
        lines.append(tuple(("".join(a or b for _, a, b in run).replace("\u2800", " "), style) for style, run in runs))
    return lines


def _labels(traces: Sequence[Trace], rules: Rules, width: int, *, gaps: bool) -> list[str]:
    ranks = [place_text(None if trace.is_guest else trace.rank) for trace in traces]
    scores = [
        show_gap(trace.score, traces[0].score, rules.display) if gaps else show_score(trace.score, rules.display)
        for trace in traces
    ]
    name = min(max(cell_len(clip(trace.name, 24)) for trace in traces), max(8, width // 4))
    score = max(map(len, scores))
    scores = [f" {text:>{score}}" if width - name - score > 48 else "" for text in scores]
    rank = max(map(len, ranks))
    return [f"{a:>{rank}} {fit(trace.name, name)}{b}" for a, trace, b in zip(ranks, traces, scores, strict=True)]


def _spread(wanted: Sequence[int], rows: int) -> list[int]:
    """A different row for each name, in the order of the lines' ends and as near to them as can be."""
    order, placed = sorted(range(len(wanted)), key=wanted.__getitem__), [0] * len(wanted)
    free = 0
    for count, index in enumerate(order):
        placed[index] = min(max(wanted[index], free), rows - len(order) + count)
        free = placed[index] + 1
    return placed


def _time_axis(race: Race, width: int) -> Line:
    if race.rounds:
        count = len(race.rounds)
        room = max(6, width // count - 2)
        names = (round_title(name) if len(round_title(name)) <= room else name for name in race.rounds)
        return labelled(((n * (width - 1) // count, clip(name, room)) for n, name in enumerate(names, 1)), width)
    seconds, count = (race.end - race.start) / 1000, max(1, width // 24)
    form = next(form for longest, form in _TIME_FORMS.items() if seconds < longest)
    times = (datetime.fromtimestamp(race.start / 1000 + n * seconds / count) for n in range(count + 1))
    return labelled(((n * width // count, format(at, form)) for n, at in enumerate(times)), width)
