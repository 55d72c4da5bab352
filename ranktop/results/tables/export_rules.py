"""Works out rules under which the rows of an export take the ranks that it gives them."""

from itertools import pairwise
from typing import Any

from leaderboard import MATCH_TIEBREAK, MATCH_VALUES, Record, Rules
from leaderboard.scoring import merit
from ranktop.results.checks.ties import Ties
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
    rules = Rules(order=shown.get("order", known.order))
    merits = [merit(record, rules) for record in records]
    level = [(row - 1, row) for row in range(1, len(ranks)) if merits[row] == merits[row - 1] and ranks[row]]
    ties, empty = Ties(level, ranks), [None] * len(ranks)
    ties.values = table.values | {name: empty for name in (*known.values, *MATCH_VALUES) if name not in table.values}
    if table.values and not known.values:
        shown |= _value_rules(table, ties, known, has_rounds=bool(table.rounds))
    tiebreaks = shown.get("tiebreak") or known.tiebreak or MATCH_TIEBREAK * bool(known.matches or "matches" in shown)
    if not ties.shared and ties.undecided_by(tiebreaks):
        shown["ties"] = "first"
    elif ties.are_dense:
        shown["ties"] = "dense"
    return shown


def _fits(rules: Rules, ranks: list[int], records: list[Record]) -> bool:
    """Whether the rules put no row ahead of one that has a better rank."""
    rows = sorted(range(len(ranks)), key=ranks.__getitem__) if all(ranks) else range(len(ranks))
    return all(one >= other for one, other in pairwise(merit(records[row], rules) for row in rows))


def _value_rules(table: ExportTable, ties: Ties, known: Rules, *, has_rounds: bool) -> dict[str, Any]:
    rules: dict[str, Any] = {}
    is_complete = not any(None in numbers for numbers in table.values.values())
    if table.values.keys() >= set(MATCH_VALUES) and (has_rounds or (is_complete and known.mode == "add")):
        rules["matches"] = max(_USUAL_POINTS, key=lambda points: _rows_that_fit(table, points))
    elif not is_complete:
        rules["mode"] = "set"  # Under `add`, a value is never left out.
    usual = MATCH_TIEBREAK * ("matches" in rules)
    if (ties.undecided_by(usual) or not ties.follow(usual)) and (found := ties.tiebreaks()):
        rules["tiebreak"] = found
    stated = Rules(tiebreak=tuple(rules.get("tiebreak", ())), matches=rules.get("matches", ())).values
    return rules | ({"show": rest} if (rest := [name for name in table.values if name not in stated]) else {})


def _rows_that_fit(table: ExportTable, points: tuple[float, ...]) -> int:
    outcomes = zip(*(table.values[name] for name in ("won", "drawn", "lost")), strict=True)
    totals = (sum((count or 0) * each for count, each in zip(counts, points, strict=True)) for counts in outcomes)
    return sum(total == score for total, score in zip(totals, table.scores.values, strict=True))
