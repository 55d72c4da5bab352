"""Standings as an .xlsx workbook."""

import io
import math
import re
import tempfile
from collections.abc import Sequence
from itertools import chain
from typing import Any

import xlsxwriter
from click import ClickException
from xlsxwriter.exceptions import FileCreateError

from leaderboard import Entry, Rules, decimals_in
from ranktop import standings_output
from ranktop.handouts import Section

_ROWS_OF_A_SHEET = 1_048_576
_FIRST_ROW = 4
_WIDEST_UPRIGHT = 100
"""In characters. A wider table is printed in landscape."""


def check_fits_a_sheet(players: int) -> None:
    if players > (most := _ROWS_OF_A_SHEET - _FIRST_ROW + 1):
        raise ClickException(f"a sheet has room for {most:,} players, and the board has {players:,}; use --format csv")


def contents(sections: Sequence[Section], title: str, subtitle: str) -> bytes:
    """Each sheet has the columns of the CSV, so that `import` reads it back."""
    check_fits_a_sheet(max(len(each.entries) for each in sections))
    file = io.BytesIO()
    try:
        with (
            tempfile.TemporaryDirectory(prefix="ranktop-") as folder,
            xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder}) as book,
        ):
            for name, section in zip(_sheet_names(sections), sections, strict=True):
                below = " · ".join(filter(None, (section.name * (len(sections) > 1), subtitle, section.caption)))
                _write(book, name, section, title, below)
    except (OSError, FileCreateError) as error:
        raise ClickException(
            f"cannot use the temporary folder: {error}; make room, or name another in TMPDIR"
        ) from None
    return file.getvalue()


def _sheet_names(sections: Sequence[Section]) -> list[str]:
    """A sheet's name has at most 31 characters, may not have some marks, and must be unique ignoring case."""
    if len(sections) == 1:
        return ["Standings"]
    found: dict[str, str] = {}
    for number, section in enumerate(sections, 1):
        name = re.sub(r"[\[\]:*?/\\]", " ", _as_unicode(section.name))[:25].strip(" '")
        if not name or name.casefold() in (*found, "history"):
            name = f"{name} ~{number}".strip()
        found[name.casefold()] = name
    return list(found.values())


def _write(book: Any, name: str, section: Section, title: str, subtitle: str) -> None:
    entries, rules = section.entries, section.board.rules
    columns, rows = standings_output.as_values(entries, section.board)
    sheet, formats = book.add_worksheet(name), _Formats(book, entries, rules)
    texts = ("player", "username", "members", "why", *rules.notes)
    # Only `import` needs the usual headings, and it cannot read a finished table back.
    own = dict(zip(texts[:2], rules.headings, strict=False)) if rules.finished else {}
    widths = [max(len(name) + 2, formats.width) for name in columns]
    sheet.write_string(0, 0, _as_unicode(title), formats.title)
    if subtitle:
        sheet.write_string(1, 0, _as_unicode(subtitle))
    first_round = columns.index("counted") + 1 if "counted" in columns else len(columns)
    for column, name in enumerate(columns):
        is_text = column < first_round and name in texts
        sheet.write_string(_FIRST_ROW - 2, column, _as_unicode(own.get(name, name)), formats.headings[is_text])
    for number, (entry, row) in enumerate(zip(entries, rows, strict=True), _FIRST_ROW - 1):
        for column, value in enumerate(row):
            if isinstance(value, str):
                sheet.write_string(number, column, _as_unicode(value), formats.text)
                widths[column] = max(widths[column], len(value) + 3)
            elif value is not None and math.isinf(value):
                sheet.write_string(number, column, repr(value))
            elif value is not None and (column >= first_round or columns[column] == "score"):
                is_dropped = column >= first_round and columns[column] in entry.dropped
                sheet.write_number(number, column, value / formats.unit, formats.scores[is_dropped])
            elif value is not None:
                sheet.write_number(number, column, value)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(60, width))
    if sum(widths) > _WIDEST_UPRIGHT:
        sheet.set_landscape()
    sheet.freeze_panes(_FIRST_ROW - 1, 2)
    sheet.repeat_rows(_FIRST_ROW - 2)
    sheet.fit_to_pages(1, 0)


def _as_unicode(text: str) -> str:
    """Another program's ids may not be UTF-8."""
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace")


class _Formats:
    def __init__(self, book: Any, entries: Sequence[Entry], rules: Rules) -> None:
        scores = list(chain.from_iterable((entry.score, *entry.rounds.values()) for entry in entries))
        decimals = min(decimals_in(scores), 2) if rules.display == "rounded" else decimals_in(scores)
        # A spreadsheet's durations are days, which cannot be negative and show at most milliseconds.
        are_times = rules.display == "time" and decimals <= 3 and min(scores, default=0) >= 0
        clock = "[h]:mm:ss" if max(scores, default=0) >= 3600 else "[m]:ss"
        number = {"num_format": f"{clock}.{'0' * decimals}".removesuffix(".")} if are_times else {}
        number |= {"num_format": "0.00"} if rules.display == "rounded" and decimals else {}
        self.unit = 86_400 if are_times else 1
        self.width = max(6, 3 + len(f"{max(map(abs, scores), default=0):.{decimals}f}"))
        self.text = book.add_format({"indent": 1})
        self.title = book.add_format({"bold": True, "font_size": 16})
        self.headings = [
            book.add_format({"bold": True, "bottom": 1} | side) for side in ({"align": "right"}, {"indent": 1})
        ]
        self.scores = [
            book.add_format(number),
            book.add_format(number | {"font_strikeout": True, "font_color": "gray"}),
        ]
