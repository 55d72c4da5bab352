"""Excel's and LibreOffice's workbooks. A cell becomes the text that a user would type for its value."""

import io
import pickle
import re
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

from leaderboard import plain_number
from ranktop.results import FileError, first_few, headings, summaries
from ranktop.results.formats.source import UNCALCULATED, Exact, Row, Rows, Source, check_size
from ranktop.results.formats.workbook_copies import with_formulas_marked, without_formats

_ODS_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d)M(\d\d(?:\.\d+)?)S", re.ASCII)
_READER = Path(__file__).with_name("workbook_reader.py")
_READER_BYTES, _READER_BYTES_PER_BYTE = 256 << 20, 50
"""The reader's memory limit: a fixed part, and a part that grows with the unpacked workbook."""
_CAUSES = {
    "^PasswordError": "the workbook has a password; save a copy without one",
    "^OverflowError|TimeDelta": "a cell is formatted as a date or a time, and its number is out of range for that; "
    "format it as a number",
    "^MemoryError|limit": "a sheet is too large for memory; delete any cells far outside the table",
}
"""The message for each pattern in the reader's error."""


@contextmanager
def sheets(data: bytes, wanted: str | None) -> Iterator[list[Source]]:
    """The sheet that is `wanted`, or else all the visible sheets. Each is loaded when its rows are first read."""
    copies, size = _copies(data)
    command = [sys.executable, "-P", str(_READER)]
    reader = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    try:
        is_visible: dict[str, bool] = _ask(reader, (*copies, _READER_BYTES + _READER_BYTES_PER_BYTE * size))
        visible = [name for name in is_visible if is_visible[name]]
        names = visible if wanted is None else [_named(wanted, list(is_visible), visible)]
        yield [Source(Rows([_rows(reader, name)]), "row", part=name) for name in names]
    finally:
        reader.kill()
        reader.communicate()


def _copies(data: bytes) -> tuple[tuple[bytes, bytes], int]:
    """The two copies that the reader takes, and the workbook's unpacked size.

    An archive can understate its sizes. Python stops at the stated size, and then finds a wrong checksum.
    """
    if not data.startswith(b"PK"):
        return (data, without_formats(data)), len(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(size := sum(each.file_size for each in archive.infolist()), "unpacked, it is")
            if any(each.flag_bits & 1 for each in archive.infolist()):
                raise _explained("PasswordError")
            data = with_formulas_marked(data, archive)
        return (data, without_formats(data)), size
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise _explained(str(error)) from None


def _ask(reader: subprocess.Popen[bytes], request: object) -> Any:
    assert reader.stdin
    assert reader.stdout
    # A reader that ends without a reply has run out of memory.
    reply = "MemoryError"
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
        pickle.dump(request, reader.stdin)
        reader.stdin.flush()
        reply = pickle.load(reader.stdout)
    if isinstance(reply, str):
        raise _explained(reply)
    return reply


def _explained(error: str) -> FileError:
    causes = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, error))
    return FileError(next(causes, f"it is half written, damaged, locked by a password, or not a workbook ({error})"))


def _named(wanted: str, names: list[str], visible: list[str]) -> str:
    found = [name for name in names if name == wanted] or [
        name for name in names if headings.key(name) == headings.key(wanted)
    ]
    if not found and wanted.isdecimal() and 1 <= int(wanted) <= len(visible):
        return visible[int(wanted) - 1]
    if len(found) != 1:
        raise FileError(f"there is no sheet {wanted!r}; the sheets are {first_few(visible)}")
    return found[0]


def _rows(reader: subprocess.Popen[bytes], name: str) -> Iterator[Row]:
    while rows := _ask(reader, name):
        for number, values in rows:
            cells = [_SPELLINGS[type(value)](value) for value in values]
            if UNCALCULATED in cells and _has_no_player(cells):
                cells = ["" if cell == UNCALCULATED else cell for cell in cells]
            if any(cells):
                yield number, cells


def _has_no_player(cells: list[str]) -> bool:
    """Whether the row is one of totals, or a spare one: formulas that were filled down, with a gap for the name."""
    if texts := [cell.strip() for cell in cells if type(cell) is str and cell not in ("", UNCALCULATED)]:
        return any(map(summaries.NAME.fullmatch, texts))
    numbers = [column for column, cell in enumerate(cells) if type(cell) is Exact]
    return not numbers or cells[numbers[0] + 1 :][:1] == [""]


@lru_cache(maxsize=1 << 12)
def _number(number: float) -> str:
    """A formula's result has the 15 digits that the spreadsheet shows, so that 0.1 + 0.2 ties with 0.3."""
    return Exact(plain_number(number if number.is_integer() else float(f"{number:.15g}")))


def _clock(length: timedelta) -> str:
    whole = abs(length)
    minutes, seconds = divmod(whole.days * 86_400 + whole.seconds, 60)
    text = f"{'-' * (length.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return Exact(f"{text}.{whole.microseconds:06}".rstrip("0") if whole.microseconds else text)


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
    time: lambda value: _clock(datetime.combine(date.min, value) - datetime.min),
    date: str,
    datetime: str,
}
