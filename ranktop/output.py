"""Prints records as a table, JSON or CSV. Results go to stdout, all else to stderr."""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain, islice
from typing import Any

import click

from leaderboard import (
    PLACE_COLUMNS,
    Ranking,
    as_text_cell,
    decimals_in,
    json_number,
    json_numbers,
    plain_number,
    printable,
    show_duration,
    show_score,
)

Record = Mapping[str, Any]
_SCORES = ("score", "previous_score", "amount")
_COUNTS = ("rank", "previous_rank", "players", "updates", "errors", "rows", "skipped")
_BETWEEN_ITEMS = ",\n  "


class Numbers(dict[str, float]):
    """A player's values or rounds. The type marks them as numbers to be written like scores."""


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
    if isinstance(value, float):
        return json_number(value)
    if isinstance(value, Numbers):
        return json_numbers(value)
    if isinstance(value, tuple):
        return [json_object(each) if isinstance(each, dict) else each for each in value]
    return value.isoformat() if isinstance(value, datetime) else value


def json_object(record: Record) -> dict[str, Any]:
    return {name: _jsonable(value) for name, value in record.items()}


def json_line(record: Record) -> str:
    return json.dumps(json_object(record))


def record(fields: Record, form: str, display: str = "number") -> None:
    """Prints one record: as a JSON object, as a CSV row, or with a line for each field."""
    if form == "json":
        click.echo(json_line(fields))
    elif form == "csv":
        rows(list(fields), [list(fields.values())], form)
    else:
        decimals = decimals_in(fields[name] for name in _SCORES if isinstance(fields.get(name), float))
        lines = [[printable(name), _for_people(name, value, display, decimals)] for name, value in fields.items()]
        table(lines, [False, False])


def rows(columns: Sequence[str], values: Iterable[Sequence[Any]], form: str, display: str = "number") -> None:
    """Values beyond the columns are left out."""
    if form == "json":
        _json_array(json_line(dict(zip(columns, row, strict=False))) for row in values)
    elif form == "csv":
        _csv(columns, values)
    else:
        pairs = [list(zip(columns, row, strict=False)) for row in values]
        decimals = decimals_in(value for row in pairs for name, value in row if name in _SCORES and value)
        cells = [[_for_people(*pair, display, decimals) for pair in row] for row in pairs]
        numbered = {name for row in pairs for name, value in row if type(value) in (int, float)}
        numeric = [name in (*numbered, *_SCORES, *_COUNTS, "time_left") for name in columns]
        table([[printable(name.replace("_", " ").upper()) for name in columns], *cells], numeric)


def _json_array(items: Iterable[str]) -> None:
    separator = "\n  "
    sys.stdout.write("[")
    for item in items:
        sys.stdout.write(separator + item)
        separator = _BETWEEN_ITEMS
    sys.stdout.write("\n]\n" if separator == _BETWEEN_ITEMS else "]\n")


def places(rankings: Iterable[Ranking], form: str) -> None:
    """Prints only ranks, players and scores, as CSV or JSON. It is several times as fast as `rows`, and streams."""
    rankings = iter(rankings)
    # Read the first block now, so that an error comes before any output.
    rankings = chain(list(islice(rankings, 1)), rankings)
    if form == "json":
        _json_array(map(_json_places, rankings))
        return
    _csv(PLACE_COLUMNS, [])
    for each in rankings:
        scores = _as_integers(each.scores) or list(map(plain_number, each.scores))
        if _are_plain_cells(each.players):
            lines = zip(each.ranks, each.players, scores, strict=True)
            sys.stdout.write("".join([f"{rank},{player},{score}\r\n" for rank, player, score in lines]))
        else:
            csv.writer(sys.stdout).writerows(zip(each.ranks, map(_text_cell(), each.players), scores, strict=True))


def _json_places(ranking: Ranking) -> str:
    template = "{{" + ", ".join(f'"{name}": {{}}' for name in PLACE_COLUMNS) + "}}"
    scores = _as_integers(ranking.scores) or [json.dumps(json_number(score)) for score in ranking.scores]
    return _BETWEEN_ITEMS.join(map(template.format, ranking.ranks, map(json.dumps, ranking.players), scores))


def _as_integers(numbers: Sequence[float]) -> Sequence[object] | None:
    return list(map(int, numbers)) if all(map(float.is_integer, numbers)) and max(map(abs, numbers)) < 1e18 else None


def _are_plain_cells(texts: Sequence[str]) -> bool:
    """Whether every text can be written as a CSV cell with no quoting or escaping."""
    joined = ",".join(texts)
    around = f",{joined},"
    return (
        joined.isprintable()
        and joined.count(",") == len(texts) - 1
        and not any(
            mark in around for mark in ('"', ", ", " ,", ",'", ",=", ",+", ",-", ",@") if mark.strip(",") in joined
        )
    )


def _text_cell() -> Callable[[str], str]:
    return (lambda value: as_text_cell(printable(value))) if sys.stdout.isatty() else as_text_cell


def _csv(columns: Sequence[str], values: Iterable[Sequence[Any]]) -> None:
    text = _text_cell()
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")  # type: ignore[union-attr]
    spellings: dict[type, Callable[[Any], str]] = {
        str: text,
        float: plain_number,
        datetime: datetime.isoformat,
        dict: lambda mapping: text(json.dumps(mapping, ensure_ascii=False)),
        Numbers: lambda numbers: text(json.dumps(_jsonable(numbers), ensure_ascii=False)),
        tuple: lambda parts: text(",".join(map(str, parts))),
    }
    writer, width = csv.writer(sys.stdout), len(columns)
    writer.writerow(map(text, columns))
    writer.writerows([spell(v) if (spell := spellings.get(type(v))) else v for v in row[:width]] for row in values)


def _for_people(name: str, value: Any, display: str, decimals: int) -> str:
    if value is None or value == ():
        return "" if name == "username" else "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        if name == "time_left":
            return show_duration(value)
        return show_score(value, display if name in _SCORES else "", decimals)
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S %Z}"
    if isinstance(value, Numbers):
        return printable(", ".join(f"{label} {show_score(number)}" for label, number in value.items()))
    if isinstance(value, dict):
        return printable(json.dumps(value, ensure_ascii=False))
    return printable(", ".join(map(str, value)) if isinstance(value, tuple) else value)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def table(lines: Sequence[Sequence[str]], numeric: Sequence[bool]) -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        pads = (" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        cells = (pad + cell if right else cell + pad for cell, pad, right in zip(line, pads, numeric, strict=True))
        sys.stdout.write("  ".join(cells).rstrip() + "\n")
