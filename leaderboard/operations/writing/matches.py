"""One match or ranking, which changes all of its players at once. It goes as a score for each of them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from leaderboard.model import batches, checks
from leaderboard.model.batches import MatchRow
from leaderboard.model.checks import WriteId
from leaderboard.model.errors import RulesChangedError
from leaderboard.model.needs import check_takes_rankings
from leaderboard.model.packing import fingerprint
from leaderboard.model.results import Result
from leaderboard.operations.history import trimming
from leaderboard.operations.opponents import rated_groups
from leaderboard.operations.writing import fitting, sending, submit
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

_SINGLY: dict[str, object] = {"singly": True}
"""A match goes row by row, so that each side has its ranks and its event."""


async def submit_match(
    board: BoardContext, match: MatchRow, id: WriteId | None, league: str | None, correction: bool
) -> tuple[Result, Result]:
    sides, league = batches.checked_match(match._replace(at=None)), checks.optional_id(league, "a league's name")
    id, round = checks.optional_id(id, "an id"), checks.optional_id(match.round, "a round's name")
    script, goals = _script(id), list(sides.scores)

    def known_id(layout: Layout) -> dict[str, object]:
        if layout.rules.is_rated:
            return _rated_id(id, [goals, goals[::-1]])
        return {"id": id, "fingerprint": fingerprint(*goals, round)} if id else {}

    def options(layout: Layout) -> dict[str, object]:
        return _SINGLY | known_id(layout) | {"league": league}

    def write_at(season: Layout, at: int) -> sending.Write:
        fitting.check_rows(season, dated := replace(sides, times=[at, at]))
        return sending.of_rows(board, season, dated, options(season) | {"correction": bool(correction)})

    async def send() -> rated_groups.Sent:
        while True:
            layout = await fitting.layout_for(board, sides)
            with suppress(RulesChangedError):
                if match.at is None:
                    return await sending.send(board, script, sending.of_rows(board, layout, sides, options(layout)))
                return await sending.send_backdated(board, script, write_at, match.at)

    if (await board.known_layout()).rules.is_rated and match.at is None and league is None:
        layout = await fitting.layout_for(board, sides)
        layout, reply = await rated_groups.send(board, rated_groups.Game(layout, sides, known_id(layout), send))
    else:
        layout, reply = await send()
    if layout.rules.history:
        await trimming.after_write(board, layout, 2)
    home, away = submit.results(layout, sides.players, reply)
    return home, away


async def submit_ranking(board: BoardContext, sides: object, places: object, id: WriteId | None) -> list[Result]:
    rows = batches.checked_ranking(sides, places)
    id = checks.optional_id(id, "an id")
    known_id = _rated_id(id, ([place, len(rows.players)] for place in rows.scores))

    async def send() -> rated_groups.Sent:
        while True:
            write = sending.of_rows(board, await _layout_for_rankings(board), rows, _SINGLY | known_id)
            with suppress(RulesChangedError):
                return await sending.send(board, _script(id), write)

    game = rated_groups.Game(await _layout_for_rankings(board), rows, known_id, send)
    layout, reply = await rated_groups.send(board, game)
    return submit.results(layout, rows.players, reply)


async def _layout_for_rankings(board: BoardContext) -> Layout:
    if (layout := await board.known_layout()).rules.scoring != "openskill":
        layout = await board.locate()
        check_takes_rankings(layout.owner, layout.rules)
    return layout


def _rated_id(id: str | None, outcomes: Iterable[object]) -> dict[str, object]:
    """A repeat under the same id must have the same outcome for each player."""
    return {"id": id, "fingerprints": list(map(fingerprint, outcomes))} if id else {}


def _script(id: str | None) -> scripts.Script:
    return scripts.MATCH_WITH_ID if id else scripts.MATCH
