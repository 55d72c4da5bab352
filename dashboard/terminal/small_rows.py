"""The projector's rows in ordinary figures. A long name is wrapped, or else shortened to what tells it apart."""

from collections.abc import Sequence

from rich.cells import chop_cells

from dashboard.live.frame import Frame, Row
from dashboard.terminal.cells import Line, wrapped
from dashboard.terminal.columns import waiting_mark
from dashboard.terminal.layout import Layout
from dashboard.terminal.shortening import told_apart
from leaderboard import Entry


def small_rows(frame: Frame, pairs: Sequence[tuple[Row, Entry]], layout: Layout, name_lines: int) -> list[list[Line]]:
    """Up to `name_lines` lines for each row."""
    plan = layout.plan
    width = max(2, plan.name - max(len(waiting_mark(row)) for row, _ in pairs))
    indent = " " * (2 + plan.zone + plan.rank + plan.move + plan.avatar)
    names = dict.fromkeys(row.name for row in (*frame.rows, *(row for row, _ in pairs)))
    # A wide character may not fit in the last cell of a line.
    labels = told_apart(tuple(names), name_lines * (width - 1) + 1)
    blocks = []
    for row, entry in pairs:
        lines = wrapped(labels[row.name], width)
        first, *rest = (lines if len(lines) <= name_lines else chop_cells(labels[row.name], width)) or [""]
        further: list[Line] = [((indent + line, "plain"),) for line in rest]
        blocks.append([layout.line(row._replace(name=first, changed=False), entry), *further])
    return blocks
