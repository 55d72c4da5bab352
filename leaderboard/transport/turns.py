"""Has one client's callers take turns at the same records. Of many writers who race for one record, nearly all lose.

A turn only saves work. A write is just as right without one.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from leaderboard.model.errors import UnavailableError
from leaderboard.transport.retry import never_sent

T = TypeVar("T")

_LONGEST_WAIT = 1.0
"""For a thread. The earlier turn may be the thread's own, or one that a fork or a signal has left unfinished."""


class Turns:
    """For threads."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, Any] = {}

    async def take(self, names: Iterable[Hashable], work: Callable[[], Awaitable[T]]) -> T:
        """Does `work` after all earlier work that has any of these names. The work itself must take no turn."""
        deadline = time.monotonic() + _LONGEST_WAIT
        with (running := threading.Lock()), self._in_line(names, running) as earlier:
            for each in earlier:
                if each.acquire(timeout=max(0, deadline - time.monotonic())):
                    each.release()
            return await work()

    @contextmanager
    def _in_line(self, names: Iterable[Hashable], turn: object) -> Iterator[set[Any]]:
        own = dict.fromkeys(names, turn)
        earlier = set(map(self._latest.get, own)) - {None}
        try:
            self._latest.update(own)
            yield earlier
        finally:
            for name in own:
                if self._latest.get(name) is turn:
                    self._latest.pop(name, None)


class AsyncTurns(Turns):
    """For tasks. Each event loop has its own lines."""

    async def take(self, names: Iterable[Hashable], work: Callable[[], Awaitable[T]]) -> T:
        loop, fault = asyncio.get_running_loop(), None
        with self._in_line(((loop, name) for name in names), ended := loop.create_future()) as earlier:
            try:
                for each in earlier:
                    # The work would meet the same fault, and each caller in the line only after retries of its own.
                    if earlier_fault := await asyncio.shield(each):
                        raise never_sent(earlier_fault)
                outcome = await work()
                if isinstance(outcome, list):  # Calls that run side by side return their errors.
                    fault = next((each for each in outcome if isinstance(each, UnavailableError)), None)
                return outcome
            except UnavailableError as error:
                fault = error
                raise
            finally:
                ended.set_result(fault)
