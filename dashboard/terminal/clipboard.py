"""A row as text that pastes into a spreadsheet."""

from leaderboard import Entry, Snapshot, as_text_cell, plain_number, printable


def row_text(entry: Entry, snapshot: Snapshot) -> str:
    """The rank, id, score, values and rounds, separated by tabs. An id never turns into a formula."""
    numbers = entry.score, *map(entry.values.get, snapshot.values), *map(entry.rounds.get, snapshot.rounds)
    cells = ("" if number is None else plain_number(number) for number in numbers)
    return "\t".join((str(entry.rank), as_text_cell(printable(entry.player)), *cells))
