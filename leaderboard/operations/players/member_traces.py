"""Finds a member's id in a board's teams and logs, and takes it out or puts another in its place.

No index leads from a member to their teams, so this searches every team and the history.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import msgpack

from leaderboard.model import checks
from leaderboard.model.checks import encode
from leaderboard.model.errors import ConflictError
from leaderboard.model.log import Base, Logged
from leaderboard.model.packing import pack, unpack
from leaderboard.model.records import from_kept, to_kept, to_stored
from leaderboard.model.rules import MEMBER_MARK
from leaderboard.operations.copying import raw_keys
from leaderboard.operations.history.logs import Logs
from leaderboard.operations.lock import Lock, with_lock
from leaderboard.operations.managing import upkeep
from leaderboard.operations.players import traces
from leaderboard.operations.players.traces import LATEST, Task
from leaderboard.operations.reading import seasons
from leaderboard.scoring import guilds
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import SCORES, Slot
from leaderboard.storage.layout import Layout


def _of_kept(packed: Any) -> Any:
    return record.details if (record := from_kept(packed)) else {}


def _of_parked(value: bytes) -> Any:
    (values := msgpack.Unpacker(unicode_errors="surrogateescape")).feed(value)
    return _of_kept(checks.decode(pack(next(values)[0])))


_MEMBERS_IN: dict[str, Callable[[bytes], Any]] = {
    "team-members": unpack,
    "parked": _of_parked,
    "held": lambda value: _of_kept(unpack(value)["record"]),
    "log-bases": lambda value: _of_kept(Base.of(checks.decode(value)).record),
}
"""The hashes that hold teams' records: on the board, put aside by a ban, held by a freeze, and as bases."""


class Trace(NamedTuple):
    season: Layout
    kind: str
    team: str = ""
    """Empty for the log."""


async def find(board: BoardContext, member: str) -> list[Trace]:
    """Where the member's id is, in every kept season."""
    found, wanted = list[Trace](), encode(member)
    for season in await seasons.kept(board):
        for kind, members_of in _MEMBERS_IN.items():
            async for page in raw_keys.items(board, season.season_key(kind), "hash"):
                for team, value in zip(page[::2], page[1::2], strict=True):
                    if wanted in value and member in members_of(value):
                        found.append(Trace(season, kind, checks.decode(team)))
        if season.rules.history and await _is_in_log(Logs(board, season), member):
            found.append(Trace(season, LATEST))
    return found


async def _is_in_log(logs: Logs, member: str) -> bool:
    found = False

    def search(page: list[Logged]) -> None:
        nonlocal found
        found = found or any(entry.detail("member") == member for entry in page)

    await logs.read_through(1, search)
    return found


def members_in(kind: str, values: Sequence[bytes]) -> list[str]:
    """The members, banned or not, in some values of a key of this kind."""
    found = (member for value in values for member in _MEMBERS_IN[kind](value)) if kind in _MEMBERS_IN else ()
    return [member.removeprefix(MEMBER_MARK) for member in found]


async def rewrite(board: BoardContext, old: str, new: str | None, dry_run: bool = False) -> set[str]:
    """Replaces the old id in every record and log, or removes it. Returns the kinds of key that held it."""
    if not dry_run and (await board.locate()).retirement_due:
        await upkeep.retire_seasons(board)
    kinds = set[str]()
    for _ in range(traces.PASSES + 1):
        found = await find(board, old)
        kinds |= {LATEST if each.kind.startswith("log") else SCORES for each in found}
        if dry_run or not found:
            return kinds
        await with_lock(board, partial(_change, board, found, old, new))
    raise ConflictError(
        f"{old.removeprefix(MEMBER_MARK)!r} keeps coming back on {board.name!r}; stop their scores first"
    )


async def _change(board: BoardContext, found: Sequence[Trace], old: str, new: str | None, lock: Lock) -> None:
    await lock.take()
    for each in found:
        if each.team:
            await _change_team(Logs(board, each.season, lock), each, old, new)
    await lock.hold_only_replays()
    logs = [Task("member_log", Slot(LATEST, None, each.season.label)) for each in found if not each.team]
    await traces.scrub(board, logs, old, new, lock)


async def _change_team(logs: Logs, trace: Trace, old: str, new: str | None) -> None:
    """Reads the record again, now that the lock is held, and stores it with the new id."""
    (season, kind, team), rules = trace, logs.rules
    value = await logs.owner.transport.command(b"HGET", season.season_key(kind), encode(team))
    if not (value and old in (members := _MEMBERS_IN[kind](value))):
        return
    record = guilds.with_new_id(members, old, new, rules)
    if kind == "log-bases":
        base = Base.of(checks.decode(value))._replace(record=to_kept(record, rules))
        await logs.store_bases([(team, base)])
    elif kind == "held":
        hold = unpack(value) | {"record": to_kept(record, rules)}
        await logs.run(scripts.FOLLOW_UP, {"rows": [{"player": team, "hold": hold}]})
    else:
        await logs.run(scripts.FOLLOW_UP, {"rows": [{"player": team, "record": to_stored(record, rules)}]})
