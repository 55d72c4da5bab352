"""Compares two versions of the rows, for `revise`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.records import Record, Score
from leaderboard.model.rules import Rules
from leaderboard.scoring import totals
from leaderboard.scoring.revisions.cells import Cells, Key, opponent_in
from leaderboard.scoring.revisions.changes import Change, additions, retraction


class Edit(NamedTuple):
    """A cell whose total or opponent has changed."""

    key: Key
    old: Record | None
    new: Record | None
    new_scores: Sequence[Score]
    has_other_opponent: bool


def edits(before: Cells, after: Cells, rules: Rules) -> Iterator[Edit]:
    """Removed cells come last, so that a player whose only round gets a new name never leaves the board."""
    for key in {**after, **before}:
        old_scores, new_scores = before.get(key, ()), after.get(key, ())
        if old_scores != new_scores:
            old, new = totals.fold(None, old_scores, rules), totals.fold(None, new_scores, rules)
            has_other_opponent = rules.mode != "add" and opponent_in(old_scores) != opponent_in(new_scores)
            if has_other_opponent or not (old and new and totals.is_same(old, new, rules)):
                yield Edit(key, old, new, new_scores, has_other_opponent)


def differences(edit: Edit, rules: Rules, *, is_on_board: bool) -> Iterator[Change]:
    """The changes under `add`. If the cell is not on the board, a removal has already taken its old score off."""
    old = edit.old if is_on_board else None
    if old or edit.new:
        yield from additions(edit.key, old, edit.new, rules)


def replacements(edit: Edit, rules: Rules) -> Iterator[Change]:
    """The changes under `set` and `best`.

    The old cell is retracted first where the new one could not replace it: under `best`, or with another opponent.
    """
    key, old, new, new_scores, has_other_opponent = edit
    if old:
        alone = (totals.apply(None, score, rules) for score in new_scores)
        if new is None or has_other_opponent or (rules.mode == "best" and old not in alone):
            yield retraction(key, old)
    if new:
        yield Change(key, rules.mode, new, opponent_in(new_scores))


def added_rows(before: Columns, after: Columns) -> list[int] | None:
    """The positions of the rows that only `after` has. None if `after` lacks a row of `before`, fixtures apart."""
    left, added = Counter(_identities(before)), list[int]()
    for number, row in enumerate(_identities(after)):
        if left[row]:
            left[row] -= 1
        else:
            added += range(number * after.sides, (number + 1) * after.sides)
    return None if any(left[row] for row in _identities(before.without_fixtures())) else added


def _identities(rows: Columns) -> Iterator[object]:
    values, *others = (rows.details.get(kind) or repeat(None) for kind in ("values", "rounds", "data", "fixtures"))
    hashable = (frozenset(each.items()) if each else None for each in values)
    sides = zip(rows.players, rows.scores, hashable, *others, rows.times or repeat(None), strict=False)
    return zip(sides, sides, strict=True) if rows.are_matches else sides


def can_append(before: Cells, added: Cells, after: Cells, rules: Rules) -> bool:
    """Whether the `added` scores give the sums of `after` if they count last. Order can change a sum's last digit."""
    appended = {key: [*before.get(key, ()), *scores] for key, scores in added.items()}
    return not any(edits({**before, **appended}, after, rules))
