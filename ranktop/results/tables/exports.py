"""Reads back the values, rounds, data and names that `ranktop export` writes, and works out the board's rules."""

import json
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import chain, pairwise
from typing import Any

from leaderboard import MATCH_TIEBREAK, MATCH_VALUES, MAX_VALUES, PLACE_COLUMNS, RESERVED, Record, Rules, checks
from leaderboard.scoring import merit
from ranktop.results import FileError, headings
from ranktop.results.checks.ties import Ties
from ranktop.results.formats.source import Nested
from ranktop.results.layout.columns import Numbers
from ranktop.results.layout.sheets import Sheet
from ranktop.results.scores import could_be_score, has_no_result, meaning_of
from ranktop.results.tables.number_columns import NumberColumns
from ranktop.results.tables.table import Table

_USUAL_POINTS = ((3, 1, 0), (2, 1, 0), (1, 0.5, 0), (4, 2, 0))

Column = tuple[int, str, list[str]]


def fits(sheet: Sheet) -> bool:
    """Whether the file is an export with more than scores, and no option reads it in another way.

    If its first headings have been respelled or moved, it must have other columns that mark it as an export.
    """
    header, choices = sheet.header, sheet.choices
    is_export = header.is_export or _has_export_columns(sheet)
    is_read_as_written = choices.player in (None, "player") and tuple(choices.score) in ((), ("score",))
    return bool(is_export and header.width > len(PLACE_COLUMNS) and is_read_as_written and not choices.round)


def _has_export_columns(sheet: Sheet) -> bool:
    """Whether it has columns that hardly any file but an export has."""
    keys = set(map(headings.key, sheet.header.names))
    has_marks = keys >= set(MATCH_VALUES) or keys & ({"values", "rounds"} if sheet.is_json else {"counted"})
    return bool(has_marks) and keys >= set(PLACE_COLUMNS)


class ExportTable(Table):
    """In CSV the values have a column each, and so do the rounds, after `counted`. In JSON each kind is an object."""

    def __init__(self, sheet: Sheet, *, takes_names: bool) -> None:
        keys = list(map(headings.key, sheet.header.names))
        self._counted = keys.index("counted") if not sheet.is_json and "counted" in keys else len(keys)
        self._named = {key: n for n, key in reversed(list(enumerate(keys[: self._counted])))}
        if not self._named.keys() >= set(PLACE_COLUMNS):
            raise FileError("it is an export whose rounds no longer follow 'counted'; name them with --score")
        super().__init__(sheet)
        self.rank_column, self.has_export_columns = self._named["rank"], _has_export_columns(sheet)
        if takes_names and "username" in self._named and not self.name_columns:
            self.name_columns = [self._named["username"]]
        self.keep(set(range(len(keys))) - {self.player_column, self.score_column})

    def _find_columns(self) -> tuple[int, int]:
        return self._named["player"], self._named["score"]

    def read_extras(self, rules: Rules) -> None:
        """Reads the rounds and values."""
        values, rounds = map(self._json_columns, ("values", "rounds")) if self.sheet.is_json else self._csv_columns()
        is_a_table = len(set(self.players)) == len(self.players)
        self.rounds = self._numbers(rounds) if is_a_table else {}
        if rules.values:
            self.values = self._numbers([each for each in values if each[1] in rules.values])
        elif is_a_table and len(values) <= MAX_VALUES and not any(":" in name or not name for _, name, _ in values):
            self.values = self._undeclared_values(values)

    def _undeclared_values(self, columns: Sequence[Column]) -> dict[str, Numbers]:
        """A file that only begins with an export's headings has values only if its other columns are all numbers."""
        if self.has_export_columns:
            return self._numbers([each for each in columns if not _is_text(each[2])])
        with suppress(FileError):
            numbers = self._numbers(columns)
            if not any(None in column for column in numbers.values()):
                return numbers
        return {}

    def data(self) -> Iterable[dict[str, Any] | None]:
        """A `data` column is ignored unless it holds only JSON objects."""
        with suppress(KeyError, ValueError, RecursionError):
            found = [json.loads(cell.strip() or "{}") for cell in self.cells[self._named["data"]]]
            return [each if checks.data(each) else None for each in found]
        return super().data()

    def _numbers(self, columns: Sequence[Column]) -> dict[str, Numbers]:
        titled = [(column, repr(name), cells) for column, name, cells in columns]
        return dict(zip((name for _, name, _ in columns), NumberColumns(self, titled).resolve(None), strict=True))

    def _csv_columns(self) -> tuple[list[Column], list[Column]]:
        def columns(numbers: Iterable[int]) -> list[Column]:
            return [(n, self.text_of(self.header.names[n]), self.cells[n]) for n in numbers]

        def is_round(name: str, cells: list[str]) -> bool:
            return bool(name) and any(could_be_score(cell) for cell in cells if cell.strip())

        keys = list(map(headings.key, self.header.names))
        values = columns(n for n in range(self._counted) if keys[n] and keys[n] not in RESERVED)
        rounds = columns(range(self._counted + 1, self.header.width))
        if set(keys) >= set(MATCH_VALUES):
            values = [(n, keys[n] if keys[n] in MATCH_VALUES else name, cells) for n, name, cells in values]
        return values, [each for each in rounds if is_round(*each[1:])]

    def _json_columns(self, kind: str) -> list[Column]:
        objects = self._json_cells(kind, dict)
        return [(self._named[kind], name, [str(each.get(name, "")) for each in objects]) for name in _in_order(objects)]

    def _json_cells(self, name: str, kind: type) -> list[Any]:
        cells = self.cells[self._named[name]] if name in self._named else []
        found = (json.loads(cell) if type(cell) is Nested else None for cell in cells)
        return [each if isinstance(each, kind) else kind() for each in found]

    def _resolve(self, rules: Rules) -> list[int]:
        """A column that was added by hand must not count as a round."""
        gaps = super()._resolve(rules)
        for row, count in enumerate(self.counted() if self.rounds and rules.rounds else ()):
            scores = sorted(score for column in self.rounds.values() if (score := column[row]) is not None)
            totals = math.fsum(scores[:count]), math.fsum(scores[-count:])
            if not any(math.isclose(total, self.scores.values[row], abs_tol=1e-9) for total in totals):
                raise FileError(
                    f"{self.where(row)}: its rounds do not add up to its score, as they did in the export; "
                    "to count the rounds as they are now, name their columns with --score"
                )
        return gaps

    def played(self) -> list[int]:
        """How many rounds each row has."""
        return [sum(scores[row] is not None for scores in self.rounds.values()) for row in range(len(self.players))]

    def counted(self) -> list[int]:
        """How many rounds count for each row."""
        played = self.played()
        if not self.rounds:
            return played
        if not self.sheet.is_json:
            return [_whole_number(cell) or count for cell, count in zip(self.cells[self._counted], played, strict=True)]
        dropped = self._json_cells("dropped", list) or [[]] * len(played)
        return [count - len(names) for count, names in zip(played, dropped, strict=True)]


