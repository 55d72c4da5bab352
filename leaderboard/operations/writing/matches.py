"""One match or ranking, which changes all of its players at once. It goes as a score for each of them."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from leaderboard.model import batches, checks
from leaderboard.model.batches import MatchRow
from leaderboard.model.checks import WriteId
from leaderboard.model.errors import RulesChangedError
from leaderboard.model.needs import check_takes_rankings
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
    sides, league = batches.checked_match(match._replace(at=None)), checks.optional_id(league, "a league's name")
    script, options = _call(id, *sides.scores, checks.optional_id(match.round, "a round's name"))
    options["league"] = league

    def write_at(season: Layout, at: int) -> sending.Write:
        fitting.check_rows(season, dated := replace(sides, times=[at, at]))
        return sending.of_rows(board, season, dated, options | {"correction": bool(correction)})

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
    home, away = _results(layout, sides.players, reply)
    return home, away


async def submit_ranking(board: BoardContext, sides: object, places: object, id: WriteId | None) -> list[Result]:
    rows = batches.checked_ranking(sides, places)
    script, options = _call(id, *rows.scores, rows.details["seat"])
    while True:
        layout = await board.known_layout()
        if layout.rules.scoring != "openskill":
            layout = await board.locate()
            check_takes_rankings(layout.owner, layout.rules)
        with suppress(RulesChangedError):
            layout, reply = await sending.send(board, script, sending.of_rows(board, layout, rows, options))
            return _results(layout, rows.players, reply)


def _call(id: WriteId | None, *sent: Any) -> tuple[scripts.Script, dict[str, object]]:
    """The script and its options. A repeat under the same id must have the same `sent`."""
    # A match goes row by row, so that each side has its ranks and its event.
    options: dict[str, object] = {"singly": True}
    if id is None:
        return scripts.MATCH, options
    return scripts.MATCH_WITH_ID, options | {"id": checks.new_id(id, "an id"), "fingerprint": fingerprint(*sent)}


def _results(layout: Layout, players: list[str], reply: dict[str, Any]) -> list[Result]:
    for outcome in reply["results"]:
        outcome[submit.DUPLICATE] = reply["duplicate"]
    return [submit.result(layout, player, outcome) for player, outcome in zip(players, reply["results"], strict=True)]
