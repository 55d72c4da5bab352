"""A row as text that pastes into a spreadsheet."""

from dashboard.live.notes import note_text
from leaderboard import Entry, Snapshot, as_text_cell, plain_number, printable


def row_text(entry: Entry, snapshot: Snapshot) -> str:
    """The rank, id, score, values, rounds and notes, separated by tabs. No text turns into a formula."""
    numbers = entry.score, *map(entry.values.get, snapshot.values), *map(entry.rounds.get, snapshot.rounds)
    cells = ("" if number is None else plain_number(number) for number in numbers)
    notes = (as_text_cell(printable(note_text(entry, name))) for name in snapshot.rules.notes)
    return "\t".join((str(entry.place or ""), as_text_cell(printable(entry.player)), *cells, *notes))
