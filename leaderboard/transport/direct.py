"""Blocking connections that skip redis-py's client, pool and parser, which together cost more than a script."""

import os
from typing import Any

import hiredis
import redis
from redis.connection import DefaultParser


class _Connection:
    """redis-py opens it, with TLS, the login and the database. Commands then use its socket, in RESP2."""

    __slots__ = ("buffer", "opened_by", "reader", "socket")

    def __init__(self, pool: Any) -> None:
        self.opened_by = pool.connection_class(**pool.connection_kwargs)
        self.opened_by.connect()
        self.socket = self.opened_by._sock
        self.reader = hiredis.Reader(protocolError=redis.InvalidResponse, replyError=DefaultParser.parse_error)
        self.buffer = bytearray(32768)


class DirectConnections:
    """As many connections as there have been concurrent calls. Threads can share them."""

    def __init__(self, pool: Any) -> None:
        """`pool` is redis-py's, and only says how to connect."""
        self._pool = pool
        self._idle: list[_Connection] = []
        self._pid = os.getpid()

    def open_one(self) -> None:
        self._idle.append(_Connection(self._pool))

    async def send(self, packed_command: bytes) -> Any:
        """The reply. An error reply is raised as redis-py would raise it. It never suspends."""
        if self._pid != os.getpid():
            # A child process must not use its parent's sockets. Drop them first, for the child's other threads.
            self._idle = []
            self._pid = os.getpid()
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = _Connection(self._pool)
        try:
            connection.socket.sendall(packed_command)
            reply = False
            while reply is False:
                if not (size := connection.socket.recv_into(connection.buffer)):
                    raise redis.ConnectionError("Connection closed by server")
                connection.reader.feed(connection.buffer, 0, size)  # type: ignore[arg-type]
                reply = connection.reader.gets()
            if isinstance(reply, redis.ConnectionError):
                raise reply
        except BaseException:
            # A reply that nobody read must not go to the next caller.
            connection.opened_by.disconnect()
            raise
        self._idle.append(connection)
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.opened_by.disconnect()
