"""Standings in plain Python, worked out the slow and obvious way."""

import math
from dataclasses import dataclass, field, replace
from decimal import Decimal

MATCH_VALUES = ("played", "won", "drawn", "lost", "for", "against", "difference")


@dataclass(frozen=True)
class Record:
    """A submitted row, one round, or all that a player has. `rounds` are in the order in which they last changed."""

    score: Decimal
    values: dict = field(default_factory=dict)
    data: dict = field(default_factory=dict)
    rounds: dict = field(default_factory=dict)
    counted: tuple = ()
    own: "Record | None" = None
    data_given_at: int = field(default=0, compare=False)


@dataclass
class Scoring:
    order: str
    mode: str = "add"
    tiebreak: tuple = ()
    show: tuple = ()
    rounds: object = None
    matches: tuple = ()

    @property
    def sign(self):
        return -1 if self.order == "desc" else 1

    @property
    def names(self):
        stated = [name.removesuffix(":asc") for name in (*self.tiebreak, *self.show)]
        return list(dict.fromkeys([*(MATCH_VALUES if self.matches else ()), *stated]))

    def values_of(self, record):
        return dict.fromkeys(self.names if self.mode == "add" else (), 0) | record.values

    def key(self, record):
        """The lowest is the best."""
        key, values = [-len(record.counted) * (self.order == "asc"), self.sign * record.score], self.values_of(record)
        for rule in self.tiebreak or (("difference", "for") if self.matches else ()):
            name, _, lowest_wins = rule.partition(":")
            key.append(math.inf if name not in values else values[name] if lowest_wins else -values[name])
        return tuple(key)

    def fold(self, mode, old, row, round=None):
        if not self.rounds:
            return self._fold_row(mode, old, row)
        # The player's own values and data are under None.
        rounds = {**old.rounds, None: old.own} if old else {}
        new = self._fold_row(mode, rounds.get(round), row)
        if new is rounds.pop(round, None):
            return old
        rounds[round] = new
        own = rounds.pop(None, None)
        best_first = sorted(rounds, key=lambda name: self.key(rounds[name]))
        counted = tuple(best_first[: None if self.rounds == "all" else self.rounds])
        parts = [*(rounds[name] for name in counted), *filter(None, [own])]
        latest = max(parts, key=lambda part: part.data_given_at if part.data else -1)
        return Record(sum(part.score for part in parts), _sums(parts), latest.data, rounds, counted, own)

    def _fold_row(self, mode, old, row):
        if old is None:
            return row
        if mode == "best":
            return min(old, row, key=self.key)
        if mode == "add":
            row = replace(row if row.data else old, score=old.score + row.score, values=_sums([old, row]))
        is_same = (old.score, self.values_of(old), old.data) == (row.score, self.values_of(row), row.data)
        return old if is_same else row

    def side_of_match(self, scored, conceded):
        outcomes = [scored > conceded, scored == conceded, scored < conceded]
        values = dict(zip(MATCH_VALUES, (1, *map(int, outcomes), scored, conceded, scored - conceded), strict=True))
        return Record(Decimal(self.matches[outcomes.index(True)]), values)


def _sums(records):
    names = {name for record in records for name in record.values}
    return {name: sum(record.values.get(name, 0) for record in records) for name in names}


def _floats(numbers):
    return {name: float(number) for name, number in numbers.items()}


class Table:
    def __init__(self, scoring, ties):
        self.scoring, self.ties, self.records, self.since = scoring, ties, {}, {}
        self.round_names = []

    def put(self, player, record, when):
        old = self.records.pop(player, None)
        if record is not None:
            self.records[player] = record
            if old is None or self.scoring.key(old) != self.scoring.key(record):
                self.since[player] = when
        present = [name for each in self.records.values() for name in each.rounds]
        self.round_names = [name for name in dict.fromkeys([*self.round_names, *present]) if name in present]

    def take(self, player):
        """Removes a player, and returns the arguments with which `put` brings them back."""
        held = self.records[player], self.since[player]
        self.put(player, None, None)
        return held

    def clear(self):
        self.records, self.round_names = {}, []

    def standings(self, among=None):
        keys = {p: self.scoring.key(record) for p, record in self.records.items() if among is None or p in among}
        order = sorted(keys, key=str.encode, reverse=self.scoring.order == "desc")
        order.sort(key=lambda p: (keys[p], self.since[p] if self.ties == "first" else 0))
        rows = []
        for position, player in enumerate(order):
            better = [key for key in keys.values() if key < keys[player]]
            rank = {"shared": len(better), "dense": len(set(better)), "first": position}[self.ties] + 1
            record = self.records[player]
            rounds = _floats({name: each.score for name, each in record.rounds.items()})
            details = self.values(player), rounds, set(rounds) - set(record.counted), record.data
            rows.append((rank, player, float(record.score), *details))
        return rows

    def values(self, player):
        return _floats(self.scoring.values_of(self.records[player]))

    def rank(self, player):
        return next((rank for rank, name, *_ in self.standings() if name == player), None)

    def zones(self, promote):
        """Who would go up, and who down. A tie across a line stays put."""
        rows = [row[:2] for row in self.standings()]
        up, safe = min(promote, (len(rows) + 1) // 2), len(rows) - min(promote, len(rows) // 2)
        staying_below, staying_above = {rank for rank, _ in rows[up:]}, {rank for rank, _ in rows[:safe]}
        return (
            [player for rank, player in rows[:up] if rank not in staying_below],
            [player for rank, player in rows[safe:] if rank not in staying_above],
        )


def as_rows(entries):
    """Entries or friends, in the form that `Table.standings` gives."""
    return [(e.rank, e.player, e.score, e.values, e.rounds, set(e.dropped), e.data) for e in entries]
