"""Works out a board's columns from its snapshots. Widths and decimals only grow, so that the table keeps still."""

from collections.abc import Iterable
from functools import lru_cache

from dashboard.live.table import SCORE_HEADINGS, Column, Kind, Table, number_text
from leaderboard import Entry, Snapshot

MOST_DECIMALS = 6
LONG_FRACTION_DECIMALS = 3
"""A number with more than MOST_DECIMALS, such as a third, counts as having this many."""
_MATCH_ABBREVIATIONS = {
    "played": "P",
    "won": "W",
    "drawn": "D",
    "lost": "L",
    "for": "F",
    "against": "A",
    "difference": "GD",
}
_PLAIN = Table()


@lru_cache(maxsize=4096)
def _size(number: float, display: str, signed: bool) -> tuple[int, int]:
    """The characters before the decimal point, and after it."""
    if round(number, MOST_DECIMALS) != number:
        return _size(round(number, LONG_FRACTION_DECIMALS), display, signed)[0], LONG_FRACTION_DECIMALS
    text = number_text(number, display, 0, signed)
    whole, _, fraction = (text, "", "") if "e" in text else text.partition(".")
    return len(whole), len(fraction)


class TableBuilder:
    def __init__(self) -> None:
        self.table = _PLAIN
        self._last: Snapshot | None = None
        self._sizes: dict[tuple[Kind, str], tuple[int, int]] = {}
        self._grown = False

    def continue_from(self, snapshot: Snapshot, table: Table) -> None:
        """Start with the widths and decimals of a frame that is on screen."""
        self.table, self._last = table, snapshot
        self._sizes = {("score", ""): (1, table.time_decimals)}
        self._sizes |= {(column.kind, column.name): (column.digits, column.decimals) for column in table.columns}

    def observe(self, snapshot: Snapshot) -> Table:
        last, self._last = self._last, snapshot
        if not (snapshot.values or snapshot.rounds or snapshot.rules.display == "time"):
            self.table = _PLAIN
            return _PLAIN
        if last and not (last.size and last.season == snapshot.season and last.rules == snapshot.rules):
            last = None
        if last is None or self.table is _PLAIN:
            self._sizes.clear()
        self._grown = False
        self._measure(snapshot, last if self._sizes else None)
        if self._grown or last is None or last.rounds != snapshot.rounds:
            self.table = self._build(snapshot)
        return self.table

    def _measure(self, snapshot: Snapshot, last: Snapshot | None) -> None:
        rules = snapshot.rules
        measured = {entry.player: entry for entry in _entries(last)} if last else {}
        for entry in _entries(snapshot):
            before = measured.get(entry.player)
            if before is None or before.score != entry.score:
                self._grow("score", "", _size(entry.score, rules.display, False))
            if before is None or before.values != entry.values:
                for name, number in entry.values.items():
                    self._grow("value", name, _size(number, "number", bool(rules.matches) and name == "difference"))
            if before is None or before.rounds != entry.rounds:
                for name, number in entry.rounds.items():
                    self._grow("round", name, _size(number, rules.display, False))

    def _grow(self, kind: Kind, name: str, size: tuple[int, int]) -> None:
        digits, decimals = self._sizes.get((kind, name), (0, 0))
        if size[0] > digits or size[1] > decimals:
            self._sizes[kind, name] = max(size[0], digits), max(size[1], decimals)
            self._grown = True

    def _build(self, snapshot: Snapshot) -> Table:
        rules, is_time = snapshot.rules, snapshot.rules.display == "time"
        # A round that is gone must not leave its size behind, or a long-running board would collect them.
        kept = {*snapshot.rounds}
        self._sizes = {key: size for key, size in self._sizes.items() if key[0] != "round" or key[1] in kept}
        times = (size[1] for (kind, _), size in self._sizes.items() if kind != "value")
        time_decimals = max(times, default=0) if is_time else 0
        if not (snapshot.values or snapshot.rounds):
            return Table(time_decimals=time_decimals)

        def sized(column: Column) -> Column:
            digits, decimals = self._sizes.get((column.kind, column.name), (1, 0))
            return column._replace(digits=digits, decimals=time_decimals if column.display == "time" else decimals)

        score = sized(_score_column(snapshot))
        values = {name: sized(_value_column(name, bool(rules.matches))) for name in snapshot.values}
        droppable = isinstance(rules.rounds, int)
        rounds = [
            sized(Column("round", name, name, display=rules.display, droppable=droppable)) for name in snapshot.rounds
        ]
        # What makes up the score comes before it, as on a printed table. What follows it decides ties, or nothing.
        of_matches = [column for column in values.values() if column.abbreviation]
        others = [column for column in values.values() if not column.abbreviation]
        deciding_first = dict.fromkeys((*(tiebreak.name for tiebreak in rules.tiebreaks), *values))
        return Table(
            columns=(*rounds, *of_matches, score, *others),
            by_importance=(score, *(values[name] for name in deciding_first), *reversed(rounds)),
            player_heading="Team" if rules.matches else "Player",
            time_decimals=time_decimals,
            most_rounds_first=bool(rounds) and rules.order == "asc",
        )


def _entries(snapshot: Snapshot) -> Iterable[Entry]:
    return (*snapshot.rows, *snapshot.around, *([snapshot.leader] if snapshot.leader else ()))


def _score_column(snapshot: Snapshot) -> Column:
    rules = snapshot.rules
    if rules.matches:
        return Column("score", "", "Points", "Pts", rules.display)
    heading = "Total" if rules.rounds else SCORE_HEADINGS[rules.display]
    return Column("score", "", heading, display=rules.display)


def _value_column(name: str, has_matches: bool) -> Column:
    if has_matches and name in _MATCH_ABBREVIATIONS:
        return Column("value", name, name.capitalize(), _MATCH_ABBREVIATIONS[name], signed=name == "difference")
    return Column("value", name, name)
