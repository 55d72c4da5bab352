"""All that a board has on one player: notes, values, rounds and a team's members. It is shown a page at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from dashboard.live.notes import members_of, note_texts
from dashboard.live.table import ABSENT, Column, Table, number_text, round_title
from dashboard.terminal.cells import Line, clip, fit, flowed, page_note, shorten, wrapped
from dashboard.terminal.columns import decimals_of, lined_up
from dashboard.terminal.shortening import shortened
from leaderboard import Entry

_GUTTER, _LONGEST_REASON = 3, 200
_MOST_ROUNDS_LISTED = 30
"""On a board with more rounds than this, those that the player lacks are left out."""


class _Item(NamedTuple):
    label: str
    number: str
    style: str
    label_style: str = "muted"


class Scorecard:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._drawn: object = None
        self._page = 0

    def update(self, entry: Entry | None, reasons: list[str], table: Table, display: str, width: int) -> None:
        """`reasons` say why the player is ahead of or behind the neighbours who have the same score."""
        if entry is None or not (table.columns or entry.notes):
            self.lines, self._drawn = [], None
            return
        wanted = entry.values, entry.rounds, entry.dropped, entry.notes, reasons, table, display, width
        if wanted != self._drawn:
            self._drawn = wanted
            values = [column for column in table.columns if column.kind == "value" and column.name not in entry.notes]
            rounds = [column for column in table.columns if column.kind == "round"]
            if len(rounds) > _MOST_ROUNDS_LISTED:
                rounds = [column for column in rounds if column.name in entry.rounds]
            numbers = (line for group in (values, rounds) if group for line in _grid(_items(group, entry), width))
            why = reason_lines(reasons, width)
            self.lines = [*why, *_notes(entry, table, width), *numbers, *_members(entry, display, width)]

    def turn(self, pages: int) -> None:
        """The last page comes before the first."""
        self._page += pages

    def page(self, height: int) -> tuple[list[Line], Line]:
        """The lines to show, and a note if there are other pages."""
        count = max(1, -(-len(self.lines) // max(1, height)))
        page = self._page = self._page % count
        return self.lines[page * height :][:height], page_note(page, count)


def reason_lines(reasons: list[str], width: int) -> list[Line]:
    return [((line, "gold"),) for reason in reasons for line in wrapped(clip(reason, _LONGEST_REASON), width)]


def _notes(entry: Entry, table: Table, width: int) -> list[Line]:
    notes = (
        shorten(((clip(name, width // 2) + " ", "muted"), (clip(text, width), "plain")), width)
        for name, text in note_texts(entry, table.notes).items()
    )
    return flowed(notes, _GUTTER, width)


def _members(entry: Entry, display: str, width: int) -> list[Line]:
    members, more = members_of(entry)
    if not members:
        return []
    decimals = decimals_of([number_text(member.score, display) for member in members])
    items = []
    for name, score, counts in members:
        mark, style = ("✓", "plain") if counts else (" ", "muted")
        items.append(_Item(f"{mark} {name}", lined_up(number_text(score, display, decimals), display), style, style))
    heading = (f"{len(members) + more:,} member{'s' * (len(members) > 1)}", "plain!"), (" · ✓ counts", "muted")
    return [heading, *_grid(items, width), *[((f"  and {more:,} more", "muted"),)] * bool(more)]


def _items(columns: Sequence[Column], entry: Entry) -> list[_Item]:
    items, decimals = [], max(column.decimals for column in columns)
    for column in columns:
        text, dropped = column.cell(entry, exact=True)
        text = lined_up(text, column.display).rstrip()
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
        spans = (fit(label, label_width), item.label_style), (item.number.rjust(number_width + 1), item.style)
        if at % across:
            lines[-1] += ((" " * _GUTTER, "plain"), *spans)
        else:
            lines.append(spans)
    return lines
