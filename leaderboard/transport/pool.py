"""What the blocking and the asyncio pools of connections have in common."""

import logging
import select
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from redis import exceptions

from leaderboard.transport import faults
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.signals import raise_if_interrupted

LONGEST_WAIT = 20.0
"""Seconds that one attempt waits for a connection. With `retry_for`, it must stay within a board's memory of writes."""
ALL_BUSY = "every connection stayed busy"
CLOSED = "Connection closed by server"
TRUSTED_FOR = 0.005
"""A connection is checked before use at most once in this many seconds, to spare a busy caller the system call."""
_log = logging.getLogger("leaderboard")


class Pool(ABC):
    """The connections to one server. There are at most `endpoint.limit`, and callers wait their turn for one."""

    def __init__(self, endpoint: Endpoint, on_lost: Callable[[], None]) -> None:
        """`on_lost` is called when an idle connection turns out to be closed, which no caller sees as a fault."""
        self.endpoint, self._on_lost = endpoint, on_lost
        self.generation = 0
        """A connection from an earlier generation is not used again. Closing and faults begin a new one."""

    def note_lost(self) -> None:
        _log.info("reconnecting to %s, which has closed an idle connection", self.endpoint.address)
        self._on_lost()

    def note_fault(self, fault: Exception, *, reused: bool) -> Exception:
        """What to raise for a fault that came after a command was sent. `reused` is false on a new connection."""
        raise_if_interrupted(fault)
        if faults.code_of(fault) or not reused:
            return fault
        # Whatever ended this connection has probably ended the idle ones too, though they may look open.
        self.generation += 1
        return fault if isinstance(fault, TimeoutError | exceptions.TimeoutError) else faults.DroppedError(str(fault))

    @abstractmethod
    async def exchange(self, packed: bytes, count: int | None = None, now: float = 0.0) -> Any:
        """Sends `count` commands, and returns a list of their replies, with any error reply as an exception.

        Without `count` it sends one command, and returns its reply or raises it. A caller who has just read the
        monotonic clock passes that as `now`, which can save a check of the connection.
        """

    @abstractmethod
    async def sleep(self, seconds: float) -> None: ...

    @abstractmethod
    async def close(self) -> None:
        """Closes the library's own connections, each as soon as it is idle. The next call opens a new one."""

    @abstractmethod
    async def reconnect(self) -> None:
        """As `close`, and for a caller's idle connections as well. The address may lead to another server by now."""


def readable(descriptors: Sequence[int], seconds: float = 0) -> list[int]:
    """Waits up to `seconds` for any descriptor. An idle connection is readable only if the server has closed it."""
    # eventlet removes poll. Its own select takes descriptors of any number, which the system's does not.
    if not hasattr(select, "poll"):
        return select.select(descriptors, [], [], seconds)[0]
    poller = select.poll()
    for descriptor in descriptors:
        poller.register(descriptor, select.POLLIN)
    return [descriptor for descriptor, _ in poller.poll(1000 * seconds)]


def only(replies: list[Any]) -> Any:
    """The reply to a single command. An error reply is raised."""
    if isinstance(replies[0], Exception):
        raise replies[0]
    return replies[0]
