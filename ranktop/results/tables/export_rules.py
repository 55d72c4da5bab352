"""Works out rules under which the rows of an export take the ranks that it gives them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product, starmap
from operator import eq, ge
from typing import Any

from leaderboard import MATCH_TIEBREAK, MATCH_VALUES, Record, Rules, merit
from ranktop.results.tables.exports import ExportTable, whole_number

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
    records = [
        Record(score, {name: n for name, column in table.values.items() if (n := column[row]) is not None}, None, count)
        for row, (score, count) in enumerate(zip(table.scores.values, counted, strict=True))
    ]
    if table.rounds and _fits(Rules(order="asc"), ranks, records) and not _fits(Rules(), ranks, records):
        shown["order"] = "asc"
    neighbours = _Neighbours(records, ranks, Rules(order=shown.get("order", known.order)))
    if table.values and not known.values:
        shown |= _value_rules(table, neighbours, known, has_rounds=bool(table.rounds))
    tiebreaks = shown.get("tiebreak") or known.tiebreak or MATCH_TIEBREAK * bool(known.matches or "matches" in shown)
    if not neighbours.tied and neighbours.undecided_by(tiebreaks):
        shown["ties"] = "first"
    elif any(ranks[row + 1 : row + 2] == [ranks[row] + 1] for row in neighbours.tied):
        shown["ties"] = "dense"
    return shown


def _fits(rules: Rules, ranks: list[int], records: list[Record]) -> bool:
    """Whether the rules put no row ahead of one that has a better rank."""
    rows = sorted(range(len(ranks)), key=ranks.__getitem__) if all(ranks) else range(len(ranks))
    return all(one >= other for one, other in pairwise(merit(records[row], rules) for row in rows))


def _value_rules(table: ExportTable, neighbours: "_Neighbours", known: Rules, *, has_rounds: bool) -> dict[str, Any]:
    rules: dict[str, Any] = {}
    is_complete = not any(None in numbers for numbers in table.values.values())
    if table.values.keys() >= set(MATCH_VALUES) and (has_rounds or (is_complete and known.mode == "add")):
        rules["matches"] = max(_USUAL_POINTS, key=lambda points: _rows_that_fit(table, points))
    elif not is_complete:
        rules["mode"] = "set"  # Under `add`, a value is never left out.
    usual = MATCH_TIEBREAK * ("matches" in rules)
    if (neighbours.undecided_by(usual) or not neighbours.follow(usual)) and (
        found := neighbours.tiebreaks([*table.values])
    ):
        rules["tiebreak"] = found
    stated = Rules(tiebreak=tuple(rules.get("tiebreak", ())), matches=rules.get("matches", ())).values
    return rules | ({"show": rest} if (rest := [name for name in table.values if name not in stated]) else {})


def _rows_that_fit(table: ExportTable, points: tuple[float, ...]) -> int:
    outcomes = zip(*(table.values[name] for name in ("won", "drawn", "lost")), strict=True)
    totals = (sum((count or 0) * each for count, each in zip(counts, points, strict=True)) for counts in outcomes)
    return sum(total == score for total, score in zip(totals, table.scores.values, strict=True))


class _Neighbours:
    """Pairs of neighbouring rows that only tie-breaks can part, each given by its second row's index.

    They are `tied` if they share a rank, and otherwise `separated`.
    """

    def __init__(self, records: list[Record], ranks: list[int], rules: Rules) -> None:
        self._records = records
        merits = [merit(record, rules) for record in records]
        level = [row for row in range(1, len(ranks)) if merits[row] == merits[row - 1] and ranks[row]]
        self.tied = [row for row in level if ranks[row] == ranks[row - 1]]
        self.separated = [row for row in level if ranks[row] != ranks[row - 1]]

    def _merits(self, tiebreaks: Sequence[str], rows: list[int]) -> Iterator[tuple[Any, Any]]:
        rules = Rules(mode="set", tiebreak=tuple(tiebreaks))
        return ((merit(self._records[row - 1], rules), merit(self._records[row], rules)) for row in rows)

    def undecided_by(self, tiebreaks: Sequence[str]) -> int:
        """How many separated pairs the tie-breaks leave level."""
        return sum(starmap(eq, self._merits(tiebreaks, self.separated)))

    def follow(self, tiebreaks: Sequence[str]) -> bool:
        """Whether the tie-breaks separate no tied pair, and reverse no other."""
        tied, separated = self._merits(tiebreaks, self.tied), self._merits(tiebreaks, self.separated)
        return all(starmap(eq, tied)) and all(starmap(ge, separated))

    def tiebreaks(self, names: Sequence[str]) -> list[str]:
        """The first of these values that between them decide as many of the separated pairs as they can."""
        found: list[str] = []
        while undecided := self.undecided_by(found):
            candidates = ([*found, name + direction] for name, direction in product(names, ("", ":asc")))
            fitting = (each for each in candidates if self.follow(each) and self.undecided_by(each) < undecided)
            if not (longer := next(fitting, None)):
                break
            found = longer
        return found
