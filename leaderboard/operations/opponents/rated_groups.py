"""The rated games of concurrent asyncio callers, which share their round trips and keep each player's order.

lua/scripts/match.lua first gives the players' records, and then takes each game that was rated from those records.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.errors import LeaderboardError, RulesChangedError
from leaderboard.operations.opponents.rating_swaps import key_of
from leaderboard.operations.writing import sending, submit
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

_FEW, _MOST_ROWS = 8, 256
Sent = tuple[Layout, dict[str, Any]]
Outcome = Sent | LeaderboardError


class Game(NamedTuple):
    layout: Layout
    """A layout whose rules the rows fit."""
    rows: Columns
    id: dict[str, object]
    """The id and its fingerprints, or nothing."""
    send_alone: Callable[[], Awaitable[Sent]]


def send(board: BoardContext, game: Game) -> Awaitable[Sent]:
    if (queues := board.transport.write_queues) is None:
        return game.send_alone()
    return queues.add((board.identity, "games"), game, _send_group, board, board.transport.lasting_outage(board.name))


async def _send_group(board: BoardContext, waiting: list[Game]) -> list[Outcome]:
    """Half of the games go beside the rest, so that Redis works on the one half while Python rates the other."""
    if len(waiting) == 1:
        return [await waiting[0].send_alone()]
    games, aside = dict(enumerate(_first_alike(waiting))), dict[int, Game]()
    if len(games) > _FEW:
        played = Counter(player for game in games.values() for player in game.rows.players)
        independent = [n for n, game in games.items() if max(map(played.__getitem__, game.rows.players)) == 1]
        aside = {number: games.pop(number) for number in independent[: len(games) // 2]}
    first, second = await asyncio.gather(_send_all(board, games), _send_all(board, aside))
    return [outcome for _, outcome in sorted((first | second).items())]


async def _send_all(board: BoardContext, left: dict[int, Game]) -> dict[int, Outcome]:
    outcomes, has_records = dict[int, Outcome](), False
    while left:
        try:
            found = await _try(board, list(left.values()), has_records)
        except RulesChangedError:
            found = [None] * len(left)
        except LeaderboardError as error:
            found = [error] * len(left)
        if has_records and not any(found):
            # Other writers have got ahead of every game. A game that goes alone backs off, and cannot starve.
            found[0] = await _alone(next(iter(left.values())))
        outcomes |= {number: each for number, each in zip(left, found, strict=True) if each}
        left, has_records = {number: game for number, game in left.items() if number not in outcomes}, True
    return outcomes


async def _alone(game: Game) -> Outcome:
    try:
        return await game.send_alone()
    except LeaderboardError as error:
        return error


def _first_alike(games: Sequence[Game]) -> Sequence[Game]:
    """As many of the first games as can go in one step."""
    first, rows = games[0], 0
    for count, game in enumerate(games):
        rows += len(game.rows.players)
        is_alike = game.layout.rules is first.layout.rules and game.rows.details.keys() == first.rows.details.keys()
        if count and (rows > _MOST_ROWS or not is_alike):
            return games[:count]
    return games


async def _try(board: BoardContext, games: Sequence[Game], has_records: bool) -> list[Outcome | None]:
    """None stands for a game that must be sent again."""
    layout, rows = games[0].layout, Columns()
    for game in games:
        rows.extend(game.rows)
    request: Mapping[str, Any] = {"players": rows.players, "games": []}
    if has_records:
        listed = [game.id | {"length": len(game.rows.players)} for game in games]
        request = sending.of_rows(board, layout, rows, {"singly": True, "games": listed}).request
    layout, reply = await board.run(scripts.MATCH_WITH_ID, request, layout)
    for player, record in reply["redo"]:
        board.connection.known_records.put(key_of(board.name, layout.rules, player), [record])
    return [
        await submit.refusal_of(board, layout, each) if type(each) is str else (layout, each) if each else None
        for each in reply["outcomes"] or [None] * len(games)
    ]
