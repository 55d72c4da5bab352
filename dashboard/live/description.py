"""All that a board keeps beside its standings."""

import asyncio
from collections.abc import Awaitable
from typing import NamedTuple, TypeVar

from leaderboard import AsyncLeaderboard, NotPermittedError, Season, Snapshot, StoredKey

T = TypeVar("T")


class Description(NamedTuple):
    """A part that the ACL denies is None."""

    snapshot: Snapshot
    keys: list[StoredKey] | None
    bans: list[str] | None
    jobs: dict[str, list[Season]] | None


async def read_description(board: AsyncLeaderboard) -> Description:
    parts = _if_permitted(board.stored_keys()), _if_permitted(board.bans()), _if_permitted(board.jobs())
    return Description(*await asyncio.gather(board.info(), *parts))


async def _if_permitted(read: Awaitable[T]) -> T | None:
    try:
        return await read
    except NotPermittedError:
        return None
