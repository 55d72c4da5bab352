"""Connections for asyncio code. Each event loop has its own."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable
from typing import Any, TypeVar

import redis
from hiredis import ReplyError
from redis.asyncio.sentinel import SentinelManagedConnection

from leaderboard.transport import borrowing, faults, loops, resp
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.pool import ALL_BUSY, CLOSED, LONGEST_WAIT, TRUSTED_FOR, Pool, only, readable

T = TypeVar("T")


async def cancellable(work: Awaitable[T]) -> T:
    """redis-py sends through asyncio.wait_for, which before Python 3.12 can swallow a cancellation."""
    task = asyncio.current_task()
    assert task
    cancellations = task.cancelling()
    try:
        return await work
    finally:
        if task.cancelling() > cancellations:
            raise asyncio.CancelledError


class _NoTransport:
    """Replaces a StreamWriter's transport, since asyncio has no public way to detach one.

    The writer's finalizer would close the real transport. On Python 3.11.6 it raises if the loop is closed.
    """

    def is_closing(self) -> bool:
        return True


class AsyncConnection:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._trusted_until = endpoint, 0.0
        self._transport: Any = None
        self.generation: int | None = None
        """The pool's generation at the opening. None while the connection is closed."""
        self._loop = asyncio.get_running_loop()
        loops.current().connections.add(self)

    def __del__(self) -> None:
        """For a board or a loop that is dropped without being closed. This may run in any thread."""
        if self._transport:
            try:
                self._loop.call_soon_threadsafe(self.abort)
            except RuntimeError:  # The loop has been closed.
                self.abort()

    async def open(self) -> None:
        self.abort()
        opener = self._endpoint.new_connection()
        try:
            await cancellable(self._connect(opener))
        except faults.FAULTS as fault:
            raise faults.in_connecting(fault) from None
        finally:
            # This object owns the streams from here on, even if the opening was cancelled at its very end.
            # redis-py has no public name for them, and its own sending and reading add 18% to a write's CPU time.
            self._stream, writer, opener._reader, opener._writer = opener._reader, opener._writer, None, None
            if writer:
                self._transport, writer._transport = writer.transport, _NoTransport()
        self._reader = resp.new_reader()

    async def _connect(self, opener: Any) -> None:
        if self._endpoint.locate:
            opener.host, opener.port = address = await self._endpoint.locate()
            if isinstance(opener, SentinelManagedConnection):
                # Its `connect` would ask the caller's own Sentinel clients, which may belong to another loop.
                await opener.connect_to(address)  # type: ignore[no-untyped-call]
                return
        await opener.connect()

    def abort(self) -> None:
        """The socket closes at the loop's next turn, or at once if the loop is closed."""
        transport, self._transport, self.generation = self._transport, None, None
        if transport and self._loop.is_closed():
            _close_without_loop(transport)
        elif transport:
            transport.abort()

    async def close(self) -> None:
        if self._transport:
            self.abort()
            await asyncio.sleep(0)

    def write(self, packed: bytes) -> None:
        self._transport.write(packed)

    async def read(self) -> bytes:
        data: bytes = await self._stream.read(65536)
        if not data:
            raise redis.ConnectionError(CLOSED)
        return data

    async def exchange(self, pool: Pool, packed: bytes, count: int, now: float) -> list[Any]:
        generation = pool.generation
        reused = self.generation == generation
        if reused and self._was_closed(now):
            pool.note_lost()
            reused = False
        try:
            if not reused:
                await self.open()
            self.generation = generation
            try:
                self.write(packed)
                return [await self.reply() for _ in range(count)]
            except faults.FAULTS as fault:
                raise pool.note_fault(fault, reused=reused) from None
        except BaseException:
            # A reply that nobody read must not go to the next caller.
            self.abort()
            raise
        finally:
            if generation != pool.generation:
                self.abort()

    def _was_closed(self, now: float) -> bool:
        if self._transport.is_closing() or self._stream.at_eof():
            return True
        if 0 < now < self._trusted_until:
            return False
        self._trusted_until = time.monotonic() + TRUSTED_FOR
        return bool(readable([self._transport.get_extra_info("socket").fileno()]))

    async def reply(self) -> Any:
        while (reply := self._reader.gets()) is False:
            try:
                async with asyncio.timeout(self._endpoint.timeout):
                    self._reader.feed(await self.read())
            except TimeoutError as error:
                raise redis.TimeoutError("timed out") from error
        return resp.error_of(reply) if type(reply) is ReplyError else reply


def _close_without_loop(transport: Any) -> None:
    """Closes the socket, whatever else in the call fails. asyncio has no public way to do this.

    Left to the garbage collector, a program that closes a loop after each call can pile up a thousand sockets.
    """
    with contextlib.suppress(RuntimeError, AttributeError):
        tls = getattr(transport, "_ssl_protocol", None)
        transport._closing = transport._closed = True
        (tls._transport if tls else transport)._call_connection_lost(None)


_PerLoop = tuple[asyncio.Semaphore, list[AsyncConnection]]
"""What a pool has on one loop: the semaphore that limits its connections, and the idle connections."""


class AsyncPool(Pool):
    async def exchange(self, packed: bytes, count: int | None = None, now: float = 0.0) -> Any:
        loop = loops.current()
        semaphore, idle = loop.held_for.get(self) or self._start_on(loop)
        if semaphore.locked():
            try:
                async with asyncio.timeout(LONGEST_WAIT):
                    await semaphore.acquire()
            except TimeoutError:
                raise faults.NotSentError(ALL_BUSY) from None
        else:
            await semaphore.acquire()
        try:
            if self.endpoint.client is not None and (callers_pool := self._callers_pool(loop)):
                try:
                    return await cancellable(borrowing.Loan(self, callers_pool, asyncio.sleep).exchange(packed, count))
                except borrowing.OtherLoopError:
                    loop.stop_borrowing_from(self.endpoint.client)
            connection = idle.pop() if idle else AsyncConnection(self.endpoint)
            replies = await connection.exchange(self, packed, 1 if count is None else count, now)
            idle.append(connection)
        finally:
            semaphore.release()
        return only(replies) if count is None else replies

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def _start_on(self, loop: loops.LoopState) -> _PerLoop:
        state: _PerLoop = asyncio.Semaphore(self.endpoint.limit), []
        loop.held_for[self] = state
        return state

    def _callers_pool(self, loop: loops.LoopState) -> Any:
        client = self.endpoint.client
        return self.endpoint.callers_pool() if client is not None and loop.may_borrow_from(client) else None

    async def close(self) -> None:
        """Another loop closes its own connections when it next uses them, or when it ends."""
        self.generation += 1
        _, idle = loops.current().held_for.get(self, (None, []))
        if idle:
            while idle:
                idle.pop().abort()
            await asyncio.sleep(0)

    async def reconnect(self) -> None:
        await self.close()
        loop = loops.current()
        if callers_pool := self._callers_pool(loop):
            if borrowing.is_free_for_this_loop(callers_pool):
                await borrowing.disconnect_idle(callers_pool)
            else:
                loop.stop_borrowing_from(self.endpoint.client)
