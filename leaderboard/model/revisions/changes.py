"""The writes of a revision, and the batches that carry them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.revisions import cells
from leaderboard.model.revisions.cells import Cell, Key
from leaderboard.model.rules import Rules

RETRACT = "retract"
"""The mode of lua/retractions/fold.lua."""


class Change(NamedTuple):
    key: Key
    mode: str
    cell: Cell
    at: datetime | None = None


def retraction(key: Key, cell: Cell) -> Change:
    """It takes the cell off if that still stands. A board does not tell a round's values, so those are not compared."""
    return Change(key, RETRACT, Cell(cell.score, () if key.round else cell.values))


def by_difference(key: Key, old: Cell | None, new: Cell | None, rules: Rules) -> Iterator[Change]:
    """Under `add`. A cell that goes is retracted if nothing else was added to it."""
    difference = cells.total([new] if new else [], [old] if old else [])
    if new or not cells.is_zero(difference):
        yield Change(key, "add", difference)
    if new is None:
        yield retraction(key, Cell(0, tuple((name, 0) for name in rules.values)))


def batches_of(changes: Sequence[Change], rules: Rules) -> list[Columns]:
    """A round remembers its pairing, so under `set` a corrected match goes as a match, in a batch of its own."""
    has_pairings = bool(rules.matches) and rules.mode == "set"
    sides = [change for change in changes if has_pairings and change.cell.opponent]
    others = [change for change in changes if not (has_pairings and change.cell.opponent)]
    return [rows for rows in (_as_scores(others, rules), _as_matches(sides)) if rows.players]


def _as_scores(changes: Sequence[Change], rules: Rules) -> Columns:
    rows = Columns([each.key.player for each in changes], [each.cell.score for each in changes])
    rows.modes = [each.mode for each in changes]
    rows.value_names = {name for each in changes for name, _ in each.cell.values}
    details: dict[str, list[object]] = {
        # With rounds, a row that has none is the player's own values, even if those are empty.
        "values": [
            dict(cell.values) if cell.values or (rules.rounds and not key.round) else None
            for key, _, cell, _ in changes
        ],
        "rounds": [each.key.round for each in changes],
        "data": [each.cell.data for each in changes],
    }
    rows.details = {kind: column for kind, column in details.items() if column.count(None) < len(column)}
    rows.times = [each.at for each in changes] if any(each.at for each in changes) else []
    return rows


def _as_matches(sides: Sequence[Change]) -> Columns:
    rows = Columns(details={"rounds": []}, are_matches=True)
    matches = {
        (frozenset((each.key.player, each.cell.opponent)), each.key.round, each.at): each for each in sides[::-1]
    }
    for (player, round), _, cell, at in reversed(matches.values()):
        values = dict(cell.values)
        rows.players += player, str(cell.opponent)
        rows.scores += values["for"], values["against"]
        rows.details["rounds"] += round, round
        rows.times += at, at
    rows.times = rows.times if any(rows.times) else []
    return rows
