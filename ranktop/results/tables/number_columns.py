"""Reads the columns of numbers beside the score, in which any cell may be empty."""

import math
from collections.abc import Sequence

from leaderboard import Rules
from ranktop.results.layout.columns import Numbers
from ranktop.results.score_column import ScoreColumn
from ranktop.results.tables.table import Table


class NumberColumns:
    """These columns and the table's scores share a notation, so 2,5 in one says what 1,234 means in another."""

    def __init__(self, table: Table, columns: Sequence[tuple[int, str, Sequence[str]]]) -> None:
        """Each column is given as its place in the file, its title and its cells."""
        self._table = table
        self._columns: list[tuple[int, ScoreColumn, list[bool]]] = []
        for column, title, cells in columns:
            scores = ScoreColumn(table.unit, table.choices, column, title)
            if cells and scores.add_plain(cells):
                filled = [True] * len(cells)
            else:
                filled = [bool(cell) and not scores.add(cell, n) for cell, n in zip(cells, table.lines, strict=True)]
            self._columns.append((column, scores, filled))
            table.scores.learn_from(scores)

    @classmethod
    def of(cls, table: Table, columns: Sequence[int]) -> "NumberColumns":
        return cls(table, [(column, table.header.title(column), table.cells[column]) for column in columns])

    @property
    def has_times(self) -> bool:
        return any(scores.has_times for _, scores, _ in self._columns)

    def resolve(self, rules: Rules | None) -> list[Numbers]:
        """The `rules` are for scores, and None for other numbers. A cell with no result gives None."""
        found = []
        for column, scores, filled in self._columns:
            scores.learn_from(self._table.scores)
            as_read = scores.values[:]
            gaps = self._table.resolve_column(scores, column, rules)
            # Only a score can be a gap. A value such as +3 is simply that.
            for index in () if rules else gaps:
                scores.values[index] = as_read[index]
            numbers = (None if math.isnan(number) else number for number in scores.values)
            found.append([next(numbers) if is_filled else None for is_filled in filled])
        return found
