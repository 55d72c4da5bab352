"""Notes each team's latest matches in its row, since a finished table has no history from which to list them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from leaderboard.model.batches import MatchRow
from leaderboard.model.tables import MOST_WITH_RESULTS, RESULTS, Table

_FOR_EACH_TEAM = 5


def with_results(table: Table, rows: Sequence[Any]) -> Table:
    """`rows` are what the table was worked out from, in the order played."""
    if not (rows and type(rows[0]) is MatchRow and len(table.entries) <= MOST_WITH_RESULTS):
        return table
    played: defaultdict[str, list[list[Any]]] = defaultdict(list)
    for number, (home, scored, away, conceded, round, _, kind) in enumerate(rows):
        if kind not in ("fixture", "bye"):
            for team in (home, away):
                played[team].append([number, home, scored, away, conceded, round, kind])
    return table._replace(
        entries=[
            replace(entry, notes={**entry.notes, RESULTS: played[entry.player][-_FOR_EACH_TEAM:]})
            for entry in table.entries
        ]
    )
