"""Finished standings, which `scoring` works out and a board shows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from leaderboard.model.results import Entry
from leaderboard.model.rules import Rules

RESULTS = "latest results"
"""The name of the note that lists a team's matches.

Each item is [the match's number, home side, home score, away side, away score, round, kind].
"""
MOST_WITH_RESULTS = 1000
"""A larger table gets no such notes, since a list of results takes a read of all its rows."""


class Table(NamedTuple):
    """Finished standings, best first. `rules` name the columns, and become the rules of a board that publishes it."""

    rules: Rules
    entries: Sequence[Entry]


def own_notes(entry: Entry) -> Mapping[str, Any]:
    """The entry's notes without its latest results, which name opponents who may be banned or held."""
    notes = entry.notes
    return {name: note for name, note in notes.items() if name != RESULTS} if RESULTS in notes else notes
