"""Reads one date or time: ISO 8601, written dates, Unix time and elapsed times."""

import re
import warnings
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from dateutil import parser

from ranktop.results.scores import read_cell

ORDERS = ("dmy", "mdy", "ymd")
_CLOCK = re.compile(
    r"(?<![\d+:-])(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?:\s*([ap])\.?\s?m\b\.?)?", re.IGNORECASE
)
_DOTTED_CLOCK = re.compile(
    r"(?<![\d.:])\d\d?(?:\.[0-5]\d){1,2}(?=\s?[ap]\.?\s?m\b)|(?<=\d\s)\d\d?(?:\.[0-5]\d){1,2}$", re.IGNORECASE
)
"""As in 11.16pm, or after a date."""
_COUNT = re.compile(r"\d+(\.\d+)?", re.ASCII)
_BARE_DATE = re.compile(r"(?<![\d./-])(\d\d?)([./-])(\d\d?)\2(\d{2,4})(?!\d)")
_SPACED_DATE = re.compile(r"(?<![\d.:/-])(\d\d?)(\.?)\s(\d\d?)\2\s(\d{4}|\d\d)(?![\d:])\2?")
_DATE_WITHOUT_YEAR = re.compile(r"(?<![^\s,])(\d\d?)(?:([/-])(\d\d?)|\.\s?(\d\d?)\.)(?=$|,|\s(?!\d+(?![\d:])))")
_COMPACT_DATE = re.compile(
    r"((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(?:([01]\d|2[0-3])([0-5]\d)([0-5]\d)?)?", re.ASCII
)
_DAY_NUMBER = re.compile(r"[3-6]\d{4}([.,]\d+)?", re.ASCII)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_EPOCH, DAY, _YEAR = datetime(1970, 1, 1), 86_400, 366 * 86_400
SECONDS, LOCAL, WITH_OFFSET = "a count of seconds", "local time", "a time with an offset"


class Timestamp(NamedTuple):
    seconds: tuple[float | None, ...]
    """Under each of ORDERS; None where the date cannot be in that order."""
    kind: str
    """Worded for messages. Times of different kinds cannot be compared."""
    cycle: float = 0
    """The seconds after which the values wrap around, if they lack a date or a year. Otherwise 0."""
    offset: float = 0
    """The seconds by which the time as written is ahead of UTC."""
    zone_name: str | None = None
    """An abbreviation such as EST, where there is no offset. It could mean several zones, so it shifts nothing."""


def _possible_orders(text: str) -> tuple[bool, bool, bool] | None:
    if not (bare := _BARE_DATE.search(text)):
        return None
    first, mark, second, third = int(bare[1]), bare[2], int(bare[3]), bare[4]
    year_first = first >= 20 and second <= 12 and len(third) == 2 and 0 < int(third) <= 31
    return second <= 12 and first <= 31, first <= 12 and mark != ".", year_first and mark != "."


