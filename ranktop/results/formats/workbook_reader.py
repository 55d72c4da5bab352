"""The program that reads a workbook for `workbooks.py`, in a process of its own.

calamine allocates the whole rectangle that a sheet uses, so one stray cell can cost gigabytes. It also aborts when
memory runs out, and prints its panics. A separate process can have a memory limit, and its end harms nothing.

Requests and replies are pickles. The first request is the workbook with a limit, and the reply lists the sheets. Each
further request names a sheet, and the reply has its next rows. A reply that is a string describes an error.
"""

import copyreg
import io
import pickle
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import python_calamine as calamine

_ROWS_IN_A_REPLY = 1000


def _serve() -> None:
    data, most_bytes = pickle.load(sys.stdin.buffer)
    with suppress(ValueError):  # There is a lower limit already.
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    listed = [each for each in workbook.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    _reply({each.name: each.visible == calamine.SheetVisibleEnum.Visible for each in listed})
    unread = {each.name: _rows(workbook, each.name) for each in listed}
    while True:
        _reply(list(islice(unread[pickle.load(sys.stdin.buffer)], _ROWS_IN_A_REPLY)))


def _rows(workbook: calamine.CalamineWorkbook, name: str) -> Iterator[tuple[int, list[Any]]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    # The rows begin with the sheet's first, but the columns with the first that has a cell.
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows, 1):
        if values.count("") < len(values):
            yield number, margin + values


def _reply(reply: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(reply))
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    copyreg.pickle(calamine.CellError, lambda error: (str, (error.value,)))  # type: ignore[arg-type,return-value]
    try:
        _serve()
    except BaseException as error:  # A panic is not an Exception.
        _reply(f"{type(error).__name__}: {error}")
