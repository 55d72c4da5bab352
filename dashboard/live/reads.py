"""What the loops that read from the server share: reading side by side, waiting, and finding a view's board."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from dashboard.live.frame import View
from leaderboard import AsyncLeaderboard, AsyncServer

Item = TypeVar("Item")
Reply = TypeVar("Reply")

BATCH = 8
"""The most reads that run at once. Each takes a connection."""
SCAN_STEP_SECONDS = 0.1
"""After a scan for boards, the pause for each step that it took. So the load is the same on any size of database."""


async def concurrently(read: Callable[[Item], Awaitable[Reply]], items: Sequence[Item]) -> AsyncIterator[Reply]:
    """The replies in the order of `items`, which are read a batch at a time."""
    for start in range(0, len(items), BATCH):
        for reply in await asyncio.gather(*map(read, items[start : start + BATCH])):
            yield reply


async def sleep_unless(interrupt: asyncio.Event, seconds: float | None) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await interrupt.wait()


def board_of(server: AsyncServer, view: View) -> AsyncLeaderboard:
    """The board that a view shows. A cohort is reached through its game, which saves looking its name up."""
    if view.cohort:
        game, _, league = view.board.rpartition("/")
        return server.game(game).season(view.season or 0).cohort(league, view.cohort)
    return server.board(view.board).season(view.season or 0)
