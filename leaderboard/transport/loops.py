"""What belongs to one event loop. Its connections are useless on any other, so they are closed when it ends."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from leaderboard.transport import borrowing, faults
from leaderboard.transport.endpoint import is_cluster

_states: dict[asyncio.AbstractEventLoop, "LoopState"] = {}
_borrowers: WeakKeyDictionary[Any, "LoopState"] = WeakKeyDictionary()
"""For each caller's pool or cluster client, the loop whose connections it holds."""


class LoopState:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.ended = False
        self.connections: WeakSet[Any] = WeakSet()
        """The library's own."""
        self._lenders: WeakSet[Any] = WeakSet()
        # The only hook that a loop has for its end: `asyncio.run` closes the generators that have been started.
        self._hook = self._clean_up_at_end(loop)
        with contextlib.suppress(StopIteration):
            self._hook.asend(None).send(None)

    def may_borrow_from(self, client: Any) -> bool:
        """A caller's client serves one loop, until that loop has ended in good order."""
        lender = client if is_cluster(client) else client.connection_pool
        if lender not in self._lenders and _borrowers.setdefault(lender, self) is self:
            self._lenders.add(lender)
        return lender in self._lenders

    async def _clean_up_at_end(self, loop: asyncio.AbstractEventLoop) -> AsyncGenerator[None]:
        try:
            yield
        finally:
            if not self.ended:
                for connection in list(self.connections):
                    await connection.close()
                for lender in list(self._lenders):
                    for pool in _pools_of(lender):
                        with contextlib.suppress(*faults.FAULTS):
                            await borrowing.disconnect_idle(pool)
                    del _borrowers[lender]
                self.ended = True
                del _states[loop]

    def _clean_up_late(self) -> None:
        """For a loop that was closed without that hook, and can run nothing more."""
        self.ended = True
        for connection in list(self.connections):
            connection.close_without_loop()
        with contextlib.suppress(StopIteration):
            self._hook.aclose().send(None)


def current() -> LoopState:
    loop = asyncio.get_running_loop()
    if loop not in _states:
        for other in list(_states):
            if other.is_closed() and (state := _states.pop(other, None)):
                state._clean_up_late()
        _states[loop] = LoopState(loop)
    return _states[loop]


def _pools_of(lender: Any) -> list[Any]:
    if is_cluster(lender):
        return [*lender.get_nodes(), *lender.nodes_manager.startup_nodes.values()]
    sentinels = lender.sentinel_manager.sentinels if hasattr(lender, "sentinel_manager") else []
    return [lender, *(sentinel.connection_pool for sentinel in sentinels)]
