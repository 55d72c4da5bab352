"""Has one client's callers take turns at the same records. Of many writers who race for one record, nearly all lose.

A turn only saves work. A write is just as right without one.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, TypeVar

from leaderboard.model.errors import UnavailableError

T = TypeVar("T")

_LONGEST_WAIT = 1.0
"""For a thread. The earlier turn may be the thread's own, or one that a fork or a signal has left unfinished."""


class Turns:
    """For threads."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, Any] = {}

    async def take(self, names: Sequence[Hashable], work: Callable[[], Awaitable[T]]) -> T:
        """Does `work` after all earlier work that has any of these names. The work itself must take no turn."""
        with (running := threading.Lock()):
            try:
                if earlier := self._join(names, running):
                    deadline = time.monotonic() + _LONGEST_WAIT
                    for each in earlier:
                        if each.acquire(timeout=max(0, deadline - time.monotonic())):
                            each.release()
                return await work()
            finally:
                self._leave(names, running)

    def _join(self, names: Sequence[Hashable], turn: object) -> set[Any]:
        """Returns the turns that come just before this one."""
        earlier = set()
        for name in names:
            if (last := self._latest.get(name, turn)) is not turn:
                earlier.add(last)
            self._latest[name] = turn
        return earlier

    def _leave(self, names: Sequence[Hashable], turn: object) -> None:
        for name in names:
            if self._latest.get(name) is turn:
                self._latest.pop(name, None)


class AsyncTurns(Turns):
    """For tasks. Each event loop has its own lines."""

    async def take(self, names: Sequence[Hashable], work: Callable[[], Awaitable[T]]) -> T:
        loop, is_down = asyncio.get_running_loop(), False
        names, ended = [(loop, name) for name in names], loop.create_future()
        try:
            for each in self._join(names, ended):
                if await asyncio.shield(each) and not ended.done():
                    # In an outage the line breaks up, or each caller would wait for the timeouts of all before.
                    ended.set_result(True)
            outcome = await work()
            # Calls that run side by side return their errors.
            is_down = isinstance(outcome, list) and any(isinstance(each, UnavailableError) for each in outcome)
            return outcome
        except UnavailableError:
            is_down = True
            raise
        finally:
            self._leave(names, ended)
            if not ended.done():
                ended.set_result(is_down)
