"""Coalesces the writes of concurrent asyncio callers, so that they share a round trip and keep their order."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from leaderboard.model.errors import RebuildingError, UnavailableError
from leaderboard.transport.outage import Outage
from leaderboard.transport.retry import DOUBT, RETRIES, RetryCount, no_answer

LARGEST_GROUP = 128

SendGroup = Callable[[Any, list[Any]], Awaitable[list[Any]]]
"""Sends a group of writes to a target, and returns an outcome for each. It may leave the last ones unsent."""
_Waiting = list[tuple[Any, asyncio.Future[Any], RetryCount | None, Outage | None]]


class WriteQueues:
    """A queue exists only while it has writes. Each event loop has its own."""

    def __init__(self, server: str) -> None:
        self._server = server
        self._queues: dict[Hashable, _Waiting] = {}
        self._tasks: dict[asyncio.Task[None], tuple[Hashable, _Waiting]] = {}

    def add(
        self, name: Hashable, write: Any, send: SendGroup, target: Any, outage: Outage | None
    ) -> asyncio.Future[Any]:
        """The outcome of `write`. It is sent after the earlier writes of the queue `name`, perhaps along with them.

        During an `outage` of the target's node, a write goes alone, and the writes behind it do not wait out its probe.
        """
        loop = asyncio.get_running_loop()
        key, future = (loop, name), loop.create_future()
        entry = write, future, RETRIES.get(), outage
        if (waiting := self._queues.get(key)) is None:
            # The write is queued first, because an eager task factory runs the drain at once.
            waiting = self._queues[key] = [entry]
            self._start(key, waiting, send, target)
        else:
            waiting.append(entry)
        if outage:
            loop.call_later(outage.probe_due_in(), self._refuse_if_overdue, waiting, future, outage)
        return future

    def _refuse_if_overdue(self, waiting: _Waiting, future: asyncio.Future[Any], outage: Outage) -> None:
        if future.done() or not (waiting and outage.is_on):
            return
        if (seconds := outage.probe_due_in()) > 0:
            future.get_loop().call_later(seconds, self._refuse_if_overdue, waiting, future, outage)
            return
        for _, unsent, *_ in waiting:
            if not unsent.done():
                unsent.set_exception(no_answer(self._server, outage.error()))
        waiting.clear()

    def is_idle(self, name: Hashable) -> bool:
        return (asyncio.get_running_loop(), name) not in self._queues

    @contextmanager
    def occupied(self, name: Hashable, send: SendGroup, target: Any) -> Iterator[None]:
        """Holds back the writes that are added to an idle queue, while the caller sends a write by another way."""
        key = asyncio.get_running_loop(), name
        waiting = self._queues[key] = []
        try:
            yield
        finally:
            if waiting:
                self._start(key, waiting, send, target)
            else:
                del self._queues[key]

    def _start(self, key: Hashable, waiting: _Waiting, send: SendGroup, target: Any) -> None:
        task = asyncio.create_task(self._drain(key, waiting, send, target))
        self._tasks[task] = key, waiting
        task.add_done_callback(self._forget)

    def _forget(self, task: asyncio.Task[None]) -> None:
        key, waiting = self._tasks.pop(task)
        if self._queues.get(key) is waiting:
            # The task was cancelled before its first step, so none of `_drain` has run.
            self._remove(key, waiting)

    def _remove(self, key: Hashable, unfinished: _Waiting) -> None:
        del self._queues[key]
        for _, future, *_ in unfinished:
            if not future.done():
                future.cancel()

    async def _drain(self, key: Hashable, waiting: _Waiting, send: SendGroup, target: Any) -> None:
        group: _Waiting = []
        RETRIES.set(retries := RetryCount())
        try:
            while waiting:
                size = 1 if (outage := waiting[0][3]) and outage.is_on else LARGEST_GROUP
                group = [each for each in waiting[:size] if not each[1].cancelled()]
                retries.count = 0
                del waiting[:size]
                try:
                    outcomes = await send(target, [each[0] for each in group]) if group else []
                    waiting[:0], group = group[len(outcomes) :], group[: len(outcomes)]
                except Exception as error:
                    outcomes = [error] * len(group)
                    if isinstance(error, UnavailableError | RebuildingError):
                        # The writes that are still waiting would meet the same fault, each group after its own retries.
                        outcomes += [_never_sent(error)] * len(waiting)
                        group += waiting
                        waiting.clear()
                for (_, future, callers_retries, _), outcome in zip(group, outcomes, strict=True):
                    if callers_retries:
                        callers_retries.count += retries.count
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
