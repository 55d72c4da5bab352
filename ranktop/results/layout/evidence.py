"""Looks for a column of the file's own places, and for the scores that reproduce them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count, islice, pairwise
from typing import Any, NamedTuple

from leaderboard import Order
from ranktop.results import headings
from ranktop.results.layout import totals
from ranktop.results.layout.columns import Column, Numbers, numbered
from ranktop.results.layout.places import Fit, Places
from ranktop.results.scores import says_unfinished

_THREE_IN_ORDER, _FOUR_IN_ORDER, _FIVE_IN_ORDER = 6, 24, 120
"""The odds against that many rows being in order by chance."""
_MOST_TRIED = 8
_TIMES, _UNKNOWN = 2, 3
"""Tiers of headings; see `_tier`."""
_RESULTS = headings.AMOUNT, headings.TOTAL, headings.NET, headings.STROKES, headings.DURATION, headings.GOLD
_ASIDES = headings.DIFFERENCE, headings.TIEBREAK, headings.RATING, headings.RATE, headings.BACKGROUND
_LOWEST = headings.NET, headings.STROKES, headings.DURATION, headings.PENALTY
_NUMBERED = re.compile(r"(?:number|num|no|nr)\.?")
_NEVER_PLACES = headings.START_NUMBER, headings.ROUND, headings.TIEBREAK, headings.BACKGROUND, *_RESULTS


class Proof(NamedTuple):
    column: Column
    places: Places
    is_sure: bool
    """Whether the column has places even if no scores reproduce them. Otherwise it may only count the rows."""
    scores: Sequence[Column] = ()
    """The column that fits the places best, or several rounds. Empty if none comes close."""
    fit: Fit = Fit(None, 0, 0, 0)
    counted: int | None = None
    """How many of the rounds count, unless all do."""

    @property
    def may_be_chance(self) -> bool:
        """Whether the places may be a mere count of the rows, too weak to break ties or to make the lowest win."""
        if self.is_sure:
            return False
        if self.fit.order == "desc" or self.scores[0].has_times or self.scores[0].is_headed(*_LOWEST):
            return self.fit.order == "desc" and self.column.is_headed(_NUMBERED) and self.fit.odds < _FIVE_IN_ORDER
        is_won = self.scores[0].is_headed(headings.AMOUNT) or "score" in self.scores[0].key
        return self.fit.odds < _FOUR_IN_ORDER or self.column.is_headed(_NUMBERED) or (is_won and self.column.key != "#")


class Evidence:
    def __init__(
        self,
        free: Sequence[Column],
        numeric: Sequence[Column],
        sums: Mapping[Column, Sequence[Column]],
        earlier: Sequence[Column],
    ) -> None:
        """`free` are the columns with no other use, and `numeric` may have scores. `sums` has each total's parts.

        `earlier` had the scores at a followed file's last save.
        """
        self._free, self._numeric, self._sums, self._earlier = free, numeric, sums, earlier
        self._rounds = [each for each in numbered(numeric) if not each.is_headed(*_ASIDES)]
        parts = {each for total, parts in sums.items() for each in parts if each.index < total.index}
        self._parts = {*self._rounds, *parts}
        statuses = (each.cells for each in free if each not in self._parts and each.kind in ("text", "empty"))
        marks = ([*compress(count(), map(says_unfinished, cells))] for cells in statuses if any(cells))
        self._unfinished = set[int]().union(*marks)

    def best(self, race_names: Sequence[str]) -> Proof | None:
        def strength(proof: Proof) -> tuple[int, ...]:
            is_exact, places = proof.fit.is_exact, proof.places
            is_one_race, shared = len(places.races) == 1, places.count - len(set(places.numbers) - {None})
            looks = is_one_race, places.is_sorted, self._is_on_the_left(proof.column), shared
            return is_exact and places.is_sorted, proof.is_sure, is_exact, *looks

        proofs = (self._with_scores(each) for each in islice(self._places(race_names), _MOST_TRIED))
        return max((each for each in proofs if each.is_sure or each.scores), key=strength, default=None)

    def _is_on_the_left(self, column: Column) -> bool:
        return not any(each.kind == "text" for each in self._free if each.index < column.index)

    def _places(self, race_names: Sequence[str]) -> Iterator[Proof]:
        for column in sorted(self._free, key=lambda each: not each.is_headed(headings.PLACE)):
            is_headed = column.is_headed(headings.PLACE)
            is_other = column in self._parts or column.is_headed(*_NEVER_PLACES) or column.key == "id"
            if is_headed or not (is_other or _tier(column) < _UNKNOWN):
                places = Places(column.cells, race_names)
                if is_headed and 2 * places.count >= len(column.filled) > 0:
                    yield Proof(column, places, is_sure=True)
                elif places.are_complete:
                    # After the names, 1, 1, 3, 4 may be a count of wins.
                    yield Proof(
                        column, places, places.are_marked or (places.skip_after_ties and self._is_on_the_left(column))
                    )

    def _with_scores(self, proof: Proof) -> Proof:
        others = [each for each in self._numeric if each is not proof.column and each.filled]
        others = [each for each in others if not each.is_headed(headings.PLACE)]
        # After the first round, that round alone reproduces the places. Gold medals are a part that may well decide.
        singles = [
            each for each in others if each not in self._parts or (each not in self._rounds and _is_result(each))
        ]
        options = [self.with_column(proof, each) for each in sorted(singles, key=self._likelihood)]
        named = [
            each for each in singles if _tier(each) < _UNKNOWN or each.is_headed(headings.AMOUNT) or each in self._sums
        ]
        options = [each for each in options if self._may_pass_over(each, singles)]
        options = [each for each in options if self._is_credible(each, named, has_rivals=len(others) > 1)]
        if exact := [each for each in options if each.fit.is_exact]:
            return min(exact, key=_has_holes)
        rounds = [each for each in others if each in self._rounds] or ([] if named else others)
        options += [
            each
            for each in _of_rounds(proof, rounds, may_drop=proof.is_sure and not named)
            if self._is_credible(each, (), has_rivals=False)
        ]
        return min((each for each in options if each.fit.is_close), key=lambda each: each.fit.against, default=proof)

    def with_column(self, proof: Proof, column: Column) -> Proof:
        """The proof with these scores, under the decimal mark that fits better.

        A disqualified row may have kept its place, and is no evidence.
        """
        numbers = [column.numbers] if column.marks else [column.numbers, column.numbers_with(",")]
        readings = ([None if row in self._unfinished else n for row, n in enumerate(each)] for each in numbers)
        return proof._replace(scores=[column], fit=min(map(proof.places.fit, readings), key=lambda fit: fit.against))

    def _likelihood(self, column: Column) -> tuple[Any, ...]:
        """A sort key for columns that give the same places. The first is the one that people would call the score."""
        is_derived = column in self._sums or totals.are_league_points(column, self._numeric)
        return (
            not column.is_headed(headings.NET),
            _tier(column),
            column.is_headed(*_ASIDES),
            not _is_result(column),
            not column.is_headed(headings.DURATION),
            not is_derived,
            column.numbers.count(None),
            not column.has_times,
            column.index if column.has_times else -column.index,
        )

    def _may_pass_over(self, proof: Proof, others: Sequence[Column]) -> bool:
        """Whether the proof's column may win over a more obvious score, given that the places may be out of date."""
        (column,) = proof.scores
        obvious = [each for each in others if each in self._earlier or _tier(each) < _tier(column)]
        obvious = [each for each in obvious if each is not column and each not in self._sums.get(column, ())]
        obvious = [each for each in obvious if each in self._earlier or not _has_holes(proof._replace(scores=[each]))]
        if not obvious or column in self._earlier or column.is_headed(headings.NET, headings.GOLD):
            return True
        # A time may be that of the start, or may only break ties.
        fits = [self.with_column(proof, each).fit for each in obvious if _tier(each) != _TIMES or each in self._earlier]
        is_clear = proof.fit.odds >= _FIVE_IN_ORDER and all(2 * fit.against > fit.along for fit in fits)
        return proof.is_sure and (is_clear or not fits)

    def _is_credible(self, proof: Proof, named: Sequence[Column], *, has_rivals: bool) -> bool:
        """Whether the fit is more than chance. `named` are the columns that headings or sums mark as scores."""
        column, fit, places = proof.scores[0], proof.fit, proof.places
        is_result, slowest_wins = column in named or _is_result(column), column.has_times and fit.order == "desc"
        scored = sum(column.numbers[row] is not None for race in places.races for row in race)
        if len(proof.scores) == 1 and 2 * scored < places.count:
            return False
        if proof.is_sure:
            return fit.odds >= _FOUR_IN_ORDER or not (slowest_wins or (named and not is_result))
        # A start list also counts its rows, and is sorted by rating, bib, group or starting time.
        is_aside = bool(named) or column.is_headed(*_ASIDES) or (column.is_regular and has_rivals)
        is_start_time = column.has_times and column.is_regular and places.count > 3
        has_few_values = 3 * (fit.along + fit.against + len(places.races)) < places.count < 100
        if (is_aside and not is_result) or slowest_wins or is_start_time or has_few_values:
            return False
        if places.is_sorted and self._is_on_the_left(proof.column):
            return fit.odds >= _THREE_IN_ORDER
        # Elsewhere it may be a count of wins, which rises with the points.
        is_timed = column.has_times or column.is_headed(headings.DURATION)
        return fit.odds >= _FOUR_IN_ORDER and (fit.order == "desc" or is_timed)


