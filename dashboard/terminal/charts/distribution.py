"""The distribution: a bar for each range of scores, with the picked player's marked."""

import math

from dashboard.live.distribution import Distribution
from dashboard.live.table import place_text
from dashboard.terminal.cells import Line, clip, labelled
from leaderboard import Entry, show_score

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_LABEL_STEPS = (1, 2, 5, 10, 20, 50), (1, 2, 4, 6, 12, 24, 48)
"""Bars from one label to the next, for numbers and for the clock."""
_AXIS, _WIDEST_BAR = 10, 8


def most_bars(width: int) -> int:
    return max(4, min(100, width - _AXIS))


def lines(found: Distribution, display: str, picked: Entry | None, name: str, size: tuple[int, int]) -> list[Line]:
    buckets, rows = found.buckets, size[1] - 2 - bool(picked)
    if not buckets or rows < 1:
        return []
    tallest = max(1, *(bucket.count for bucket in buckets))
    axis = len(f"{tallest:,}") + 1
    room = min(size[0] - axis - 1, _WIDEST_BAR * len(buckets))
    starts = [at * room // len(buckets) for at in range(len(buckets) + 1)]
    side = _side(found, picked.score) if picked else 0
    marked = max(0, sum(bucket.low <= picked.score for bucket in buckets) - 1) if picked else None
    heights = [math.ceil(8 * rows * bucket.count / tallest) for bucket in buckets]
    ticks = {0: tallest} | ({rows // 2: round(tallest * (1 - rows // 2 / rows))} if tallest > 4 and rows > 5 else {})
    has_gaps = room // len(buckets) > 2

    def row(y: int) -> Line:
        spans = [
            (f"{ticks[y]:,}".rjust(axis) if y in ticks else " " * axis, "muted"),
            ("┤" if y in ticks else "│", "faint"),
        ]
        for at, height in enumerate(heights):
            block, width = _EIGHTHS[max(0, min(8, height - 8 * (rows - 1 - y)))], starts[at + 1] - starts[at]
            spans.append(((block * (width - has_gaps)).ljust(width), "accent" if at == marked and not side else "bar"))
        return tuple(spans)

    labels = _labels(found, display, starts)
    rule = "".join("┬" if x in labels else "─" for x in range(room))
    margin = " " * (axis + 1), "plain"
    drawn = [*map(row, range(rows)), ((" " * axis + "└" + rule, "faint"),), (margin, *labelled(labels.items(), room))]
    if picked and marked is not None:
        arrow, column = "▲▶◀"[side], (starts[marked] + starts[marked + 1] - 1) // 2
        text = f"{clip(name, 24)} · {show_score(picked.score, display)} · {place_text(picked.place, '#')}"
        mark = f"{text} {arrow}".rjust(column + 1) if column > room // 2 else " " * column + f"{arrow} {text}"
        drawn.append((margin, (mark, "accent!")))
    return drawn


def _side(found: Distribution, score: float) -> int:
    """1 for a high outlier and -1 for a low one. A score that is only newer than the bars gives 0."""
    if found.above and score > found.buckets[-1].high:
        return 1
    return -1 if found.below and score < found.buckets[0].low else 0


def _labels(found: Distribution, display: str, starts: list[int]) -> dict[int, str]:
    """The axis's labels by column. They fall on round numbers where the bars allow."""
    buckets = found.buckets
    edges = [show_score(score, display) for score in (*(bucket.low for bucket in buckets), buckets[-1].high)]
    pitch, step = starts[-1] / len(buckets), buckets[0].high - buckets[0].low
    every = next((n for n in _LABEL_STEPS[display != "number"] if n * pitch >= max(map(len, edges)) + 3), len(buckets))
    offset = -round(buckets[0].low / step) % every if 0 < step < math.inf and every < len(buckets) else 0
    return {starts[at]: edges[at] for at in range(offset, len(edges), every)}
