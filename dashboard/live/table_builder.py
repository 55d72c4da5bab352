"""Works out a board's columns from its snapshots. Widths and decimals only grow, so that the table keeps still."""

from collections.abc import Iterable
from functools import lru_cache

from dashboard.live.gaps import adds_up
from dashboard.live.table import Column, Kind, Table, number_text, score_heading
from leaderboard import Entry, Rules, Snapshot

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
_CUSTOMARY_HEADINGS = {
    "buchholz": ("Buchholz", "BH"),
    "buchholz-cut1": ("Buchholz cut 1", "BH-C1"),
    "sonneborn-berger": ("Sonneborn-Berger", "SB"),
    "adjustment": ("Adjustment", "Adj"),
}


@lru_cache(maxsize=4096)
def _size(number: float, display: str, signed: bool) -> tuple[int, int]:
    """The characters before the decimal point, and after it."""
    if display not in ("rounded", "date") and round(number, MOST_DECIMALS) != number:
        return _size(round(number, LONG_FRACTION_DECIMALS), display, signed)[0], LONG_FRACTION_DECIMALS
    text = number_text(number, display, 0, signed)
    whole, _, fraction = (text, "", "") if "e" in text else text.partition(".")
    return len(whole), len(fraction)


class TableBuilder:
    def __init__(self) -> None:
        self.table = Table()
        self._last: Snapshot | None = None
        self._sizes: dict[tuple[Kind, str], tuple[int, int]] = {}
        self._grown = False
        self._has_dropped, self._adds_up = False, True
        """A finished table's rules do not say whether rounds are dropped or summed, so its rows must show that."""

    def continue_from(self, snapshot: Snapshot, table: Table) -> None:
        """Start with the widths and decimals of a frame that is on screen."""
        self.table, self._last = table, snapshot
        self._sizes = {("score", ""): (1, table.decimals)}
        self._sizes |= {(column.kind, column.name): (column.digits, column.decimals) for column in table.columns}
        for entry in _entries(snapshot) if snapshot.rules.finished else ():
            self._note_rounds(entry)

    def observe(self, snapshot: Snapshot) -> Table:
        last, self._last = self._last, snapshot
        if last and not (last.size and last.season == snapshot.season and last.rules == snapshot.rules):
            last = None
        if last is None or _has_columns(last) != _has_columns(snapshot):
            self._sizes.clear()
            self._has_dropped, self._adds_up = False, True
        self._grown = False
        self._measure(snapshot, last if self._sizes else None)
        if self._grown or last is None or last.rounds != snapshot.rounds:
            self.table = self._build(snapshot)
        return self.table

    def take_decimals(self, sample: "TableBuilder") -> None:
        """`sample` has observed other rows of the same board. Their widths do not count."""
        self._grown = False
        for (kind, name), (_, decimals) in sample._sizes.items():
            self._grow(kind, name, (1, decimals))
        if self._grown and self._last:
            self.table = self._build(self._last)

    def _measure(self, snapshot: Snapshot, last: Snapshot | None) -> None:
        rules = snapshot.rules
        measured = {entry.player: entry for entry in _entries(last)} if last else {}
        for entry in _entries(snapshot):
            before = measured.get(entry.player)
            if before is None or before.score != entry.score:
                self._grow("score", "", _size(entry.score, rules.display, False))
            if before is None or before.values != entry.values:
                for name, number in entry.values.items():
                    self._grow("value", name, _size(number, _value_display(rules), _is_signed(name, rules)))
            if before is None or before.rounds != entry.rounds:
                for name, number in entry.rounds.items():
                    self._grow("round", name, _size(number, rules.display, False))
            if rules.finished and before != entry:
                self._note_rounds(entry)

    def _note_rounds(self, entry: Entry) -> None:
        known = self._has_dropped, self._adds_up
        self._has_dropped |= bool(entry.dropped)
        self._adds_up &= adds_up(entry) or not entry.rounds or bool(entry.values.get("adjustment"))
        self._grown |= known != (self._has_dropped, self._adds_up)

    def _grow(self, kind: Kind, name: str, size: tuple[int, int]) -> None:
        digits, decimals = self._sizes.get((kind, name), (0, 0))
        if size[0] > digits or size[1] > decimals:
            self._sizes[kind, name] = max(size[0], digits), max(size[1], decimals)
            self._grown = True

    def _build(self, snapshot: Snapshot) -> Table:
        rules = snapshot.rules
        # A round that is gone must not leave its size behind, or a long-running board would collect them.
        kept = {*snapshot.rounds}
        self._sizes = {key: size for key, size in self._sizes.items() if key[0] != "round" or key[1] in kept}
        alike = {"time": ("score", "round"), "rounded": ("score",)}.get(rules.display, ())
        score_decimals = max((size[1] for (kind, _), size in self._sizes.items() if kind in alike), default=0)
        # The column shows a player's name where there is one, so a heading of the names comes first.
        player_heading = (rules.headings or ["Team" if rules.matches or rules.members else "Player"])[-1]
        most_decimals = max(score_decimals, self._sizes.get(("score", ""), (1, 0))[1])
        if not _has_columns(snapshot):
            return Table(player_heading=player_heading, score_decimals=score_decimals, decimals=most_decimals)

        def sized(column: Column) -> Column:
            digits, decimals = self._sizes.get((column.kind, column.name), (1, 0))
            return column._replace(digits=digits, decimals=score_decimals if column.display == "time" else decimals)

        is_total = bool(rules.rounds or (snapshot.rounds and self._adds_up))
        score = sized(_score_column(rules, is_total, snapshot.leader.score if snapshot.leader else 0))
        values = {name: sized(_value_column(name, rules)) for name in snapshot.values}
        droppable = isinstance(rules.rounds, int) or self._has_dropped
        rounds = [
            sized(Column("round", name, name, display=rules.display, droppable=droppable)) for name in snapshot.rounds
        ]
        # What makes up the score comes before it, as on a printed table. What follows it decides ties, or nothing.
        of_matches = [column for column in values.values() if _is_of_matches(column.name, rules)]
        others = [column for column in values.values() if column not in of_matches]
        deciding = [tiebreak.name for tiebreak in rules.tiebreaks]
        if rules.has_notes:
            # The only stored tie-break is hidden. Counts of games are the least likely to have decided anything.
            deciding = [name for name in ("difference", "for", *(column.name for column in others)) if name in values]
        deciding_first = dict.fromkeys((*deciding, *values))
        return Table(
            columns=(*rounds, *of_matches, score, *others),
            by_importance=(score, *(values[name] for name in deciding_first), *reversed(rounds)),
            player_heading=player_heading,
            score_decimals=score_decimals,
            most_rounds_first=bool(rounds) and is_total and rules.order == "asc",
            notes=rules.notes,
            decimals=most_decimals,
        )


