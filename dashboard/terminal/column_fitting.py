"""Chooses which values, rounds and notes fit beside the names, and how fully their headings are written."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from dashboard.live.table import Column
from dashboard.terminal.shortening import shortened


class _Style(NamedTuple):
    longest_heading: int
    gutter: int
    narrowest: int = 2
    abbreviate: bool = True


_VALUE_HEADING = 8
"""A value's name keeps this many cells, since its numbers mean nothing without it."""
_SHORTEST_NOTE = 9
_TIGHTEST = _Style(5, 1, narrowest=1)
_ROOMIER = (
    *(_Style(longest, gutter) for longest in (5, 6, 7, 8, 9, 10, 12, 16, 20, 32) for gutter in (1, 2)),
    _Style(32, 2, abbreviate=False),
)


class Slot(NamedTuple):
    """A column as it is drawn."""

    column: Column
    heading: str
    width: int
    """In cells, with the space before it, which an opening bracket may take, and the cell for a closing one."""


class Fit(NamedTuple):
    slots: tuple[Slot, ...]
    """Most important first."""
    name: int
    spare: int
    """The cells that are left over."""


@lru_cache(maxsize=32)
def fit_columns(by_importance: tuple[Column, ...], room: int, least_name: int, whole_name: int) -> Fit:
    """Room goes to the score, `least_name`, more columns, `whole_name`, whole headings and wider spacing, in turn."""
    tightest, count = _slots(by_importance, _TIGHTEST), 1
    while count < len(tightest) and _width(tightest[: count + 1]) <= room - least_name:
        count += 1
    name = max(0, min(whole_name, room - _width(tightest[:count])))
    roomier = (_slots(by_importance, style)[:count] for style in _ROOMIER)
    choices = [tightest[:count], *(slots for slots in roomier if _width(slots) <= room - name)]
    best = max(choices, key=lambda slots: (-sum("…" in slot.heading for slot in slots), _width(slots)))
    return Fit(best, name, max(0, room - name - _width(best)))


def fit_notes(wanted: Mapping[str, int], by_importance: tuple[Column, ...], room: int) -> dict[str, int]:
    """The width of each column of text that fits in what the numbers leave of `room`, with a space on each side."""
    spare, widths = room - _width(_slots(by_importance, _TIGHTEST)) if wanted else 0, {}
    for name, width in wanted.items():
        if (least := 2 + min(width, _SHORTEST_NOTE)) <= spare:
            widths[name], spare = least, spare - least
    for name, least in widths.items():
        widths[name] = min(2 + wanted[name], least + spare)
        spare -= widths[name] - least
    return widths


def _width(slots: Sequence[Slot]) -> int:
    return sum(slot.width for slot in slots)


def _slots(columns: Sequence[Column], style: _Style) -> tuple[Slot, ...]:
    names = [(style.abbreviate and column.abbreviation) or column.heading for column in columns]
    least = [max(column.width, _VALUE_HEADING * (column.kind == "value")) for column in columns]
    headings = shortened(names, [max(style.longest_heading, width) for width in least])
    return tuple(
        Slot(column, heading, style.gutter + max(style.narrowest, column.width, cell_len(heading)) + column.droppable)
        for column, heading in zip(columns, headings, strict=True)
    )
