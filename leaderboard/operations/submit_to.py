"""One score for many boards."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any

from leaderboard.model.errors import LeaderboardError, UnavailableError
from leaderboard.model.results import Result
from leaderboard.operations import submit
from leaderboard.storage.context import BoardContext, Connection
from leaderboard.transport.base import Transport
from leaderboard.transport.pipelining import side_by_side

Send = Callable[[BoardContext], Coroutine[Any, Any, Result]]


async def submit_to(
    connection: Connection, boards: Sequence[BoardContext], player: str, send: Send
) -> dict[str, Result]:
    """`send` applies the player's score to one board."""
    by_name: dict[str, BoardContext] = {}
    for board in boards:
        by_name.setdefault(board.name, connection.adopt(board))
    outcomes: dict[str, Result | LeaderboardError] = {}
    for transport in dict.fromkeys(board.transport for board in by_name.values()):
        own = [board for board in by_name.values() if board.transport is transport]
        try:
            found = await _send_to_all(transport, own, player, send)
        except LeaderboardError as error:
            found = [error] * len(own)
        outcomes |= zip((board.name for board in own), found, strict=True)
    results = {name: each for name in by_name if isinstance(each := outcomes[name], Result)}
    failures = {name: each for name in by_name if isinstance(each := outcomes[name], LeaderboardError)}
    if not failures:
        return results
    first = max(failures.values(), key=_urgency)
    if len(by_name) > 1:
        first.args = (f"{first} (the boards that took the score: {', '.join(results) or 'none'})",)
    first.results, first.failures = results, failures
    raise first


def _urgency(error: LeaderboardError) -> int:
    """A write that may have counted matters most, and then one that is worth sending again."""
    return 1 + error.uncertain if isinstance(error, UnavailableError) else 0


async def _send_to_all(
    transport: Transport, boards: list[BoardContext], player: str, send: Send
) -> list[Result | LeaderboardError]:
    await transport.connect()
    queues = transport.write_queues
    if queues and not all(queues.is_idle(submit.queue_of(board, player)) for board in boards):
        # The score must follow those that are on their way, and it shares a round trip with others that wait.
        return await asyncio.gather(*(_outcome(send(board)) for board in boards))

    async def send_through(board: BoardContext, sharing: Transport) -> Result:
        if not queues:
            return await send(board.through(sharing))
        with queues.occupied(submit.queue_of(board, player), submit.send_group, board):
            return await send(board.through(sharing))

    return await side_by_side(transport, [partial(send_through, board) for board in boards])


async def _outcome(call: Coroutine[Any, Any, Result]) -> Result | LeaderboardError:
    try:
        return await call
    except LeaderboardError as error:
        return error
