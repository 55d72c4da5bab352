"""Rows are compared by cell: all that one player has in one round of one season."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

from leaderboard.model import checks
from leaderboard.model.batches import Columns
from leaderboard.model.records import Record, Score
from leaderboard.model.results import Entry, Friend
from leaderboard.model.rules import Rules
from leaderboard.scoring.arithmetic import add
from leaderboard.scoring.rows import scores_of

ZERO = Record(0)


class Key(NamedTuple):
    player: str
    round: str | None = None


Cells = Mapping[Key, Sequence[Score]]
"""The scores of each cell, in the order in which they count. `totals.fold` gives what a cell comes to."""


def cells_of(rows: Columns, rules: Rules) -> Cells:
    cells: defaultdict[Key, list[Score]] = defaultdict(list)
    keys = map(Key, rows.players, rows.details.get("rounds") or repeat(None))
    for key, score in zip(keys, scores_of(rows, rules), strict=True):
        cells[key].append(score)
    return dict(cells)


def opponent_in(scores: Sequence[Score]) -> str | None:
    """The other side, if the cell's last score is a match."""
    return scores[-1].details.get("opponent") if scores and scores[-1].details else None


def record_of(entry: Entry | Friend) -> Record:
    """As much of a record as an entry shows. The values and data of single rounds are missing."""
    data = checks.data(entry.data) if entry.data else None
    return Record(entry.score or 0, entry.values, data, len(entry.rounds) - len(entry.dropped), entry.rounds)


def difference(new: Record, old: Record) -> Record:
    """The score and values of `new` less those of `old`, with the data of `new`."""
    values = {name: add(new.values.get(name, 0), -old.values.get(name, 0)) for name in {**new.values, **old.values}}
    return Record(add(new.score, -old.score), values, new.data)


def is_zero(record: Record) -> bool:
    return not (record.score or any(record.values.values()))
