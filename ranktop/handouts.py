"""Standings to print, post or pass round. Users' text stays text in each form."""

import html
import io
import math
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from click import ClickException

from leaderboard import Entry, Snapshot
from leaderboard.model.notation import decimals_in, without_controls
from leaderboard.model.results import NOTHING
from leaderboard.model.rules import HALL
from ranktop import standings_output

_ROWS_OF_A_SHEET = 1_048_576
_FIRST_ROW = 4
_DROPPED = "A round in parentheses does not count."
# Also the characters of links, mentions, emoji and formulas, which some sites add to Markdown.
_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>#|~&$:@!^=]|(?<=www)\.", re.IGNORECASE)
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif; }
body { width: fit-content; min-width: min(28rem, 90vw); margin: 2rem auto; padding: 0 1rem; }
h1 { margin: 0; overflow-wrap: anywhere; }
p { margin: .5rem 0; opacity: .7; }
table { width: 100%; margin-top: 1rem; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .7rem; text-align: right; white-space: nowrap; }
th { border-bottom: 2px solid; }
td { border-bottom: 1px solid #8884; }
.text { text-align: left; white-space: pre-wrap; }
td:nth-child(3) { font-weight: bold; }
tbody tr:nth-child(even) { background: #8881; }
tr { break-inside: avoid; }
"""


def check_fits_a_sheet(players: int) -> None:
    if players > (most := _ROWS_OF_A_SHEET - _FIRST_ROW + 1):
        raise ClickException(f"a sheet has room for {most:,} players, and the board has {players:,}; use --format csv")


def write(entries: Sequence[Entry], snapshot: Snapshot, form: str, *, is_frozen: bool) -> None:
    """To stdout. An entry's data is private, and stays out."""
    entries = [replace(entry, data=NOTHING) if entry.data else entry for entry in entries]
    title = without_controls(snapshot.rules.title or snapshot.owner)
    league = "Hall of fame" if snapshot.league == HALL else snapshot.league
    season = f"Season {snapshot.season.label}" if snapshot.season else None
    subtitle = without_controls(" · ".join(filter(None, (league, season, "Frozen" * is_frozen))))
    if form == "xlsx":
        sys.stdout.buffer.write(_workbook(entries, snapshot, title, subtitle))
        return
    lines, numeric = standings_output.as_text(
        entries, snapshot, without_controls, lambda name: name[:1].upper() + name[1:]
    )
    footnote = _DROPPED * any(entry.dropped for entry in entries)
    page = (_html if form == "html" else _markdown)(title, subtitle, lines, numeric, footnote)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.stdout.writelines(line + "\n" for line in page)


def _html(title: str, subtitle: str, lines: list[list[str]], numeric: list[bool], footnote: str) -> Iterator[str]:
    def row(tag: str, cells: list[str]) -> str:
        starts = (f"<{tag}>" if is_number else f'<{tag} class="text" dir="auto">' for is_number in numeric)
        texts = (
            html.escape(cell.strip() if is_number else cell) for cell, is_number in zip(cells, numeric, strict=True)
        )
        return f"<tr>{''.join(f'{start}{text}</{tag}>' for start, text in zip(starts, texts, strict=True))}</tr>"

    yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{html.escape(title)}</title>\n<style>{_STYLE}</style>\n</head>"
    yield f"<body>\n<h1>{html.escape(title)}</h1>"
    yield from [f"<p>{html.escape(subtitle)}</p>"] * bool(subtitle)
    yield f"<table>\n<thead>{row('th', lines[0])}</thead>\n<tbody>"
    yield from (row("td", cells) for cells in lines[1:])
    yield "</tbody>\n</table>"
    yield from [f"<p>{footnote}</p>"] * bool(footnote)
    yield "</body>\n</html>"


def _markdown(title: str, subtitle: str, lines: list[list[str]], numeric: list[bool], footnote: str) -> Iterator[str]:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text.strip())

    def row(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    yield f"# {escaped(title)}\n"
    yield from [f"*{escaped(subtitle)}*\n"] * bool(subtitle)
    yield row(map(escaped, lines[0]))
    yield row("---:" if is_number else "---" for is_number in numeric)
    for cells in lines[1:]:
        yield row(cell.strip() if is_number else escaped(cell) for cell, is_number in zip(cells, numeric, strict=True))
    yield from ["\n" + footnote] * bool(footnote)


def _workbook(entries: Sequence[Entry], snapshot: Snapshot, title: str, subtitle: str) -> bytes:
    """It has the columns of the CSV, so that `import` reads it back."""
    import xlsxwriter

    check_fits_a_sheet(len(entries))
    columns, rows = standings_output.as_values(entries, snapshot)
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet, formats = book.add_worksheet("Standings"), _Formats(book, entries, snapshot)
        widths = [len(name) + 3 for name in columns]
        sheet.write_string(0, 0, _storable(title), formats.title)
        if subtitle:
            sheet.write_string(1, 0, _storable(subtitle))
        first_round = columns.index("counted") + 1 if "counted" in columns else len(columns)
        for column, name in enumerate(columns):
            is_text = column < first_round and name in ("player", "username")
            sheet.write_string(_FIRST_ROW - 2, column, _storable(name), formats.headings[is_text])
        for number, (entry, row) in enumerate(zip(entries, rows, strict=True), _FIRST_ROW - 1):
            for column, value in enumerate(row):
                if isinstance(value, str):
                    sheet.write_string(number, column, _storable(value))
                    widths[column] = max(widths[column], len(value) + 2)
                elif value is not None and math.isinf(value):
                    sheet.write_string(number, column, repr(value))
                elif value is not None and (column >= first_round or columns[column] == "score"):
                    is_dropped = column >= first_round and columns[column] in entry.dropped
                    sheet.write_number(number, column, value / formats.unit, formats.scores[is_dropped])
                elif value is not None:
                    sheet.write_number(number, column, value)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(60, max(width, formats.width if column else 0)))
        sheet.freeze_panes(_FIRST_ROW - 1, 2)
        sheet.repeat_rows(_FIRST_ROW - 2)
        sheet.fit_to_pages(1, 0)
    return file.getvalue()


def _storable(text: str) -> str:
    """Another program's ids may not be UTF-8."""
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace")


class _Formats:
    def __init__(self, book: Any, entries: Sequence[Entry], snapshot: Snapshot) -> None:
        scores = list(chain.from_iterable((entry.score, *entry.rounds.values()) for entry in entries))
        decimals = decimals_in(scores)
        # A spreadsheet's durations are days, which cannot be negative and show at most milliseconds.
        are_times = snapshot.rules.display == "time" and decimals <= 3 and min(scores, default=0) >= 0
        clock = "[h]:mm:ss" if max(scores, default=0) >= 3600 else "[m]:ss"
        number = {"num_format": f"{clock}.{'0' * decimals}".removesuffix(".")} if are_times else {}
        self.unit, self.width = 86_400 if are_times else 1, 12
        self.title = book.add_format({"bold": True, "font_size": 16})
        self.headings = [book.add_format({"bold": True, "bottom": 1, "align": side}) for side in ("right", "left")]
        self.scores = [
            book.add_format(number),
            book.add_format(number | {"font_strikeout": True, "font_color": "gray"}),
        ]
