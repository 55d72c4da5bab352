"""Blocking connections that skip redis-py's client, pool and parser, which together cost more than a script.

A signal handler may raise after any call here, or may itself call the library. So there are no locks to leave held, and
each thing that a caller takes is given back by a `finally` block that needs no call to do it.
"""

import contextlib
import itertools
import os
import time
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from threading import get_ident
from typing import Any

import redis
from hiredis import ReplyError

from leaderboard.transport import borrowing, faults, resp
from leaderboard.transport.coroutines import run
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.pool import ALL_BUSY, CLOSED, LONGEST_WAIT, TRUSTED_FOR, Pool, readable
from leaderboard.transport.signals import shielded

_Caller = tuple[int]
"""Equal for the calls of one thread, and a different object for each call."""
_Tables = tuple[dict[int, "BlockingConnection"], dict[int, _Caller], dict[_Caller, SimpleQueue[None]]]
"""Each slot's connection, each slot's holder, and the callers who wait."""
_LOOK_AGAIN_SECONDS = 0.1
"""A caller who is interrupted may fail to wake the next, so waiting callers also check for a free slot this often."""
WAITING_WORK: dict[int, Callable[[], object]] = {}
"""For each thread, the work to do between sending its next command and reading the reply."""


class BlockingConnection:
    __slots__ = ("_endpoint", "_opener", "buffer", "generation", "reader", "socket", "trusted_until")

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._opener = endpoint, endpoint.new_connection()
        self.buffer, self.trusted_until = bytearray(32768), 0.0
        self.generation: int | None = None
        """The pool's generation at the opening. None while the connection is closed, or a reply is still to come."""

    def open(self) -> None:
        self.abort()
        try:
            if self._endpoint.locate:
                self._opener.host, self._opener.port = run(self._endpoint.locate())
            self._opener.connect()
        except faults.FAULTS as fault:
            raise faults.in_connecting(fault) from None
        # redis-py has no public name for the socket. Subscribers must poll it, and redis-py's own sending and reading
        # add 11% to a write's CPU time.
        self.socket, self.reader = self._opener._sock, resp.new_reader()

    def abort(self) -> None:
        self.generation = None
        self._opener.disconnect()

    def write(self, packed: bytes) -> None:
        self.socket.sendall(packed)

    async def reply(self) -> Any:
        return self.read()

    def read(self) -> Any:
        """The next reply, with an error reply as an exception."""
        while (reply := self.reader.gets()) is False:
            if not (size := self.socket.recv_into(self.buffer)):
                raise redis.ConnectionError(CLOSED)
            self.reader.feed(self.buffer, 0, size)  # type: ignore[arg-type]
        return resp.error_of(reply) if type(reply) is ReplyError else reply

    def read_many(self, count: int) -> list[Any]:
        return [self.read() for _ in range(count)]


