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
from leaderboard.operations.opponents import rated_groups
from leaderboard.operations.writing import backdating, fitting, sending, submit
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

_SINGLY: dict[str, object] = {"singly": True}
"""A match goes row by row, so that each side has its ranks and its event."""


async def submit_match(
    board: BoardContext, match: MatchRow, id: WriteId | None, league: str | None, correction: bool
) -> tuple[Result, Result]:
    sides, league = batches.checked_match(match._replace(at=None)), checks.optional_id(league, "a league's name")
    known_id = _id(id, *sides.scores, checks.optional_id(match.round, "a round's name"))
    script, options = _script(known_id), _SINGLY | known_id | {"league": league}

    def write_at(season: Layout, at: int) -> sending.Write:
        fitting.check_rows(season, dated := replace(sides, times=[at, at]))
        return sending.of_rows(board, season, dated, options | {"correction": bool(correction)})

    async def send() -> rated_groups.Sent:
        while True:
            layout = await fitting.layout_for(board, sides)
            with suppress(RulesChangedError):
                if match.at is None:
                    return await sending.send(board, script, sending.of_rows(board, layout, sides, options))
                return await backdating.send(board, script, write_at, match.at)

    if (await board.known_layout()).rules.is_rated and match.at is None and league is None:
        game = rated_groups.Game(await fitting.layout_for(board, sides), sides, known_id, send)
        layout, reply = await rated_groups.send(board, game)
    else:
        layout, reply = await send()
    if layout.rules.history:
        await trimming.after_write(board, layout, 2)
    home, away = _results(layout, sides.players, reply)
    return home, away


async def submit_ranking(board: BoardContext, sides: object, places: object, id: WriteId | None) -> list[Result]:
    rows = batches.checked_ranking(sides, places)
    known_id = _id(id, *rows.scores, rows.details["seat"])

    async def send() -> rated_groups.Sent:
        while True:
            write = sending.of_rows(board, await _layout_for_rankings(board), rows, _SINGLY | known_id)
            with suppress(RulesChangedError):
                return await sending.send(board, _script(known_id), write)

    game = rated_groups.Game(await _layout_for_rankings(board), rows, known_id, send)
    layout, reply = await rated_groups.send(board, game)
    return _results(layout, rows.players, reply)


async def _layout_for_rankings(board: BoardContext) -> Layout:
    if (layout := await board.known_layout()).rules.scoring != "openskill":
        layout = await board.locate()
        check_takes_rankings(layout.owner, layout.rules)
    return layout


def _id(id: WriteId | None, *sent: Any) -> dict[str, object]:
    """A repeat under the same id must have the same `sent`."""
    return {} if id is None else {"id": checks.new_id(id, "an id"), "fingerprint": fingerprint(*sent)}


def _script(id: dict[str, object]) -> scripts.Script:
    return scripts.MATCH_WITH_ID if id else scripts.MATCH


def _results(layout: Layout, players: list[str], reply: dict[str, Any]) -> list[Result]:
    for outcome in reply["results"]:
        outcome[submit.DUPLICATE] = reply["duplicate"]
    return [submit.result(layout, player, outcome) for player, outcome in zip(players, reply["results"], strict=True)]