@lru_cache(maxsize=1 << 12)
def _midnight(cell: str) -> Timestamp:
    """The start of the cell's day. Any time of day in it must have been set to 00:00:00."""
    # dateutil would read JavaScript's GMT+0100 as an hour behind.
    text = re.sub(r"\(.*\)", "", re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", cell))
    text = _SPACED_DATE.sub(lambda date: (date[2] or "/").join(date.group(1, 3, 4)), text)
    kind, offset, zone_name, cycle = LOCAL, 0, None, 0
    if not _BARE_DATE.search(text) and (date := _DATE_WITHOUT_YEAR.search(text)):
        with_year = (date[2] or ".").join((date[1], date[3] or date[4], "2000"))
        text, cycle = text[: date.start()] + with_year + text[date.end() :], _YEAR

    def zone(name: str | None, seconds: int | None) -> int | None:
        nonlocal kind, offset, zone_name
        if seconds is not None:
            kind, offset = WITH_OFFSET, seconds
        elif name:
            kind, zone_name = f"a time in {name}", name
        return seconds

    def parse(order: str, default: datetime = datetime(2000, 1, 1)) -> datetime:
        with warnings.catch_warnings(action="ignore"):
            day = parser.parse(text, default=default, dayfirst=order == "dmy", yearfirst=order == "ymd", tzinfos=zone)
        return day.replace(tzinfo=day.tzinfo or UTC)  # type: ignore[no-any-return]

    if possible := _possible_orders(text):
        readings = [parse(order).timestamp() if fits else None for order, fits in zip(ORDERS, possible, strict=True)]
    else:
        # Parse with two different defaults: any part that differs is missing from the text.
        day, other = parse("mdy"), parse("mdy", datetime(2004, 3, 1))
        readings, cycle = [day.timestamp()] * 3, DAY if day.month != other.month else _YEAR * (day != other)
    return Timestamp(tuple(readings), kind, cycle, offset, zone_name)


def read_timestamp(cell: str) -> Timestamp:
    """Raises ValueError or OverflowError if the cell is neither a date nor a time."""
    cell = cell.strip()[:200]
    if cell[4:5] == "-":
        try:
            timestamp = datetime.fromisoformat(cell)
        except ValueError:
            pass
        else:
            if (offset := timestamp.utcoffset()) is not None:
                return Timestamp((timestamp.timestamp(),) * 3, WITH_OFFSET, offset=offset.total_seconds())
            return Timestamp(((timestamp - _EPOCH).total_seconds(),) * 3, LOCAL)
    if _COUNT.fullmatch(cell):
        return Timestamp((float(cell),) * 3, SECONDS)
    if re.fullmatch(r"\d+(:\d\d){1,2}([.,]\d+)?", cell) and not isinstance(elapsed := read_cell(cell), str):
        seconds = elapsed.with_point or elapsed.with_comma or 0.0
        return Timestamp((seconds,) * 3, SECONDS, 24 * 60 ** cell.count(":"))
    # dateutil is slow, so the time of day is read here, and dateutil parses each distinct date only once.
    seconds = 0.0
    if ":" not in cell:
        cell = _DOTTED_CLOCK.sub(lambda clock: clock[0].replace(".", ":"), cell)
    if clock := _CLOCK.search(cell):
        hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
        seconds = hour * 3600 + int(clock[2]) * 60 + float((clock[3] or "0").replace(",", "."))
        cell = f"{cell[: clock.start()]}00:00:00{cell[clock.end() :]}"
    day = _midnight(cell)
    if not any(day.seconds):
        raise ValueError
    return day._replace(seconds=tuple(start and start + seconds for start in day.seconds))


def units_in_a_second(count: float) -> int:
    """A count that is too large for Unix time in seconds is in milliseconds, or finer still."""
    units = 1
    while count / units > 1e11:
        units *= 1000
    return units


def is_unix_time(seconds: float) -> bool:
    """From 1998 to 2099. A smaller count is an elapsed time or a serial number."""
    return 9e8 <= seconds < 4.1e9


def _in_iso_8601(parts: Sequence[str]) -> str:
    return f"{'-'.join(parts[:3])} {':'.join(parts[3:])}".removesuffix(" 00:00:00")


def with_numbered_days_as_dates(cells: list[str], *, titled_date: bool) -> list[str]:
    """Rewrites a column of dates such as 20261102, or of a spreadsheet's day numbers such as 46328.5, in ISO 8601.

    Day numbers look like any other count, so they are taken for dates only if the column is `titled_date`.
    """
    if len(dates := list(takewhile(bool, map(_COMPACT_DATE.fullmatch, map(str.strip, cells))))) == len(cells):
        return [_in_iso_8601(date.groups("00")) for date in dates if date]
    if titled_date and all(_DAY_NUMBER.fullmatch(cell.strip()) for cell in cells):
        seconds = (round(float(cell.replace(",", ".")) * DAY, 3) for cell in cells)
        return [str(_SPREADSHEET_EPOCH + timedelta(seconds=each)).removesuffix(" 00:00:00") for each in seconds]
    return cells


def readings_of(cell: str, *, as_written: bool) -> tuple[float | None, ...]:
    """A date's Unix time under each of ORDERS. With `as_written`, its offset is ignored.

    A ValueError's message is written to follow the cell's text.
    """
    if not is_date(cell):
        raise ValueError("is not a date")
    time = read_timestamp(cell)
    if time.kind == SECONDS:
        return tuple(each and each / units_in_a_second(each) for each in time.seconds)
    return tuple(each and each + time.offset for each in time.seconds) if as_written else time.seconds


def has_offset(date: str) -> bool:
    """For a cell that `is_date`."""
    return read_timestamp(date).kind == WITH_OFFSET


def is_date(cell: str) -> bool:
    """Whether the cell names a day, and not only a time of day or an elapsed time."""
    try:
        seconds, kind, cycle, _, _ = read_timestamp(cell)
    except (ValueError, OverflowError):
        return False
    if kind != SECONDS:
        return not 0 < cycle <= DAY
    count = seconds[0] or 0
    return is_unix_time(count / units_in_a_second(count))
