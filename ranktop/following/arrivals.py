"""Reads a pipe, and yields its lines and records as soon as they are complete."""

import codecs
import csv
import io
import json
from collections.abc import Iterator
from typing import NamedTuple

from ranktop.results import FileError
from ranktop.results.formats import delimited
from ranktop.results.formats.opening import WORKBOOK_STARTS, as_bytes, naming_the_encoding
from ranktop.results.formats.source import MAX_LINE

_MOST_LINES_IN_A_RECORD = 20
"""A stray quotation mark delays at most this many lines."""


class Record(NamedTuple):
    first: int
    """The number of its first line."""
    lines: list[str]


def lines_of(path: str, encoding: str | None) -> Iterator[list[str]]:
    """Yields the complete lines of each read."""
    with as_bytes(path) as pipe:
        if (start := pipe.peek(4)[:4]) in WORKBOOK_STARTS:
            raise FileError("a workbook cannot be followed through a pipe; name its file")
        encoding, rest = encoding or json.detect_encoding(start), ""
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        with naming_the_encoding(encoding):
            while data := pipe.read1(1 << 18):
                lines = io.StringIO(rest + decoder.decode(data), newline="").readlines()
                # A line that ends in \r may yet get its \n, and would then count as two.
                rest = lines.pop() if lines and not lines[-1].endswith("\n") else ""
                if len(rest) > MAX_LINE:
                    raise FileError(f"a line is longer than the limit of {MAX_LINE:,} characters")
                if lines:
                    yield lines
            if rest := rest + decoder.decode(b"", final=True):
                yield [rest]


def records_of(arrivals: Iterator[list[str]], first: int, delimiter: str | None) -> Iterator[list[Record]]:
    """Keeps the lines of a quoted cell together. `delimiter` is None for JSON, which has a record on each line."""
    waiting: list[str] = []
    for lines in arrivals:
        waiting += lines
        records, at = [], 0
        while at < len(waiting) and (length := _length(waiting[at : at + _MOST_LINES_IN_A_RECORD], delimiter)):
            records.append(Record(first + at, waiting[at : at + length]))
            at += length
        waiting, first = waiting[at:], first + at
        if records:
            yield records
    if waiting:
        yield [Record(number, [line]) for number, line in enumerate(waiting, first)]


def _length(lines: list[str], delimiter: str | None) -> int:
    """How many lines the first record takes, or 0 if it is still incomplete. A malformed record takes one line."""
    if delimiter is None or '"' not in lines[0]:
        return 1
    reader = delimited.parser(lines, delimiter)
    try:
        next(reader)
    except csv.Error as error:
        return 0 if "end of data" in str(error) and len(lines) < _MOST_LINES_IN_A_RECORD else 1
    return reader.line_num
