"""All that a board keeps beside its standings."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

from leaderboard import AsyncLeaderboard, NotPermittedError, Season, Snapshot, StoredKey

T = TypeVar("T")


class Description(NamedTuple):
    """A part that the ACL denies is None."""

    snapshot: Snapshot
    keys: list[StoredKey] | None
    bans: list[str] | None
    jobs: dict[str, list[Season]] | None


async def read_description(board: AsyncLeaderboard, last: Description | None) -> Description:
    """A part that `last` was denied is not asked for again, since each refusal goes into the ACL's log."""

    async def part(name: str, read: Callable[[], Awaitable[T]]) -> T | None:
        try:
            return None if last and getattr(last, name) is None else await read()
        except NotPermittedError:
            return None

    parts = part("keys", board.stored_keys), part("bans", board.bans), part("jobs", board.jobs)
    return Description(*await asyncio.gather(board.info(), *parts))
