"""A league's latest matches, from its history or from the notes of its finished table."""

from collections.abc import Iterable, Iterator, Sequence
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


class _Played(NamedTuple):
    side: Submission
    """The home side, as it was entered."""
    match: MatchRow

    @property
    def teams(self) -> set[object]:
        return {self.match.home, self.match.away}


def has_results(snapshot: Snapshot) -> bool:
    """Whether the board may have matches to list. It needs no read."""
    rules = snapshot.rules
    if rules.finished:
        return any(RESULTS in entry.notes for entry in (*snapshot.rows, *filter(None, [snapshot.leader])))
    return bool(rules.history and rules.takes_matches and snapshot.league != HALL)


async def read_results(board: AsyncLeaderboard, snapshot: Snapshot) -> list[MatchRow]:
    """Newest first. None is held or undone, or has a side that is banned or has left the table."""
    if not has_results(snapshot):
        return []
    try:
        if snapshot.rules.finished:
            return _in_notes(await board.snapshot(1, MOST_WITH_RESULTS))
        matches = _in_history(await board.history(count=_MOST_SIDES))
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


def _in_history(newest_first: Sequence[Submission]) -> list[MatchRow]:
    played: list[_Played] = []
    counting = (each for each in reversed(newest_first) if not each.void)
    for are_sides, run in groupby(counting, lambda each: each.opponent is not None):
        if are_sides:
            for new in _paired(run):
                played = [*_without_replaced(played, new.side), new]
        else:
            played = _corrected(played, [each for each in run if each.mode == "retract" or "played" in each.values])
    return [each.match for each in sorted(played, key=attrgetter("side.at"))][::-1]


def _paired(sides: Iterable[Submission]) -> Iterator[_Played]:
    """The home side comes first. A side is left out if the other is missing, as when a freeze holds it."""
    home = None
    for side in sides:
        if home and (home.player, home.opponent) == (side.opponent, side.player) and _are_opposite(home, side):
            yield _Played(home, MatchRow(home.player, home.values["for"], side.player, side.values["for"], home.round))
            home = None
        else:
            home = side


def _are_opposite(one: Submission, other: Submission) -> bool:
    mine, theirs = ([each.values.get(name) for name in ("for", "played", "against")] for each in (one, other))
    return one.round == other.round and None not in mine and mine == theirs[::-1]


def _without_replaced(played: list[_Played], side: Submission) -> list[_Played]:
    """Under `set`, a team has one match in a round."""
    if side.mode != "set":
        return played
    return [each for each in played if each.match.round != side.round or not each.teams & {side.player, side.opponent}]


def _corrected(played: list[_Played], changes: Sequence[Submission]) -> list[_Played]:
    """A followed file's correction changes the teams' totals, and does not name the match.

    Any match between the changed teams may be wrong now, and is left out. But where two teams' goals have changed
    alike and they have met once, that match is the one.
    """
    changed = {(each.player, each.round) for each in changes}
    doubtful = [each for each in played if all((team, each.match.round) in changed for team in each.teams)]
    if len(changes) == 2 and len(doubtful) == 1 and _are_opposite(*changes):
        goals = {each.player: each.values["for"] for each in changes if each.mode == "add"}
        if len(goals) == 2 and not changes[0].values["played"]:
            side, old = doubtful[0]
            scored, conceded = float(old.home_score), float(old.away_score)
            new = old._replace(home_score=scored + goals[side.player], away_score=conceded + goals[str(old.away)])
            return [_Played(side, new) if each is doubtful[0] else each for each in played]
    return [each for each in played if each not in doubtful]
