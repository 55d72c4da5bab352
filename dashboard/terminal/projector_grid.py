"""Chooses how the projector lays out its rows: the largest way in which everyone fits, or else the fullest page."""

from typing import NamedTuple

from dashboard.live.table import Table
from dashboard.terminal.columns import SHORTEST_NAME

GUTTER = 3
_MOST_ACROSS = 4
_LARGE_WIDTH, _NOTE = 64, 12
LONGEST_NAME = 100
_NEVER_WRAPPED, _KEPT_COLUMNS = 28, 9
"""A name longer than _NEVER_WRAPPED is wrapped if it would push out one of the _KEPT_COLUMNS most important columns."""


class Grid(NamedTuple):
    is_large: bool
    """Whether ranks and scores are three lines tall."""
    pitch: int
    """The lines from one row to the next."""
    across: int
    down: int

    @property
    def capacity(self) -> int:
        return self.across * self.down


class Names(NamedTuple):
    width: int
    lines: int


def room_for_names(table: Table, name: int, score: int, width: int) -> Names:
    """`name` and `score` are the widest so far, in cells."""
    numbers = sum(1 + max(column.width, min(5, len(column.heading))) for column in table.by_importance[:_KEPT_COLUMNS])
    if name <= _NEVER_WRAPPED:
        return Names(min(name, width // 2), 1)
    # A break between words leaves some of the first line empty.
    return Names(name, 1) if 5 + name + (numbers or score + 6) <= width else Names(name // 2 + 5, 2)


def least_width(table: Table, name: int, score: int) -> int:
    """The width that a row needs before another may stand beside it. `name` and `score` are the widest so far."""
    numbers = sum(2 + max(column.width, min(5, len(column.abbreviation or column.heading))) for column in table.columns)
    return 12 + max(SHORTEST_NAME, name) + _NOTE * len(table.notes) + (numbers or score + 1)


def choose(
    players: int, width: int, height: int, least: int, large_least: int, *, has_headings: bool, name_lines: int = 1
) -> Grid:
    """`least` and `large_least` are the widths that a row needs, in ordinary and in large figures."""

    def grid(is_large: bool, pitch: int, across: int) -> Grid | None:
        if (width + GUTTER) // across - GUTTER < (max(_LARGE_WIDTH, large_least) if is_large else least * (across > 1)):
            return None
        lines = height - (has_headings and not is_large) + pitch - (3 if is_large else name_lines)
        return Grid(is_large, pitch, across, max(0 if is_large else 1, lines // pitch))

    large = [grid(True, pitch, across) for across in (1, 2) for pitch in (4, 3)]
    pitches = name_lines + 1, name_lines
    small = [grid(False, pitch, across) for across in range(1, _MOST_ACROSS + 1) for pitch in pitches]
    grids = [each for each in (*large, *small) if each]
    chosen = next((each for each in grids if each.capacity >= players), grids[-1])
    # Columns of equal length look better than a full one beside a stub.
    return chosen._replace(down=max(1, min(chosen.down, -(-players // chosen.across))))
