"""Lays out a frame's rows as lines, with the columns for notes, values and rounds where the board has any."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from dashboard.live.frame import Frame, Row
from dashboard.live.gaps import extra_rounds, incomparable
from dashboard.live.notes import note_text
from dashboard.live.table import ABSENT, Table
from dashboard.terminal import columns
from dashboard.terminal.cells import Line, Span, fit
from dashboard.terminal.column_fitting import Slot, fit_columns, fit_notes
from dashboard.terminal.columns import Columns
from leaderboard import Entry

_MOST_COLUMNS = 100
_LONGEST_NAME, _LONGEST_NOTE = 32, 28
_ROUNDS_GAP = len(" -10 rds")


class Layout(NamedTuple):
    plan: Columns
    table: Table
    base: Entry
    """The player whom gaps are measured from."""
    apart: frozenset[str]
    """The players who get no gap or bar, since their scores do not say how far they are from `base`."""
    notes: tuple[tuple[str, int], ...] = ()
    """The name and width of each column of text."""
    before: tuple[Slot, ...] = ()
    score: Slot | None = None
    after: tuple[Slot, ...] = ()
    hidden: int = 0
    """How many columns there is no room for."""

    def heading(self) -> Line:
        if self.score is None:
            return columns.heading(self.plan, self.table.player_heading)
        score = self.score._replace(width=self.plan.score)
        titles = (_aligned(slot.heading, slot) for slot in (*self.before, score, *self.after))
        notes = (_note(name, width) for name, width in self.notes)
        return columns.heading(self.plan, self.table.player_heading, "".join((*notes, *titles)))

    def line(self, row: Row, entry: Entry, *, cursor: bool = False, picked: bool = False) -> Line:
        gap = "" if row.player in self.apart else None
        if not self.table.columns:
            return columns.line(row, self.plan, cursor=cursor, picked=picked, gap=gap)
        rounds = extra_rounds(entry, self.base, self.table)
        notes = ((_note(note_text(entry, name), width), "muted") for name, width in self.notes)
        return columns.line(
            row,
            self.plan,
            cursor=cursor,
            picked=picked,
            before=(*notes, *(_span(slot, entry) for slot in self.before)),
            after=tuple(_span(slot, entry) for slot in self.after),
            gap=f"{rounds:+} rd{'s' * (abs(rounds) > 1)}" if rounds else gap,
        )


def _note(text: str, width: int) -> str:
    return f" {fit(text, width - 2)} "


def _aligned(text: str, slot: Slot) -> str:
    return " " * (slot.width - slot.column.droppable - cell_len(text)) + text + " " * slot.column.droppable


def _span(slot: Slot, entry: Entry) -> Span:
    text, dropped = slot.column.cell(entry)
    text = columns.lined_up(text, slot.column.display)
    if dropped:
        return f"({text.rstrip()})".ljust(len(text) + 2).rjust(slot.width), "muted"
    return _aligned(text, slot), "muted" if text == ABSENT else "plain"


def neighbourhood(frame: Frame, rows: Sequence[Row], picked: Entry, width: int) -> Layout:
    """Ranks, names, scores and the gaps to the picked player."""
    table = frame.table
    plan = columns.plan(rows, picked.score, frame.snapshot.rules, table.score_decimals, width, bars=False)
    if table.most_rounds_first and 0 < plan.gap < _ROUNDS_GAP:
        plan = plan._replace(gap=_ROUNDS_GAP, name=plan.name + plan.gap - _ROUNDS_GAP)
    return Layout(plan, table, picked, incomparable(frame.snapshot.around, picked, frame.snapshot.rules))


class Planner:
    """Remembers the widest name and notes, and any avatars, so that columns do not come and go while scrolling."""

    def __init__(self) -> None:
        self._board: object = None
        self._name, self._avatars = 0, False
        self._notes: dict[str, int] = {}

    def layout(self, frame: Frame, leader: Entry, width: int, whole_name: int = 0) -> Layout:
        """Columns give way until the names have `whole_name` cells."""
        table, rules = frame.table, frame.snapshot.rules
        plan = columns.plan(
            frame.rows, leader.score, rules, table.score_decimals, width, bars=True, whole_name=whole_name
        )
        plain = Layout(plan, table, leader, incomparable(frame.snapshot.rows, leader, rules))
        if not table.columns:
            return plain
        self._observe(frame)
        return self._with_columns(frame, plain, width, whole_name)

    def _observe(self, frame: Frame) -> None:
        if (board := (frame.view.board, frame.snapshot.season)) != self._board:
            self._board, self._name, self._avatars = board, columns.name_width(frame.table.player_heading), False
            self._notes = {}
        self._name = max(
            self._name, *(columns.name_width(row.name) + len(columns.waiting_mark(row)) for row in frame.rows)
        )
        self._avatars = self._avatars or any(columns.is_icon(row.avatar) for row in frame.rows)
        self._notes = {name: self._note_width(name, frame.snapshot.rows) for name in frame.table.notes}

    def _note_width(self, name: str, entries: Sequence[Entry]) -> int:
        texts = (name, *(note_text(entry, name) for entry in entries))
        return min(_LONGEST_NOTE, max(self._notes.get(name, 0), *map(columns.name_width, texts)))

    def _with_columns(self, frame: Frame, plain: Layout, width: int, needed_name: int) -> Layout:
        table, (score, *others) = frame.table, frame.table.by_importance[:_MOST_COLUMNS]
        # A score is never rounded, so one with a long fraction can be wider than its column.
        widest = max(len(score.cell(entry).text) for entry in frame.snapshot.rows)
        score = score._replace(digits=score.digits + max(0, widest - score.width))
        zone = 2 * bool(frame.snapshot.rules.promote)
        rank = max(2, len(f"{frame.snapshot.size:,}") + (not zone))
        # Two cells go to the cursor's marker and the space before the name, and one keeps a bracket off the name.
        clearance = any(column.droppable for column in others)
        whole_name = needed_name or min(self._name, _LONGEST_NAME)
        least_name = needed_name or min(whole_name, max(columns.SHORTEST_NAME, width // 5))
        room = width - 2 - zone - rank - clearance
        notes = fit_notes(self._notes, (score, *others), room - whole_name)
        slots, name, spare = fit_columns((score, *others), room - sum(notes.values()), least_name, whole_name)
        hidden = len(table.columns) - len(slots)

        gap = 2 + max(score.width + 1, _ROUNDS_GAP - 1 if table.most_rounds_first else len("Gap"))
        extras = {"move": columns.MOVE, "avatar": 3 * self._avatars, "gap": gap}
        for extra, wanted in extras.items():
            extras[extra] = wanted if wanted <= spare and not hidden else 0
            spare -= extras[extra]
        bar = spare - 2 if spare - 2 >= columns.SHORTEST_BAR and not hidden else 0
        plan = plain.plan._replace(
            zone=zone,
            rank=rank,
            move=extras["move"],
            avatar=extras["avatar"],
            name=name + spare - bar,
            score=slots[0].width,
            gap=extras["gap"],
            bar=bar,
            decimals=score.decimals,
            floor=None if table.most_rounds_first else plain.plan.floor,
            clearance=clearance,
        )
        by_key = {slot.column[:2]: slot for slot in slots}
        in_order = [by_key[column[:2]] for column in table.columns if column[:2] in by_key]
        at = in_order.index(slots[0])
        return plain._replace(
            plan=plan,
            notes=tuple(notes.items()),
            before=tuple(in_order[:at]),
            score=slots[0],
            after=tuple(in_order[at + 1 :]),
            hidden=hidden + len(table.notes) - len(notes),
        )
