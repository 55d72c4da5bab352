"""A league's latest matches, from its history or from the notes of its finished table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from dashboard.live.notes import matches_of
from leaderboard import (
    HALL,
    MATCH_VALUES,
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
    at: datetime
    match: MatchRow

    @property
    def teams(self) -> set[object]:
        return {self.match.home, self.match.away}

    def renamed(self, old: str, new: str) -> "_Played":
        home, away = (new if team == old else team for team in (self.match.home, self.match.away))
        return _Played(self.at, self.match._replace(home=home, away=away))

    def with_more(self, goals: Mapping[str, float]) -> "_Played":
        home, scored, away, conceded, round, *_ = self.match
        scored, conceded = float(scored) + goals[str(home)], float(conceded) + goals[str(away)]
        return _Played(self.at, MatchRow(home, scored, away, conceded, round))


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
        history = await board.history(count=_MOST_SIDES)
        matches = _in_history(history, is_whole=snapshot.rules.history == "all" and len(history) < _MOST_SIDES)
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


def _in_history(newest_first: Sequence[Submission], *, is_whole: bool) -> list[MatchRow]:
    played: list[_Played] = []
    # The teams that may have matches which are not in `played`.
    unsure = set() if is_whole else {each.player for each in newest_first}
    counting = (each for each in reversed(newest_first) if not each.void)
    for are_sides, run in groupby(counting, lambda each: each.opponent is not None):
        if are_sides:
            for home, away in _paired(run):
                match = MatchRow(home.player, home.values["for"], away.player, away.values["for"], home.round)
                played = [*_without_replaced(played, home), _Played(home.at, match)]
        else:
            changes = [each for each in run if each.mode == "retract" or "played" in each.values]
            played = _corrected(played, changes, unsure)
    return [each.match for each in sorted(played, key=attrgetter("at"))][::-1]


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


def _without_replaced(played: list[_Played], side: Submission) -> list[_Played]:
    """Under `set`, a team has one match in a round."""
    if side.mode != "set":
        return played
    return [each for each in played if each.match.round != side.round or not each.teams & {side.player, side.opponent}]


def _corrected(played: list[_Played], changes: Sequence[Submission], unsure: set[str]) -> list[_Played]:
    """A followed file's correction changes the teams' totals, and does not name the matches.

    Unless the totals show what was corrected, each match between the changed teams may be wrong, and is left out.
    Those teams are then added to `unsure`.
    """
    unexplained: list[Submission] = []
    # The entries of one write are a microsecond apart.
    for _, numbered in groupby(enumerate(changes), lambda pair: pair[1].received - timedelta(microseconds=pair[0])):
        write = [each for _, each in numbered]
        if explained := _explained(played, write, unsure):
            played = explained
        else:
            unexplained += write
            unsure.update(each.player for each in write)
    doubtful = _between(played, unexplained)
    return [each for each in played if each not in doubtful]


def _explained(played: list[_Played], write: Sequence[Submission], unsure: set[str]) -> list[_Played] | None:
    """The matches after a write that gave one team a new name, or two teams' only match a new score. Else None."""
    gone = {each.player for each in write if each.mode == "retract"}
    sums = sorted((each for each in write if each.mode == "add"), key=lambda each: each.player not in gone)
    if not len(sums) == len({each.player for each in write}) == 2:
        return None
    (one, other), met = sums, _between(played, sums)
    if gone and not met and all(one.values.get(name, 0) == -other.values.get(name, 0) for name in MATCH_VALUES):
        return [each.renamed(one.player, other.player) for each in played]
    is_only_match = len(met) == 1 and (one.round or not unsure >= {one.player, other.player})
    if is_only_match and _are_opposite(one, other) and not one.values["played"]:
        goals = {each.player: each.values["for"] for each in sums}
        return [each.with_more(goals) if each in met else each for each in played]
    return None


def _between(played: list[_Played], changes: Sequence[Submission]) -> list[_Played]:
    changed = {(each.player, each.round) for each in changes}
    return [each for each in played if all((team, each.match.round) in changed for team in each.teams)]
