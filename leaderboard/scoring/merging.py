"""What a merge makes of its sources: each player's total, or a series with a round for each source."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from leaderboard.model import batches, checks, ranking
from leaderboard.model.batches import Columns, Row
from leaderboard.model.errors import InvalidInputError, ScoreTooLargeError
from leaderboard.model.merging import Points
from leaderboard.model.records import Record
from leaderboard.model.results import Entry
from leaderboard.model.rules import Aggregate, Missing, Rules
from leaderboard.scoring.arithmetic import add, weighted
from leaderboard.scoring.totals import merit, summed_values

_AGGREGATES: dict[str, Callable[[float, float], float]] = {"sum": add, "min": min, "max": max}
_CHOOSE_MISSING = (
    "pass --missing skip to leave them out, or --missing keep to count what they have (in Python, missing=...)"
)


class Source(NamedTuple):
    name: str
    scores: Mapping[str, float]
    entries: Sequence[Entry] = ()
    """Best first. Empty if the merge needs only the scores."""
    unfinished: frozenset[str] = frozenset()
    """The players whose total would win only because it lacks a round."""


def source_of(name: str, entries: Sequence[Entry], rules: Rules, points: Points | None) -> Source:
    if points is not None:
        return Source(name, {entry.player: points_for(entry.rank, points) for entry in entries}, entries)
    counted = {entry.player: entry.counted for entry in entries if rules.order == "asc"}
    most = max(counted.values(), default=0)
    unfinished = frozenset(player for player, count in counted.items() if count < most)
    return Source(name, {entry.player: entry.score for entry in entries}, entries, unfinished)


def points_for(place: int, points: Points) -> float:
    """Players who share a place each get its points, and places beyond the list get 0."""
    return float(place if isinstance(points, str) else points[place - 1] if place <= len(points) else 0)


class Merge:
    """Takes the sources one at a time, so that only one need be in memory. Under rules with rounds, it is a series."""

    def __init__(self, rules: Rules, aggregate: Aggregate, missing: Missing | None) -> None:
        self._rules, self._aggregate, self._missing = rules, aggregate, missing
        self._refuses_missing = missing is None and aggregate == "sum" and rules.order == "asc" and not rules.rounds
        self._totals: dict[str, float] = {}
        self._rows: list[Row] = []
        """A row for each player of each source, if the board has records."""
        self._in_every_source: set[str] | None = None
        """The players whom every non-empty source has. None unless missing players are skipped or refused."""

    def add(self, source: Source, weight: float) -> None:
        scores = self._finished(source)
        if weight != 1:
            scores = {player: weighted(score, weight) for player, score in scores.items()}
        if scores and (self._refuses_missing or self._missing == "skip"):
            self._in_every_source = scores.keys() & (scores if self._in_every_source is None else self._in_every_source)
        if self._rules.has_records:
            entries = source.entries or [Entry(0, player, 0, 0) for player in scores]
            name = source.name if self._rules.rounds else None
            self._rows += (self._row(each, scores[each.player], name) for each in entries if each.player in scores)
        if not self._rules.rounds:
            self._add_to_totals(scores)

    def _add_to_totals(self, scores: Mapping[str, float]) -> None:
        totals, combine = self._totals, _AGGREGATES[self._aggregate]
        if not totals:
            totals.update(scores)
            return
        for player, score in scores.items():
            earlier = totals.get(player)
            totals[player] = score if earlier is None else combine(earlier, score)

    def rows(self) -> Columns:
        """The merged board, as rows for the mode `set`."""
        if self._rules.rounds:
            absent = self._absent({str(row.player) for row in self._rows})
            return batches.checked(row for row in self._rows if row.player not in absent)
        totals = self._totals
        if not all(abs(score) <= checks.MAX_SCORE for score in totals.values()):
            raise ScoreTooLargeError(
                "a merged score would be infinite or pass 2^53, beyond which numbers are not exact"
            )
        for player in self._absent(totals):
            del totals[player]
        if not (self._rules.has_records or self._rules.cap or self._rules.ties == "first"):
            return Columns.by_score(list(totals), array("d", list(totals.values())))
        players = ranking.best_first(totals, self._rules.order)
        if not self._rules.has_records:
            return Columns(players, [totals[player] for player in players])
        by_player = defaultdict(list)
        for row in self._rows:
            by_player[row.player].append(row)
        return batches.checked(self._combined(by_player[player], totals[player]) for player in players)

    def _finished(self, source: Source) -> Mapping[str, float]:
        """The scores of the source that count."""
        if source.unfinished and self._missing is None:
            raise InvalidInputError(
                f"the lowest total wins on {source.name!r}, and some players, such as {min(source.unfinished)!r}, "
                f"lack a round there; {_CHOOSE_MISSING}"
            )
        if not source.unfinished or self._missing == "keep":
            return source.scores
        return {player: score for player, score in source.scores.items() if player not in source.unfinished}

    def _absent(self, players: Collection[str]) -> set[str]:
        """The players to leave out because a source lacks them."""
        absent = set() if self._in_every_source is None else set(players) - self._in_every_source
        if absent and self._refuses_missing:
            raise InvalidInputError(
                f"the lowest total wins, and some players, such as {min(absent)!r}, are missing from a source; "
                + _CHOOSE_MISSING
            )
        return absent

    def _row(self, entry: Entry, score: float, round: str | None) -> Row:
        values = {name: value for name, value in entry.values.items() if name in self._rules.values}
        return Row(entry.player, score, values, round, entry.data)

    def _combined(self, rows: Sequence[Row], score: float) -> Row:
        """Under "sum", values add up. Under "min" and "max", the best row that has that score stays whole."""
        if self._aggregate != "sum":
            level = [row for row in rows if row.score == score]
            return max(level, key=lambda row: merit(Record(score, _values(row)), self._rules))
        data = next((row.data for row in reversed(rows) if row.data), None)
        return Row(rows[0].player, score, summed_values(list(map(_values, rows))), data=data)


def _values(row: Row) -> dict[str, float]:
    return {name: checks.score(value) for name, value in (row.values or {}).items()}
