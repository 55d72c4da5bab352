"""Expiring, emptying and deleting a board."""

import math
from datetime import datetime

from leaderboard.model import checks, patterns, times
from leaderboard.model.checks import Length
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.seasons import MAX_SECONDS
from leaderboard.operations import convert, retention
from leaderboard.operations.seasons import run_in_past_seasons
from leaderboard.storage import keys, scripts
from leaderboard.storage.binding import BoundScript, bind
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import ALL_KINDS, Layout
from leaderboard.storage.refusals import refusal
from leaderboard.storage.scripts import Script
from leaderboard.transport.scan import scan


async def set_expiry(board: BoardContext, length: Length | None) -> None:
    milliseconds = None
    if length is not None:
        if not 0 <= (seconds := checks.score(length, "seconds")) <= MAX_SECONDS:
            raise InvalidInputError("an expiry must be from 0 seconds to 100 years away, or None for never")
        milliseconds = math.ceil(round(seconds * 1000, 6))
    await _expire(board, {} if milliseconds is None else {"milliseconds": milliseconds})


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
    """A rolling window takes the later ones along, or its scores would be back at the next turn."""
    layout = await board.locate() if (await board.known_layout()).rules.span else None
    if layout and layout.season != layout.current:
        raise refusal("OVERLAPS", layout.owner)
    layout, _ = await board.run(scripts.RESET)
    later = [window.label for window in layout.windows[1:] if window.label]
    await board.owner(layout).run_in_seasons(layout, later, scripts.RESET)


async def delete(board: BoardContext) -> bool:
    """The rules go last, so that a deletion which is cut short can be repeated."""
    board = board.undeclared()
    layout = await board.locate()
    if layout.owner != board.name or board.season is not None:
        raise InvalidInputError(f"delete applies to all of {layout.owner!r}; reset empties one season")
    await convert.delete_unused_keys(board, ALL_KINDS)
    if layout.retirement_due:
        await retention.retire(board)
    if layout.season:
        await run_in_past_seasons(board, scripts.RESET)
        await _unlink_other_seasons(board, layout)
    if layout.has_own_profiles:
        async for found in scan(board.transport, patterns.literal(layout.rules.profiles) + "*", "hash"):
            await _unlink(board, found)
    last, existed = await board.run_prepared(scripts.DELETE, _with_events)
    if last.season != layout.season:
        # The season turned meanwhile, so the one that was spared as current is still there.
        await _unlink_other_seasons(board, last)
    # The marker that tells writers to forget the rules could be evicted before this connection looks.
    await board.locate()
    return bool(existed)


async def _unlink_other_seasons(board: BoardContext, layout: Layout) -> None:
    # A season that only other programs wrote is not listed as played, so look for its keys.
    async for found in scan(board.transport, patterns.literal(keys.prefix(board.name)) + "[/:]*", "zset"):
        await _unlink(board, [key for key in found if layout.is_other_season(key)])
    # A season that was reset or is beyond `keep` is not listed either, and may have keys left.
    async for found in scan(board.transport, patterns.literal(f"ranktop:{keys.prefix(board.name)}") + "[/:]*"):
        kinds = {key: parts[1] for key in found if (parts := keys.parse_metadata(key))}
        await _unlink(board, [key for key, kind in kinds.items() if kind in (*ALL_KINDS, "arrivals")])


async def _with_events(layout: Layout, script: Script) -> tuple[BoundScript, object]:
    return bind(layout, script), {"events": layout.events("delete")}


async def _unlink(board: BoardContext, found: list[str]) -> None:
    await board.transport.write([("UNLINK", checks.encode(key)) for key in found])
