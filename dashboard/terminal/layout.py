"""Lays out a frame's rows as lines, with the columns for values and rounds where the board has any."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from dashboard.live.frame import Frame, Row
from dashboard.live.gaps import extra_rounds
from dashboard.live.table import ABSENT, Table
from dashboard.terminal import columns
from dashboard.terminal.cells import Line, Span
from dashboard.terminal.columns import Columns
from dashboard.terminal.fitting import Slot, fit_columns
from leaderboard import Entry

_MOST_COLUMNS = 100
_LONGEST_NAME = 32
_ROUNDS_GAP = len(" -10 rds")


class Layout(NamedTuple):
    plan: Columns
    table: Table
    base: Entry
    """The player whom gaps are measured from."""
    before: tuple[Slot, ...] = ()
    score: Slot | None = None
    after: tuple[Slot, ...] = ()
    hidden: int = 0
    """How many columns there is no room for."""

    def heading(self) -> Line:
        if self.score is None:
            return columns.heading(self.plan)
        score = self.score._replace(width=self.plan.score)
        titles = (_aligned(slot.heading, slot) for slot in (*self.before, score, *self.after))
        return columns.heading(self.plan, self.table.player_heading, "".join(titles))

    def line(self, row: Row, entry: Entry, *, cursor: bool = False, picked: bool = False) -> Line:
        if not self.table.columns:
            return columns.line(row, self.plan, cursor=cursor, picked=picked)
        rounds = extra_rounds(entry, self.base, self.table)
        return columns.line(
            row,
            self.plan,
            cursor=cursor,
            picked=picked,
            before=tuple(_span(slot, entry) for slot in self.before),
            after=tuple(_span(slot, entry) for slot in self.after),
            gap=f"{rounds:+} rd{'s' * (abs(rounds) > 1)}" if rounds else None,
        )


def _aligned(text: str, slot: Slot) -> str:
    return " " * (slot.width - slot.column.droppable - cell_len(text)) + text + " " * slot.column.droppable


def _span(slot: Slot, entry: Entry) -> Span:
    text, dropped = slot.column.cell(entry)
    if dropped:
        return f"({text})".rjust(slot.width), "muted"
    return _aligned(text, slot), "muted" if text == ABSENT else "plain"


def neighbourhood(frame: Frame, rows: Sequence[Row], picked: Entry, width: int) -> Layout:
    """Ranks, names, scores and the gaps to the picked player."""
    table = frame.table
    plan = columns.plan(rows, picked.score, frame.snapshot.rules, table.time_decimals, width, bars=False)
    if table.most_rounds_first and 0 < plan.gap < _ROUNDS_GAP:
        plan = plan._replace(gap=_ROUNDS_GAP, name=plan.name + plan.gap - _ROUNDS_GAP)
    return Layout(plan, table, picked)


class Planner:
    """Remembers the widest name and whether there were avatars, so that columns do not come and go while scrolling."""

    def __init__(self) -> None:
        self._board: object = None
        self._name, self._avatars = 0, False

    def layout(self, frame: Frame, leader: Entry, width: int, whole_name: int = 0) -> Layout:
        table, rules = frame.table, frame.snapshot.rules
        plan = columns.plan(
            frame.rows, leader.score, rules, table.time_decimals, width, bars=True, whole_name=whole_name
        )
        if not table.columns:
            return Layout(plan, table, leader)
        self._observe(frame)
        return self._with_columns(frame, plan, leader, width)

    def _observe(self, frame: Frame) -> None:
        if (board := (frame.view.board, frame.snapshot.season)) != self._board:
            self._board, self._name, self._avatars = board, len(frame.table.player_heading), False
        self._name = max(
            self._name, *(columns.name_width(row.name) + len(columns.waiting_mark(row)) for row in frame.rows)
        )
        self._avatars = self._avatars or any(columns.is_icon(row.avatar) for row in frame.rows)

    def _with_columns(self, frame: Frame, plan: Columns, leader: Entry, width: int) -> Layout:
        table, (score, *others) = frame.table, frame.table.by_importance[:_MOST_COLUMNS]
        # A score is never rounded, so one with a long fraction can be wider than its column.
        widest = max(len(score.cell(entry).text) for entry in frame.snapshot.rows)
        score = score._replace(digits=score.digits + max(0, widest - score.width))
        zone = 2 * bool(frame.snapshot.rules.promote)
        rank = max(2, len(f"{frame.snapshot.size:,}") + (not zone))
        # Two cells go to the cursor's marker and the space before the name, and one keeps a bracket off the name.
        clearance = any(column.droppable for column in others)
        whole_name = min(self._name, _LONGEST_NAME)
        least_name = min(whole_name, max(columns.SHORTEST_NAME, width // 5))
        room = width - 2 - zone - rank - clearance
        slots, name, spare = fit_columns((score, *others), room, least_name, whole_name)
        hidden = len(table.columns) - len(slots)

        gap = 2 + max(score.width + 1, _ROUNDS_GAP - 1 if table.most_rounds_first else len("Gap"))
        extras = {"move": columns.MOVE, "avatar": 3 * self._avatars, "gap": gap}
        for extra, wanted in extras.items():
            extras[extra] = wanted if wanted <= spare and not hidden else 0
            spare -= extras[extra]
        bar = spare - 2 if spare - 2 >= columns.SHORTEST_BAR and not hidden else 0
        plan = plan._replace(
            zone=zone,
            rank=rank,
            move=extras["move"],
            avatar=extras["avatar"],
            name=name + spare - bar,
            score=slots[0].width,
            gap=extras["gap"],
            bar=bar,
            decimals=score.decimals,
            floor=None if table.most_rounds_first else plan.floor,
            clearance=clearance,
        )
        by_key = {slot.column[:2]: slot for slot in slots}
        in_order = [by_key[column[:2]] for column in table.columns if column[:2] in by_key]
        at = in_order.index(slots[0])
        return Layout(plan, table, leader, tuple(in_order[:at]), slots[0], tuple(in_order[at + 1 :]), hidden)
