"""Lists a team's members, and bans, erases or renames one."""

from functools import partial

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId, encode
from leaderboard.model.errors import ConflictError
from leaderboard.model.log import LEAVE, Logged
from leaderboard.model.packing import unpack
from leaderboard.model.results import Member
from leaderboard.model.rules import MEMBER_MARK
from leaderboard.operations.history.logs import Logs
from leaderboard.operations.players import profiles, traces
from leaderboard.operations.players.member_traces import find, rewrite
from leaderboard.operations.players.traces import LATEST, Task
from leaderboard.scoring import guilds
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import Slot
from leaderboard.storage.layout import Layout

_IDS = Task("ids", Slot("ids")), Task("ids", Slot("ids-old"))
_BAN = Task("ban", Slot("bans"))


async def listed(board: BoardContext, team: PlayerId) -> list[Member]:
    layout, packed = await board.run(scripts.TEAM_MEMBERS, {"player": checks.existing_id(team, "a team's id")})
    return guilds.listed(unpack(encode(packed)), layout.rules) if packed else []


async def is_banned(board: BoardContext, member: str) -> bool:
    return await traces.is_banned(board, MEMBER_MARK + member)


async def banned(board: BoardContext) -> set[str]:
    return {each.removeprefix(MEMBER_MARK) for each in await traces.bans(board) if each.startswith(MEMBER_MARK)}


async def set_ban(board: BoardContext, member: str, wanted: bool, dry_run: bool = False) -> bool:
    """Returns whether there was anything to do, as there is after a call that was cut short."""
    changes = await is_banned(board, member) != wanted
    if dry_run:
        return changes or bool(await find(board, member if wanted else MEMBER_MARK + member))
    command = "SADD" if wanted else "SREM", _BAN.slot.key(board.name), encode(MEMBER_MARK + member)
    await board.transport.write([command], subject=board.name)
    return await follow_ban(board, member) or changes


async def follow_ban(board: BoardContext, member: str) -> bool:
    """Marks the member's id in the records and logs if they are banned, and unmarks it if not."""
    has_changed, marked = False, MEMBER_MARK + member
    while True:
        was_banned = await is_banned(board, member)
        old, new = (member, marked) if was_banned else (marked, member)
        has_changed |= bool(await rewrite(board, old, new))
        # Another client may have banned or unbanned them meanwhile.
        if was_banned == await is_banned(board, member):
            return has_changed


async def erase(board: BoardContext, member: str, dry_run: bool) -> set[str]:
    """Returns the kinds of key, as `traces.KINDS` names them, that held the member."""
    marked = MEMBER_MARK + member
    kinds = await rewrite(board, member, None, dry_run) | await rewrite(board, marked, None, dry_run)
    if await is_banned(board, member):
        kinds.add("bans")
        await traces.scrub(board, [] if dry_run else [_BAN], marked)
    return kinds | {slot.kind for slot in await traces.scrub(board, _IDS, marked, dry_run=dry_run)}


async def is_there(board: BoardContext, member: str) -> bool:
    return await is_banned(board, member) or bool(await find(board, member))


async def check_is_no_member(board: BoardContext, layout: Layout, id: str, call: str) -> None:
    """Refuses a board's call, which acts on teams, for an id that only a member has. `call` is the one for members."""
    owner = board.owner(layout)
    if layout.rules.members and not (await traces.find(owner, id)).found and await is_there(owner, id):
        raise ConflictError(f"{id!r} is a member on {layout.owner!r}, and not a team; use {call}")


async def rename(board: BoardContext, old: str, new: str, dry_run: bool) -> bool:
    """A ban of either id holds for the merged account."""
    if not await is_there(board, old):
        return False
    if (layout := await board.locate()).rules.history and layout.rules.mode != "add":
        await _check_can_merge(board, old, new)
    if dry_run:
        return True
    await traces.scrub(board, _IDS, MEMBER_MARK + old, MEMBER_MARK + new)
    if layout.has_own_profiles and not (await traces.find(board, old)).found:
        await profiles.hand_over(board.transport, layout.rules.profiles, old, new, deletes=True)
    if await is_banned(board, old) or await is_banned(board, new):
        await set_ban(board, new, True)
        await set_ban(board, old, True)
        await rewrite(board, MEMBER_MARK + old, MEMBER_MARK + new)
        await traces.scrub(board, [_BAN], MEMBER_MARK + old)
    else:
        await rewrite(board, old, new)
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
