"""Writes to a board with head-to-head. Each write carries the new order and notes of the teams that it moves.

lua/history/head_to_head.lua stores the order and notes, unless the history has changed since they were worked out.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from leaderboard.model.errors import LeaderboardError, LockLostError, ReplayOutdatedError
from leaderboard.model.log import Logged
from leaderboard.model.records import Record, Score, from_stored, to_stored
from leaderboard.operations.history.logs import Logs
from leaderboard.operations.lock import WritersLock
from leaderboard.operations.opponents import follow_ups, known_leagues
from leaderboard.operations.opponents.known_leagues import KnownLeague
from leaderboard.scoring.folding import fold
from leaderboard.scoring.running_league import Totals, match_of
from leaderboard.storage import scripts
from leaderboard.storage.context import Bind, BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script


class LeagueScores(NamedTuple):
    """The scores of one request."""

    known: KnownLeague
    teams: Sequence[str]
    scores: Sequence[Score]
    are_matches: bool = False
    only_existing: bool = False
    in_bulk: bool = False

    def fields(self) -> dict[str, object]:
        """The request's fields, as `Swaps.fields` gives them. Raises if the rules refuse a score."""
        league, bans, teams = self.known.league, self.known.bans, self.teams
        rules, changed, afters, added = league.rules, dict[str, Record | None](), dict[int, Record | None](), []
        for row, (team, score) in enumerate(zip(teams, self.scores, strict=True)):
            if team in bans or (self.are_matches and teams[row ^ 1] in bans):
                continue
            old = changed.get(team) or league.totals.get(team)
            changed[team] = afters[row] = fold(old, [score], rules) if old or not self.only_existing else None
            if match := match_of(team, score):
                added.append(match)
        ranked = league.ranked_after(changed, bans, added)
        fields = _with_bystanders(self.known, ranked, changed)
        if self.in_bulk and len(afters) == len(teams):
            swaps = [[False, to_stored(ranked[team], rules)] for team in changed]
            return fields | {
                "swaps": swaps,
                "in_bulk": True,
                "afters": [each and each.score for each in afters.values()],
            }
        # Only a team's last row carries its place in the table.
        afters |= {row: ranked[team] for team, row in {teams[row]: row for row in afters}.items()}
        return fields | {"swaps": [[False, to_stored(afters.get(row), rules)] for row in range(len(teams))]}


def _with_bystanders(known: KnownLeague, ranked: Totals, changed: Totals) -> dict[str, object]:
    rules = known.league.rules
    bystanders = {team: to_stored(record, rules) for team, record in ranked.items() if team not in changed}
    return {"position": known.position, "bystanders": bystanders}


async def send(
    board: BoardContext, script: Script, layout: Layout, request: Mapping[str, Any], scores: LeagueScores, bind: Bind
) -> tuple[Layout, Any]:
    """As `sending.send`."""
    async with WritersLock(board.owner(layout)) as lock:
        losses = 0
        while True:
            try:
                while await scores.known.catch_up(board, layout, lock, bind):
                    await follow_ups.finish(board, layout, lock=lock)
                locked = {**request, "lock": lock.token or request.get("lock")}
                return await _send_once(board, script, layout, locked, scores, bind)
            except ReplayOutdatedError:
                await lock.give_way(losses := losses + 1)
            except LockLostError as error:
                lock.note_lapse(error)


async def _send_once(
    board: BoardContext, script: Script, layout: Layout, request: dict[str, Any], scores: LeagueScores, bind: Bind
) -> tuple[Layout, Any]:
    refusal = None
    with scores.known.guard:
        try:
            request |= scores.fields()
        except LeaderboardError as error:
            # The script may still find that the call is a repeat, or that the table has changed.
            refusal = error
            request |= {"position": scores.known.position, "swaps": []}
    sent = await board.run(script, request, layout, bind)
    if refusal and isinstance(reply := sent[1], dict) and "redo" in reply and not reply.get("outcomes"):
        raise refusal
    return sent


async def restate(logs: Logs, request: dict[str, Any], undone: list[Logged]) -> None:
    """Runs the script of an undo, whose `restated` records are given their order and notes first."""
    known = known_leagues.of(logs.owner.connection.known_records, logs.layout)
    await known.catch_up(logs.owner, logs.layout, logs.lock)
    wanted = {team: replay["sets"][0] for team, replay in request["restated"].items()}
    totals = {team: from_stored(each["record"]) for team, each in wanted.items()}
    with known.guard:
        ranked = known.league.ranked_after(totals, known.bans, undone={entry.moment for entry in undone})
        fields, position = _with_bystanders(known, ranked, totals), known.position
    for team, each in wanted.items():
        each |= {"record": to_stored(ranked[team], logs.rules), "changed": True}
    await logs.run(scripts.RESTATE, request | fields)
    known.note_undo(position, undone, totals)
