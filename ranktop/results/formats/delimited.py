"""CSV, TSV and the like."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from ranktop.results import FileError
from ranktop.results.formats.source import MAX_LINE, SAMPLE, Row, Source


def lines_of(start: str, text: TextIO) -> Iterator[str]:
    """Those of a file whose `start` has been read already."""

    def blocks(block: str) -> Iterator[io.StringIO]:
        count = 0
        while block:
            rest = text.readline(MAX_LINE)
            count += block.count("\n")
            if len(rest) + len(block) - 1 - max(map(block.rfind, "\r\n")) >= MAX_LINE:
                raise FileError(f"line {count + 1} is longer than the limit of {MAX_LINE:,} characters")
            yield io.StringIO(block + rest, newline="")
            block, count = text.read(1 << 16), count + 1

    return chain.from_iterable(blocks(start))


def table(lines: Iterator[str], delimiter: str | None) -> Source:
    csv.field_size_limit(MAX_LINE)
    sample = list(islice(lines, SAMPLE))
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\s*', sample[0])):
        delimiter, sample[0] = delimiter or declared[1], "\n"
    # A tie goes to the earlier delimiter, because decimal commas split a semicolon file just as regularly.
    delimiter = delimiter or max("\t;,|", key=lambda each: _regularity(sample, each))
    return Source(rows(chain(sample, lines), delimiter), "line", delimiter)


def _regularity(sample: list[str], delimiter: str) -> float:
    """A score for the delimiter: the rows that it splits, with a bonus for those of the commonest width."""
    widths = Counter(len(row) for row in csv.reader(sample, delimiter=delimiter, skipinitialspace=True) if len(row) > 1)
    return widths.total() + max(widths.values(), default=0) / 2


def rows(lines: Iterable[str], delimiter: str, first: int = 1) -> Iterator[Row]:
    """`first` is the number of the first line."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True)
    line = first
    try:
        for cells in reader:
            if any(cells):
                yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise FileError(f"line {line} has a quotation mark that is not closed where its cell ends ({error})") from None
