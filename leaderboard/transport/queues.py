"""Coalesces the writes of concurrent asyncio callers, so that they share a round trip and keep their order."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any

from leaderboard.model.errors import RebuildingError, UnavailableError
from leaderboard.transport.retry import DOUBT

LARGEST_GROUP = 128

SendGroup = Callable[[Any, list[Any]], Awaitable[list[Any]]]
"""Sends a group of writes to a target, and returns an outcome for each. It may leave the last ones unsent."""
_Waiting = list[tuple[Any, asyncio.Future[Any]]]


class WriteQueues:
    """A queue exists only while it has writes. Each event loop has its own."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, _Waiting] = {}
        self._tasks: dict[asyncio.Task[None], tuple[Hashable, _Waiting]] = {}

    def add(self, name: Hashable, write: Any, send: SendGroup, target: Any) -> asyncio.Future[Any]:
        """The outcome of `write`. It is sent after the earlier writes of the queue `name`, perhaps along with them."""
        loop = asyncio.get_running_loop()
        waiting = self._queues.get(key := (loop, name))
        if waiting is None:
            waiting = self._queues[key] = []
            task = loop.create_task(self._drain(key, waiting, send, target))
            self._tasks[task] = key, waiting
            task.add_done_callback(self._forget)
        future = loop.create_future()
        waiting.append((write, future))
        return future

    def _forget(self, task: asyncio.Task[None]) -> None:
        key, waiting = self._tasks.pop(task)
        if self._queues.get(key) is waiting:
            # The task was cancelled before its first step, so none of `_drain` has run.
            self._remove(key, waiting)

    def _remove(self, key: Hashable, unfinished: _Waiting) -> None:
        del self._queues[key]
        for _, future in unfinished:
            if not future.done():
                future.cancel()

    async def _drain(self, key: Hashable, waiting: _Waiting, send: SendGroup, target: Any) -> None:
        group: _Waiting = []
        try:
            while waiting:
                group = [pair for pair in waiting[:LARGEST_GROUP] if not pair[1].cancelled()]
                del waiting[:LARGEST_GROUP]
                try:
                    outcomes = await send(target, [write for write, _ in group]) if group else []
                    waiting[:0], group = group[len(outcomes) :], group[: len(outcomes)]
                except Exception as error:
                    outcomes = [error] * len(group)
                    if isinstance(error, UnavailableError | RebuildingError):
                        # The writes that are still waiting would meet the same fault, each group after its own retries.
                        outcomes += [_never_sent(error)] * len(waiting)
                        group += waiting
                        waiting.clear()
                for (_, future), outcome in zip(group, outcomes, strict=True):
                    if future.done():
                        continue
                    if isinstance(outcome, Exception):
                        future.set_exception(outcome)
                    else:
                        future.set_result(outcome)
        finally:
            self._remove(key, group + waiting)


def _never_sent(error: Exception) -> Exception:
    """The same failure, for a write that cannot have counted."""
    return UnavailableError(str(error).removesuffix(DOUBT)) if isinstance(error, UnavailableError) else error
