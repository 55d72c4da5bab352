"""Reads the --time column: when each row happened."""

import re
import warnings
from array import array
from datetime import UTC, datetime
from functools import lru_cache

from dateutil import parser

from ranktop.results import FileError
from ranktop.results.scores import read_cell

_CLOCK = re.compile(r"(?<![\d+:-])(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?:\s*([ap])\.?m\b\.?)?", re.IGNORECASE)
_EPOCH = datetime(1970, 1, 1)
_COUNT = re.compile(r"\d+(\.\d+)?", re.ASCII)
_BARE_DATE = re.compile(r"(?<![\d./-])(\d\d?)([./-])(\d\d?)\2\d{2,4}(?!\d)")


@lru_cache(maxsize=1 << 12)
def _midnights(rest: str) -> tuple[float | None, float | None, str]:
    """The start of the day with the day first and with the month first, and what kind of time it is."""
    # dateutil would read JavaScript's GMT+0100 as an hour behind.
    text = re.sub(r"\(.*\)", "", re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", rest))
    bare = _BARE_DATE.search(text)
    kind = "local time"
    readings: list[float | None] = []

    def zone(name: str | None, offset: int | None) -> int | None:
        nonlocal kind
        kind = "a time with an offset" if offset is not None else f"a time in {name}" if name else kind
        return offset

    for day_first in (True, False):
        if bare and (int(bare[3 if day_first else 1]) > 12 or (bare[2] == "." and not day_first)):
            readings.append(None)
            continue
        with warnings.catch_warnings(action="ignore"):
            day = parser.parse(text, default=datetime(2000, 1, 1), dayfirst=day_first and bool(bare), tzinfos=zone)
        readings.append(day.replace(tzinfo=day.tzinfo or UTC).timestamp())
    return readings[0], readings[1], kind


def _read(cell: str) -> tuple[float | None, float | None, str]:
    if cell[4:5] != "-" and _COUNT.fullmatch(cell):
        seconds = float(cell)
        while seconds > 1e11:  # Unix time in milliseconds or finer.
            seconds /= 1000
        return seconds, seconds, "a count of seconds"
    if cell[4:5] == "-":
        try:
            moment = datetime.fromisoformat(cell)
        except ValueError:
            pass
        else:
            seconds = moment.timestamp() if moment.tzinfo else (moment - _EPOCH).total_seconds()
            return seconds, seconds, "a time with an offset" if moment.tzinfo else "local time"
    if re.fullmatch(r"\d+(:\d\d){1,2}([.,]\d+)?", cell) and not isinstance(elapsed := read_cell(cell), str):
        seconds = elapsed.with_point or elapsed.with_comma or 0.0
        return seconds, seconds, "a count of seconds"
    # Few dates and many times of day: dateutil is slow, so it only sees the date, once.
    seconds = 0.0
    if clock := _CLOCK.search(cell):
        hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
        seconds = hour * 3600 + int(clock[2]) * 60 + float((clock[3] or "0").replace(",", "."))
        cell = f"{cell[: clock.start()]}00:00:00{cell[clock.end() :]}"
    day_first, month_first, kind = _midnights(cell)
    if day_first is None and month_first is None:
        raise ValueError
    return day_first and day_first + seconds, month_first and month_first + seconds, kind


class MomentColumn:
    """The times of all the files together, since they are sorted together."""

    def __init__(self, dates: str | None) -> None:
        self._readings = {order: array("d") for order in ("dmy", "mdy") if dates in (None, order)}
        self._kind: str | None = None
        self._doubt: str | None = None

    def add(self, cell: str, where: str) -> None:
        cell = cell.strip()
        try:
            day_first, month_first, kind = _read(cell[:200])
        except (ValueError, OverflowError):
            raise FileError(f"{where}: {cell[:60]!r} is not a date or time") from None
        if kind != (self._kind or kind):
            raise FileError(f"{where}: {cell!r} is {kind} and earlier rows have {self._kind}; write them all alike")
        self._kind = kind
        for order, seconds in (("dmy", day_first), ("mdy", month_first)):
            if seconds is None:
                self._readings.pop(order, None)
            elif order in self._readings:
                self._readings[order].append(seconds)
        if not self._readings:
            raise FileError(f"{where}: {cell!r} has its day and month in the other order than --dates or earlier rows")
        if day_first != month_first:
            self._doubt = self._doubt or f"{where}: {cell!r}"

    def settle(self) -> "array[float]":
        first, *others = self._readings.values()
        # Within one day, both readings give the same order and the same pauses.
        if others and any(abs((a - first[0]) - (b - others[0][0])) > 1 for a, b in zip(first, others[0], strict=True)):
            raise FileError(f"{self._doubt} could have the day or the month first; pass --dates dmy or --dates mdy")
        return first