class BlockingPool(Pool):
    """Each connection has a numbered slot. A caller takes one with `setdefault`, which is atomic."""

    def __init__(self, endpoint: Endpoint, on_lost: Callable[[], None]) -> None:
        super().__init__(endpoint, on_lost)
        self._borrows = endpoint.client is not None
        self._of_process: dict[int, _Tables] = {}
        self._start_afresh()

    def _start_afresh(self) -> None:
        """A child process must not use its parent's sockets, nor wait for its parent's threads.

        Several of its threads may come here at once, and they must all get the same tables.
        """
        pid = os.getpid()
        self._connections, self._holders, self._waiters = self._of_process.setdefault(pid, ({}, {}, {}))
        self._pid = pid
        for ancestor in self._of_process.copy().keys() - {pid}:
            self._of_process.pop(ancestor, None)

    async def exchange(self, packed: bytes, count: int | None = None, now: float = 0.0) -> Any:
        # Every call comes this way, so the usual case takes as few steps as it can.
        if self._pid != os.getpid():
            self._start_afresh()
        holders, caller, slot = self._holders, (get_ident(),), 0
        try:
            if self._waiters or holders.setdefault(0, caller) is not caller:
                try:
                    for slot in self._slots_to_try(caller):
                        if holders.setdefault(slot, caller) is caller:
                            break
                        # From Python 3.12, a signal at the end of a loop that ends in an `if` skips every `finally`.
                        continue
                finally:
                    self._waiters.pop(caller, None)
                    self._wake_next()
            if self._borrows and slot >= 0 and (callers_pool := self.endpoint.callers_pool()):
                return self._borrow(callers_pool, packed, count)
            connection, generation, reused = self._connections.get(slot), self.generation, True
            if not (connection and connection.generation == generation and 0.0 < now < connection.trusted_until):
                connection, reused = self._checked(slot)
            connection.generation = None
            try:
                connection.socket.sendall(packed)
                if WAITING_WORK and (work := WAITING_WORK.pop(caller[0], None)):
                    work()
                reply = connection.read() if count is None else connection.read_many(count)
            except BaseException as fault:
                connection.abort()
                if isinstance(fault, faults.FAULTS):
                    raise self.note_fault(fault, reused=reused) from None
                raise
            if generation == self.generation and slot >= 0:
                connection.generation = generation
            else:
                connection.abort()
        finally:
            if slot in holders and holders[slot] is caller:
                del holders[slot]
            if self._waiters:
                self._wake_next()
        if type(reply) is bytes or not isinstance(reply, Exception):
            return reply
        raise reply

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def _checked(self, slot: int) -> tuple[BlockingConnection, bool]:
        """The slot's connection, open, and whether it was open already."""
        if slot not in self._connections:
            self._connections[slot] = BlockingConnection(self.endpoint)
        connection = self._connections[slot]
        reused = connection.generation == self.generation
        if reused and readable([connection.socket.fileno()]):
            self.note_lost()
            reused = False
        if not reused:
            connection.open()
        connection.trusted_until = time.monotonic() + TRUSTED_FOR
        return connection, reused

    def _slots_to_try(self, caller: _Caller) -> Iterator[int]:
        """First come, first served. It waits between rounds, and never ends except by raising."""
        slots = range(self.endpoint.limit)
        if not self._waiters:
            yield from slots
        if caller in list(self._holders.values()):
            # A signal handler must not wait for the call that it interrupted. It gets a spare slot, below zero.
            yield from itertools.count(-1, -1)
        deadline = time.monotonic() + LONGEST_WAIT
        while time.monotonic() < deadline:
            wake_ups = self._waiters.setdefault(caller, SimpleQueue())
            if list(self._waiters)[:1] == [caller]:
                yield from slots
            with contextlib.suppress(Empty):
                wake_ups.get(timeout=_LOOK_AGAIN_SECONDS)
        raise faults.NotSentError(ALL_BUSY)

    def _wake_next(self) -> None:
        if len(self._holders) < self.endpoint.limit:
            for wake_ups in list(self._waiters.values())[:1]:
                wake_ups.put(None)

    def _borrow(self, callers_pool: Any, packed: bytes, count: int | None) -> Any:
        WAITING_WORK.pop(get_ident(), None)
        loan = borrowing.Loan(self, callers_pool, time.sleep)
        try:
            # An exception inside redis-py's pool can lose a connection, or leave a reply for the next caller.
            return shielded(lambda: run(loan.exchange(packed, count)))
        finally:
            # A caller who was interrupted no longer wants the commands sent.
            loan.deadline = 0

    async def close(self) -> None:
        if self._pid != os.getpid():
            self._start_afresh()
        self.generation += 1
        holders, caller = self._holders, (get_ident(),)
        for slot, connection in self._connections.copy().items():
            try:
                if holders.setdefault(slot, caller) is caller:
                    connection.abort()
            finally:
                if slot in holders and holders[slot] is caller:
                    del holders[slot]
        self._wake_next()

    async def reconnect(self) -> None:
        await self.close()
        if self._borrows and (callers_pool := self.endpoint.callers_pool()):
            shielded(lambda: run(borrowing.disconnect_idle(callers_pool)))
