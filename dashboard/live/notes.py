"""Reads an entry's notes. A user's own format can put anything there, so a malformed note is ignored."""

from collections.abc import Iterable
from typing import NamedTuple

from leaderboard import RESULTS, Entry, MatchRow


class Member(NamedTuple):
    name: str
    score: float
    counts: bool


def note_text(entry: Entry, name: str) -> str:
    """Empty if the entry has no such note."""
    note = entry.notes.get(name)
    return str(note) if isinstance(note, str | int | float) else ""


def note_texts(entry: Entry, names: Iterable[str]) -> dict[str, str]:
    return {name: text for name in names if (text := note_text(entry, name))}


def members_of(entry: Entry) -> tuple[list[Member], int]:
    """A team's listed members, best first, and how many more it has."""
    try:
        listed = [Member(str(m["name"]), float(m["score"]), bool(m["counts"])) for m in entry.notes.get("members", ())]
        return listed, int(entry.notes.get("more", 0)) if listed else 0
    except (KeyError, TypeError, ValueError):
        return [], 0


def matches_of(entry: Entry) -> dict[int, MatchRow]:
    """A team's latest matches, by their numbers among all the table's matches."""
    try:
        return {
            int(number): MatchRow(
                str(home), float(scored), str(away), float(conceded), round and str(round), None, kind
            )
            for number, home, scored, away, conceded, round, kind in entry.notes.get(RESULTS, ())
            if kind in (None, "overtime", "forfeit")
        }
    except (TypeError, ValueError):
        return {}
