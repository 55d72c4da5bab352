"""One match, which changes both of its sides at once. It goes as two scores, with each side's points and values."""

from contextlib import suppress
from dataclasses import replace

from leaderboard.model import batches, checks
from leaderboard.model.batches import MatchRow
from leaderboard.model.checks import WriteId
from leaderboard.model.errors import RulesChangedError
from leaderboard.model.packing import fingerprint
from leaderboard.model.results import Result
from leaderboard.operations.history import trimming
from leaderboard.operations.writing import backdating, fitting, sending, submit
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout


async def submit_match(
    board: BoardContext, match: MatchRow, id: WriteId | None, league: str | None, correction: bool
) -> tuple[Result, Result]:
    sides, script = batches.checked_match(match._replace(at=None)), scripts.MATCH
    # A match goes row by row, so that each side has its ranks and its event.
    options: dict[str, object] = {"league": checks.optional_id(league, "a league's name"), "singly": True}
    if id is not None:
        sent = fingerprint(*sides.scores, checks.optional_id(match.round, "a round's name"))
        script, options["id"], options["fingerprint"] = scripts.MATCH_WITH_ID, checks.new_id(id, "an id"), sent

    def write_at(season: Layout, at: int) -> sending.Write:
        fitting.check_rows(season, sides)
        return sending.of_rows(
            board, season, replace(sides, times=[at, at]), options | {"correction": bool(correction)}
        )

    while True:
        layout = await fitting.layout_for(board, sides)
        with suppress(RulesChangedError):
            if match.at is None:
                layout, reply = await sending.send(board, script, sending.of_rows(board, layout, sides, options))
            else:
                layout, reply = await backdating.send(board, script, write_at, match.at)
            break
    if layout.rules.history:
        await trimming.after_write(board, layout, 2)
    for outcome in reply["results"]:
        outcome[submit.DUPLICATE] = reply["duplicate"]
    home, away = reply["results"]
    return submit.result(layout, sides.players[0], home), submit.result(layout, sides.players[1], away)
