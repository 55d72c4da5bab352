"""What the cells of one column are, going by the first rows of a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal

from ranktop.results import headings
from ranktop.results.dates import timestamps
from ranktop.results.formats.source import UNCALCULATED, Exact, Nested, Row
from ranktop.results.layout.header import Header
from ranktop.results.scores import Meaning, has_no_result, meaning_of, says_unfinished

Numbers = list[float | None]
_WITH_UNIT, _HAS_DIGIT = re.compile(r"[-+]?\d[\d., ]{0,20}?(%| / \d+|(?![ºªe位名])[^\W\d]{1,6}\.?)"), re.compile(r"\d")


class Column:
    def __init__(self, header: Header, index: int, rows: Sequence[Row], decimal: str | None) -> None:
        self._header, self.index, self._rows, self._decimal = header, index, rows, decimal
        self.key = headings.key(header.names[index][:100]) if header.names else ""

    def is_headed(self, *kinds: headings.Kind) -> bool:
        return self.index not in self._header.inner and any(kind.fullmatch(self.key) for kind in kinds)

    @cached_property
    def cells(self) -> list[str]:
        cells = (cells[self.index] if self.index < len(cells) else "" for _, cells in self._rows)
        return [cell.strip() if type(cell) is str else cell for cell in cells]

    @cached_property
    def filled(self) -> list[str]:
        """The cells that are neither empty nor a mark such as DNF."""
        blank = {cell for cell in set(self.cells) if has_no_result(cell) or says_unfinished(cell)}
        return [cell for cell in self.cells if cell not in blank]

    @cached_property
    def _meanings(self) -> list[Meaning | None]:
        return [meaning_of(cell.removesuffix(self.unit)) for cell in self.cells]

    @cached_property
    def unit(self) -> str:
        """The unit that follows every number, such as kg, or else nothing."""
        units = {found and found[1] for found in map(_WITH_UNIT.fullmatch, filter(_HAS_DIGIT.search, self.filled))}
        is_shared = len(units) == 1 and len(self.filled) > 1 and not meaning_of(self.filled[0])
        return (units.pop() or "") if is_shared else ""

    @cached_property
    def kind(self) -> Literal["empty", "number", "date", "text", "nested"]:
        """What most of the cells are."""
        if not (filled := [cell for cell in self.filled if cell != UNCALCULATED]):
            return "empty"
        if 2 * sum(map(bool, self._meanings)) >= len(filled):
            is_date = self.is_headed(headings.DATE) or (self.is_headed(headings.WHEN) and timestamps.is_date(filled[0]))
            return "date" if is_date else "number"
        if any(map(str.isdigit, filled[0])) and all(map(timestamps.is_date, filled[:3])):
            return "date"
        return "nested" if type(filled[0]) is Nested else "text"

    @cached_property
    def has_times(self) -> bool:
        return any(each.is_time for each in self._meanings if each)

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that its cells show."""
        written = (each for each, cell in zip(self._meanings, self.cells, strict=True) if type(cell) is not Exact)
        return {each.mark for each in written if each and each.mark}

    @cached_property
    def numbers(self) -> Numbers:
        return self.numbers_with(self._decimal or min(self.marks, default="."))

    def numbers_with(self, mark: str) -> Numbers:
        """A gap such as +0:12 is added to the time that it is behind. A time of 0 or less is no result."""
        found: Numbers = []
        leader = 0.0
        for each, cell in zip(self._meanings, self.cells, strict=True):
            number = each.under("." if type(cell) is Exact else mark) if each else None
            if each and number is not None and each.has_plus:
                number += leader
            elif each and number and each.is_time:
                leader = number
            found.append(None if self.has_times and number is not None and number <= 0 else number)
        return found

    @cached_property
    def stem(self) -> str | None:
        """What the heading is without its number, as in `Kierros 3`. None if it has no number."""
        return stem if (stem := re.sub(r"\d+", "#", self.key)) != self.key else None

    @cached_property
    def is_regular(self) -> bool:
        """Whether it goes up in equal steps, as bibs, start times and the numbers of tables do."""
        steps = Counter(b - a for a, b in pairwise(n for n in self.numbers if n is not None) if a != b)
        return len(steps) == 1 and min(steps) > 0

    @cached_property
    def has_years(self) -> bool:
        years = {cell for cell in self.filled if len(cell) == 4 and "1930" < cell < "2040"}
        return len(years) > 2 and years == set(self.filled) and not self.is_headed(headings.RATING)

    def repeats(self, races: Sequence[Sequence[int]]) -> float:
        """The share of the rows whose cell is empty, or repeats that of an earlier row in the same race."""
        distinct = sum(len({self.cells[row] for row in race} - {""}) for race in races)
        return 1 - distinct / max(1, sum(map(len, races)))


def numbered(columns: Sequence[Column]) -> list[Column]:
    """The columns with headings such as Round 3, or with headings that differ from another only in a number."""
    stems = Counter(each.stem for each in columns)
    return [each for each in columns if each.is_headed(headings.ADDED_ROUND) or (each.stem and stems[each.stem] > 1)]
