"""Standings to print, post or pass round. In no format can a user's text become markup or a formula."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from leaderboard import HALL, NOTHING, Entry, without_controls
from ranktop import standings_output
from ranktop.handouts import pages
from ranktop.results.captions import caption

FORMATS = ("xlsx", "html", "md")
_DROPPED = "A round in parentheses does not count."
_NOT_COUNTING = "A member in parentheses does not count."


class Section(NamedTuple):
    """One table: a section of a page, or a sheet of a workbook."""

    name: str
    board: standings_output.Board
    entries: Sequence[Entry]

    @property
    def caption(self) -> str:
        """The board's own caption, or else its rules in words."""
        rules = self.board.rules
        # The rules of a hall or a finished table do not say how its scores were worked out.
        in_words = "" if rules.finished or self.board.league == HALL else caption(rules)
        return without_controls(rules.caption or in_words)


def write(title: str, subtitle: str, sections: Sequence[Section], form: str) -> None:
    """Writes a handout to stdout. An entry's `data` is private, and is left out."""
    if len(sections) > 1:
        # The first table's title, such as "Cup · Overall", gives the whole handout's title, "Cup".
        title = title.removesuffix(f" · {sections[0].name}")
    title, subtitle = without_controls(title), without_controls(subtitle)
    sections = [
        Section(without_controls(name), board, [replace(e, data=NOTHING) if e.data else e for e in entries])
        for name, board, entries in sections
    ]
    if form == "xlsx":
        from ranktop.handouts import workbook

        sys.stdout.buffer.write(workbook.contents(sections, title, subtitle))
        return
    tables = [_as_text(section, has_heading=len(sections) > 1) for section in sections]
    page = (pages.as_html if form == "html" else pages.as_markdown)(title, subtitle, tables)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.stdout.writelines(line + "\n" for line in page)


def _as_text(section: Section, *, has_heading: bool) -> pages.TextTable:
    name, board, entries = section
    columns = standings_output.as_text(entries, board, without_controls, lambda text: text[:1].upper() + text[1:])
    has_spares = any(not each["counts"] for entry in entries for each in entry.notes.get("members", ()))
    footnotes = [_DROPPED] * any(entry.dropped for entry in entries) + [_NOT_COUNTING] * has_spares
    return pages.TextTable(name * has_heading, section.caption, columns, " ".join(footnotes))
