"""Notes each team's latest matches in its row, since a finished table has no history to list them from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from leaderboard.model.batches import MatchRow
from leaderboard.model.results import Entry
from leaderboard.scoring.formats.parts import Table

RESULTS = "latest results"
"""The note's name. Each item is a match's number, home side and score, away side and score, round and kind."""
MOST_WITH_RESULTS = 1000
"""A larger table gets no such notes, since a list of results takes a read of all its rows."""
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


def own_notes(entry: Entry) -> Mapping[str, Any]:
    """Without the results, which name opponents who may be banned or held."""
    notes = entry.notes
    return {name: note for name, note in notes.items() if name != RESULTS} if RESULTS in notes else notes
