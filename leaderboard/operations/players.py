"""Removing, banning and unbanning a player."""

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId
from leaderboard.model.errors import LeaderboardError
from leaderboard.operations import stored
from leaderboard.operations.lock import FOR_STAGING
from leaderboard.operations.seasons import run_in_past_seasons
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext


async def remove(board: BoardContext, player: PlayerId) -> bool:
    _, removed = await board.run(scripts.REMOVE, {"player": checks.existing_id(player)})
    return bool(removed)


async def ban(board: BoardContext, player: PlayerId) -> bool:
    request = {"player": checks.existing_id(player), "passes": FOR_STAGING}
    owner = board.owner(await board.locate())
    # The current season goes first, so that the player can add nothing while the past ones are dealt with.
    layout, is_new = await owner.run(scripts.BAN, request)
    if layout.season:
        try:
            await run_in_past_seasons(owner, scripts.BAN, request)
        except LeaderboardError as error:
            error.args = (f"the player is banned, but shows in past seasons until you repeat the ban: {error}",)
            raise
    return bool(is_new)


async def unban(board: BoardContext, player: PlayerId) -> bool:
    request = {"player": checks.existing_id(player)}
    layout = await board.locate()
    owner = board.owner(layout)
    # The current season lifts the ban, so it goes last. An unban that is cut short can then be repeated.
    if layout.season:
        await run_in_past_seasons(owner, scripts.UNBAN, request)
    _, lifted = await owner.run(scripts.UNBAN, request)
    return bool(lifted)


async def bans(board: BoardContext) -> list[str]:
    key = (await board.locate()).board_key("bans")
    return sorted({checks.decode(player) async for page in stored.items(board, key, "set") for player in page})
