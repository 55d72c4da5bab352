"""Lists a team's members, and bans, erases or renames one.

No index leads from a member to their teams, so that work searches every team and the history.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import msgpack

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId, encode
from leaderboard.model.errors import ConflictError
from leaderboard.model.log import LEAVE, Base, Logged
from leaderboard.model.packing import pack, unpack
from leaderboard.model.records import from_kept, to_kept, to_stored
from leaderboard.model.results import Member
from leaderboard.model.rules import MEMBER_MARK
from leaderboard.operations.copying import raw_keys
from leaderboard.operations.history.logs import Logs
from leaderboard.operations.lock import Lock, with_lock
from leaderboard.operations.managing import retention
from leaderboard.operations.players import traces
from leaderboard.operations.players.scope import Scope
from leaderboard.operations.players.traces import LATEST, Task
from leaderboard.operations.reading import seasons
from leaderboard.scoring import guilds
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import SCORES, Slot
from leaderboard.storage.layout import Layout

_IDS = Task("ids", Slot("ids")), Task("ids", Slot("ids-old"))
_BAN = Task("ban", Slot("bans"))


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


async def listed(board: BoardContext, team: PlayerId) -> list[Member]:
    layout, packed = await board.run(scripts.TEAM_MEMBERS, {"player": checks.existing_id(team, "a team's id")})
    return guilds.listed(unpack(encode(packed)), layout.rules) if packed else []


async def find(board: BoardContext, member: str) -> list[Trace]:
    """In every kept season."""
    (layout, labels), found, wanted = await seasons.past(board), list[Trace](), encode(member)
    for season in (layout, *map(layout.in_season, labels)):
        for kind, members_in in _MEMBERS_IN.items():
            async for page in raw_keys.items(board, season.season_key(kind), "hash"):
                for team, value in zip(page[::2], page[1::2], strict=True):
                    if wanted in value and member in members_in(value):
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


async def boards_of_member(scope: Scope, id: str) -> set[str]:
    """The boards with members on which the id is a member's. If the call names no others, it may be a team's."""

    async def has_team(board: BoardContext) -> object:
        return (await traces.find(board, id)).found

    async def has_member(board: BoardContext) -> object:
        return await is_banned(board, id) or await find(board, id)

    names, names_only_teams = await scope.of_teams()
    if not (names_only_teams and await scope.changed(sorted(names), has_team, "could not be read")):
        return names
    if await scope.changed(sorted(names), has_member, "could not be read"):
        raise ConflictError(
            f"{id!r} is both a team and a member; for the team, name each board by itself, and for the member name "
            "a board of players as well"
        )
    return set()


async def is_banned(board: BoardContext, member: str) -> bool:
    return bool(await traces.holding(board, [_BAN.slot], MEMBER_MARK + member))


async def ban(board: BoardContext, member: str, dry_run: bool) -> bool:
    """Their scores stay in the teams' records, under a marked id that counts for nothing."""
    is_new = not await is_banned(board, member)
    if not dry_run:
        await board.transport.write(
            [("SADD", _BAN.slot.key(board.name), encode(MEMBER_MARK + member))], subject=board.name
        )
        await _rewrite(board, member, MEMBER_MARK + member)
    return is_new


async def unban(board: BoardContext, member: str, dry_run: bool) -> bool:
    if (was_banned := await is_banned(board, member)) and not dry_run:
        await _rewrite(board, MEMBER_MARK + member, member)
        await traces.scrub(board, [_BAN], MEMBER_MARK + member)
    return was_banned


async def erase(board: BoardContext, member: str, dry_run: bool) -> set[str]:
    """Returns the kinds of key, as `traces.KINDS` has them, in which they were."""
    kinds = await _rewrite(board, member, None, dry_run)
    if await is_banned(board, member):
        kinds |= {"bans", *await _rewrite(board, MEMBER_MARK + member, None, dry_run)}
        await traces.scrub(board, [] if dry_run else [_BAN], MEMBER_MARK + member)
    return kinds | {slot.kind for slot in await traces.scrub(board, _IDS, MEMBER_MARK + member, dry_run=dry_run)}


