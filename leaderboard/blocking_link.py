"""The link for blocking code. It is safe to share between threads and across a fork."""

import time
from collections.abc import Callable
from typing import Any

import hiredis
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from leaderboard.address import Address
from leaderboard.errors import InvalidInputError
from leaderboard.link import RAW, Command, Link, Together
from leaderboard.steps import run


class BlockingLink(Link):
    def __init__(self, address: Address | None, client: Any, retry_for: float) -> None:
        if address is None and not isinstance(client, redis.Redis | redis.RedisCluster):
            raise InvalidInputError("client must be a redis.Redis or redis.RedisCluster")
        super().__init__(address, client, retry_for)
        self._direct = address is not None and not address.service
        self._idle: list[Any] = []

    def _open(self, address: Address, *, cluster: bool) -> Any:
        return address.open(redis, Retry(NoBackoff(), 0), cluster=cluster)

    def _after_fork(self) -> None:
        super()._after_fork()
        self._idle = []

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def send(self, command: Command) -> Any:
        if self.cluster or not self._direct:
            return self.client.execute_command(*command, **RAW)
        # Held connections, because a trip through the client and its pool costs as much as the script.
        idle = self._idle
        try:
            connection = idle.pop()
        except IndexError:
            pool = self.client.connection_pool
            connection = pool.connection_class(**pool.connection_kwargs)
        try:
            connection.send_packed_command((hiredis.pack_command(command),), False)
            return connection.read_response(True)
        except redis.ResponseError:
            raise
        except BaseException:
            # A reply that nobody read must not go to the next caller.
            connection.disconnect()
            raise
        finally:
            idle.append(connection)

    def invoke(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    def share(self, together: Together, item: Any) -> Any:
        return run(together([item]))[1][0]

    def shut(self, resource: Any) -> None:
        if resource is self.client or self.cluster:
            held, self._idle = self._idle, []
            for connection in held:
                connection.disconnect()
        resource.close()
