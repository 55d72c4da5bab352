"""Reads a board's keys as they are stored, with plain commands and in short steps."""

from collections.abc import AsyncIterator
from itertools import chain
from typing import NamedTuple

from leaderboard.model import checks
from leaderboard.operations.lock import Lock
from leaderboard.operations.steps import pipeline_in_steps
from leaderboard.storage import clock_shift, inventory, keys
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import Slot
from leaderboard.storage.layout import Layout
from leaderboard.transport.scan import scan

STEP = 1000
_FIRST_STEP, _LONGEST_STEP, _BYTES_IN_A_STEP = 100, 4000, 1 << 18
_SCANS = {"zset": b"ZSCAN", "hash": b"HSCAN", "set": b"SSCAN"}


class Contents(NamedTuple):
    expiries: dict[Slot, int | None]
    """For each key that exists, when it expires, in Unix milliseconds."""
    profiles: list[str]
    """The players who have a profile of the board's own."""


async def contents(board: BoardContext, layout: Layout, lock: Lock, *, unused_too: bool = False) -> Contents:
    owner, prefix = layout.owner, keys.own_profiles(layout.owner)
    labels, profiles = {layout.label}, set[str]()
    # A season that only other programs wrote, or that was reset, is not listed as played.
    if layout.season or layout.has_own_profiles:
        async for found in scan(board.transport, inventory.pattern(owner)):
            profiles.update(key.removeprefix(prefix) for key in found if key.startswith(prefix))
            labels.update(inventory.label_in(owner, key) for key in found if not key.startswith(prefix))
            await lock.renew()
    seasons = sorted((label for label in labels if inventory.is_label(layout, label)), key=str)
    slots = list(inventory.slots(layout, seasons, unused_too=unused_too))
    offset = await clock_shift.offset(board.transport)
    replies = await pipeline_in_steps(board.transport, ((b"PEXPIRETIME", slot.key(owner)) for slot in slots))
    expiries = {slot: None if at == -1 else at + offset for slot, at in zip(slots, replies, strict=True) if at != -2}
    return Contents(expiries, sorted(profiles))


async def items(board: BoardContext, key: bytes, kind: str) -> AsyncIterator[list[bytes]]:
    """A key's members with their scores, fields with their values, or ids with their entries. Some may come twice.

    It yields at most STEP pairs at once.
    """
    command, subject = board.transport.command, checks.decode(key)
    if kind == "string":
        if (value := await command(b"GET", key, subject=subject)) is not None:
            yield [value]
        return
    # A member is short, but a record may have 4 KB of data or a thousand rounds.
    count, cursor = _LONGEST_STEP if kind in ("zset", "set") else _FIRST_STEP, b"-" if kind == "stream" else b"0"
    while True:
        if kind == "stream":
            entries = await command(b"XRANGE", key, cursor, b"+", b"COUNT", count, subject=subject)
            found = list(chain.from_iterable((entry_id, fields[1]) for entry_id, fields in entries))
            cursor = b"(" + found[-2] if len(entries) == count else b"0"
        else:
            cursor, found = await command(_SCANS[kind], key, cursor, b"COUNT", count, subject=subject)
        # A key in a compact encoding comes whole.
        for at in range(0, len(found), 2 * STEP):
            yield found[at : at + 2 * STEP]
        if cursor == b"0":
            return
        count = max(_FIRST_STEP, min(_LONGEST_STEP, count * _BYTES_IN_A_STEP // (sum(map(len, found)) or 1)))


async def last_writes(board: BoardContext, layout: Layout) -> dict[bytes, bytes]:
    """Each writer's last write. Any write through ranktop changes this, since it is recorded to count once."""
    found: dict[bytes, bytes] = {}
    async for page in items(board, layout.board_key("writers"), "hash"):
        found.update(zip(page[::2], page[1::2], strict=True))
    return found
