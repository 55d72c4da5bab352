"""JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple, TextIO

from leaderboard import PLACE_COLUMNS
from ranktop.results import FileError, first_few, headings
from ranktop.results.formats.source import MAX_BYTES, SAMPLE, Exact, Nested, Row, Rows, Source, check_size, rest_of
from ranktop.results.headings import is_heading
from ranktop.results.scores import number_in

START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
KEY = "key"
"""The column for the keys of an object whose values are the rows."""

_TEXT = re.compile(r"[^ \t\r\n\ufeff]")
_DEEPEST, _MOST_INNER_COLUMNS = 4, 200


# Fractions stay text, so that ids stay exact and scores are checked in one place.
_DECODER = json.JSONDecoder(parse_float=Exact, parse_constant=str)


def tables(start: str, text: TextIO, path: str | None) -> list[Source]:
    """The tables of a file whose `start` has been read. JSON Lines are streamed, and a document is read whole."""
    lines = chain(io.StringIO(start + text.readline(MAX_BYTES), newline=""), iter(lambda: text.readline(MAX_BYTES), ""))
    values = _values(lines, text)
    sample = list(islice(values, 2))
    if path is not None:
        return [_table(iter(_rows_at([*sample, *values], path)), path)]
    records = chain.from_iterable(map(_records_in, chain(sample, values)))
    sample = list(islice(records, 2))
    if len(sample) == 1 and isinstance(whole := sample[0], dict):
        lists = list(_lists_in(whole))
        if sum(is_heading(name) and isinstance(value, str | int) for name, value in whole.items()) > 1:
            # It is one row, unless it has a list of them.
            lists = [each for each in lists if each.path in whole and not each.is_keyed]
        if lists:
            return [replace(_table(iter(each.records), each.path), is_unlikely=each.is_keyed) for each in lists]
        if not any(map(is_heading, whole)):
            return [_table({"player": name, "score": score} for name, score in whole.items())]
    return [_table(chain(sample, records))]


def records_of(line: str, number: int) -> list[Any]:
    """The records on one line of JSON Lines."""
    return [record for value in _documents(line, number) for record in _records_in(value)]


def _records_in(value: Any) -> list[Any]:
    """A list of single values is itself a record."""
    return value if isinstance(value, list) and (not value or isinstance(value[0], dict | list)) else [value]


def _values(lines: Iterator[str], text: TextIO) -> Iterator[Any]:
    """Each top-level value. It reads line by line, until a line is not a whole value."""
    for number, line in enumerate(lines, 1):
        try:
            yield _DECODER.decode(line)
        except (ValueError, RecursionError):
            if line.strip():
                # Some lines of the file's start may be left. The rest is quicker to read at once.
                rest = "".join([line, *islice(lines, 1 << 16), rest_of(text)])
                check_size(len(rest))
                yield from _documents(rest, number)


def _documents(text: str, first_line: int) -> Iterator[Any]:
    at = 0
    while start := _TEXT.search(text, at):
        try:
            value, at = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            where = f"line {first_line + error.lineno - 1}, column {error.colno}"
            raise FileError(f"the JSON is broken or cut short at {where}: {error.msg}") from None
        except (ValueError, RecursionError):
            raise FileError("the JSON is nested too deeply, or has a number of thousands of digits") from None
        yield value


def _as_records(value: Any) -> list[Any]:
    """Empty unless the value is a list of rows, or an object whose values are rows."""
    if isinstance(value, list):
        return value if value and isinstance(value[0], dict | list) else []
    if not (isinstance(value, dict) and all(isinstance(each, dict) for each in value.values())):
        return []
    return [{**record, KEY + "_" * (KEY in record): key} for key, record in value.items()]


class _List(NamedTuple):
    path: str
    records: list[Any]
    is_keyed: bool
    """Whether the records are the values of an object."""


def _lists_in(parent: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[_List]:
    keyed = _as_records(parent)
    if len(keyed) > 1 and all(record.keys() & keyed[0].keys() - {KEY} for record in keyed):
        yield _List(".".join(path), keyed, is_keyed=True)
        return
    found: list[_List] = []
    for name, inner in parent.items():
        if isinstance(inner, dict) and len(path) < _DEEPEST:
            found += _lists_in(inner, (*path, name))
        elif isinstance(inner, list) and _as_records(inner):
            found.append(_List(".".join((*path, name)), inner, is_keyed=False))
    if keyed and not found and not any(map(is_heading, parent)):
        found.append(_List(".".join(path), keyed, is_keyed=True))
    yield from found


def _rows_at(parents: list[Any], path: str) -> list[Any]:
    """A path may lead through lists, and then through each of their items."""
    for name in filter(None, path.split(".")):
        objects = [each for parent in parents for each in _records_in(parent) if isinstance(each, dict)]
        if not (parents := [each[name] for each in objects if name in each]):
            there = first_few(list(dict.fromkeys(chain.from_iterable(objects)))) or "no names"
            raise FileError(f"--rows {path} leads nowhere; in place of {name!r} there is {there}")
    rows: list[Any] = []
    for parent in parents:
        if not isinstance(parent, list | dict):
            raise FileError(f"--rows {path} is a single value, and not a list of rows")
        rows += parent if isinstance(parent, list) else _as_records(parent) or [[*pair] for pair in parent.items()]
    return rows


def _table(records: Iterator[Any], part: str = "") -> Source:
    sample = list(islice(records, SAMPLE))
    fields = Fields(sample, has_more=len(sample) == SAMPLE)
    return fields.source(chain(sample, records), part)


class Fields:
    """The columns that a sample of records has. A nested object's fields are columns too, as in `score.ft`.

    A list under a score's name gives a column for each of its numbers, as in `score.time.0`.
    """

    def __init__(self, sample: Sequence[Any], *, has_more: bool) -> None:
        self.sample = sample
        objects = [record for record in sample if isinstance(record, dict)]
        self._names = names = dict.fromkeys(chain.from_iterable(objects))
        # An export's values and rounds are read as whole objects.
        whole = ("values", "rounds", "data") if names.keys() >= set(PLACE_COLUMNS) else ()
        found = (path for each in objects for path in _inner_paths(each) if path[0] not in whole)
        # The items of lists come last, so that a long list takes no field's room.
        paths = sorted(dict.fromkeys(found), key=lambda path: type(path[-1]) is int)
        self._paths = [path for path in islice(paths, _MOST_INNER_COLUMNS) if _dotted(path) not in names]
        # In a long list, the only records with a status may be the disqualified ones at its end.
        self._adds_status = has_more and not any(map(_is_status, names))

    def source(self, records: Iterable[Any], part: str = "") -> Source:
        names = [*self._names, *map(_dotted, self._paths)]
        header: list[Row] = [(0, names + ["status"] * self._adds_status)] if names else []
        inner = frozenset(range(len(self._names), len(names)))
        return Source(Rows([header, self.rows(records)]), "record", None, part, inner)

    def rows(self, records: Iterable[Any], first: int = 1) -> Iterator[Row]:
        names = self._names
        for number, record in enumerate(records, first):
            if not isinstance(record, dict if names else list):
                kind = "an object like the others" if names else "an object or a list"
                raise FileError(f"record {number} is not {kind}")
            try:
                yield number, self._cells(record) if isinstance(record, dict) else list(map(_cell, record))
            except RecursionError:
                raise FileError(f"record {number} is nested too deeply") from None

    def _cells(self, record: dict[str, Any]) -> list[str]:
        cells = list(map(_cell, map(record.get, self._names)))
        for path in self._paths:
            value: Any = record
            for name in path:
                if isinstance(name, str):
                    value = value.get(name) if isinstance(value, dict) else None
                else:
                    value = value[name] if isinstance(value, list) and name < len(value) else None
            cells.append(_cell(value))
        if self._adds_status:
            late = () if record.keys() <= self._names.keys() else [name for name in record if _is_status(name)]
            cells.append(_cell(record[late[0]]) if late else "")
        return cells


def _inner_paths(parent: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[str | int, ...]]:
    for name, value in parent.items():
        if isinstance(value, dict) and len(path) < _DEEPEST - 1:
            yield from _inner_paths(value, (*path, name))
        elif path:
            yield (*path, name)
        if isinstance(value, list) and any(map(_is_score, (*path, name))):
            for at, item in enumerate(value[:_MOST_INNER_COLUMNS]):
                if isinstance(item, int | str) and number_in(_cell(item)) is not None:
                    yield (*path, name, at)


def _dotted(path: Iterable[str | int]) -> str:
    return ".".join(map(str, path))


def _cell(value: Any) -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    return str(value).lower() if isinstance(value, int) else Nested(_dumps(value))


def _dumps(value: Any) -> str:
    """As json.dumps, with each number as the file has it."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{json.dumps(name)}: {_dumps(item)}' for name, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_dumps, value))}]"
    return value if type(value) is Exact else json.dumps(value)


@lru_cache(maxsize=1 << 10)
def _is_score(name: str) -> bool:
    return any(headings.key(name[:100]) in group for group in headings.OBVIOUS["score"])


@lru_cache(maxsize=1 << 10)
def _is_status(name: str) -> bool:
    return headings.is_of(name, headings.STATUS)
