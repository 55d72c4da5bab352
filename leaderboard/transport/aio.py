"""The transport for asyncio code. Callers wait their turn for a connection, and concurrent writes are coalesced."""

import asyncio
from collections.abc import Callable
from typing import Any

import redis.asyncio
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from leaderboard.model.checks import Length
from leaderboard.model.errors import InvalidInputError
from leaderboard.transport.address import Address
from leaderboard.transport.base import Transport
from leaderboard.transport.queues import WriteQueues

CONNECTIONS = 16


class AsyncTransport(Transport):
    def __init__(self, address: Address | None, client: Any, retry_for: Length) -> None:
        if address is None and not isinstance(client, redis.asyncio.Redis | redis.asyncio.RedisCluster):
            raise InvalidInputError("client must be a redis.asyncio.Redis or redis.asyncio.RedisCluster")
        super().__init__(address, client, retry_for)
        self.write_queues = WriteQueues()
        self._free_connections = asyncio.Semaphore(CONNECTIONS)

    def _open(self, address: Address, *, cluster: bool) -> Any:
        return address.open(redis.asyncio, Retry(NoBackoff(), 0), cluster=cluster)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def result_of(self, returned: Any) -> Any:
        return await returned

    async def invoke(self, method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        task = asyncio.current_task()
        assert task
        cancellations = task.cancelling()
        async with self._free_connections:
            reply = await method(*args, **kwargs)
        # redis-py sends through asyncio.wait_for, which before Python 3.12 can swallow a cancellation.
        if task.cancelling() > cancellations:
            raise asyncio.CancelledError
        return reply

    async def _open_connection(self) -> None:
        async def open_and_release() -> None:
            pool = self._single_client.connection_pool
            await pool.release(await pool.get_connection())

        await self.invoke(open_and_release)

    async def close_resource(self, resource: Any) -> None:
        await resource.aclose()
