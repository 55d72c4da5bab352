"""Reads a column that says when each row happened, with one unit and one order of day, month and year."""

from array import array
from collections.abc import Callable, Sequence
from itertools import pairwise

from ranktop.results import FileError
from ranktop.results.dates import timestamps
from ranktop.results.dates.timestamps import DAY, ORDERS, SECONDS, WITH_OFFSET, is_unix_time, units_in_a_second


class TimestampColumn:
    """The times of all the files together, since they are sorted together."""

    def __init__(self, dates: str | None) -> None:
        self._readings = [(n, array("d")) for n, order in enumerate(ORDERS) if dates in (None, order)]
        self._kind: str | None = None
        self._cycle = 0.0
        self._ambiguous_cell: str | None = None
        self.zone_name: str | None = None
        """An abbreviation such as EST, if the times have one and no offset."""
        self.are_full_dates = True
        """Whether every time has its day and year. It is known after `resolve_unit`."""

    @property
    def are_local(self) -> bool:
        """Whether the times have no zone. They are then given as if they were in UTC."""
        return self._kind not in (SECONDS, WITH_OFFSET)

    def add(self, cell: str, where: str) -> None:
        cell = cell.strip()
        try:
            seconds, kind, cycle, _, self.zone_name = timestamps.read_timestamp(cell)
        except (ValueError, OverflowError):
            raise FileError(f"{where}: {cell[:60]!r} is not a date or time") from None
        if kind != (self._kind or kind):
            raise FileError(f"{where}: {cell!r} is {kind} and earlier rows have {self._kind}; write them all alike")
        if self._kind not in (None, SECONDS) and cycle != self._cycle:
            lacking = "date" if DAY in (cycle, self._cycle) else "year"
            raise FileError(f"{where}: of {cell!r} and the row before, one has no {lacking}; write them all alike")
        self._kind, self._cycle = kind, cycle
        self.are_full_dates &= not self._cycle
        if not seconds[0] == seconds[1] == seconds[2]:
            self._ambiguous_cell = self._ambiguous_cell or f"{where}: {cell!r}"
            self._readings = [reading for reading in self._readings if seconds[reading[0]] is not None]
            if not self._readings:
                raise FileError(f"{where}: {cell!r} has its parts in another order than --dates or earlier rows")
        for order, column in self._readings:
            column.append(seconds[order] or 0.0)

    def check_no_wrap(self, start: int) -> None:
        """Refuse the rows from `start` on if they are in order except for one jump at midnight or New Year."""
        steps = [b - a for a, b in pairwise(self._readings[0][1][start:]) if a != b] if self._cycle else []
        against = min([step for step in steps if step > 0], [-step for step in steps if step < 0], key=len)
        if len(steps) > 2 and len(against) == 1 and self._cycle / 2 < against[0] < self._cycle:
            raise FileError("its times seem to run past midnight or into a new year; write them with their full dates")

    def resolve_unit(self) -> None:
        """Turns a column of plain numbers into seconds, with one unit for all of them."""
        if self._kind != SECONDS:
            return
        order, counts = self._readings[0]
        units = units_in_a_second(max(counts))
        if units != units_in_a_second(min(counts)):
            each = [count / units_in_a_second(count) for count in counts]
            by_count = [seconds for _, seconds in sorted(zip(counts, each, strict=True))]
            if all(map(is_unix_time, each)) and by_count != sorted(each):
                raise FileError("the times seem to mix Unix seconds with milliseconds or finer; write them in one unit")
        self._readings = [(order, array("d", (count / units for count in counts)))]
        self.are_full_dates &= is_unix_time(min(counts) / units)

    def resolve(self, outcome: Callable[[Sequence[float]], object]) -> "array[float]":
        """Each row's time in seconds. Raises FileError if `outcome` depends on the order of day, month and year."""
        first, *others = (column for _, column in self._readings)
        if any(other != first and outcome(other) != outcome(first) for other in others):
            choices = " or ".join(f"--dates {ORDERS[order]}" for order, _ in self._readings)
            raise FileError(
                f"{self._ambiguous_cell} could have its day, month and year in several orders; pass {choices}"
            )
        return first
