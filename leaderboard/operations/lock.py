"""Keeps a board's scores still while something is built from them. Reads go on, and other writes wait."""

import os
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Self, TypeVar

from leaderboard.model.errors import ConflictError, LeaderboardError, LockLostError, UnavailableError
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext

T = TypeVar("T")

FOR_STAGING = "staging:"
"""The purpose of a lock that bans need not wait for, since the changeover reads the bans."""
_RENEW_AFTER = 1.0
_MOST_LAPSES = 3
_LOSSES_WITHOUT_LOCK = 6
_LONGEST_PAUSE = 0.025


class Lock:
    """Each write that carries `token` renews the lock. After ten idle seconds it lapses, and such writes fail."""

    def __init__(self, owner: BoardContext, purpose: str = "") -> None:
        self._owner, self._purpose = owner, purpose
        self.token: str | None = None
        """None until `take` is called, and again when the block ends and frees the lock."""
        self._renewed_at = 0.0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        if not isinstance(error, UnavailableError):
            await self.release()

    async def release(self) -> None:
        token, self.token = self.token, None
        if token:
            await self._owner.run(scripts.UNLOCK, {"token": token})

    async def take(self) -> None:
        """Waits for as long as another client holds the lock."""
        if self.token is None:
            self.token = self._purpose + os.urandom(12).hex()
            await self._owner.run(scripts.TAKE_LOCK, {"token": self.token})
            self._renewed_at = time.monotonic()

    async def give_way(self, losses: int) -> None:
        """Backs off after lost races, and at last takes the lock. Free retries let one writer starve the others."""
        if losses >= _LOSSES_WITHOUT_LOCK:
            await self.take()
        elif losses % 2 == 0:
            # The try after a pause only learns the new records, so the next try follows without a pause.
            await self._owner.transport.sleep(random.uniform(0, _LONGEST_PAUSE))

    async def hold_only_replays(self) -> None:
        """If the lock is held, lets other writes go on, except those that depend on the history or take the lock."""
        if self.token:
            await self._owner.run(scripts.LOCK, {"lock": self.token, "token": (narrower := f"log:{self.token}")})
            self.token = narrower

    async def is_held(self) -> bool:
        try:
            await self.confirm()
        except LockLostError:
            return False
        return True

    async def renew(self) -> None:
        """Call it often during work that makes no writes."""
        if self.token and time.monotonic() - self._renewed_at > _RENEW_AFTER:
            await self.confirm()

    async def confirm(self) -> None:
        """Renews the lock at once. Raises LockLostError if it has lapsed."""
        await self._owner.run(scripts.LOCK, {"lock": self.token})
        self._renewed_at = time.monotonic()


class WritersLock(Lock):
    """For one write that may have to be sent several times."""

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        # The write may have counted, so no error may take the place of its reply. A lock that is not freed lapses.
        with suppress(LeaderboardError):
            await super().__aexit__(kind, error, traceback)

    def note_lapse(self, error: LockLostError) -> None:
        """The write goes on without the lock. If this lock was not taken, the one that lapsed is the caller's."""
        if not self.token:
            raise error
        self.token = None


async def with_lock(owner: BoardContext, work: Callable[[Lock], Awaitable[T]]) -> T:
    """Runs work that is safe to repeat, and that takes the lock if it needs to. If the lock lapses, runs it again."""
    for _ in range(_MOST_LAPSES):
        with suppress(LockLostError):
            async with Lock(owner) as lock:
                return await work(lock)
    raise ConflictError(f"the work on {owner.name!r} keeps being held up, and is not finished; repeat the call")
