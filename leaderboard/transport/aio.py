"""The transport for asyncio code, on any number of event loops. Concurrent writes are coalesced."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import redis.asyncio

from leaderboard.model.checks import Length
from leaderboard.model.errors import InvalidInputError
from leaderboard.transport import loops
from leaderboard.transport.address import Address
from leaderboard.transport.aio_pool import AsyncConnection, AsyncPool, cancellable
from leaderboard.transport.aio_subscriber import AsyncSubscriber
from leaderboard.transport.base import Stream, Transport
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.queues import WriteQueues
from leaderboard.transport.subscriber import Subscribers
from leaderboard.transport.turns import AsyncTurns


class AsyncTransport(Transport):
    def __init__(self, address: Address | None, client: Any, retry_for: Length) -> None:
        if address is None and not isinstance(client, redis.asyncio.Redis | redis.asyncio.RedisCluster):
            raise InvalidInputError("client must be a redis.asyncio.Redis or redis.asyncio.RedisCluster")
        self._library, self._pool_class, self._subscriber_class = redis.asyncio, AsyncPool, AsyncSubscriber
        super().__init__(address, client, retry_for)
        self.write_queues = WriteQueues(self.label)
        self.turns = AsyncTurns()

    def while_waiting(self, work: Callable[[], object]) -> None:
        asyncio.get_running_loop().call_soon(work)

    def repeat(self, seconds: float, work: Callable[[], Coroutine[Any, Any, None]]) -> Callable[[], None]:
        async def repeat() -> None:
            while True:
                await asyncio.sleep(seconds)
                await work()

        def stop() -> None:
            # This may be called from another thread, or after the loop has been closed.
            with suppress(RuntimeError):
                task.get_loop().call_soon_threadsafe(task.cancel)

        task = asyncio.create_task(repeat())
        return stop

    async def open_stream(self, endpoint: Endpoint) -> Stream:
        connection = AsyncConnection(endpoint)
        await connection.open()
        return connection

    def subscribers(self) -> Subscribers:
        subscribers: Subscribers = loops.current().held_for.setdefault(self, {})
        return subscribers

    async def _connect(self) -> None:
        # A cluster's client has no connections to lend until it has found its nodes.
        if isinstance(self._client, redis.asyncio.RedisCluster) and loops.current().may_borrow_from(self._client):
            await cancellable(self._client.initialize())
        await super()._connect()
