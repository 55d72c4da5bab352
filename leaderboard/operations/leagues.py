"""Which league of a game a player belongs to."""

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext


async def league_of(game: BoardContext, player: PlayerId) -> str | None:
    _, league = await game.run(scripts.LEAGUE_OF, {"player": checks.existing_id(player)})
    return league or None


async def assign(game: BoardContext, player: PlayerId, league: str) -> None:
    request = {"player": checks.new_id(player), "league": checks.new_id(league, "a league's name")}
    await game.run(scripts.ASSIGN, request)
