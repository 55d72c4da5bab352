"""The transport for blocking code. It is safe across threads, forks and signals."""

import os
from collections.abc import Callable, Coroutine
from threading import Event, Thread, get_ident
from typing import Any

import redis

from leaderboard.model.checks import Length
from leaderboard.model.errors import InvalidInputError
from leaderboard.transport.address import Address
from leaderboard.transport.base import Stream, Transport
from leaderboard.transport.blocking_pool import WAITING_WORK, BlockingConnection, BlockingPool
from leaderboard.transport.blocking_subscriber import BlockingSubscriber
from leaderboard.transport.coroutines import iterate, run
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.subscriber import Subscribers
from leaderboard.transport.turns import Turns

__all__ = ["BlockingTransport", "iterate", "run"]


class BlockingTransport(Transport):
    def __init__(self, address: Address | None, client: Any, retry_for: Length) -> None:
        if address is None and not isinstance(client, redis.Redis | redis.RedisCluster):
            raise InvalidInputError("client must be a redis.Redis or redis.RedisCluster")
        self._library, self._pool_class, self._subscriber_class = redis, BlockingPool, BlockingSubscriber
        super().__init__(address, client, retry_for)
        self._subscribers: dict[int, Subscribers] = {}
        self.turns = Turns()

    def while_waiting(self, work: Callable[[], object]) -> None:
        WAITING_WORK[get_ident()] = work

    def repeat(self, seconds: float, work: Callable[[], Coroutine[Any, Any, None]]) -> Callable[[], None]:
        def repeat() -> None:
            while not stopped.wait(seconds):
                run(work())

        stopped = Event()
        Thread(target=repeat, name="ranktop-renewal", daemon=True).start()
        return stopped.set

    async def open_stream(self, endpoint: Endpoint) -> Stream:
        connection = BlockingConnection(endpoint)
        connection.open()
        return connection

    def subscribers(self) -> Subscribers:
        return self._subscribers.setdefault(os.getpid(), {})
