"""Prints records as a table, JSON or CSV. Results go to stdout, all else to stderr."""

import csv
import json
import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

import click

from leaderboard import Entry
from leaderboard.model.notation import as_text_cell, plain_number, printable, show_duration, show_score

Record = Mapping[str, Any]
_SCORES = ("score", "previous_score")
_COUNTS = ("rank", "previous_rank", "players", "updates", "errors", "rows", "applied", "skipped")

PLACE_COLUMNS = ("rank", "player", "score")
place = attrgetter(*PLACE_COLUMNS)
"""Those columns of an entry."""


def note(message: str) -> None:
    click.echo(printable(message), err=True)


class ProgressLine:
    """One line of stderr that is rewritten in place, and only on a terminal."""

    def __init__(self) -> None:
        self._shown = False

    def __enter__(self) -> "ProgressLine":
        return self

    def show(self, text: str) -> None:
        if sys.stderr.isatty():
            self._shown = True
            # With wrapping off, so that a narrow terminal does not scroll.
            click.echo(f"\r\x1b[?7l{printable(text)}\x1b[K\x1b[?7h", err=True, nl=False)

    def __exit__(self, *_: object) -> None:
        if self._shown:
            click.echo("\r\x1b[K", err=True, nl=False)


def _jsonable(value: Any) -> Any:
    if isinstance(value, float) and (math.isinf(value) or (value.is_integer() and abs(value) < 1e18)):
        return repr(value) if math.isinf(value) else int(value)
    return value


def json_line(record: Record) -> str:
    return json.dumps({name: _jsonable(value) for name, value in record.items()})


def standings(entries: Sequence[Entry], form: str, display: str) -> None:
    usernames = [(entry.profile or {}).get("username") for entry in entries]
    columns = (*PLACE_COLUMNS, "username") if any(usernames) else PLACE_COLUMNS
    rows(columns, ((*place(entry), name) for entry, name in zip(entries, usernames, strict=True)), form, display)


def record(fields: Record, form: str, display: str = "number") -> None:
    """One thing: a JSON object, a CSV row, or a line for each field."""
    if form == "json":
        click.echo(json_line(fields))
    elif form == "csv":
        rows(list(fields), [list(fields.values())], form)
    else:
        _table([[printable(name), _for_people(name, value, display)] for name, value in fields.items()], [False, False])


def rows(columns: Sequence[str], values: Iterable[Sequence[Any]], form: str, display: str = "number") -> None:
    """Values beyond the columns are left out."""
    if form == "json":
        separator = "\n"
        sys.stdout.write("[")
        for row in values:
            sys.stdout.write(f"{separator}  {json_line(dict(zip(columns, row, strict=False)))}")
            separator = ",\n"
        sys.stdout.write("]\n" if separator == "\n" else "\n]\n")
    elif form == "csv":
        _csv(columns, values)
    else:
        cells = [[_for_people(*pair, display) for pair in zip(columns, row, strict=False)] for row in values]
        numeric = [name in (*_SCORES, *_COUNTS, "time_left") for name in columns]
        _table([[name.replace("_", " ").upper() for name in columns], *cells], numeric)


def _csv(columns: Sequence[str], values: Iterable[Sequence[Any]]) -> None:
    on_screen = sys.stdout.isatty()
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")  # type: ignore[union-attr]

    def text(value: str) -> str:
        return as_text_cell(printable(value) if on_screen else value)

    spellings: dict[type, Callable[[Any], str]] = {
        str: text,
        float: plain_number,
        tuple: lambda parts: text(",".join(map(str, parts))),
    }
    writer, width = csv.writer(sys.stdout), len(columns)
    writer.writerow(map(text, columns))
    writer.writerows([spell(v) if (spell := spellings.get(type(v))) else v for v in row[:width]] for row in values)


def _for_people(name: str, value: Any, display: str) -> str:
    if value is None or value == ():
        return "" if name == "username" else "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return show_duration(value) if name == "time_left" else show_score(value, display if name in _SCORES else "")
    return printable(", ".join(map(str, value)) if isinstance(value, tuple) else value)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _table(lines: list[list[str]], numeric: list[bool]) -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        pads = (" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        cells = (pad + cell if right else cell + pad for cell, pad, right in zip(line, pads, numeric, strict=True))
        sys.stdout.write("  ".join(cells).rstrip() + "\n")
