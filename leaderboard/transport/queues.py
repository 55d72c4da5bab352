"""Coalesces the writes of concurrent asyncio callers, so that they share a round trip and keep their order."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any

from leaderboard.model.errors import RebuildingError, UnavailableError

LARGEST_GROUP = 128

SendGroup = Callable[[Any, list[Any]], Awaitable[list[Any]]]
"""Sends a group of writes to a target, and returns an outcome for each."""
_Waiting = list[tuple[Any, asyncio.Future[Any]]]


class WriteQueues:
    """A queue exists only while it has writes."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, _Waiting] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, name: Hashable, write: Any, send: SendGroup, target: Any) -> asyncio.Future[Any]:
        """The outcome of `write`. It is sent after the earlier writes of the queue `name`, perhaps along with them."""
        loop = asyncio.get_running_loop()
        waiting = self._queues.get(name)
        if waiting is None:
            waiting = self._queues[name] = []
            task = loop.create_task(self._drain(name, waiting, send, target))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        future = loop.create_future()
        waiting.append((write, future))
        return future

    async def _drain(self, name: Hashable, waiting: _Waiting, send: SendGroup, target: Any) -> None:
        group: _Waiting = []
        try:
            while waiting:
                group = [pair for pair in waiting[:LARGEST_GROUP] if not pair[1].cancelled()]
                del waiting[:LARGEST_GROUP]
                try:
                    outcomes = await send(target, [write for write, _ in group]) if group else []
                except Exception as error:
                    if isinstance(error, UnavailableError | RebuildingError):
                        # The writes that are still waiting would meet the same fault, each group after its own retries.
                        group += waiting
                        waiting.clear()
                    outcomes = [error] * len(group)
                for (_, future), outcome in zip(group, outcomes, strict=True):
                    if future.done():
                        continue
                    if isinstance(outcome, Exception):
                        future.set_exception(outcome)
                    else:
                        future.set_result(outcome)
        finally:
            del self._queues[name]
            for _, future in group + waiting:
                if not future.done():
                    future.cancel()
