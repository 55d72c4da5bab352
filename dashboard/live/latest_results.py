"""A board's latest results, or one player's: matches with form and changes of rating, or else single scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from dashboard.live.matches import Played, played_in, read_matches
from dashboard.live.names import Names
from leaderboard import AsyncLeaderboard, Snapshot, Submission

FORM_LENGTH = 5
_MOST_SUBMISSIONS = 200


class Side(NamedTuple):
    name: str
    goals: float
    form: str
    """W, D or L for the side's last few matches, of which this one is the last."""
    rating: float | None = None
    change: float | None = None


class Match(NamedTuple):
    at: datetime | None
    round: str | None
    home: Side
    """In one player's list, that player is always `home`."""
    away: Side
    kind: str | None


class Latest(NamedTuple):
    """Newest first. Only one of the two lists has anything."""

    player: str | None
    matches: Sequence[Match] = ()
    scores: Sequence[Submission] = ()
    """These submissions have names in place of ids."""
    freeze_at: datetime | None = None
    """The board's `freeze_at` when the list was read. If it has changed since, some results may now be held."""


async def read_latest(board: AsyncLeaderboard, snapshot: Snapshot, player: str | None, names: Names) -> Latest:
    """As on the spectators' page, the list of everyone's leaves out players who are banned or have left the table."""
    rules = snapshot.rules
    if rules.finished:
        played = [Played(None, match) for match in await read_matches(board, snapshot)]
        return await _with_matches(played, snapshot, player, names, absent=set())
    if not rules.history:
        return Latest(player)
    # A reveal uncovers one side of a match at a time, and only the whole board's history shows whether both are public.
    is_own = player is not None and not (rules.matches and snapshot.frozen)
    history = await board.history(player if is_own else None, _MOST_SUBMISSIONS)
    others = {each.player for each in history} if player is None else set()
    absent = others.difference(await board.neighbourhoods(others, 0))
    has_rankings = rules.scoring and any(each.opponent is None for each in history)
    if rules.takes_matches and snapshot.values and not has_rankings:
        played = played_in(list(_with_other_sides(history)) if is_own else history)
        return await _with_matches(played, snapshot, player, names, absent)
    banned = set(await board.bans()) if rules.members else set()
    history = [each for each in history if each.player not in absent and each.member not in banned]
    await names.load(snapshot, {id for each in history for id in (each.player, each.member, each.opponent) if id})

    def named(each: Submission) -> Submission:
        member, opponent = (id and names.name(id) for id in (each.member, each.opponent))
        return replace(each, player=names.name(each.player), member=member, opponent=opponent)

    return Latest(player, scores=[named(each) for each in history if player in (None, each.player)])


def _with_other_sides(own: Sequence[Submission]) -> Iterator[Submission]:
    """A player's history has only their own side of each match."""
    for side in own:
        if side.opponent is not None:
            goals = {"for": side.values.get("against", 0), "against": side.values.get("for", 0)}
            values = {**side.values, **goals}
            yield replace(side, player=side.opponent, opponent=side.player, values=values, score=None, change=None)
        yield side


async def _with_matches(
    played: Sequence[Played], snapshot: Snapshot, player: str | None, names: Names, absent: set[str]
) -> Latest:
    """A match of an `absent` team is not listed, but counts in its opponent's form, as it does in the table."""
    played = [each for each in played if player is None or player in each.teams]
    await names.load(snapshot, {team for each in played for team in each.teams})
    forms, matches = defaultdict[str, str](str), []

    def side(team: str, goals: float, conceded: float, level: str, submission: Submission | None) -> Side:
        forms[team] = (forms[team] + ("W" if goals > conceded else "L" if goals < conceded else level))[-FORM_LENGTH:]
        rating = (submission.score, submission.change) if submission and snapshot.rules.scoring else ()
        return Side(names.name(team), goals, forms[team], *rating)

    for each in reversed(played):
        at, match, submissions = each
        level = "L" if match.kind == "forfeit" else "D"
        scored, conceded = float(match.home_score), float(match.away_score)
        home = side(str(match.home), scored, conceded, level, submissions[0])
        away = side(str(match.away), conceded, scored, level, submissions[1])
        home, away = (away, home) if match.away == player else (home, away)
        if absent.isdisjoint(each.teams):
            matches.append(Match(at, None if match.round is None else str(match.round), home, away, match.kind))
    return Latest(player, matches[::-1])
