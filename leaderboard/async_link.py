"""The link for asyncio code. Callers wait their turn, and concurrent writers share a script call."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import redis.asyncio
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from leaderboard.address import Address
from leaderboard.errors import InvalidInputError
from leaderboard.link import RAW, Command, Link, Together
from leaderboard.steps import run_async

CONNECTIONS = 16
MOST_SHARED = 128

Waiting = list[tuple[Any, asyncio.Future[Any]]]


class AsyncLink(Link):
    def __init__(self, address: Address | None, client: Any, retry_for: float) -> None:
        if address is None and not isinstance(client, redis.asyncio.Redis | redis.asyncio.RedisCluster):
            raise InvalidInputError("client must be a redis.asyncio.Redis or redis.asyncio.RedisCluster")
        super().__init__(address, client, retry_for)
        self._turns = asyncio.Semaphore(CONNECTIONS)
        self._waiting: dict[tuple[Together, int], Waiting] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def _open(self, address: Address, *, cluster: bool) -> Any:
        return address.open(redis.asyncio, Retry(NoBackoff(), 0), cluster=cluster)

    def sleep(self, seconds: float) -> Awaitable[None]:
        return asyncio.sleep(seconds)

    def send(self, command: Command) -> Awaitable[Any]:
        return self.invoke(self.client.execute_command, *command, **RAW)

    async def invoke(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        task = asyncio.current_task()
        assert task
        cancellations = task.cancelling()
        async with self._turns:
            reply = await function(*args, **kwargs)
        # redis-py sends through asyncio.wait_for, which before Python 3.12 can swallow a cancellation.
        if task.cancelling() > cancellations:
            raise asyncio.CancelledError
        return reply

    def shut(self, resource: Any) -> Any:
        return resource.aclose()

    def share(self, together: Together, item: Any) -> asyncio.Future[Any]:
        loop = asyncio.get_running_loop()
        # Two queues, so that Redis works on one while Python reads the other. A player's writes stay in order.
        queue = together, hash(item[0]) & 1
        waiting = self._waiting.get(queue)
        if waiting is None:
            waiting = self._waiting[queue] = []
            task = loop.create_task(self._serve(queue, waiting))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        future = loop.create_future()
        waiting.append((item, future))
        return future

    async def _serve(self, queue: tuple[Together, int], waiting: Waiting) -> None:
        """Send what has gathered, in order of arrival, until nothing is left."""
        together = queue[0]
        group: Waiting = []
        try:
            while waiting:
                group = [pair for pair in waiting[:MOST_SHARED] if not pair[1].cancelled()]
                del waiting[:MOST_SHARED]
                try:
                    outcomes = (await run_async(together([item for item, _ in group])))[1] if group else []
                except Exception as error:
                    # Those still waiting would meet the same fault, each after a wait of its own.
                    for _, future in group + waiting:
                        if not future.done():
                            future.set_exception(error)
                    return
                for (_, future), outcome in zip(group, outcomes, strict=True):
                    if not future.done():
                        future.set_result(outcome)
        finally:
            del self._waiting[queue]
            for _, future in group + waiting:
                if not future.done():
                    future.cancel()
