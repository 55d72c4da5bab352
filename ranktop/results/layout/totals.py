"""Finds the columns that are the sums of others."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

from ranktop.results import headings
from ranktop.results.layout.columns import Column, numbered
from ranktop.results.scores import number_in

_MOST_PASSED_OVER = 4
"""How many columns of other numbers, such as a table's, may stand before the rounds."""
_ROWS_TRIED = 30
_AT_EACH_END = 12
"""A sheet with hundreds of rounds has its total among the first or the last columns."""


def find(numeric: Sequence[Column], *, with_joker: bool) -> dict[Column, list[Column]]:
    """Each total with its parts. `numeric` are the columns of numbers, and the empty ones.

    A few rows need not add up, as after a penalty. If `with_joker` is set, one part of a row may count twice.
    """
    rounds = numbered(numeric)
    parts = [each for each in numeric if each in rounds or not each.is_headed(headings.SUMMARY, headings.PLACE)]
    parts = [each for each in parts if not each.unit]
    found = {}
    for total in (each for each in {*numeric[:_AT_EACH_END], *numeric[-_AT_EACH_END:]} - {*rounds} if each.filled):
        options = _possible_parts(total, parts, rounds)
        if fitting := [(count, each) for each in options if (count := _misfits(total, each, with_joker)) is not None]:
            found[total] = min(fitting, key=itemgetter(0))[1]
    return found


def _possible_parts(total: Column, parts: Sequence[Column], rounds: list[Column]) -> Iterator[list[Column]]:
    """A total stands after its parts, unless they are numbered rounds or its heading calls it a total.

    Otherwise the games played would be the total of those won, drawn and lost.
    """
    others = [each for each in parts if each is not total and (each.has_times == total.has_times or not each.filled)]
    before = [each for each in others if each.index < total.index]
    options = [before[start:] for start in range(_MOST_PASSED_OVER + 1)]
    # Each round may have several columns, and the columns that share a sub-heading add up.
    alike = defaultdict(list)
    for part in others:
        alike[part.key.rpartition(" ")[2]].append(part)
    for each in (*options, rounds, *alike.values(), *[others] * total.is_headed(headings.SUMMARY)):
        # A lone "Half time" is a subtotal, and would be taken for a time.
        if len(each) > 1 and sum(part.is_headed(headings.DURATION) for part in each) in (0, len(each)):
            yield each


def _misfits(total: Column, parts: Sequence[Column], with_joker: bool) -> int | None:
    """How many rows do not add up, or None if that is too many. A total of 0 is no evidence."""
    stated = [row for row, number in enumerate(total.numbers) if number][:_ROWS_TRIED]
    is_said = total.is_headed(headings.SUMMARY)
    # Each split time may have been rounded.
    wrong, slack = 0, len(parts) / 2 if total.has_times else 0.02
    for row in stated:
        wrong += not adds_up(total.cells[row], [each.cells[row] for each in parts], slack, with_joker=with_joker)
        if (3 if is_said else 5) * wrong > len(stated):
            return None
    return wrong if is_said or len(stated) - wrong > 1 + bool(wrong) else None


def adds_up(total: str, parts: Sequence[str], slack: float = 1e-6, *, with_joker: bool = False) -> bool:
    """Whether the parts give the total under either decimal mark. Like a formula, it skips a mistyped cell."""
    for mark in ".,":
        scores = [number_in(cell, mark) or 0 for cell in parts]
        if any(is_sum(total, math.fsum(scores) + doubled, slack) for doubled in (0, *scores * with_joker)):
            return True
    return False


def is_sum(total: str, of_rounds: float, slack: float = 1e-6) -> bool:
    return any(math.isclose(number_in(total, mark) or 0, of_rounds, abs_tol=slack) for mark in ".,")


def closing_rows(columns: Sequence[Column], score: Column) -> list[int]:
    """The last row or two, if each of their numbers is the sum or the mean of the numbers above it."""

    def is_summary(row: int, end: int) -> bool:
        numeric = [each for each in columns if each.kind == "number" and each.numbers[row] is not None]
        figures = [(each.numbers[row] or 0, [n for n in each.numbers[:end] if n is not None]) for each in numeric]
        is_named = any(headings.is_of(each.cells[row], headings.TOTAL) for each in columns)
        if score not in numeric or not (is_named or all(len(set(above)) > 2 for _, above in figures)):
            return False
        # One figure may fit by chance, so the row must also lack a number that all the others have.
        lacks_one = any(each.is_regular and all(each.cells[:end]) and not each.cells[row] for each in columns)
        if all(abs(own - math.fsum(above)) < 0.051 for own, above in figures):
            return is_named or lacks_one
        are_means = all(abs(own - math.fsum(above) / max(1, len(above))) <= 0.5 for own, above in figures)
        return are_means and lacks_one and (len(figures) > 2 or any(own % 1 or own > 500 for own, _ in figures))

    count = len(score.cells)
    ends = (end for end in range(max(2, count - 2), count) if all(is_summary(n, end) for n in range(end, count)))
    return list(range(next(ends, count), count))


def are_league_points(column: Column, numeric: Sequence[Column]) -> bool:
    """Whether it is two or three times one column, for the wins, plus one of the next two, for the draws."""
    near = [each for each in numeric[-2 * _AT_EACH_END :] if each is not column]
    return any(
        all(points == weight * (won or 0) + (drawn or 0) for points, won, drawn in rows if points is not None)
        for wins, draws in (*pairwise(near), *zip(near, near[2:], strict=False))
        if (rows := list(zip(column.numbers, wins.numbers, draws.numbers, strict=True))) and len(set(rows)) > 2
        for weight in (2, 3)
    )
