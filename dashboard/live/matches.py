"""A league's latest matches, from its history or from the notes of its finished table."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from dashboard.live.notes import matches_of
from leaderboard import (
    HALL,
    MOST_WITH_RESULTS,
    RESULTS,
    AsyncLeaderboard,
    MatchRow,
    NotPermittedError,
    Snapshot,
    Submission,
)

_MOST_SIDES = 500


class Played(NamedTuple):
    at: datetime | None
    match: MatchRow
    sides: tuple[Submission | None, Submission | None] = None, None

    @property
    def teams(self) -> set[str]:
        return {str(self.match.home), str(self.match.away)}


def has_results(snapshot: Snapshot) -> bool:
    """Whether the board may have matches to list. It needs no read."""
    rules = snapshot.rules
    if rules.finished:
        return any(RESULTS in entry.notes for entry in (*snapshot.rows, *filter(None, [snapshot.leader])))
    return bool(rules.history and rules.takes_matches and snapshot.league != HALL)


async def read_matches(board: AsyncLeaderboard, snapshot: Snapshot) -> list[MatchRow]:
    """Newest first. Leaves out held and undone matches, and those of a team that is banned or has left the table."""
    if not has_results(snapshot):
        return []
    try:
        if snapshot.rules.finished:
            return _in_notes(await board.snapshot(1, MOST_WITH_RESULTS))
        history = await board.history(count=_MOST_SIDES)
        matches = [each.match for each in played_in(history)]
        present = await board.neighbourhoods({team for each in matches for team in (each.home, each.away)}, 0)
    except NotPermittedError:
        return []
    return [each for each in matches if each.home in present and each.away in present]


def _in_notes(snapshot: Snapshot) -> list[MatchRow]:
    listed = {entry.player: matches_of(entry) for entry in snapshot.rows}

    def is_public(match: MatchRow, team: str) -> bool:
        # A reveal uncovers one row at a time, and that row's matches would give its opponents' rows away.
        return team in listed and (not snapshot.waiting.get(team) or match in listed[team].values())

    newest_first = sorted({pair for own in listed.values() for pair in own.items()}, key=lambda pair: -pair[0])
    return [each for _, each in newest_first if is_public(each, str(each.home)) and is_public(each, str(each.away))]


def played_in(newest_first: Sequence[Submission]) -> list[Played]:
    played: list[Played] = []
    counting = (each for each in reversed(newest_first) if not each.void)
    for are_sides, run in groupby(counting, lambda each: each.opponent is not None):
        if are_sides:
            for home, away in _paired(run):
                match = MatchRow(home.player, home.values["for"], away.player, away.values["for"], home.round)
                replaced = [each for each in played if _is_replaced(each, home)] if home.mode == "set" else []
                # A correction keeps the place of the match that it corrects.
                at = next((each.at for each in replaced if each.teams == {home.player, away.player}), home.at)
                played = [*(each for each in played if each not in replaced), Played(at, match, (home, away))]
        else:
            # A followed file's correction changes teams' totals and names no match, so their matches may be wrong.
            changed = {(each.player, each.round) for each in run if each.mode == "retract" or "played" in each.values}
            played = [each for each in played if changed.isdisjoint((team, each.match.round) for team in each.teams)]
    return sorted(played, key=attrgetter("at"))[::-1]


def _paired(sides: Iterable[Submission]) -> Iterator[tuple[Submission, Submission]]:
    """The home side comes first. A side is left out if the other is missing, as when a freeze holds it."""
    home = None
    for side in sides:
        if home and (home.player, home.opponent) == (side.opponent, side.player) and _are_opposite(home, side):
            yield home, side
            home = None
        else:
            home = side


def _are_opposite(one: Submission, other: Submission) -> bool:
    mine, theirs = ([each.values.get(name) for name in ("for", "played", "against")] for each in (one, other))
    return one.round == other.round and None not in mine and mine == theirs[::-1]


def _is_replaced(earlier: Played, side: Submission) -> bool:
    """Under `set`, a team has one match in a round."""
    return earlier.match.round == side.round and not earlier.teams.isdisjoint((side.player, side.opponent))
