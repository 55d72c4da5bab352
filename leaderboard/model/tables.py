"""Finished standings, which `scoring` works out and a board shows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from leaderboard.model.results import Entry
from leaderboard.model.rules import Rules

RESULTS = "latest results"
"""The name of a team's note of its matches. Each item is a number, home side and score, away side and score, round
and kind."""
MOST_WITH_RESULTS = 1000
"""A larger table gets no such notes, since a list of results takes a read of all its rows."""


class Table(NamedTuple):
    """Finished standings, best first. `rules` name their columns, and are those of a board that shows them."""

    rules: Rules
    entries: Sequence[Entry]


def own_notes(entry: Entry) -> Mapping[str, Any]:
    """Without the results, which name opponents who may be banned or held."""
    notes = entry.notes
    return {name: note for name, note in notes.items() if name != RESULTS} if RESULTS in notes else notes
