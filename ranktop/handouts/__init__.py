"""Standings to print, post or pass round. Users' text stays text in each form."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from leaderboard import HALL, NOTHING, Entry, Snapshot, without_controls
from ranktop import standings_output
from ranktop.handouts import pages, workbook

_DROPPED = "A round in parentheses does not count."


def write(entries: Sequence[Entry], snapshot: Snapshot, form: str, *, is_frozen: bool) -> None:
    """To stdout. An entry's data is private, and stays out."""
    entries = [replace(entry, data=NOTHING) if entry.data else entry for entry in entries]
    title = without_controls(snapshot.rules.title or snapshot.owner)
    league = "Hall of fame" if snapshot.league == HALL else snapshot.league
    season = f"Season {snapshot.season.label}" if snapshot.season else None
    subtitle = without_controls(" · ".join(filter(None, (league, season, "Frozen" * is_frozen))))
    if form == "xlsx":
        sys.stdout.buffer.write(workbook.contents(entries, snapshot, title, subtitle))
        return
    columns = standings_output.as_text(entries, snapshot, without_controls, lambda name: name[:1].upper() + name[1:])
    footnote = _DROPPED * any(entry.dropped for entry in entries)
    page = (pages.as_html if form == "html" else pages.as_markdown)(title, subtitle, columns, footnote)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.stdout.writelines(line + "\n" for line in page)