def _is_text(cells: Sequence[str]) -> bool:
    """Whether it is a column such as remarks, which has words and no number."""
    return not all(map(has_no_result, cells)) and not any(map(str.isdigit, "".join(cells)))


def _whole_number(cell: str) -> int:
    """The cell's positive whole number, or 0 if it has none."""
    numbers = meaning[:2] if (meaning := meaning_of(cell)) else ()
    return int(next((number for number in numbers if number and number > 0 and number % 1 == 0), 0))


def _in_order(objects: Sequence[dict[str, Any]]) -> list[str]:
    """All the names in the objects, in the board's order. Each object has some of the names, in that order."""
    orders = dict.fromkeys(map(tuple, objects))
    names = dict.fromkeys(chain.from_iterable(orders))
    sorter = TopologicalSorter({name: list[str]() for name in names})
    for earlier, later in chain.from_iterable(map(pairwise, orders)):
        sorter.add(later, earlier)
    try:
        return list(sorter.static_order())
    except CycleError:
        return list(names)


def implied_rules(table: ExportTable, known: Rules) -> dict[str, Any]:
    """The rules to add to the `known` ones, so that the rows take the ranks that the export gives them.

    An export of nothing but scores implies none.
    """
    if not (table.values or table.rounds):
        return {}
    shown: dict[str, Any] = {}
    counted = table.counted()
    if table.rounds and not known.rounds:
        limits = [count for count, played in zip(counted, table.played(), strict=True) if 0 < count < played]
        shown["rounds"] = max(limits, default="all")
    ranks = list(map(_whole_number, table.cells[table.rank_column]))
    records = [
        Record(score, {name: n for name, column in table.values.items() if (n := column[row]) is not None}, None, count)
        for row, (score, count) in enumerate(zip(table.scores.values, counted, strict=True))
    ]
    if (
        table.rounds
        and _agrees_with_ranks(Rules(order="asc"), ranks, records)
        and not _agrees_with_ranks(Rules(), ranks, records)
    ):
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


def _agrees_with_ranks(rules: Rules, ranks: list[int], records: list[Record]) -> bool:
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
