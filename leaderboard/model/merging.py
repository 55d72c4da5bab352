"""What a merge makes of its sources: each player's total, or a series with a round for each source."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from leaderboard.model import batches, checks, ranking
from leaderboard.model.batches import Columns, Row
from leaderboard.model.checks import Number
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.results import Entry
from leaderboard.model.rules import DEFAULTS, Aggregate, Missing, Order, Rounds, Rules
from leaderboard.model.union import Union

Points = Sequence[Number] | Literal["place"]

_CHOOSE_MISSING = (
    "pass --missing skip to leave them out, or --missing keep to count what they have (in Python, missing=...)"
)


class Source(NamedTuple):
    name: str
    scores: Mapping[str, float]
    weight: int | float
    entries: Sequence[Entry] = ()
    """Best first. They are read only where more than the scores is needed."""
    unfinished: frozenset[str] = frozenset()
    """The players whose total would win only because it lacks a round."""


def checked_points(points: Points | None) -> Points | None:
    if points is None or points == "place":
        return points
    if not (numbers := [checks.score(each, "the points of a place") for each in checks.listed(points, "points")]):
        raise InvalidInputError("points must give a number for the first place at least, or be 'place'")
    return numbers


def source_of(name: str, entries: Sequence[Entry], rules: Rules, weight: int | float, points: Points | None) -> Source:
    """Players who share a place each get its points, and those beyond the list get 0."""
    if points is not None:
        by_place = {entry.player: float(_points_for(entry.rank, points)) for entry in entries}
        return Source(name, by_place, weight, entries)
    counted = {entry.player: entry.counted for entry in entries if rules.order == "asc"}
    most = max(counted.values(), default=0)
    unfinished = frozenset(player for player, count in counted.items() if count < most)
    return Source(name, {entry.player: entry.score for entry in entries}, weight, entries, unfinished)


def _order_of(points: Points) -> Order:
    return "asc" if isinstance(points, str) or points[0] < points[-1] else "desc"


def _points_for(place: int, points: Points) -> Number:
    return place if isinstance(points, str) else points[place - 1] if place <= len(points) else 0


def new_rules(name: str, sources: Sequence[Rules], rounds: Rounds | None, points: Points | None) -> Rules:
    """The rules of a board that has none: those that its sources share, and those of a series."""
    shared = _shared(sources, "profiles")
    if points is None:
        with_values = [rules for rules in sources if rules.values]
        shared |= _shared(sources, "order", "display") | _shared(with_values, "tiebreak", "matches", "mode")
        shared["show"] = tuple(dict.fromkeys(value for rules in sources for value in rules.show))
        shared["data"] = any(rules.data or rules.rounds for rules in sources)
        if "order" not in shared:
            raise InvalidInputError(
                "the highest wins on some of the sources and the lowest on others; "
                f"create {name!r} with its order first"
            )
        if with_values and not shared.keys() >= {"tiebreak", "matches"}:
            raise InvalidInputError(
                f"the sources break ties in different ways; create {name!r} with its tiebreak first"
            )
        if with_values:
            # Under `add`, a tie-break that was left out would stop ranking last.
            shared["mode"] = "add" if shared["matches"] else shared.get("mode", "set")
    else:
        shared["order"] = _order_of(points)
    if rounds or points:
        shared |= {"rounds": rounds or "all", "mode": "set"}
    return DEFAULTS.changed(shared, 0)


def check_direction(name: str, rules: Rules, sources: Sequence[Rules], points: Points | None) -> None:
    """Refuses a series whose rounds run against the order of the board."""
    orders = {_order_of(points)} if points else {each.order for each in sources if rules.rounds}
    if orders - {rules.order}:
        winner = "highest" if rules.order == "desc" else "lowest"
        raise ConflictError(
            f"the {winner} wins on {name!r}, so {'these points' if points else 'the scores of a source'} would put the "
            "last first; give the --points that it was made with, or create it with the other --order"
        )


def _shared(sources: Sequence[Rules], *rules: str) -> dict[str, Any]:
    found = {rule: {getattr(each, rule) for each in sources} for rule in rules}
    return {rule: values.pop() for rule, values in found.items() if len(values) == 1}


def _finished(source: Source, missing: Missing | None) -> Source:
    if source.unfinished and missing is None:
        raise InvalidInputError(
            f"the lowest total wins on {source.name!r}, and some players, such as {min(source.unfinished)!r}, "
            f"lack a round there; {_CHOOSE_MISSING}"
        )
    if not source.unfinished or missing == "keep":
        return source
    scores = {player: score for player, score in source.scores.items() if player not in source.unfinished}
    return source._replace(scores=scores, entries=[entry for entry in source.entries if entry.player in scores])


def _row(entry: Entry, score: float, rules: Rules, round: str | None = None) -> Row:
    """With those of the entry's values and data that the rules provide for."""
    values = {name: value for name, value in entry.values.items() if name in rules.values}
    return Row(entry.player, score, values, round, entry.data if rules.has_records else None)


