"""What belongs to one event loop. Its connections are useless on any other, so they are closed when it ends.

Connections and tasks refer to their loop. So the loop itself holds them, through its `LoopState`, and one that is
dropped without being closed can be garbage collected along with them.
"""

import asyncio
import contextlib
from collections.abc import AsyncGenerator
from typing import Any
from weakref import WeakKeyDictionary, WeakSet, ref

from leaderboard.transport import borrowing, faults
from leaderboard.transport.endpoint import is_cluster

_ATTRIBUTE = "_ranktop_state"
_loops: set[ref[asyncio.AbstractEventLoop]] = set()
"""Every loop that has a state. When one has been closed, the next new loop cleans up after it."""
_recent: dict[asyncio.AbstractEventLoop, "LoopState"] = {}
"""The latest loop, and the loops that were running when it came. They are kept alive for that clean-up."""
_borrowers: WeakKeyDictionary[Any, object] = WeakKeyDictionary()
"""For each caller's pool or cluster client, the token of the loop whose connections it holds."""


class LoopState:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.connections: WeakSet[Any] = WeakSet()
        """The library's own connections, as opposed to borrowed ones."""
        self.held_for: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()
        """What each pool or transport keeps on this loop."""
        self._loop, self._token, self._ended = loop, object(), False
        self._may_borrow: WeakKeyDictionary[Any, bool] = WeakKeyDictionary()
        # The only hook that a loop has for its end: `asyncio.run` closes the generators that have been started.
        self._hook = self._clean_up_at_end()
        with contextlib.suppress(StopIteration):
            self._hook.asend(None).send(None)

    def may_borrow_from(self, client: Any) -> bool:
        """A caller's client serves the loop that used it first, until that loop has ended in good order."""
        lender = _lender_of(client)
        if (allowed := self._may_borrow.get(lender)) is None:
            is_free = all(map(borrowing.is_free_for_this_loop, _pools_of(lender)))
            allowed = self._may_borrow[lender] = is_free and _borrowers.setdefault(lender, self._token) is self._token
        return allowed

    def stop_borrowing_from(self, client: Any) -> None:
        self._may_borrow[_lender_of(client)] = False

    async def _clean_up_at_end(self) -> AsyncGenerator[None]:
        try:
            yield
        finally:
            if not self._ended:
                for connection in list(self.connections):
                    await connection.close()
                for lender in list(self._may_borrow):
                    if _borrowers.get(lender) is self._token:
                        await self._give_back(lender)
                self._end()

    async def _give_back(self, lender: Any) -> None:
        for pool in filter(borrowing.is_free_for_this_loop, _pools_of(lender)):
            with contextlib.suppress(*faults.FAULTS):
                await borrowing.disconnect_idle(pool)
        del _borrowers[lender]

    def _clean_up_late(self) -> None:
        """For a loop that was closed without running `_clean_up_at_end`, and can run nothing more."""
        for connection in list(self.connections):
            connection.abort()
        self._end()
        with contextlib.suppress(StopIteration):
            self._hook.aclose().send(None)

    def _end(self) -> None:
        self._ended = True
        self.held_for.clear()
        _recent.pop(self._loop, None)
        _loops.discard(ref(self._loop))
        vars(self._loop).pop(_ATTRIBUTE, None)


def current() -> LoopState:
    loop = asyncio.get_running_loop()
    return _recent.get(loop) or _turn_to(loop)


def _turn_to(loop: asyncio.AbstractEventLoop) -> LoopState:
    for reference in _loops.copy():
        if (other := reference()) and not other.is_running():
            _recent.pop(other, None)
            if other.is_closed() and (left := vars(other).pop(_ATTRIBUTE, None)):
                left._clean_up_late()
    _loops.add(ref(loop, _loops.discard))
    state = _recent[loop] = vars(loop)[_ATTRIBUTE] = vars(loop).get(_ATTRIBUTE) or LoopState(loop)
    return state


def _lender_of(client: Any) -> Any:
    return client if is_cluster(client) else client.connection_pool


def _pools_of(lender: Any) -> list[Any]:
    if is_cluster(lender):
        return [*lender.get_nodes(), *lender.nodes_manager.startup_nodes.values()]
    sentinels = lender.sentinel_manager.sentinels if hasattr(lender, "sentinel_manager") else []
    return [lender, *(sentinel.connection_pool for sentinel in sentinels)]
