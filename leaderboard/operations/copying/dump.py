"""Writes whole boards out, as lines that `restore` takes."""

import tempfile
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import IO

from leaderboard.model import checks, dump_format
from leaderboard.model.errors import ConflictError, InvalidInputError, NotPermittedError
from leaderboard.model.packing import pack, unpack
from leaderboard.operations.copying import raw_keys
from leaderboard.operations.lock import Lock
from leaderboard.operations.players import member_traces, profiles, scope
from leaderboard.operations.reading import snapshots
from leaderboard.operations.steps import in_steps
from leaderboard.storage.context import BoardContext, Connection
from leaderboard.storage.inventory import SCORES
from leaderboard.storage.layout import Layout

_MOST_IN_MEMORY = 1 << 24
_NEED_NO_LOCK = {SCORES, "seasons", "calendar", "deadline"}
"""A board that has only these keys is sound however they change while they are read."""


async def dump(connection: Connection, wanted: Iterable[str]) -> AsyncIterator[str]:
    """A board is read into a temporary file first, so that a slow reader of the lines holds up no writer."""
    boards = {name: connection.board(name) for name in map(checks.board_name, checks.listed(wanted, "names"))}
    for name, board in boards.items():
        snapshot = await snapshots.take(board, 1, 0, None, 0)
        if snapshot.owner != name:
            raise InvalidInputError(f"{name!r} is part of {snapshot.owner!r}, and only all of that can be dumped")
        if not snapshot.exists:
            raise InvalidInputError(f"there is no board named {name!r} to dump")
    yield dump_format.first_line(boards)
    for board in boards.values():
        with tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY, "w+", encoding="ascii") as spool:
            await _write_at_one_instant(board, spool)
            spool.seek(0)
            for line in spool:
                yield line


async def _write_at_one_instant(board: BoardContext, spool: IO[str]) -> None:
    """Reads the board without a lock. If the board was written to meanwhile, takes the lock and reads it again."""
    async with Lock(board) as lock:
        while not await _write(board, spool, lock):
            spool.seek(0)
            spool.truncate()
            try:
                await lock.take()
            except NotPermittedError:
                lock.token = None
                raise ConflictError(
                    f"{board.name!r} is being written to, and this Redis user may not make its writers wait; "
                    "dump it as a user who may write, or when it is quiet"
                ) from None


async def _write(board: BoardContext, spool: IO[str], lock: Lock) -> bool:
    """Returns False if the board changed meanwhile, so that its keys may be from different instants."""
    writes = await raw_keys.last_writes(board, await board.known_layout())
    layout = await board.locate()
    contents, section = await raw_keys.contents(board, layout, lock), dump_format.Section()
    can_change = not lock.token and (layout.rules.leagues or {slot.kind for slot in contents.expiries} - _NEED_NO_LOCK)

    async def is_disturbed() -> bool:
        return bool(can_change) and await raw_keys.last_writes(board, layout) != writes

    async def write_profiles(players: Sequence[str]) -> None:
        for some in in_steps(players, raw_keys.STEP):
            if found := await _profiles(board, layout, some):
                spool.write(section.line({"profiles": found}))
            await lock.renew()

    spool.write(section.line(await _first_record(board, layout)))
    has_shared_profiles = not layout.rules.has_application_profiles and not layout.has_own_profiles
    seen: set[str] = set()
    for slot, expires in contents.expiries.items():
        async for page in raw_keys.items(board, slot.key(board.name), slot.type):
            items = unpack(pack(page))
            spool.write(section.line({**slot._asdict(), "expires": expires, "items": items}))
            await lock.renew()
            if has_shared_profiles and slot.kind in (SCORES, "bans", "members", "held"):
                players = [player for player in items[:: 1 if slot.type == "set" else 2] if player not in seen]
                await write_profiles(players)
                seen.update(players if layout.season or layout.rules.leagues else ())
            if has_shared_profiles and layout.rules.members:
                members = sorted(set(member_traces.members_in(slot.kind, page[1::2])) - seen)
                seen.update(members)
                await write_profiles(members)
        if await is_disturbed():
            return False
    if layout.has_own_profiles:
        await write_profiles(contents.profiles)
    spool.write(section.last_line())
    # A key that expired meanwhile has been read only in part.
    expiring = [slot.key(board.name) for slot, expires in contents.expiries.items() if expires]
    return all(await board.transport.pipeline([(b"EXISTS", key) for key in expiring])) and not await is_disturbed()


async def _first_record(board: BoardContext, layout: Layout) -> dict[str, object]:
    """Earlier releases refuse a kind of key that they do not know, but pass over a further field here."""
    record: dict[str, object] = {"board": board.name, "rules": layout.stored_rules}
    if not layout.stored_rules:
        record["own"] = bool(await scope.scored_in(board.transport, [board.name]))
    elif replaced := await board.transport.command(b"SMEMBERS", layout.board_key("replaced")):
        record["replaced"] = sorted(map(checks.decode, replaced))[: raw_keys.STEP]
    return record


async def _profiles(board: BoardContext, layout: Layout, players: Sequence[str]) -> dict[str, object]:
    """Most large boards have no profiles. One EXISTS shows that a page has none, unless the server is sharded."""
    if not board.transport.sharded:
        exists = b"EXISTS", *map(layout.profile_key, players)
        if await board.transport.pipeline([exists], ignoring=("CROSSSLOT",)) == [0]:
            return {}
    found = await profiles.read(board, layout, players)
    return {player: profile for player, profile in zip(players, found, strict=True) if profile}