def _entries(snapshot: Snapshot) -> Iterable[Entry]:
    return (*snapshot.rows, *snapshot.around, *([snapshot.leader] if snapshot.leader else ()))


def _has_columns(snapshot: Snapshot) -> bool:
    return bool(snapshot.values or snapshot.rounds or snapshot.rules.notes)


def _score_column(rules: Rules, is_total: bool, leading: float) -> Column:
    if rules.matches:
        return Column("score", "", "Points", "Pts", rules.display)
    heading = "Rating" if rules.scoring else "Total" if is_total else score_heading(rules.display, leading)
    return Column("score", "", heading, display=rules.display)


def _value_column(name: str, rules: Rules) -> Column:
    """Where ranktop has worked the values out, their names are written as headings."""
    heading, abbreviation = name, ""
    if _is_of_matches(name, rules):
        heading, abbreviation = name.capitalize(), _MATCH_ABBREVIATIONS[name]
    elif rules.finished or rules.scoring:
        heading, abbreviation = _CUSTOMARY_HEADINGS.get(name, (name.capitalize() if name.islower() else name, ""))
    return Column("value", name, heading, abbreviation, _value_display(rules), _is_signed(name, rules))


def _is_signed(name: str, rules: Rules) -> bool:
    return bool(rules.matches) and name == "difference"


def _is_of_matches(name: str, rules: Rules) -> bool:
    counts_games = rules.matches or ((rules.finished or rules.scoring) and "played" in rules.values)
    return bool(counts_games) and name in _MATCH_ABBREVIATIONS


def _value_display(rules: Rules) -> str:
    return "rounded" if rules.display == "rounded" else "number"
