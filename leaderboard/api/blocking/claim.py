# Generated from ../aio/claim.py by `make format`. Edit that file, not this one.
"""A worker's claim on a season that has ended, for blocking code."""

import weakref
from typing import Generic, Self, TypeVar

from leaderboard.api.observing import observed
from leaderboard.model.seasons import Season
from leaderboard.operations.managing.claims import Lease
from leaderboard.storage.context import BoardContext, Connection
from leaderboard.transport.blocking import run

BoardT = TypeVar("BoardT")


class Claim(Generic[BoardT]):
    """One worker's exclusive hold on a season, for blocking code. Get one from `claim_season`.

    As a context manager, it marks the season as done if the block ends normally, and otherwise releases it.
    The claim renews itself in the background. It lapses if the process dies, or if nothing refers to it any more.

    Attributes:
        name: The name of the board or game.
        season: The season that has ended. On a board without seasons it is "final", from 0 to the board's `ends`.
        board: The board or game, fixed on that season.
        attempt: 1, unless earlier claims on this season were released or have lapsed. Their work may be half done.
    """

    name: str
    season: Season
    board: BoardT
    attempt: int
    _lease: Lease
    _connection: Connection

    @classmethod
    def _of(cls, context: BoardContext, lease: Lease, board: BoardT) -> Self:
        claim = object.__new__(observed(cls) if context.connection.on_call else cls)
        claim.name, claim.season, claim.board, claim.attempt = context.name, lease.season, board, lease.attempt
        claim._lease, claim._connection = lease, context.connection
        weakref.finalize(claim, lease.stop_renewing)
        return claim

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on season {self.season.label} of {self.name!r}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error:
            run(self._lease.release())
        else:
            run(self._lease.mark_done())

    def done(self) -> None:
        """Mark the season as done, so that the job never gets it again. Only the first `done` or `release` counts.

        Raises:
            ClaimLostError: The claim could not be renewed in time, and another worker has taken the season.
            ConflictError: The season passed `keep` meanwhile.
        """
        run(self._lease.mark_done())

    def release(self) -> None:
        """Give the season back unfinished, for any worker of the job to claim at once.

        Raises:
            LeaderboardError: Only the errors of every call.
        """
        run(self._lease.release())