class Totals:
    """Under "sum", values add up. Under "min" and "max", the row that has that score stays whole."""

    def __init__(self, rules: Rules, aggregate: Aggregate, missing: Missing | None) -> None:
        self._rules, self._aggregate, self._missing = rules, aggregate, missing
        self._refuses_missing = missing is None and aggregate == "sum" and rules.order == "asc"
        self._union = Union(aggregate, tracks_missing=self._refuses_missing or missing == "skip")
        self._rows: defaultdict[str, list[Row]] = defaultdict(list)
        self.options = {"mode": "best" if rules.has_records else "set"}
        """How to apply the rows. A player has several only if their scores are equal, and the tie-breaks choose."""

    def add(self, source: Source) -> None:
        source = _finished(source, self._missing)
        self._union.add(source.scores, source.weight)
        if self._rules.has_records:
            entries = {entry.player: entry for entry in source.entries}
            for player, score in source.scores.items():
                entry = entries.get(player) or Entry(0, player, score, 0)
                self._rows[player].append(_row(entry, score * source.weight, self._rules))

    def rows(self) -> Columns:
        totals, absent = self._union.totals(), self._union.missing()
        if absent and self._refuses_missing:
            raise InvalidInputError(
                f"the lowest total wins, and some players, such as {min(absent)!r}, are missing from a source; "
                + _CHOOSE_MISSING
            )
        for player in absent:
            del totals[player]
        if not (self._rules.has_records or self._rules.cap or self._rules.ties == "first"):
            return Columns.by_score(list(totals), array("d", list(totals.values())))
        players = ranking.best_first(totals, self._rules.order)
        if not self._rules.has_records:
            return Columns(players, [totals[player] for player in players])
        return batches.checked(
            row._replace(score=totals[player]) for player in players for row in self._combined(self._rows[player])
        )

    def _combined(self, rows: list[Row]) -> list[Row]:
        if self._aggregate != "sum":
            scores = [checks.bound(row.score) for row in rows]
            chosen = min(scores) if self._aggregate == "min" else max(scores)
            return [row for row, score in zip(rows, scores, strict=True) if score == chosen]
        sums = Union("sum", tracks_missing=False)
        for row in rows:
            sums.add({name: float(checks.score(value)) for name, value in (row.values or {}).items()}, 1)
        data = next((row.data for row in reversed(rows) if row.data), None)
        return [rows[0]._replace(values=sums.totals(), data=data)]


class Series:
    def __init__(self, rules: Rules, missing: Missing | None) -> None:
        self._rules, self._missing = rules, missing
        self._rows: list[Row] = []
        self._players = Union("max", tracks_missing=missing == "skip")
        self.options = {"mode": "set"}

    def add(self, source: Source) -> None:
        source = _finished(source, self._missing)
        weighted = Union("sum", tracks_missing=False)
        weighted.add(source.scores, source.weight)
        scores = weighted.totals()
        self._players.add(source.scores, 1)
        self._rows += (_row(entry, scores[entry.player], self._rules, source.name) for entry in source.entries)

    def rows(self) -> Columns:
        absent = self._players.missing()
        return batches.checked(row for row in self._rows if row.player not in absent)
