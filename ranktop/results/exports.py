"""Reads back the values, rounds, data and names that `ranktop export` writes."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import chain, pairwise
from typing import Any

from leaderboard import Rules
from leaderboard.model.values import MAX_VALUES, RESERVED
from ranktop.results import FileError
from ranktop.results.number_columns import NumberColumns
from ranktop.results.sheets import Sheet
from ranktop.results.sources import Nested
from ranktop.results.tables import Numbers, Table

_FIRST_EXTRA = 3

Column = tuple[int, str, list[str]]


def fits(sheet: Sheet) -> bool:
    """Whether the file is an export with more than scores, and no option reads it in another way."""
    header, choices = sheet.header, sheet.choices
    is_read_as_written = choices.player in (None, "player") and tuple(choices.score) in ((), ("score",))
    return header.is_export and header.width > _FIRST_EXTRA and is_read_as_written and not choices.round


class ExportTable(Table):
    """In CSV the values have a column each, and so do the rounds, after `counted`. In JSON each kind is an object."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        names = self.header.names
        self._counted = names.index("counted") if sheet.delimiter and "counted" in names else len(names)
        self._named = {name.strip(): n for n, name in enumerate(names[: self._counted]) if n >= _FIRST_EXTRA}
        self.data_column = self._named.get("data")
        if "username" in self._named and not self.name_columns:
            self.name_columns = [self._named["username"]]
        self.keep([0, *range(_FIRST_EXTRA, len(names))])

    def _find_columns(self) -> tuple[int, int]:
        return 1, 2

    def read_extras(self, rules: Rules) -> None:
        """A file with the same first headings may have further columns that are no numbers. It then has no extras."""
        values, rounds = self._csv_columns() if self.sheet.delimiter else map(self._json_columns, ("values", "rounds"))
        self.rounds = self._numbers(rounds)
        if rules.values:
            self.values = self._numbers([each for each in values if each[1] in rules.values])
        elif len(values) <= MAX_VALUES and not any(":" in name or not name for _, name, _ in values):
            with suppress(FileError):
                self.values = self._numbers(values)

    def _numbers(self, columns: Sequence[Column]) -> dict[str, Numbers]:
        titled = [(column, repr(name), cells) for column, name, cells in columns]
        return dict(zip((name for _, name, _ in columns), NumberColumns(self, titled).resolve(None), strict=True))

    def _csv_columns(self) -> tuple[list[Column], list[Column]]:
        def columns(numbers: Iterable[int]) -> list[Column]:
            return [(n, self.text_of(self.header.names[n]), self.cells[n]) for n in numbers]

        values = (n for name, n in self._named.items() if name and name not in RESERVED)
        return columns(values), [each for each in columns(range(self._counted + 1, self.header.width)) if each[1]]

    def _json_columns(self, kind: str) -> list[Column]:
        objects = self._json_cells(kind, dict)
        return [(self._named[kind], name, [str(each.get(name, "")) for each in objects]) for name in _in_order(objects)]

    def _json_cells(self, name: str, kind: type) -> list[Any]:
        cells = self.cells[self._named[name]] if name in self._named else []
        found = (json.loads(cell) if type(cell) is Nested else None for cell in cells)
        return [each if isinstance(each, kind) else kind() for each in found]

    def played(self) -> list[int]:
        """How many rounds each row has."""
        return [sum(scores[row] is not None for scores in self.rounds.values()) for row in range(len(self.players))]

    def counted(self) -> list[int]:
        """How many rounds count for each row."""
        played = self.played()
        if not self.rounds:
            return played
        if self.sheet.delimiter:
            cells = map(str.strip, self.cells[self._counted])
            return [int(cell) if cell.isdecimal() else count for cell, count in zip(cells, played, strict=True)]
        dropped = self._json_cells("dropped", list) or [[]] * len(played)
        return [count - len(names) for count, names in zip(played, dropped, strict=True)]


def _in_order(objects: Sequence[dict[str, Any]]) -> list[str]:
    """The names in any of the objects. Each lists its own in the board's order."""
    orders = dict.fromkeys(map(tuple, objects))
    names = dict.fromkeys(chain.from_iterable(orders))
    sorter = TopologicalSorter({name: list[str]() for name in names})
    for earlier, later in chain.from_iterable(map(pairwise, orders)):
        sorter.add(later, earlier)
    try:
        return list(sorter.static_order())
    except CycleError:
        return list(names)
