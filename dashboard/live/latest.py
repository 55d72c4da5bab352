"""A board's latest results, or one player's: matches with form and changes of rating, or else single scores."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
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
"""A player's game before may be older than the list. It is looked up only for this many of the newest submissions."""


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
    freeze_at: datetime | None = None
    """The board's when this was read. If that changes, some of the results may now be held."""


async def read_latest(board: AsyncLeaderboard, snapshot: Snapshot, player: str | None, names: Names) -> Latest:
    """As on the spectators' page, the list of everyone's leaves out players who are banned or have left the table."""
    rules = snapshot.rules
    if rules.finished:
        played = [Played(None, match) for match in await read_results(board, snapshot)]
        return await _with_matches(played, {}, snapshot, player, names)
    if not rules.history:
        return Latest(player)
    # A reveal uncovers one side of a match at a time, and only the whole board's history shows whether both are public.
    is_own = player is not None and not (rules.matches and snapshot.frozen)
    history = await board.history(player if is_own else None, _MOST_SUBMISSIONS)
    around = await board.neighbourhoods({each.player for each in history}, 0)
    entries = {each: found.entries[0] for each, found in around.items()}
    changes = await _changes(board, history, entries, rules.scoring) if rules.scoring else {}
    has_rankings = rules.scoring and any(each.opponent is None for each in history)
    if rules.takes_matches and snapshot.values and not has_rankings:
        played = played_in(list(_with_other_sides(history)) if is_own else history)
        return await _with_matches(played, changes, snapshot, player, names, entries)
    banned = set(await board.bans()) if rules.members else set()
    history = [each for each in history if each.player in (entries if player is None else [player])]
    history = [each for each in history if each.member not in banned]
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
    played: Sequence[Played],
    changes: Mapping[str, float],
    snapshot: Snapshot,
    player: str | None,
    names: Names,
    on_the_table: Collection[str] | None = None,
) -> Latest:
    played = [each for each in played if player is None or player in each.teams]
    await names.load(snapshot, {team for each in played for team in each.teams})
    forms, matches = defaultdict[str, str](str), []

    def side(team: str, goals: float, conceded: float, level: str, submission: Submission | None) -> Side:
        forms[team] = (forms[team] + ("W" if goals > conceded else "L" if goals < conceded else level))[-FORM_LENGTH:]
        rating = (submission.score, changes.get(submission.id)) if submission and snapshot.rules.scoring else ()
        return Side(names.name(team), goals, forms[team], *rating)

    for each in reversed(played):
        at, match, submissions = each
        level = "L" if match.kind == "forfeit" else "D"
        scored, conceded = float(match.home_score), float(match.away_score)
        home = side(str(match.home), scored, conceded, level, submissions[0])
        away = side(str(match.away), conceded, scored, level, submissions[1])
        home, away = (away, home) if match.away == player else (home, away)
        if player is not None or on_the_table is None or each.teams.issubset(on_the_table):
            matches.append(Match(at, None if match.round is None else str(match.round), home, away, match.kind))
    return Latest(player, matches[::-1])


async def _changes(
    board: AsyncLeaderboard, history: Sequence[Submission], entries: Mapping[str, Entry], rule: str
) -> dict[str, float]:
    """By a submission's id, how far its player's rating had moved since their game before.

    The history has ratings as they were before any undo, so a change that an undo has visibly spoilt is left out.
    """
    games: defaultdict[str, list[Submission]] = defaultdict(list)
    for each in history:
        games[each.player].append(each)
    settings, before, unknown = scoring_rule.parse(rule)[1], dict[str, float | None](), []
    for player, own in games.items():
        before |= {each.id: None if earlier.void else earlier.score for each, earlier in pairwise(own)}
        counting = [each for each in own if not each.void]
        if 0 < (played := int(entries[player].values["played"]) if player in entries else 0) <= len(counting):
            # Their first game, or the first since they were removed.
            if before.get(first := counting[played - 1].id, 0) is not None:
                before[first] = float(settings.get("start", 0))
        elif own[-1] in history[:_MOST_LOOKED_BACK]:
            unknown.append(own[-1])

    async def look_back(game: Submission) -> tuple[str, float | None]:
        earlier = await board.history(game.player, 1, before=game)
        return game.id, next((each.score for each in earlier if not each.void), None)

    def is_possible(game: Submission, change: float) -> bool:
        """Elo gives K times the outcome, less an expected outcome from 0 to 1."""
        return "k" not in settings or 0 <= (game.amount or 0) - change / float(settings["k"]) <= 1

    before |= {id: rating async for id, rating in concurrently(look_back, unknown)}
    pairs = ((each, before.get(each.id)) for each in history if not each.void)
    changes = ((each, each.score - rating) for each, rating in pairs if rating is not None and each.score is not None)
    return {each.id: change for each, change in changes if is_possible(each, change)}
