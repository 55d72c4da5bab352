"""Sends commands on a connection from the pool of a caller's client, blocking or asyncio."""

import asyncio
import time
from collections.abc import Callable
from types import CoroutineType
from typing import Any

from redis import exceptions
from redis.asyncio.cluster import ClusterNode as AsyncClusterNode

from leaderboard.transport import faults
from leaderboard.transport.pool import ALL_BUSY, LONGEST_WAIT, Pool, only

_POLL_SECONDS = 0.005


class OtherLoopError(Exception):
    """The caller's asyncio pool is tied to another event loop. Nothing has been sent."""


class Loan:
    """One exchange. The client's own retries apply only to connecting."""

    def __init__(self, borrower: Pool, callers_pool: Any, sleep: Callable[[float], Any]) -> None:
        self._borrower, self._pool, self._sleep = borrower, callers_pool, sleep
        self.deadline = time.monotonic() + LONGEST_WAIT
        """Commands that have no connection by then are not sent."""

    async def exchange(self, packed: bytes, count: int | None) -> Any:
        """As `Pool.exchange`."""
        generation, connection = self._borrower.generation, await self._borrow()
        replies: list[Any] = []
        expected = 0
        try:
            if (loop := _loop_of(connection)) and loop is not asyncio.get_running_loop():
                raise OtherLoopError
            await _connect(connection)
            if time.monotonic() >= self.deadline:
                raise faults.NotSentError(ALL_BUSY)
            expected = 1 if count is None else count
            try:
                await _result(connection.send_packed_command([packed], check_health=False))
                while len(replies) < expected:
                    replies.append(await _read(connection))
            except faults.FAULTS as fault:
                raise self._borrower.note_fault(fault, reused=True) from None
        finally:
            # A reply that nobody read must not go to the next caller.
            if expected and (len(replies) < expected or generation != self._borrower.generation):
                connection.mark_for_reconnect()
            await _result(self._pool.release(connection))
        return only(replies) if count is None else replies

    async def _borrow(self) -> Any:
        take = self._pool.acquire_connection if isinstance(self._pool, AsyncClusterNode) else self._pool.get_connection
        while time.monotonic() < self.deadline:
            try:
                return await _result(take())
            except faults.FAULTS as fault:
                if not _is_exhausted(fault):
                    raise faults.in_connecting(fault) from None
            except RuntimeError as error:
                if _is_about_another_loop(error):
                    raise OtherLoopError from None
                raise
            # The application holds every connection, and its pool tells nobody when one comes back.
            await _result(self._sleep(_POLL_SECONDS))
        raise faults.NotSentError(ALL_BUSY)


async def disconnect_idle(callers_pool: Any) -> None:
    """The client stays usable, and connects again when it needs to."""
    if isinstance(callers_pool, AsyncClusterNode):
        await callers_pool.disconnect_free_connections()
    else:
        await _result(callers_pool.disconnect(inuse_connections=False))


def is_free_for_this_loop(async_pool: Any) -> bool:
    """Whether none of the pool's connections belongs to another event loop.

    redis-py has no public way to list them. Borrowing one to find out could already disturb the other loop.
    """
    lists = "_connections", "_available_connections", "_in_use_connections"
    connections = [connection for name in lists for connection in list(getattr(async_pool, name, ()))]
    return set(map(_loop_of, connections)) <= {None, asyncio.get_running_loop()}


def _loop_of(connection: Any) -> asyncio.AbstractEventLoop | None:
    """None for a connection that is closed, or blocking.

    The only public sign of a wrong loop is an error in reading the reply, when the write has already been sent.
    """
    return getattr(getattr(connection, "_reader", None), "_loop", None)


def _is_exhausted(fault: Exception) -> bool:
    """A BlockingConnectionPool has no type of exception for this, only a message."""
    return isinstance(fault, exceptions.MaxConnectionsError) or "No connection available" in str(fault)


def _is_about_another_loop(error: RuntimeError) -> bool:
    """asyncio has no type of exception for this."""
    return any(words in str(error) for words in ("different loop", "different event loop", "Event loop is closed"))


async def _connect(connection: Any) -> None:
    """Most pools hand out a connection that is open already."""
    try:
        if not getattr(connection, "is_connected", True):
            await _result(connection.connect())
    except faults.FAULTS as fault:
        raise faults.in_connecting(fault) from None


async def _read(connection: Any) -> Any:
    try:
        return await _result(connection.read_response(disable_decoding=True))
    except faults.ErrorReply as error:
        return faults.with_own_code(error)


async def _result(returned: Any) -> Any:
    return await returned if type(returned) is CoroutineType else returned
