"""Every value and round of one player, as a grid of names and numbers that is shown a page at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from dashboard.live.table import ABSENT, Column, Table, round_title
from dashboard.terminal.cells import Line, clip, fit
from dashboard.terminal.headings import shortened
from leaderboard import Entry

_GUTTER = 3
_MOST_ROUNDS_LISTED = 30
"""On a board with more rounds than this, those that the player lacks are left out."""


class _Item(NamedTuple):
    label: str
    number: str
    style: str


class Scorecard:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._drawn: object = None
        self._page = 0

    def update(self, entry: Entry | None, table: Table, width: int) -> None:
        if entry is None or not table.columns:
            self.lines, self._drawn = [], None
        elif (wanted := (entry.values, entry.rounds, entry.dropped, table, width)) != self._drawn:
            self._drawn = wanted
            values = [column for column in table.columns if column.kind == "value"]
            rounds = [column for column in table.columns if column.kind == "round"]
            if len(rounds) > _MOST_ROUNDS_LISTED:
                rounds = [column for column in rounds if column.name in entry.rounds]
            self.lines = [line for group in (values, rounds) if group for line in _grid(_items(group, entry), width)]

    def turn(self, pages: int) -> None:
        """The last page comes before the first."""
        self._page += pages

    def page(self, height: int) -> tuple[list[Line], Line]:
        """The lines to show, and a note if there are other pages."""
        count = max(1, -(-len(self.lines) // max(1, height)))
        page = self._page = self._page % count
        note: Line = ((f"page {page + 1} of {count} · ", "muted"), ("< >", "primary!")) if count > 1 else ()
        return self.lines[page * height :][:height], note


def _items(columns: Sequence[Column], entry: Entry) -> list[_Item]:
    items, decimals = [], max(column.decimals for column in columns)
    for column in columns:
        text, dropped = column.cell(entry, exact=True)
        label = round_title(column.name) if column.kind == "round" else column.heading
        # Spaces stand where brackets and decimals would, so that the digits line up.
        number = f"({text})" if dropped else f" {text} " if column.droppable else text
        number += " " * (bool(decimals) + decimals - len("".join(text.partition(".")[1:])))
        items.append(_Item(label, number, "muted" if dropped or text == ABSENT else "plain"))
    return items


def _grid(items: list[_Item], width: int) -> list[Line]:
    """As many items to a line as fit with their names whole, in reading order."""
    label_widths = [cell_len(clip(item.label, width)) for item in items]
    number_widths = [len(item.number) for item in items]
    for across in range(min(len(items), max(1, width // (_GUTTER + 3))), 0, -1):
        widths = [(max(label_widths[at::across]), max(number_widths[at::across])) for at in range(across)]
        if sum(label + 1 + number + _GUTTER for label, number in widths) - _GUTTER <= width:
            break
    else:
        widths = [(max(1, width - 1 - max(number_widths)), max(number_widths))]
    across = len(widths)
    labels = shortened([item.label for item in items], [widths[at % across][0] for at in range(len(items))])
    lines: list[Line] = []
    for at, (item, label) in enumerate(zip(items, labels, strict=True)):
        label_width, number_width = widths[at % across]
        spans = (fit(label, label_width), "muted"), (item.number.rjust(number_width + 1), item.style)
        if at % across:
            lines[-1] += ((" " * _GUTTER, "plain"), *spans)
        else:
            lines.append(spans)
    return lines
