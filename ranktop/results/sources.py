"""Turns a CSV, TSV, JSON or JSON Lines file into numbered rows of text cells."""

import csv
import io
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from ranktop.results import FileError, headings
from ranktop.results.columns import Row, is_heading

MAX_BYTES = 2 << 30
MAX_LINE = 1 << 20
SAMPLE = 200
"""How many rows are looked at to find the delimiter and the header."""

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class Source:
    rows: Iterator[Row]
    delimiter: str | None
    """None for JSON."""

    @property
    def unit(self) -> str:
        return "line" if self.delimiter else "record"


@contextmanager
def opened(name: str, encoding: str | None, delimiter: str | None) -> Iterator[Source]:
    if name != "-" and Path(name).stat().st_size > MAX_BYTES:
        raise FileError(f"it is larger than the limit of {MAX_BYTES >> 30} GiB; split it")
    with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as data:
        if data.peek(4).startswith(_WORKBOOKS):
            raise FileError("it is a workbook or an archive; save the sheet as CSV")
        text = io.TextIOWrapper(data, encoding or json.detect_encoding(data.peek(4)[:4]), newline="")
        try:
            start = text.read(1 << 16).lstrip("\ufeff")
            if delimiter is None and (_JSON.match(start) or name.lower().endswith((".json", ".jsonl", ".ndjson"))):
                yield Source(_json_rows(_json_values(start, text)), None)
            else:
                yield _delimited(_lines(start, text), delimiter)
        except UnicodeError:
            raise FileError(
                f"it is not {text.encoding} text; name its encoding, such as --encoding cp1252 for Excel's plain CSV"
            ) from None


def _lines(start: str, text: TextIO) -> Iterator[str]:
    first = io.StringIO(start + text.readline(MAX_LINE), newline="")
    for number, line in enumerate(chain(first, iter(lambda: text.readline(MAX_LINE), "")), 1):
        if len(line) >= MAX_LINE:
            raise FileError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
        yield line


def _delimited(lines: Iterator[str], delimiter: str | None) -> Source:
    csv.field_size_limit(MAX_LINE)
    sample = list(islice(lines, SAMPLE))
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\s*', sample[0])):
        delimiter, sample[0] = delimiter or declared[1], "\n"
    # A tie goes to the earlier delimiter, because decimal commas split a semicolon file just as regularly.
    delimiter = delimiter or max("\t;,|", key=lambda each: _regularity(sample, each))
    return Source(_csv_rows(chain(sample, lines), delimiter), delimiter)


def _regularity(sample: list[str], delimiter: str) -> float:
    """A score for the delimiter: the rows that it splits, with a bonus for those of the commonest width."""
    widths = Counter(len(row) for row in csv.reader(sample, delimiter=delimiter, skipinitialspace=True) if len(row) > 1)
    return widths.total() + max(widths.values(), default=0) / 2


def _csv_rows(lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True)
    last = 0
    try:
        for cells in reader:
            if any(cells):
                yield last + 1, cells
            last = reader.line_num
    except csv.Error as error:
        raise FileError(
            f"line {last + 1} has a quotation mark that is not closed where its cell ends ({error})"
        ) from None


class _Number(str):
    __slots__ = ()


def _json_values(buffer: str, text: TextIO) -> Iterator[Any]:
    """The items of a top-level array, or else each top-level value, without holding the whole file."""
    # Numbers stay text, so that ids stay exact and scores are checked in one place.
    decode = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=str).raw_decode
    opening = re.match(r"\s*\[\s*(?=[\[{\]])", buffer)
    in_array, at, count = bool(opening), opening.end() if opening else 0, 0
    while True:
        try:
            at = _SPACE.match(buffer, at).end()  # type: ignore[union-attr]
            if in_array and buffer[at : at + 1] in (",", "]"):
                in_array, at = buffer[at] == ",", at + 1
                continue
            value, at = decode(buffer, at)
        except (ValueError, RecursionError) as error:
            more = text.read(max(1 << 20, len(buffer) - at))
            if not more and at == len(buffer) and not in_array:
                return
            if not more or len(buffer) - at > MAX_BYTES // 8:
                cause = getattr(error, "msg", "nested too deeply") if at < len(buffer) else "the array is not closed"
                raise FileError(f"the JSON is broken or cut short after record {count}: {cause}") from None
            buffer, at = buffer[at:] + more, 0
        else:
            count += 1
            yield value


class Nested(str):
    """The text of an object or list that stands where a single value should."""


def _cell(value: Any) -> str:
    if isinstance(value, str) or value is None:
        return str(value or "")
    return json.dumps(value) if isinstance(value, bool) else Nested(_written_again(value))


def _written_again(value: Any) -> str:
    """As json.dumps, with each number as the file has it."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{json.dumps(name)}: {_written_again(item)}' for name, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_written_again, value))}]"
    return value if type(value) is _Number else json.dumps(value)


def _unwrapped(value: Any) -> list[Any]:
    """The records in a file's only value: {"results": [...]}, or {"ana": 5, "bo": 3}."""
    if not isinstance(value, dict):
        return [value]
    lists = [
        name for name, inner in value.items() if isinstance(inner, list) and inner and isinstance(inner[0], dict | list)
    ]
    if len(lists) > 1:
        raise FileError(f"it holds several lists ({', '.join(lists)}); keep only the results")
    if lists:
        return list(value[lists[0]])
    return (
        [value] if any(map(is_heading, value)) else [{"player": name, "score": score} for name, score in value.items()]
    )


def _json_rows(values: Iterator[Any]) -> Iterator[Row]:
    sample = list(islice(values, SAMPLE))
    if len(sample) == 1:
        sample = _unwrapped(sample[0])
    names = list(dict.fromkeys(name for record in sample if isinstance(record, dict) for name in record))
    # In a long list, the only records with a status may be the disqualified ones at its end.
    known, adds_status = set(names), len(sample) == SAMPLE and not any(map(_is_status, names))
    if names:
        yield 0, names + ["status"] * adds_status
    for number, record in enumerate(chain(sample, values), 1):
        if not isinstance(record, dict if names else list):
            raise FileError(f"record {number} is not {'an object like the others' if names else 'an object or a list'}")
        try:
            cells = list(map(_cell, map(record.get, names) if isinstance(record, dict) else record))
        except RecursionError:
            raise FileError(f"record {number} is nested too deeply") from None
        if names and adds_status:
            late = () if known.issuperset(record) else [name for name in record if _is_status(name)]
            cells.append(_cell(record[late[0]]) if late else "")
        yield number, cells


@lru_cache(maxsize=1 << 10)
def _is_status(name: str) -> bool:
    return bool(headings.STATUS.fullmatch(headings.key(name[:100])))
