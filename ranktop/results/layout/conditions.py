"""The conditions of --where."""

import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ranktop.results import FileError, headings
from ranktop.results.choices import Choices, Condition
from ranktop.results.dates import timestamps
from ranktop.results.formats.source import Exact, Row, Unit, locate
from ranktop.results.layout.header import Header
from ranktop.results.scores import has_no_result, number_in, read_cell

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

Readings = Sequence[float | None]
"""What a cell may mean: a number under each decimal mark, or a date under each order of day, month and year."""
Test = Callable[[str], bool]


class Filter:
    """`=` conditions on one column are alternatives. Every other condition must hold."""

    def __init__(self, header: Header, unit: Unit, choices: Choices, sample: Sequence[Row]) -> None:
        self._unit = unit
        self.met: set[Condition] = set()
        """The `=` conditions that some row has met."""
        self._allowed: defaultdict[int, dict[str, list[Condition]]] = defaultdict(dict)
        self._tests: list[tuple[int, Test]] = []
        for condition in choices.where:
            name, comparison, value = _as_meant(condition, header)
            column = header.find("where", name)
            if comparison == "=":
                self._allowed[column].setdefault(_folded(value), []).append(condition)
            elif comparison == "!=":
                self._tests.append((column, _other_than(value)))
            else:
                cells = [cells[column] for _, cells in sample if column < len(cells)]
                is_dated = column in header.all_of(headings.DATE)
                self._tests.append((column, _Comparison(condition, choices, cells, titled_date=is_dated)))

    @property
    def columns(self) -> set[int]:
        return {*self._allowed, *(column for column, _ in self._tests)}

    def passes(self, line: int, cells: list[str]) -> bool:
        met = [values.get(_folded(cells[column]), ()) for column, values in self._allowed.items()]
        self.met.update(*met)
        if not all(met):
            return False
        for column, test in self._tests:
            try:
                if not test(cells[column]):
                    return False
            except ValueError as error:
                raise FileError(f"{locate(self._unit, line, column)}: {cells[column][:60]!r} {error}") from None
        return True


def _as_meant(condition: Condition, header: Header) -> Condition:
    """A heading may itself hold a comparison's sign, as in `Age >40=yes`."""
    name, equals, value = str(condition).partition("=")
    return Condition(name, "=", value) if equals and header.has(name) else condition


def _folded(text: str) -> str:
    return text.strip().casefold()


def _other_than(value: str) -> Test:
    excluded = _folded(value)
    return lambda cell: _folded(cell) != excluded


class _Comparison:
    """Compares numbers, times or dates, whichever the condition's value is. A cell with no value always fails."""

    def __init__(self, condition: Condition, choices: Choices, sample: Sequence[str], *, titled_date: bool) -> None:
        self._condition, self._compare = condition, _COMPARISONS[condition.comparison]
        self._titled_date, self._choices = titled_date, choices
        value = condition.value.strip()
        self._is_date = number_in(value) is None
        self._is_whole_day = ":" not in value
        self._read = lru_cache(1 << 12, typed=True)(self._date if self._is_date else _number)
        if self._is_date and not timestamps.is_date(value):
            raise FileError(f"--where {condition} compares with {value!r}, which is not a number, a time or a date")
        self._has_zone = self._is_date and timestamps.has_offset(value)
        self._bounds = self._read(value)
        ways, stated = (timestamps.ORDERS, choices.dates) if self._is_date else (".,", choices.decimal)
        self._possible = [n for n, way in enumerate(ways) if stated in (None, way)]
        for cell in sample:
            with suppress(ValueError):
                self._rule_out_readings(self._read(cell))

    def __call__(self, cell: str) -> bool:
        readings = () if self._choices.means_no_result(cell) else self._read(cell)
        if all(each is None for each in readings):
            return False
        self._rule_out_readings(readings)
        outcomes = {
            self._compare(reading, bound)
            for way in [way for way in self._possible if readings[way] is not None] or range(len(readings))
            if (reading := readings[way]) is not None
            for bound in ([self._bounds[way]] if self._bounds[way] is not None else self._bounds)
            if bound is not None
        }
        if len(outcomes) > 1:
            option = "--dates dmy, mdy or ymd" if self._is_date else "--decimal . or --decimal ,"
            raise ValueError(f"meets --where {self._condition} or not, as it is read; pass {option}")
        return outcomes.pop()

    def _rule_out_readings(self, readings: Readings) -> None:
        self._possible = [way for way in self._possible if readings[way] is not None] or self._possible

    def _date(self, cell: str) -> Readings:
        """Unless the condition names a zone, a time is compared as it is written."""
        if has_no_result(cell):
            return [None] * len(timestamps.ORDERS)
        (text,) = timestamps.with_numbered_days_as_dates([cell.strip()], titled_date=self._titled_date)
        readings = timestamps.readings_of(text, as_written=not self._has_zone)
        return [each and each // timestamps.DAY for each in readings] if self._is_whole_day else readings


def _number(cell: str) -> Readings:
    if isinstance(reading := read_cell(cell), str):
        return None, None
    return (reading.with_point, reading.with_point) if type(cell) is Exact else reading[:2]
