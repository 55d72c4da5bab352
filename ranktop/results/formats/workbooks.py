"""Excel's and LibreOffice's workbooks. A cell becomes the text that a user would type for its value."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

import python_calamine as calamine

from leaderboard.model.notation import plain_number
from ranktop.results import FileError, first_few, headings
from ranktop.results.formats.source import Exact, Row, Rows, Source, check_size

_DAY_ZERO = datetime(1899, 12, 31)
_LAST_YEAR_OF_DURATIONS = 1900
"""A duration of more than a day, in a cell that is formatted as a time of day, comes as a date in this year."""
_ODS_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d)M(\d\d(?:\.\d+)?)S", re.ASCII)
_NO_DATE = "a cell is formatted as a date or a time, and its number is too large for that; format it as a number"


def sheets(data: bytes, wanted: str | None) -> list[Source]:
    """The one that is `wanted`, or else all that are visible. Each is loaded when its rows are first read."""
    check_size(len(data))
    with _explained():
        if data.startswith(b"PK"):
            _check_unpacked_size(data)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    listed = [each for each in workbook.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = [each.name for each in listed if each.visible == calamine.SheetVisibleEnum.Visible]
    names = visible if wanted is None else [_named(wanted, [each.name for each in listed], visible)]
    return [Source(Rows([_rows(workbook, name)]), "row", part=name) for name in names]


def _check_unpacked_size(data: bytes) -> None:
    """An archive can understate its sizes. Python stops at the stated one, and then finds a wrong checksum."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(each.file_size for each in archive.infolist()), "unpacked, it is")
        if any(each.flag_bits & 1 for each in archive.infolist()):
            raise calamine.PasswordError
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} is damaged")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        raise FileError("the workbook has a password; save a copy without one") from None
    except OverflowError:
        raise FileError(_NO_DATE) from None
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        if "limit" in str(error):
            raise FileError(f"the sheet is too large ({error}); delete any cells far outside the table") from None
        raise FileError(f"it is half written, damaged, locked by a password, or not a workbook ({error})") from None
    except BaseException as error:
        # A panic in calamine's Rust code is not an Exception, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise FileError(_NO_DATE if "TimeDelta" in str(error) else f"it is damaged ({error})") from None


def _named(wanted: str, names: list[str], visible: list[str]) -> str:
    found = [name for name in names if name == wanted] or [
        name for name in names if headings.key(name) == headings.key(wanted)
    ]
    if not found and wanted.isdecimal() and 1 <= int(wanted) <= len(visible):
        return visible[int(wanted) - 1]
    if len(found) != 1:
        raise FileError(f"there is no sheet {wanted!r}; the sheets are {first_few(visible)}")
    return found[0]


def _rows(workbook: calamine.CalamineWorkbook, name: str) -> Iterator[Row]:
    with _explained():
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        # The rows begin with the sheet's first, but the columns with the first that has a cell.
        margin = [""] * (sheet.start[1] if sheet.start else 0)
        rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
        for number, values in enumerate(rows, 1):
            if values.count("") < len(values):
                yield number, margin + [_SPELLINGS[type(value)](value) for value in values]


@lru_cache(maxsize=1 << 12)
def _number(number: float) -> str:
    """A formula's result has the 15 digits that the spreadsheet shows, so that 0.1 + 0.2 ties with 0.3."""
    return Exact(plain_number(number if number.is_integer() else float(f"{number:.15g}")))


def _clock(length: timedelta) -> str:
    minutes, rest = divmod(abs(length), timedelta(minutes=1))
    seconds = f"{rest.seconds:02}.{rest.microseconds:06}".rstrip("0").removesuffix(".")
    return Exact(f"{'-' * (length < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds}")


def _date_and_time(value: datetime) -> str:
    return _clock(value - _DAY_ZERO) if value.year <= _LAST_YEAR_OF_DURATIONS else str(value)


def _date(value: date) -> str:
    return _date_and_time(datetime.combine(value, time())).removesuffix(" 00:00:00")


def _text(text: str) -> str:
    if "PT" in text and (found := _ODS_DURATION.fullmatch(text)):
        length = timedelta(hours=int(found[2]), minutes=int(found[3]), seconds=float(found[4]))
        return _clock(-length if found[1] else length)
    return text


_SPELLINGS: dict[type, Callable[[Any], str]] = {
    str: _text,
    float: _number,
    int: Exact,
    bool: lambda value: str(value).upper(),
    timedelta: _clock,
    time: lambda value: _date_and_time(datetime.combine(_DAY_ZERO, value)),
    date: _date,
    datetime: _date_and_time,
    calamine.CellError: lambda error: str(error.value),
}
