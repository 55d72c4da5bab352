"""The writes of a revision, and the batches that carry them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from leaderboard.model import batches
from leaderboard.model.batches import Columns, MatchRow
from leaderboard.model.records import RETRACT, Record, Score
from leaderboard.model.rules import Rules
from leaderboard.scoring import totals
from leaderboard.scoring.revisions.cells import ZERO, Key, difference, is_zero


class Change(NamedTuple):
    key: Key
    mode: str
    record: Record
    opponent: str | None = None
    at: datetime | None = None


def retraction(key: Key, record: Record) -> Change:
    """Removes the cell, unless it has changed. A round's values are not compared, since a board does not show them."""
    return Change(key, RETRACT, Record(record.score) if key.round else Record(record.score, record.values))


def additions(key: Key, old: Record | None, new: Record | None, rules: Rules) -> Iterator[Change]:
    """Takes a cell from `old` to `new` under `add`, and keeps whatever others add meanwhile."""
    step = difference(new or ZERO, old or ZERO)
    reached = totals.apply(old, Score("add", step.score, {"values": step.values}), rules) or ZERO
    if old and new and not rules.span and not has_same_numbers(reached, new, rules):
        # Sums are rounded, so no single amount leads from 100 to 2/3. Going to 0, and on from 0, is exact.
        yield Change(key, "add", difference(ZERO, old))
        yield Change(key, "add", new)
    elif new or not is_zero(step):
        yield Change(key, "add", step)
    if new is None:
        yield retraction(key, Record(0, dict.fromkeys(rules.values, 0)))


def has_same_numbers(record: Record, other: Record, rules: Rules) -> bool:
    return totals.is_same(record._replace(data=other.data), other, rules)


def batches_of(changes: Sequence[Change], rules: Rules) -> list[Columns]:
    """A round remembers its pairing, so under `set` a corrected match goes as a match, in a batch of its own."""
    has_pairings = bool(rules.matches) and rules.mode == "set"
    sides = [change for change in changes if has_pairings and change.opponent]
    others = [change for change in changes if not (has_pairings and change.opponent)]
    return [rows for rows in (_as_scores(others, rules), _as_matches(sides)) if rows.players]


def _as_scores(changes: Sequence[Change], rules: Rules) -> Columns:
    rows = Columns([each.key.player for each in changes], [each.record.score for each in changes])
    rows.modes = [each.mode for each in changes]
    rows.value_names = {name for each in changes for name in each.record.values}
    details: dict[str, list[object]] = {
        # With rounds, a row that has none is the player's own values, even if those are empty.
        "values": [
            dict(each.record.values) if each.record.values or (rules.rounds and not each.key.round) else None
            for each in changes
        ],
        "rounds": [each.key.round for each in changes],
        "data": [each.record.data for each in changes],
    }
    rows.details = {kind: column for kind, column in details.items() if column.count(None) < len(column)}
    rows.times = [each.at for each in changes] if any(each.at for each in changes) else []
    return rows


def _as_matches(sides: Sequence[Change]) -> Columns:
    """One match for each pairing, whether one side has changed or both."""
    matches: dict[object, MatchRow] = {}
    for (player, round), _, record, opponent, at in sides:
        match = MatchRow(player, record.values["for"], str(opponent), record.values["against"], round, at)
        matches.setdefault((frozenset((player, opponent)), round, at), match)
    return batches.checked(matches.values())
