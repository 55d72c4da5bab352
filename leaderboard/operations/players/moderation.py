"""Removing, banning and unbanning a player."""

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId
from leaderboard.model.errors import LeaderboardError
from leaderboard.model.rules import MEMBER_MARK
from leaderboard.operations.lock import FOR_STAGING
from leaderboard.operations.opponents import follow_ups
from leaderboard.operations.players import team_members, traces
from leaderboard.operations.players.scope import Scope
from leaderboard.operations.reading import seasons
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import Slot


async def remove(board: BoardContext, player: PlayerId) -> bool:
    layout, removed = await board.run(scripts.REMOVE, {"player": (player := checks.existing_id(player))})
    if not removed:
        call = f"`ranktop ban` or `ranktop erase` (in Python, transfer({player!r}, team, None) takes a member out)"
        await team_members.check_is_no_member(board, layout, player, call)
    await follow_ups.finish(board, layout)
    return bool(removed)


async def ban(board: BoardContext, player: PlayerId, *, refuses_member: bool = True) -> bool:
    request = {"player": (player := checks.existing_id(player)), "passes": FOR_STAGING}
    owner = board.owner(layout := await board.locate())
    if refuses_member:
        await team_members.check_is_no_member(board, layout, player, f"server.ban({player!r}, boards={owner.name!r})")
    # The current season goes first, so that the player can add nothing while the other seasons are dealt with.
    first, is_new = await owner.run(scripts.BAN, request)
    await follow_ups.finish(owner, first)
    if first.season:
        try:
            layout, labels = await seasons.past(owner)
            # If the season has turned, the new one may be a rolling window that has the player's scores.
            others = [label for label in (layout.label, *labels) if label and label != first.label]
            await owner.run_in_seasons(layout, others, scripts.BAN, request)
            await follow_ups.finish(owner, layout, others)
        except LeaderboardError as error:
            error.args = (f"the player is banned, but shows in past seasons until you repeat the ban: {error}",)
            raise
    return bool(is_new)


async def unban(board: BoardContext, player: PlayerId) -> bool:
    request = {"player": (player := checks.existing_id(player))}
    layout = await board.locate()
    owner, labels = board.owner(layout), list[str]()
    if layout.rules.members and await team_members.is_banned(owner, player):
        await team_members.check_is_no_member(board, layout, player, f"server.unban({player!r}, boards={owner.name!r})")
    if layout.season:
        layout, labels = await seasons.past(owner)
        await owner.run_in_seasons(layout, labels, scripts.UNBAN, request)
    # The ban itself goes last, so that an unban which is cut short can be repeated.
    layout, lifted = await owner.in_season(layout.label).run(scripts.UNBAN, request | {"lifts": True})
    await follow_ups.finish(owner, layout, [layout.label, *labels])
    return bool(lifted)


async def ban_in(scope: Scope, player: PlayerId, dry_run: bool) -> list[str]:
    player = checks.existing_id(player)
    as_member = await scope.boards_of_member(player)

    async def changes(board: BoardContext) -> bool:
        if board.name in as_member:
            return await team_members.set_ban(board, player, True, dry_run)
        return not await traces.is_banned(board, player) if dry_run else await ban(board, player)

    return await scope.where(await scope.changeable(), changes, "may still show the player")


async def unban_in(scope: Scope, player: PlayerId, dry_run: bool) -> list[str]:
    player, changeable = checks.existing_id(player), {*scope.own, *scope.in_also(scope.metadata)}
    of_teams, names_only_teams = await scope.of_teams()

    async def changes(board: BoardContext) -> bool:
        if board.name in of_teams and not (names_only_teams and await traces.is_banned(board, player)):
            return await team_members.set_ban(board, player, False, dry_run)
        # A ban that came before the first score has put nothing aside, so lifting it changes no foreign set.
        if board.name not in changeable and await traces.holding(board, [Slot("parked")], player):
            return False
        return await traces.is_banned(board, player) and (dry_run or await unban(board, player))

    with_bans = [name for name in scope.with_metadata() if Slot("bans") in scope.metadata[name] or name in of_teams]
    return await scope.where(with_bans, changes, "may still ban the player")


async def bans(board: BoardContext) -> list[str]:
    found = await traces.bans(board.owner(await board.locate()))
    return sorted({player.removeprefix(MEMBER_MARK) for player in found})
