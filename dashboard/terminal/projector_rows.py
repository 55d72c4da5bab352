"""The projector's rows, in figures three lines tall or in ordinary ones."""

from collections.abc import Sequence

from rich.cells import chop_cells

from dashboard.live.frame import Frame, Pairs, Row
from dashboard.live.gaps import incomparable
from dashboard.live.notes import note_texts
from dashboard.live.table import ABSENT, counted, padded, round_title
from dashboard.terminal import columns
from dashboard.terminal.cells import Line, bar, clip, shorten, width_of, wrapped
from dashboard.terminal.digits import large
from dashboard.terminal.layout import Layout
from dashboard.terminal.shortening import told_apart

_BETWEEN, _LONGEST_NOTE = 3, 28
_MOST_LARGE = 60
"""No terminal has room for more large rows."""


def _figures(frame: Frame, rows: Sequence[Row]) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]]]:
    """The ranks and the scores."""
    display = frame.snapshot.rules.display
    texts = [columns.score_text(row.score, display) for row in rows]
    decimals = frame.table.score_decimals  # A padded 17.0 would read as 170 from afar.
    return [large(str(row.place or ABSENT)) for row in rows], [large(padded(text, decimals)) for text in texts]


def least_large_width(frame: Frame, name: int) -> int:
    ranks, scores = _figures(frame, frame.rows[:_MOST_LARGE])
    numbers = max(len(rank[0]) for rank in ranks) + max(len(score[0]) for score in scores)
    return numbers + 2 * _BETWEEN + name + columns.MOVE


def large_rows(frame: Frame, pairs: Pairs, width: int) -> list[list[Line]]:
    """Three lines for each row: the name and notes, the other columns, and a bar."""
    rows, leader = [row for row, _ in pairs], frame.snapshot.leader or pairs[0][1]
    ranks, scores = _figures(frame, rows)
    rank_width, score_width = (max(len(each[0]) for each in column) + _BETWEEN for column in (ranks, scores))
    middle = max(0, width - rank_width - score_width)
    floor = columns.bar_floor(leader.score, rows, frame.snapshot.rules)
    apart = incomparable((entry for _, entry in pairs), leader, frame.snapshot.rules)
    drawn = []
    for (row, entry), rank, score, numbers in zip(pairs, ranks, scores, _numbers(frame, pairs, middle), strict=True):
        medal = columns.MEDALS.get(row.place)
        has_bar = not (frame.table.most_rounds_first or row.player in apart)
        share = columns.share(row.score, leader.score, floor) if has_bar else 0
        gauge: Line = ((bar(share, middle), medal or "bar"),)
        name = _name(row, middle)
        for text in note_texts(entry, frame.table.notes).values():
            if width_of(longer := (*name, (" " * _BETWEEN + clip(text, _LONGEST_NOTE), "muted"))) <= middle:
                name = longer
        between = (name, numbers, gauge) if len(frame.table.columns) > 1 else ((), name, gauge)
        drawn.append(
            [
                (
                    ((left + " " * _BETWEEN).rjust(rank_width), medal or "muted"),
                    *spans,
                    (" " * (middle - width_of(spans)), "plain"),
                    (right.rjust(score_width), medal or "plain"),
                )
                for left, spans, right in zip(rank, between, score, strict=True)
            ]
        )
    return drawn


def _name(row: Row, width: int) -> Line:
    move, style = columns.move_mark(row.move)
    marks: Line = (columns.waiting_mark(row), "gold!"), (move.rstrip(), style)
    name = f"{row.avatar}  {row.name}" if columns.is_icon(row.avatar) else row.name
    return shorten(((clip(name, width - width_of(marks)), "plain!"), *marks), width)


def _numbers(frame: Frame, pairs: Pairs, room: int) -> list[Line]:
    """Each row's values and rounds, with their names. The least important are left out if they do not fit."""
    table, entries = frame.table, [entry for _, entry in pairs]
    parts: dict[object, list[Line]] = {}
    if table.most_rounds_first:
        parts["rounds"] = _part("", [counted(entry.counted, "round") for entry in entries])
    used = sum(width_of(part[0]) for part in parts.values())
    for column in table.by_importance[1:]:
        heading = column.abbreviation or column.heading
        label = f"R{heading}" if column.kind == "round" and round_title(heading) != heading else clip(heading, 12)
        cells = (column.cell(entry) for entry in entries)
        part = _part(label + " ", [f"({text})" if dropped else text for text, dropped in cells])
        if (used := used + width_of(part[0])) > room + _BETWEEN:
            break
        parts[column] = part
    in_order = [parts[key] for key in ("rounds", *table.columns) if key in parts]
    lines = (tuple(span for part in in_order for span in part[n]) for n in range(len(entries)))
    return [shorten(line[:-1], room) for line in lines]


def _part(label: str, texts: list[str]) -> list[Line]:
    widest = max(map(len, texts))
    return [((label, "muted"), (text.ljust(widest), "plain"), (" " * _BETWEEN, "plain")) for text in texts]


def small_rows(frame: Frame, pairs: Pairs, layout: Layout, name_lines: int) -> list[list[Line]]:
    """Up to `name_lines` lines for each row. A long name is wrapped, or else shortened to what tells it apart."""
    plan = layout.plan
    width = max(2, plan.name - max(len(columns.waiting_mark(row)) for row, _ in pairs))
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
