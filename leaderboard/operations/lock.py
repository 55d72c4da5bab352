"""Keeps a board's scores still while something is built from them. Reads go on, and other writes wait."""

import os
import time
from typing import Self

from leaderboard.model.errors import LockLostError, UnavailableError
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext

FOR_STAGING = "staging:"
"""The purpose of a lock that bans need not wait for, since the changeover reads them."""
_RENEW_AFTER = 1.0


class Lock:
    """Each write that carries `token` renews it. Ten seconds after the last, it lapses and such writes are refused."""

    def __init__(self, owner: BoardContext, purpose: str = "") -> None:
        self._owner, self._purpose = owner, purpose
        self.token: str | None = None
        """None until `take` is called, and again when the block ends and frees the lock."""
        self._renewed_at = 0.0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        if self.token and not isinstance(error, UnavailableError):
            token, self.token = self.token, None
            await self._owner.run(scripts.UNLOCK, {"token": token})

    async def take(self) -> None:
        """Waits for as long as another client holds the lock."""
        if self.token is None:
            self.token = self._purpose + os.urandom(12).hex()
            await self._owner.run(scripts.LOCK, {"token": self.token})
            self._renewed_at = time.monotonic()

    async def is_held(self) -> bool:
        try:
            await self._renew_now()
        except LockLostError:
            return False
        return True

    async def renew(self) -> None:
        """Call it often during work that makes no writes."""
        if self.token and time.monotonic() - self._renewed_at > _RENEW_AFTER:
            await self._renew_now()

    async def _renew_now(self) -> None:
        await self._owner.run(scripts.LOCK, {"lock": self.token})
        self._renewed_at = time.monotonic()
