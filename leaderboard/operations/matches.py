"""One match, which changes both of its sides at once."""

from dataclasses import replace

from leaderboard.model import batches, checks
from leaderboard.model.batches import MatchRow
from leaderboard.model.checks import WriteId
from leaderboard.model.errors import MisfitError
from leaderboard.model.needs import Needs
from leaderboard.model.packing import fingerprint
from leaderboard.model.results import Result
from leaderboard.operations import backdating, fitting, submit
from leaderboard.operations.history import trimming
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext


async def submit_match(
    board: BoardContext, match: MatchRow, id: WriteId | None, league: str | None, correction: bool
) -> tuple[Result, Result]:
    sides = batches.checked_match(match._replace(at=None))
    options = {"id": checks.optional_id(id, "an id"), "league": checks.optional_id(league, "a league's name")}
    request = sides.step(0, 2) | options | {"correction": bool(correction)}
    if id is not None:
        goals = checks.score(match.home_score), checks.score(match.away_score)
        request["fingerprint"] = fingerprint(*goals, checks.optional_id(match.round, "a round's name"))
    while True:
        try:
            if match.at is None:
                layout, reply = await board.run(scripts.MATCH, request)
            else:
                layout, reply = await backdating.send(board, scripts.MATCH, request, request, match.at)
        except MisfitError:
            await fitting.make_fit(board, Needs.of_batch(sides))
            continue
        if layout.rules.history:
            await trimming.after_write(board, layout, 2)
        home, away = (
            replace(submit.result(layout, player, outcome), duplicate=reply["duplicate"])
            for player, outcome in zip(sides.players, reply["results"], strict=True)
        )
        return home, away
