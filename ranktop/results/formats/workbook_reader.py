"""The program that reads a workbook for `workbooks.py`, in a process of its own.

calamine allocates the whole rectangle that a sheet uses, so one stray cell can cost gigabytes. It also aborts when
memory runs out, and prints its panics. A separate process can have a memory limit, and can crash harmlessly.

Requests and replies are pickles. The first request is the workbook, its copy without formats and a limit, and the reply
lists the sheets. Each further request names a sheet, and the reply has its next rows. A reply that is a string
describes an error.
"""

import copyreg
import io
import math
import pickle
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

import python_calamine as calamine

_ROWS_IN_A_REPLY = 1000
_TIMES = frozenset((time, timedelta, date, datetime))
_LAST_YEAR_OF_DURATIONS = 1904
"""A time of more than a day comes as a date in the first year of the workbook's calendar, which is 1900 or 1904."""


def _serve() -> None:
    data, unformatted, most_bytes = pickle.load(sys.stdin.buffer)
    with suppress(ValueError):  # There is a lower limit already.
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    listed = [each for each in workbook.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    _reply({each.name: each.visible == calamine.SheetVisibleEnum.Visible for each in listed})
    unread = {each.name: _rows(workbook, unformatted, each.name) for each in listed}
    while True:
        _reply(list(islice(unread[pickle.load(sys.stdin.buffer)], _ROWS_IN_A_REPLY)))


def _rows(workbook: calamine.CalamineWorkbook, unformatted: bytes, name: str) -> Iterator[tuple[int, list[Any]]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    # The rows begin with the sheet's first, but the columns with the first that has a cell.
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    plain_rows: Iterator[list[Any]] | None = None
    for number, values in enumerate(rows, 1):
        plain = next(plain_rows) if plain_rows else []
        if not _TIMES.isdisjoint(map(type, values)):
            for column, value in enumerate(values):
                if type(value) in _TIMES and getattr(value, "year", 0) <= _LAST_YEAR_OF_DURATIONS:
                    # Only a sheet that has times is read twice.
                    plain_rows = plain_rows or islice(_plain_rows(unformatted, name), number - 1, None)
                    plain = plain or next(plain_rows)
                    values[column] = _duration(plain[column]) if type(plain[column]) in (int, float) else value
        if values.count("") < len(values):
            yield number, margin + values


def _plain_rows(unformatted: bytes, name: str) -> Iterator[list[Any]]:
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(unformatted))
    return workbook.get_sheet_by_name(name, load_merged_cells=False).iter_rows()


def _duration(days: float) -> timedelta:
    """A typed time keeps its microseconds. Any other is rounded, so that a formula's noise cannot break a tie."""
    microseconds = round(exact := days * 86_400e6)
    if not math.isclose(exact, microseconds, rel_tol=1e-14, abs_tol=1e-4):
        microseconds = 1000 * round(exact / 1000)
    return timedelta(0, 0, microseconds)


def _reply(reply: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(reply))
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    copyreg.pickle(calamine.CellError, lambda error: (str, (error.value,)))  # type: ignore[arg-type,return-value]
    try:
        _serve()
    except BaseException as error:  # A panic is not an Exception.
        _reply(f"{type(error).__name__}: {error}")
