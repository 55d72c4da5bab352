"""CSV, TSV and the like."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, TextIO

from ranktop.results import FileError
from ranktop.results.formats.source import MAX_LINE, SAMPLE, Grid, Row, Rows, Source

if TYPE_CHECKING:
    from _csv import Reader

_CHUNK = 1 << 16


def chunks_of(start: str, text: TextIO) -> Iterator[str]:
    """Many whole lines at a time, of a file whose `start` has been read already."""
    chunk, count = start, 0
    while chunk:
        rest = text.readline(MAX_LINE)
        count += chunk.count("\n")
        if len(rest) + len(chunk) - 1 - max(map(chunk.rfind, "\r\n")) >= MAX_LINE:
            raise FileError(f"line {count + 1} is longer than the limit of {MAX_LINE:,} characters")
        yield chunk + rest
        chunk, count = text.read(_CHUNK), count + 1


def _lines(chunk: str) -> list[str]:
    return io.StringIO(chunk, newline="").readlines()


def table(chunks: Iterator[str], delimiter: str | None) -> Source:
    csv.field_size_limit(MAX_LINE)
    start: list[str] = []
    while len(start) < SAMPLE and (chunk := next(chunks, None)):
        start += _lines(chunk)
    if start and (declared := re.fullmatch(r'"?sep=(.)"?\s*', start[0])):
        delimiter, start[0] = delimiter or declared[1], "\r\n"
    # A tie goes to the earlier delimiter, because decimal commas split a semicolon file just as regularly.
    delimiter = delimiter or max("\t;,|", key=lambda each: _regularity(start[:SAMPLE], each))
    return Source(Rows(_parts(chain(["".join(start)], chunks), delimiter)), "line", delimiter)


def _parts(chunks: Iterator[str], delimiter: str) -> Iterator[Iterable[Row]]:
    first = 1
    for chunk in chunks:
        if '"' in chunk:
            # A quoted cell may go on in the next chunk, so the parser takes all the rest.
            yield rows(chain.from_iterable(map(_lines, chain([chunk], chunks))), delimiter, first)
        elif grid := _grid(chunk, delimiter, first):
            yield grid
            first += len(grid.lines)
        else:
            yield rows(lines := _lines(chunk), delimiter, first)
            first += len(lines)


def _grid(chunk: str, delimiter: str, first: int) -> Grid | None:
    """For lines without quotation marks. None unless they are equally wide, and splitting is all that they need."""
    text = chunk.replace("\r\n", "\n") if "\r" in chunk else chunk
    # Each line break becomes a cell of its own, and the line breaks must then be evenly spaced.
    marked, count = text.replace("\n", f"{delimiter}\n{delimiter}"), text.count("\n")
    if not text.endswith("\n") or "\r" in text or text.startswith(" ") or f"{delimiter} " in marked:
        return None
    cells = marked.split(delimiter)
    width = cells.index("\n")
    if len(cells) != count * (width + 1) + 1 or cells[width :: width + 1].count("\n") != count:
        return None
    return Grid(first, [cells[column : -1 : width + 1] for column in range(width)])


def _regularity(sample: list[str], delimiter: str) -> float:
    """A score for the delimiter: the rows that it splits, with a bonus for rows of the commonest width."""
    widths = Counter[int]()
    with suppress(csv.Error):  # `rows` reports the error, with its line.
        widths.update(len(row) for row in csv.reader(sample, delimiter=delimiter, skipinitialspace=True) if row[1:])
    return widths.total() + max(widths.values(), default=0) / 2


def parser(lines: Iterable[str], delimiter: str) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True)


def rows(lines: Iterable[str], delimiter: str, first: int = 1) -> Iterator[Row]:
    """`first` is the number of the first line."""
    reader = parser(lines, delimiter)
    line = first
    try:
        for cells in reader:
            if any(cells):
                yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise FileError(f"line {line} has a quotation mark that is not closed where its cell ends ({error})") from None
