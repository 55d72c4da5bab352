"""Works out rules under which the rows of an export take the ranks that it gives them."""

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise, product
from typing import Any

from leaderboard import Rules
from leaderboard.model import values
from leaderboard.model.values import MATCH_TIEBREAK, MATCH_VALUES, Tiebreak
from ranktop.results.tables.exports import ExportTable, whole_number
from ranktop.results.tables.table import Numbers

_USUAL_POINTS = ((3, 1, 0), (2, 1, 0), (1, 0.5, 0), (4, 2, 0))


def shown_by(table: ExportTable, known: Rules) -> dict[str, Any]:
    """Only those that the `known` rules lack. An export of nothing but scores shows none."""
    if not (table.values or table.rounds):
        return {}
    shown: dict[str, Any] = {}
    counted = table.counted()
    if table.rounds and not known.rounds:
        limits = [count for count, played in zip(counted, table.played(), strict=True) if 0 < count < played]
        shown["rounds"] = max(limits, default="all")
    ranks = list(map(whole_number, table.cells[table.rank_column]))
    if table.rounds and _lowest_wins(ranks, counted, table.scores.values):
        shown["order"] = "asc"
    by_rounds = shown.get("order", known.order) == "asc"
    neighbours = _Neighbours(table.values, ranks, table.scores.values, counted if by_rounds else None)
    tiebreaks: Iterable[Tiebreak] | None = known.tiebreaks
    if table.values and not known.values:
        shown |= _value_rules(table, neighbours, known, has_rounds=bool(table.rounds))
        tiebreaks = map(values.parse, shown.get("tiebreak", MATCH_TIEBREAK * ("matches" in shown)))
    if not neighbours.tied and neighbours.undecided_by(tiebreaks or (), neighbours.separated):
        shown["ties"] = "first"
    elif any(ranks[row + 1 : row + 2] == [ranks[row] + 1] for row in neighbours.tied):
        shown["ties"] = "dense"
    return shown


def _lowest_wins(ranks: list[int], counted: list[int], scores: Iterable[float]) -> bool:
    """Whether the ranks fit that order and not the other. A total of fewer rounds ranks last, however low it is."""
    places = ranks if all(ranks) else range(len(ranks))
    rows = [(count, score) for _, count, score in sorted(zip(places, counted, scores, strict=True))]
    falls = all(one[1] >= other[1] for one, other in pairwise(rows))
    return not falls and all((-one[0], one[1]) <= (-other[0], other[1]) for one, other in pairwise(rows))


def _value_rules(table: ExportTable, neighbours: "_Neighbours", known: Rules, *, has_rounds: bool) -> dict[str, Any]:
    rules: dict[str, Any] = {}
    is_complete = not any(None in numbers for numbers in table.values.values())
    if table.values.keys() >= set(MATCH_VALUES) and (has_rounds or (is_complete and known.mode == "add")):
        rules["matches"] = max(_USUAL_POINTS, key=lambda points: _rows_that_fit(table, points))
    elif not is_complete:
        rules["mode"] = "set"  # Under `add`, a value is never left out.
    usual = list(map(values.parse, MATCH_TIEBREAK * ("matches" in rules)))
    if not (neighbours.follow(usual) and not neighbours.undecided_by(usual, neighbours.separated)):
        found = neighbours.tiebreaks()
        rules |= {"tiebreak": [each.name + ":asc" * each.lowest_wins for each in found]} if found else {}
    stated = values.names(tuple(rules.get("tiebreak", ())), (), "matches" in rules)
    return rules | ({"show": rest} if (rest := [name for name in table.values if name not in stated]) else {})


def _rows_that_fit(table: ExportTable, points: tuple[float, ...]) -> int:
    outcomes = zip(*(table.values[name] for name in ("won", "drawn", "lost")), strict=True)
    totals = (sum((count or 0) * each for count, each in zip(counts, points, strict=True)) for counts in outcomes)
    return sum(total == score for total, score in zip(totals, table.scores.values, strict=True))


class _Neighbours:
    """Pairs of neighbouring rows with equal scores, each given by its second row's index.

    They are `tied` if they share a rank, and otherwise `separated`.
    """

    def __init__(
        self, numbers: Mapping[str, Numbers], ranks: list[int], scores: Iterable[float], counted: list[int] | None
    ) -> None:
        self._numbers = numbers
        totals = list(zip(scores, counted or [0] * len(ranks), strict=True))
        level = [row for row in range(1, len(ranks)) if totals[row] == totals[row - 1] and ranks[row]]
        self.tied = [row for row in level if ranks[row] == ranks[row - 1]]
        self.separated = [row for row in level if ranks[row] != ranks[row - 1]]

    def _lead(self, tiebreak: Tiebreak, row: int) -> int:
        """1 if the tie-break favours the row before, -1 if it favours this one, and else 0."""
        pair = self._numbers.get(tiebreak.name, [])[row - 1 : row + 1] or [None, None]
        before, own = (-math.inf if each is None else -each if tiebreak.lowest_wins else each for each in pair)
        return (before > own) - (before < own)

    def undecided_by(self, tiebreaks: Iterable[Tiebreak], rows: list[int]) -> list[int]:
        """The pairs among `rows` that none of the tie-breaks decides."""
        for tiebreak in tiebreaks:
            rows = [row for row in rows if not self._lead(tiebreak, row)]
        return rows

    def follow(self, tiebreaks: Iterable[Tiebreak]) -> bool:
        """Whether the tie-breaks separate no tied pair, and reverse no other."""
        rows = self.separated
        for tiebreak in tiebreaks:
            if self.undecided_by([tiebreak], self.tied) != self.tied or any(
                self._lead(tiebreak, row) < 0 for row in rows
            ):
                return False
            rows = self.undecided_by([tiebreak], rows)
        return True

    def tiebreaks(self) -> list[Tiebreak]:
        """The first columns that between them decide as many of the separated pairs as they can."""
        found: list[Tiebreak] = []
        while rows := self.undecided_by(found, self.separated):
            candidates = (Tiebreak(*each) for each in product(self._numbers, (False, True)))
            fitting = (
                each for each in candidates if self.undecided_by([each], rows) != rows and self.follow([*found, each])
            )
            if not (tiebreak := next(fitting, None)):
                break
            found.append(tiebreak)
        return found
