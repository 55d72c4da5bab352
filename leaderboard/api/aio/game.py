"""A game of leagues, for asyncio code."""

from leaderboard.api import operations
from leaderboard.api.aio.board import AsyncLeaderboard
from leaderboard.model.checks import PlayerId
from leaderboard.model.results import Move
from leaderboard.model.rules import HALL


class AsyncGame(AsyncLeaderboard):
    """Leagues and their hall of fame, for asyncio code. Make one with `create(leagues=[...])`.

    It has every call of a board. A call about one player uses that player's league or, in a game with cohorts, their
    cohort. Other reads use the hall.
    """

    _in_game = True

    def league(self, name: str) -> AsyncLeaderboard:
        """The board of the league `name`, in this game's season. It does not reach the server.

        Raises:
            InvalidInputError: The name is too long. If the game has no such league, the board's calls raise this.
        """
        return AsyncLeaderboard._of(self._board.league(name))

    @property
    def hall(self) -> AsyncLeaderboard:
        """The hall of fame, as a board to read."""
        return self.league(HALL)

    def cohort(self, league: str, number: int) -> AsyncLeaderboard:
        """The cohort with this `number`, from 1, in `league`, as a board to read. It does not reach the server.

        Raises:
            InvalidInputError: The number is not a whole number from 1.
        """
        return AsyncLeaderboard._of(operations.leagues.cohort(self._board, league, number))

    async def cohort_of(self, player: PlayerId) -> AsyncLeaderboard | None:
        """The cohort of `player`, as a board to read, or None before their first score.

        The board stays on this season when the next one begins.

        Raises:
            InvalidInputError: The id is unusable.
            ConflictError: The game has not been created, or is not played in cohorts.
        """
        found = await operations.leagues.cohort_of(self._board, player)
        return AsyncLeaderboard._of(found) if found else None

    async def cohorts(self) -> list[AsyncLeaderboard]:
        """Every cohort of this season, as boards to read, the highest league first. They stay on this season.

        Raises:
            ConflictError: The game has not been created, or is not played in cohorts.
        """
        return list(map(AsyncLeaderboard._of, await operations.leagues.cohorts(self._board)))

    async def moves(self) -> list[Move]:
        """Who went up and down at the end of this season. For the current season, who would if it ended now.

        The highest league comes first. Banned players are left out.

        Raises:
            ConflictError: Another client changed the rules meanwhile.
        """
        return await operations.leagues.moves(self._board)

    async def league_of(self, player: PlayerId) -> str | None:
        """The league that takes the scores of `player`, or None for a newcomer. In a past season, the one played in.

        Raises:
            InvalidInputError: The id is unusable.
            ConflictError: The game has not been created.
        """
        return await operations.leagues.league_of(self._board, player)

    async def assign(self, player: PlayerId, league: str) -> None:
        """Send the future scores of `player` to `league`. Earlier scores stay where they are.

        Raises:
            InvalidInputError: The id is unusable, or there is no such league.
            ConflictError: The game has not been created or has ended, or this is a past season.
        """
        await operations.leagues.assign(self._board, player, league)

    async def rebuild_hall(self) -> None:
        """Rebuild this season's hall from the leagues, as after another program's writes to the leagues.

        It is built aside in small steps. Reads go on meanwhile, and the game's writers wait.

        Raises:
            ConflictError: The game has not been created.
        """
        await operations.repair.rebuild_hall(self._board)
