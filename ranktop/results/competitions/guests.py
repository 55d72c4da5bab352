"""Finds the guests that a file's own column of places marks."""

import re
from collections.abc import Sequence

from ranktop.results import headings
from ranktop.results.checks.places import place_in
from ranktop.results.tables.table import Table

_GUEST = re.compile(r"guest|h\.?c\.?|a\.?k\.?|unranked|unofficial", re.IGNORECASE)
_DASHES = ("-", "–", "—")


def marked_in(files: Sequence[Table], *, lowest_wins: bool) -> set[str]:
    """The players whose every row is so marked, if any of them is listed above a row that has a place.

    A dash may also mean a shared place, and where the lowest wins it may mean that the player did not finish.
    """
    guests, others, matters = set[str](), set[str](), False
    for table in files:
        columns = table.others(headings.PLACE) if not table.choices.match else []
        cells, scores = table.cells.get(columns[0], []) if columns else [], table.scores.values
        marks = {cell for cell in set(cells) if _GUEST.fullmatch(cell.strip())}
        dashes = set() if lowest_wins or table.has_times else {cell for cell in set(cells) if cell.strip() in _DASHES}
        placed = [score for cell, score in zip(cells, scores, strict=True) if place_in(cell)] if marks | dashes else []
        lowest = min(placed, default=0)
        for row, cell in enumerate(cells if placed else ()):
            is_shared = row > 0 and not table.rounds and scores[row] == scores[row - 1]
            is_guest = cell in marks or (cell in dashes and not is_shared)
            (guests if is_guest else others).add(table.players[row])
            matters |= is_guest and (cell in marks or scores[row] > lowest)
        others.update(() if placed else table.players)
    return guests - others if matters else set()