async def rename(board: BoardContext, old: str, new: str, dry_run: bool) -> bool:
    """A ban of either holds for the merged account."""
    bans = [await is_banned(board, each) for each in (old, new)]
    if (await board.locate()).rules.mode != "add":
        await _check_can_merge(board, old, new)
    if not (bans[0] or await find(board, old)):
        return False
    if dry_run:
        return True
    await traces.scrub(board, _IDS, MEMBER_MARK + old, MEMBER_MARK + new)
    if any(bans):
        await ban(board, new, False)
        await ban(board, old, False)
        await _rewrite(board, MEMBER_MARK + old, MEMBER_MARK + new)
        await traces.scrub(board, [_BAN], MEMBER_MARK + old)
    else:
        await _rewrite(board, old, new)
    # For the scores that have come meanwhile.
    await traces.scrub(board, _IDS, MEMBER_MARK + old, MEMBER_MARK + new)
    return True


async def _check_can_merge(board: BoardContext, old: str, new: str) -> None:
    """Where scores do not add up, a replay of the one account's transfer would take the other's score along."""
    teams = {each: set[tuple[str | None, str]]() for each in (old, new)}
    left = set[tuple[str | None, str]]()

    def search(season: str | None, page: list[Logged]) -> None:
        for entry in page:
            if (member := entry.detail("member", "").removeprefix(MEMBER_MARK)) in teams and not entry.void:
                teams[member].add(team := (season, entry.player))
                left.update([team] * (entry.mode == LEAVE))

    logged: dict[str | None, Layout] = {}
    for member in teams:
        for each in (*await find(board, member), *await find(board, MEMBER_MARK + member)):
            teams[member].add((each.season.label, each.team))
            logged |= {each.season.label: each.season} if each.kind == LATEST else {}
    for label, season in logged.items():
        await Logs(board, season).read_through(1, partial(search, label))
    for _, team in left & teams[old] & teams[new]:
        raise ConflictError(
            f"{old!r} and {new!r} have both scored for {team!r} on {board.name!r}, and one has left it; "
            "undo that transfer, merge them, and make it again"
        )


async def _rewrite(board: BoardContext, old: str, new: str | None, dry_run: bool = False) -> set[str]:
    """Puts the new id, or none, in the old one's place in every record and log. Returns the kinds of those."""
    if not dry_run and (await board.locate()).retirement_due:
        await retention.retire(board)
    kinds = set[str]()
    for _ in range(traces.PASSES + 1):
        found = await find(board, old)
        kinds |= {LATEST if each.kind.startswith("log") else SCORES for each in found}
        if dry_run or not found:
            return kinds
        await with_lock(board, partial(_change, board, found, old, new))
    raise ConflictError(f"{old!r} keeps coming back on {board.name!r}; stop their scores first")


async def _change(board: BoardContext, found: Sequence[Trace], old: str, new: str | None, lock: Lock) -> None:
    await lock.take()
    for each in found:
        if each.team:
            await _change_team(Logs(board, each.season, lock), each, old, new)
    await lock.hold_only_replays()
    logs = [Task("member_log", Slot(LATEST, None, each.season.label)) for each in found if not each.team]
    await traces.scrub(board, logs, old, new, lock)


async def _change_team(logs: Logs, trace: Trace, old: str, new: str | None) -> None:
    """It reads the record again, now that the lock is held."""
    (season, kind, team), rules = trace, logs.rules
    value = await logs.owner.transport.command(b"HGET", season.season_key(kind), encode(team))
    if not (value and old in (members := _MEMBERS_IN[kind](value))):
        return
    record = guilds.with_new_id(members, old, new, rules)
    if kind == "log-bases":
        base = Base.of(checks.decode(value))._replace(record=to_kept(record, rules))
        request = {"set": 1, "late": {}, "void": [], "kept_from": "0-0", "begins": 0, "trimmed": 0}
        revision = (await logs.state()).revision
        await logs.run(scripts.TRIM, request | {"bases": {1: [team, base.packed()]}, "revision": revision})
    elif kind == "held":
        hold = unpack(value) | {"record": to_kept(record, rules)}
        await logs.run(scripts.FOLLOW_UP, {"rows": [{"player": team, "hold": hold}]})
    else:
        await logs.run(scripts.FOLLOW_UP, {"rows": [{"player": team, "record": to_stored(record, rules)}]})
