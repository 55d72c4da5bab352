"""Compares a file's own column of places with its scores."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from leaderboard import Order

_PLACE = re.compile(r"\s*[=T#P]?(\d{1,9})(?:\.0?|st|nd|rd|th|=|T)?\s*", re.IGNORECASE)
_MOST_COMPARED = 20_000


def place_in(cell: str) -> int | None:
    return int(found[1]) if (found := _PLACE.fullmatch(cell)) else None


def _placed(cells: Sequence[str], scores: Sequence[float]) -> list[tuple[int, float]]:
    """The place and score of the rows near the top of the file that have a place."""
    rows = islice(zip(map(_PLACE.fullmatch, cells), scores, strict=True), _MOST_COMPARED)
    return [(int(place[1]), score) for place, score in rows if place]


def order_shown(cells: Sequence[str], scores: Sequence[float]) -> Order | None:
    """The order that most neighbouring rows show, if they show one.

    Only neighbours are compared, since a file may hold many events, each with places of its own.
    """
    pairs = pairwise(_placed(cells, scores))
    slopes = [(place - before) * (score - earlier) for (before, earlier), (place, score) in pairs]
    rising, falling = sum(slope > 0 for slope in slopes), sum(slope < 0 for slope in slopes)
    return "asc" if rising > 1.5 * falling else "desc" if falling > 1.5 * rising else None


def first_is_beaten(cells: Sequence[str], scores: Sequence[float], order: Order) -> bool:
    """Whether exactly one row is placed first, and another has a better score."""
    placed = _placed(cells, scores)
    firsts = [score for place, score in placed if place == 1]
    return len(firsts) == 1 and firsts[0] != (min if order == "asc" else max)(score for _, score in placed)


def separate_equal_scores(cells: Sequence[str], scores: Sequence[float]) -> bool:
    """Whether two neighbouring rows have one score and different places."""
    return any(
        score == earlier and place != before for (before, earlier), (place, score) in pairwise(_placed(cells, scores))
    )


def unplaced_yet_lower(cells: Sequence[str], scores: Sequence[float]) -> list[int]:
    """The rows that have no place although their score is lower than that of the placed row before them.

    A place is also left empty for a tie, or below the podium, but such a row's score is not lower.
    """
    has_place = [cell.isdecimal() or any(map(str.isdecimal, cell)) for cell in cells]
    if 2 * sum(has_place) < len(cells) or all(has_place):
        return []
    rows, last = [], scores[has_place.index(True)]
    for row, score in enumerate(scores):
        if has_place[row]:
            last = score
        elif score < last:
            rows.append(row)
    return rows
