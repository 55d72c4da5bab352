"""Warns of a server that may evict any key. Nothing that ranktop does can keep a board safe there."""

import logging
from collections.abc import Mapping

from leaderboard.model.checks import encode
from leaderboard.storage.context import BoardContext

_log = logging.getLogger("leaderboard")


def evicts_any_key(info: Mapping[str, str]) -> bool:
    return info.get("maxmemory_policy", "").startswith("allkeys-") and info.get("maxmemory", "0") != "0"


async def check(board: BoardContext) -> bool:
    """Asks the server once for each connection, and logs a warning then."""
    connection = board.connection
    if connection.evicts_any_key is None:
        memory = await board.transport.info("memory", encode(board.name)) or {}
        connection.evicts_any_key = evicts_any_key(memory)
        if connection.evicts_any_key:
            _log.warning(
                "%s has maxmemory-policy %s, so when it is full it may delete any board's scores or rules; "
                "set the policy to noeviction or a volatile one",
                board.transport.label,
                memory["maxmemory_policy"],
            )
    return connection.evicts_any_key
