"""Opens a file, and tells its format by its contents."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ranktop.remote import SharedSheet
from ranktop.results import DoubtError
from ranktop.results.choices import Choices
from ranktop.results.formats import delimited, json_rows
from ranktop.results.formats.source import Source, check_size, rest_of

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Copy(str):
    """Stands where a file's path would, with the bytes that the file once had."""

    body: bytes

    @classmethod
    def of(cls, name: str, body: bytes) -> "Copy":
        copy = cls(name)
        copy.body = body
        return copy

    def content(self) -> bytes:
        return self.body


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def as_bytes(path: str) -> io.BufferedReader:
    """Standard input stays open."""
    if isinstance(path, SharedSheet | Copy):
        return io.BufferedReader(io.BytesIO(path.content()))
    return open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")


@contextmanager
def opened(path: str, choices: Choices) -> Iterator[list[Source]]:
    """The file's tables. A workbook or a JSON document may have several, unless an option names one."""
    if path != "-" and not isinstance(path, SharedSheet | Copy):
        check_size(Path(path).stat().st_size)
    with as_bytes(path) as data:
        if data.peek(4).startswith(WORKBOOK_STARTS):
            from ranktop.results.formats import workbooks

            with workbooks.sheets(rest_of(data), choices.sheet) as sheets:
                yield sheets
            return
        text = io.TextIOWrapper(data, choices.encoding or json.detect_encoding(data.peek(4)[:4]), newline="")
        with naming_the_encoding(text.encoding):
            start = text.read(1 << 16).lstrip("\ufeff")
            is_named_json = path.lower().endswith((".json", ".jsonl", ".ndjson"))
            if choices.delimiter is None and (json_rows.START.match(start) or is_named_json):
                yield json_rows.tables(start, text, choices.rows)
            else:
                yield [delimited.table(delimited.chunks_of(start, text), choices.delimiter)]


@contextmanager
def naming_the_encoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise DoubtError(
            f"it is not {encoding} text; name its encoding, such as --encoding cp1252 for Excel's plain CSV"
        ) from None
