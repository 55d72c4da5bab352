"""The shared pub/sub connection of one event loop, in a task of its own."""

import asyncio
import contextlib
import contextvars

from leaderboard.transport.address import HostPort
from leaderboard.transport.aio_pool import AsyncConnection
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.inbox import Wakeup
from leaderboard.transport.router import Router
from leaderboard.transport.subscriber import Subscriber, Subscribers


class _Wakeup(asyncio.Event):
    async def wait(self, seconds: float = 0) -> None:  # type: ignore[override]
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds if seconds < float("inf") else None):
                await super().wait()
        self.clear()


class AsyncSubscriber(Subscriber):
    def __init__(self, router: Router, primary: HostPort | None, registry: Subscribers) -> None:
        super().__init__(router, primary, registry)
        self._loop = asyncio.get_running_loop()
        self._connection: AsyncConnection | None = None
        self._read_timeout: asyncio.Timeout | None = None
        self._is_waking = False

    def is_here(self) -> bool:
        return self._loop is asyncio.get_running_loop()

    def new_wakeup(self) -> Wakeup:
        return _Wakeup()

    def wake(self) -> None:
        if not self._is_waking and not self.ended:
            self._is_waking = True
            with contextlib.suppress(RuntimeError):  # The loop has been closed.
                self._loop.call_soon_threadsafe(self._cut_read_short)

    def _cut_read_short(self) -> None:
        self._is_waking = False
        if self._read_timeout and not self._read_timeout.expired():
            self._read_timeout.reschedule(0)

    def _spawn(self) -> None:
        # The task outlives the request that happens to start it, and so must not keep that request's context alive.
        self._task = self._loop.create_task(self._run(), context=contextvars.Context())
        self._task.add_done_callback(lambda _: self._end())

    async def _open(self, endpoint: Endpoint) -> None:
        self._connection = AsyncConnection(endpoint)
        await self._connection.open()

    def _write(self, packed: bytes) -> None:
        assert self._connection
        self._connection.write(packed)

    async def _read(self, seconds: float) -> bytes:
        assert self._connection
        timeout = self._read_timeout = asyncio.timeout(seconds)
        try:
            async with timeout:
                return await self._connection.read()
        except TimeoutError:
            if not timeout.expired():
                raise
            return b""
        finally:
            self._read_timeout = None

    async def _close(self) -> None:
        if self._connection:
            self._connection.abort()
