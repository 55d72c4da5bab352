# Generated from ../aio/game.py by `make format`. Edit that file, not this one.
"""A game of leagues, for blocking code."""

from leaderboard.api import operations
from leaderboard.api.blocking.board import Leaderboard
from leaderboard.model.checks import PlayerId
from leaderboard.model.results import Move
from leaderboard.model.rules import HALL
from leaderboard.transport.blocking import run


class Game(Leaderboard):
    """Leagues and their hall of fame, for blocking code. Make one with `create(leagues=[...])`.

    It has every call of a board. A call about one player uses that player's league or, in a game with cohorts, their
    cohort. Other reads use the hall.
    """

    _in_game = True

    def league(self, name: str) -> Leaderboard:
        """The board of the league `name`, in this game's season. It does not reach the server.

        Raises:
            InvalidInputError: The name is too long. If the game has no such league, the board's calls raise this.
        """
        return Leaderboard._of(self._board.league(name))

    @property
    def hall(self) -> Leaderboard:
        """The hall of fame, as a board to read."""
        return self.league(HALL)

    def cohort(self, league: str, number: int) -> Leaderboard:
        """The cohort with this `number`, from 1, in `league`, as a board to read. It does not reach the server.

        Raises:
            InvalidInputError: The number is not a whole number from 1.
        """
        return Leaderboard._of(operations.leagues.cohort(self._board, league, number))

    def cohort_of(self, player: PlayerId) -> Leaderboard | None:
        """The cohort of `player`, as a board to read, or None before their first score.

        The board stays on this season when the next one begins.

        Raises:
            InvalidInputError: The id is unusable.
            ConflictError: The game has not been created, or is not played in cohorts.
        """
        found = run(operations.leagues.cohort_of(self._board, player))
        return Leaderboard._of(found) if found else None

    def cohorts(self) -> list[Leaderboard]:
        """Every cohort of this season, as boards to read, the highest league first. They stay on this season.

        Raises:
            ConflictError: The game has not been created, or is not played in cohorts.
        """
        return list(map(Leaderboard._of, run(operations.leagues.cohorts(self._board))))

    def moves(self) -> list[Move]:
        """Who went up and down at the end of this season. For the current season, who would if it ended now.

        The highest league comes first. Banned players are left out.

        Raises:
            ConflictError: Another client changed the rules meanwhile.
        """
        return run(operations.leagues.moves(self._board))

    def league_of(self, player: PlayerId) -> str | None:
        """The league that takes the scores of `player`, or None for a newcomer. In a past season, the one played in.

        Raises:
            InvalidInputError: The id is unusable.
            ConflictError: The game has not been created.
        """
        return run(operations.leagues.league_of(self._board, player))

    def assign(self, player: PlayerId, league: str) -> None:
        """Send the future scores of `player` to `league`. Earlier scores stay where they are.

        Raises:
            InvalidInputError: The id is unusable, or there is no such league.
            ConflictError: The game has not been created or has ended, or this is a past season.
        """
        run(operations.leagues.assign(self._board, player, league))

    def rebuild_hall(self) -> None:
        """Rebuild this season's hall from the leagues, as after another program's writes to the leagues.

        It is built aside in small steps. Reads go on meanwhile, and the game's writers wait.

        Raises:
            ConflictError: The game has not been created.
        """
        run(operations.repair.rebuild_hall(self._board))