def _has_holes(proof: Proof) -> bool:
    """Whether a row has no score, although one that is placed behind it has."""
    numbers = proof.scores[0].numbers
    pairs = (pair for race in proof.places.races for pair in pairwise(race))
    return any(numbers[one] is None and numbers[other] is not None for one, other in pairs)


def _is_result(column: Column) -> bool:
    return _tier(column) < _UNKNOWN or column.is_headed(*_RESULTS)


def _tier(column: Column) -> int:
    """How obviously the heading names a score: its group in `headings.OBVIOUS`, from 0 for Score and Points."""
    return next((n for n, words in enumerate(headings.OBVIOUS["score"]) if column.key in words), _UNKNOWN)


def _of_rounds(proof: Proof, rounds: Sequence[Column], *, may_drop: bool) -> Iterator[Proof]:
    """Proofs by the sum of all the rounds, and then by the sum of only the best n."""
    orders: tuple[Order, ...] = "desc", "asc"
    for counted in (None, *range(len(rounds) - 1, 0, -1)[: 12 * may_drop]) if len(rounds) > 1 else ():
        for order in orders:
            fit = proof.places.fit(totals_of([each.numbers for each in rounds], order, counted), order)
            if not counted or (fit.is_exact and fit.odds >= _FOUR_IN_ORDER):
                yield proof._replace(scores=rounds, fit=fit, counted=counted)


def totals_of(rounds: Sequence[Numbers], order: Order, counted: int | None) -> list[tuple[int, float] | None]:
    """Each row's total, to be compared. Where the lowest wins, a row with fewer rounds comes later."""
    rows = (
        sorted((n for n in row if n is not None), reverse=order == "desc")[:counted]
        for row in zip(*rounds, strict=True)
    )
    return [(-len(row) * (order == "asc"), round(math.fsum(row), 9)) if row else None for row in rows]
