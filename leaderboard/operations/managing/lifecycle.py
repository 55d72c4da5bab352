"""Expiring, emptying and deleting a board."""

import math
from collections.abc import AsyncIterator
from datetime import datetime

from leaderboard.model import checks, patterns, times
from leaderboard.model.checks import Length
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.seasons import MAX_SECONDS
from leaderboard.operations.lock import Lock, with_lock
from leaderboard.storage import inventory, keys, scripts
from leaderboard.storage.binding import BoundScript, bind
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import STAGED, Slot
from leaderboard.storage.layout import ALL_KINDS, Layout
from leaderboard.storage.refusals import refusal
from leaderboard.storage.scripts import Script
from leaderboard.transport.scan import scan


async def set_expiry(board: BoardContext, length: Length | None) -> None:
    if length is None:
        await _expire(board, {})
    elif 0 <= (seconds := checks.score(length, "seconds")) <= MAX_SECONDS:
        await _expire(board, {"milliseconds": math.ceil(round(seconds * 1000, 6))})
    else:
        raise InvalidInputError("an expiry must be from 0 seconds to 100 years away, or None for never")


async def expire_at(board: BoardContext, when: object) -> datetime:
    layout = await board.locate()
    deadline = times.resolve(when, layout.located_at, layout.rules.tz, "end")
    await _expire(board, {"at": times.microseconds(deadline) // 1000})
    return deadline


async def _expire(board: BoardContext, request: dict[str, int]) -> None:
    async def prepare(layout: Layout, script: Script) -> tuple[BoundScript, object]:
        if request and layout.rules.span:
            raise refusal("OVERLAPS", layout.owner)
        return bind(layout, script), request

    await board.run_prepared(scripts.EXPIRE, prepare)


async def reset(board: BoardContext) -> None:
    """Resetting a rolling window resets the later windows too, or its scores would be back at the next turn."""
    first = await board.locate()
    owner = board.owner(first)

    async def empty(lock: Lock) -> None:
        if first.rules.span:
            await lock.take()
            if (now := await board.locate()).season != now.current:
                raise refusal("OVERLAPS", now.owner)
        layout, _ = await board.run(scripts.RESET, {"lock": lock.token})
        later = [window.label for window in layout.windows[1:] if window.label]
        await owner.run_in_seasons(layout, later, scripts.RESET, {"lock": lock.token})

    await with_lock(owner, empty)


async def delete(board: BoardContext) -> bool:
    """The rules go last, so that a deletion which is cut short can be repeated."""
    board = board.undeclared()
    layout = await board.locate()
    if layout.owner != board.name or board.season is not None:
        raise InvalidInputError(f"delete applies to all of {layout.owner!r}; reset empties one season")

    async def delete_keys(lock: Lock) -> bool:
        if not layout.season:
            await board.transport.write([("UNLINK", *layout.unused_keys(ALL_KINDS))])
        if layout.season or layout.has_own_profiles:
            # A score could otherwise make a key that the scan has already passed.
            await lock.take()
            async for found in _scattered_keys(board, layout):
                await lock.renew()
                await board.transport.write([("UNLINK", checks.encode(key)) for key in found])
            await lock.confirm()
        _, existed = await board.run_prepared(scripts.DELETE, _with_events)
        lock.token = None  # The lock has gone with the board.
        return bool(existed)

    existed = await with_lock(board, delete_keys)
    # The marker that tells writers to forget the rules could be evicted before this connection looks.
    await board.locate()
    return existed


async def _scattered_keys(board: BoardContext, layout: Layout) -> AsyncIterator[list[str]]:
    """The keys of every season, and the board's own profiles.

    They are found by SCAN, since a season is not listed as played if it was reset or only other programs wrote it.
    """

    def goes(slot: Slot) -> bool:
        return layout.has_own_profiles if slot.kind == "profile" else bool(slot.season) and slot.kind != STAGED

    start = patterns.literal(keys.prefix(board.name)) + "[/:]*"
    if layout.season:
        async for found in scan(board.transport, start, "zset"):
            yield list(filter(layout.is_season, found))
    async for found in scan(board.transport, f"ranktop:{start}"):
        yield [key for key in found if (parts := inventory.parse(key)) and goes(parts[1])]


async def _with_events(layout: Layout, script: Script) -> tuple[BoundScript, object]:
    return bind(layout, script), {"events": layout.events("delete")}
