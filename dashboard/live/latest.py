"""A board's latest results, or one player's: matches with form and changes of rating, or else single scores."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from dashboard.live.names import Names
from dashboard.live.reads import concurrently
from dashboard.live.results import Played, played_in, read_results
from leaderboard import AsyncLeaderboard, Entry, Snapshot, Submission, scoring_rule

FORM_LENGTH = 5
_MOST_SUBMISSIONS = 200
_MOST_LOOKED_BACK = 60
"""For so many of the newest submissions, the rating before is looked up if it is not among those read."""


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
    """In one player's list, that player."""
    away: Side
    kind: str | None


class Score(NamedTuple):
    name: str
    submission: Submission
    """Its member and opponent have their names in place of their ids."""
    change: float | None


class Latest(NamedTuple):
    """Newest first. Only one of the two lists has anything."""

    player: str | None
    matches: Sequence[Match] = ()
    scores: Sequence[Score] = ()


async def read_latest(board: AsyncLeaderboard, snapshot: Snapshot, player: str | None, names: Names) -> Latest:
    """As on the spectators' page, the list of everyone's leaves out players who are banned or have left the table."""
    rules = snapshot.rules
    if rules.finished:
        played = [Played(None, match) for match in await read_results(board, snapshot)]
        return await _with_matches(played, {}, snapshot, player, names)
    if not rules.history:
        return Latest(player)
    history = await board.history(player, _MOST_SUBMISSIONS)
    around = await board.neighbourhoods({each.player for each in history}, 0)
    entries = {each: found.entries[0] for each, found in around.items()}
    changes = await _changes(board, history, entries, rules.scoring) if rules.scoring else {}
    has_rankings = rules.scoring and any(each.opponent is None for each in history)
    if rules.takes_matches and snapshot.values and not has_rankings:
        played = played_in(history if player is None else list(_with_other_sides(history)))
        listed = [each for each in played if player is not None or each.teams <= entries.keys()]
        return await _with_matches(listed, changes, snapshot, player, names)
    history = [each for each in history if player is not None or each.player in entries]
    await names.load(snapshot, {id for each in history for id in (each.player, each.member, each.opponent) if id})

    def named(each: Submission) -> Submission:
        member, opponent = (id and names.name(id) for id in (each.member, each.opponent))
        return replace(each, member=member, opponent=opponent)

    return Latest(
        player, scores=[Score(names.name(each.player), named(each), changes.get(each.id)) for each in history]
    )


def _with_other_sides(own: Sequence[Submission]) -> Iterator[Submission]:
    """A player's history has only their own side of each match."""
    for side in own:
        if side.opponent is not None:
            goals = {"for": side.values.get("against", 0), "against": side.values.get("for", 0)}
            values = {**side.values, **goals}
            yield replace(side, id="", player=side.opponent, opponent=side.player, values=values, score=None)
        yield side


async def _with_matches(
    played: Sequence[Played], changes: Mapping[str, float], snapshot: Snapshot, player: str | None, names: Names
) -> Latest:
    played = [each for each in played if player is None or player in each.teams]
    await names.load(snapshot, {team for each in played for team in each.teams})
    forms, matches = defaultdict[str, str](str), []

    def side(team: str, goals: float, conceded: float, submission: Submission | None) -> Side:
        forms[team] = (forms[team] + ("W" if goals > conceded else "L" if goals < conceded else "D"))[-FORM_LENGTH:]
        rating = (submission.score, changes.get(submission.id)) if submission and snapshot.rules.scoring else ()
        return Side(names.name(team), goals, forms[team], *rating)

    for at, match, submissions in reversed(played):
        scored, conceded = float(match.home_score), float(match.away_score)
        home = side(str(match.home), scored, conceded, submissions[0])
        away = side(str(match.away), conceded, scored, submissions[1])
        home, away = (away, home) if match.away == player else (home, away)
        matches.append(Match(at, None if match.round is None else str(match.round), home, away, match.kind))
    return Latest(player, matches[::-1])


async def _changes(
    board: AsyncLeaderboard, history: Sequence[Submission], entries: Mapping[str, Entry], rule: str
) -> dict[str, float]:
    """By a submission's id, how far its player's rating had moved since their game before."""
    games: defaultdict[str, list[Submission]] = defaultdict(list)
    for each in history:
        if not each.void:
            games[each.player].append(each)
    start, before, unknown = float(scoring_rule.parse(rule)[1].get("start", 0)), dict[str, float | None](), []
    for player, own in games.items():
        before |= {each.id: earlier.score for each, earlier in pairwise(own)}
        if 0 < (played := int(entries[player].values["played"]) if player in entries else 0) <= len(own):
            before[own[played - 1].id] = start
        elif own[-1] in history[:_MOST_LOOKED_BACK]:
            unknown.append(own[-1])

    async def look_back(game: Submission) -> tuple[str, float | None]:
        earlier = await board.history(game.player, FORM_LENGTH, before=game)
        return game.id, next((each.score for each in earlier if not each.void), None)

    before |= {id: rating async for id, rating in concurrently(look_back, unknown)}
    pairs = ((each, before.get(each.id)) for each in history)
    return {each.id: each.score - rating for each, rating in pairs if rating is not None and each.score is not None}
