"""Compares two versions of the rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.revisions import cells
from leaderboard.model.revisions.cells import Cell, Grid, Key
from leaderboard.model.revisions.changes import Change, by_difference, retraction
from leaderboard.model.rules import Rules


class Edit(NamedTuple):
    key: Key
    old: Cell | None
    new: Cell | None
    keeps_old_row: bool
    """Whether `old` is still among the cell's rows."""


def edits(before: Grid, after: Grid, rules: Rules) -> Iterator[Edit]:
    """The cells that go come last, so that a player whose only round gets a new name never leaves the board."""
    for key in (*after, *(key for key in before if key not in after)):
        old_rows, new_rows = before.get(key, ()), after.get(key, ())
        if old_rows != new_rows:
            old, new = cells.outcome(old_rows, rules), cells.outcome(new_rows, rules)
            if not cells.is_same(old, new, rules):
                yield Edit(key, old, new, old in new_rows)


def additions(edit: Edit, held: float | None, rules: Rules) -> Iterator[Change]:
    """Under `add`, for a cell that has the score `held` on the board. A removal has taken the old score off already."""
    key, old, new, _ = edit
    if held is None:
        old = None
    if old or new:
        yield from by_difference(key, old, new, rules)


def replacements(edit: Edit, rules: Rules) -> Iterator[Change]:
    """Under `set` and `best`. A worse score cannot displace a best one, nor a match one with another opponent."""
    key, old, new, keeps_old_row = edit
    if old and (new is None or old.opponent != new.opponent or (rules.mode == "best" and not keeps_old_row)):
        yield retraction(key, old)
    if new:
        yield Change(key, rules.mode, new)


def added_rows(before: Columns, after: Columns, rules: Rules) -> list[int] | None:
    """The positions of the rows that only `after` has. None if it lacks any row of `before`."""

    def identities(rows: Columns) -> Iterator[object]:
        sides = zip(cells.keyed(rows, rules), rows.times or repeat(None), strict=False)
        return zip(sides, sides, strict=True) if rows.are_matches else sides

    left, added = Counter(identities(before)), list[int]()
    for number, row in enumerate(identities(after)):
        if left[row]:
            left[row] -= 1
        else:
            added += range(number * after.sides, (number + 1) * after.sides)
    return None if any(left.values()) else added
