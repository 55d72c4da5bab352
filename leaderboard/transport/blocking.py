"""The transport for blocking code, and the running of its coroutines. It is safe across threads and forks."""

import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from typing import Any, TypeVar

import hiredis
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from leaderboard.model.checks import Length
from leaderboard.model.errors import InvalidInputError
from leaderboard.transport.address import Address
from leaderboard.transport.base import RAW, Command, Transport
from leaderboard.transport.direct import DirectConnections
from leaderboard.transport.prepared import PreparedCommand

T = TypeVar("T")


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """The result of a coroutine that uses only a blocking transport, and so never suspends."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
    coroutine.close()
    raise RuntimeError("a blocking call tried to wait on an event loop")


def iterate(items: AsyncIterator[T]) -> Iterator[T]:
    """As `run`, for an asynchronous generator."""
    while True:
        # An event loop that happens to be running would adopt the generator, and end it when the loop ends.
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(None, None)
        try:
            item = run(anext(items))  # type: ignore[arg-type,var-annotated]
        except StopAsyncIteration:
            return
        finally:
            sys.set_asyncgen_hooks(*hooks)
        yield item


class BlockingTransport(Transport):
    def __init__(self, address: Address | None, client: Any, retry_for: Length) -> None:
        if address is None and not isinstance(client, redis.Redis | redis.RedisCluster):
            raise InvalidInputError("client must be a redis.Redis or redis.RedisCluster")
        super().__init__(address, client, retry_for)
        # Sentinel, a cluster, RESP3 and a caller's client all need redis-py's own machinery.
        is_direct = address and not address.service and str(address.options.get("protocol", 2)) == "2"
        self._direct = DirectConnections(self.client.connection_pool) if is_direct else None

    def _open(self, address: Address, *, cluster: bool) -> Any:
        return address.open(redis, Retry(NoBackoff(), 0), cluster=cluster)

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def result_of(self, returned: Any) -> Any:
        return returned

    async def invoke(self, method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return method(*args, **kwargs)

    async def send(self, command: Command) -> Any:
        if self._direct is None or self.cluster:
            return self.client.execute_command(*command, **RAW)
        return await self._direct.send(hiredis.pack_command(command))

    def send_prepared(self, command: PreparedCommand, rest: tuple[bytes, ...]) -> Awaitable[Any]:
        if self._direct is None or self.cluster:
            return self.send(command.start + rest)
        return self._direct.send(command.pack(rest))

    async def _open_connection(self) -> None:
        if self._direct:
            self._direct.open_one()
        else:
            pool = self._single_client.connection_pool
            pool.release(pool.get_connection())

    async def close_resource(self, resource: Any) -> None:
        if self._direct and resource is self._single_client:
            self._direct.close()
        resource.close()
