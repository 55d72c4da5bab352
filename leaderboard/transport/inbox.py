"""What one subscription has asked of the shared subscriber, and the messages that wait for its reader."""

import time
from abc import ABC, abstractmethod
from collections import deque
from typing import Protocol

from leaderboard.model import events
from leaderboard.model.errors import LeaderboardError

BACKLOG = 10_000
"""The most messages that wait in an inbox. One more replaces them all with a gap."""
LONGEST_CLOSE = 1.0
"""Seconds that closing waits for the subscriber."""

Channels = tuple[bytes, ...]


class Wakeup(Protocol):
    def set(self) -> None: ...

    async def wait(self, seconds: float) -> None:
        """Returns when `set` has been called since the last wait, after `seconds`, or now and then sooner."""


class Message:
    """A message is parsed when the first of its readers takes it."""

    __slots__ = ("_data", "_event")

    def __init__(self, data: bytes) -> None:
        self._data: bytes | None = data

    @property
    def event(self) -> events.Event | None:
        if (data := self._data) is not None:
            self._event, self._data = events.parse(data), None
        return self._event


class InboxSource(ABC):
    """The side of the subscriber that readers use, from their own threads or tasks."""

    def __init__(self) -> None:
        self.requests: deque[tuple[Inbox, Channels]] = deque()
        self.ended = False
        self.was_paused = False
        """Whether a subscription has paused since the last check of the server. The next check is then skipped, so
        that a dashboard, which keeps pausing on a busy board, opens no connections under load."""

    @abstractmethod
    def is_here(self) -> bool:
        """Whether the subscriber belongs to the present process or event loop."""

    @abstractmethod
    def new_wakeup(self) -> Wakeup: ...

    @abstractmethod
    def wake(self) -> None:
        """Makes the subscriber look at `requests` at once. Any thread or finalizer may call this."""

    @abstractmethod
    def start(self) -> None:
        """Call it after the first request."""


class Inbox:
    """One subscription's share of the connection."""

    def __init__(self, subscriber: InboxSource, key: bytes) -> None:
        """On a cluster, the subscriber serves the inbox for as long as its node holds `key`."""
        self.subscriber, self.key, self.wakeup = subscriber, key, subscriber.new_wakeup()
        self.messages: deque[Message | None] = deque()
        """What has arrived, oldest first. None marks a place where messages may have been lost."""
        self.channels: Channels | None = None
        """The channels that the server last confirmed."""
        self.error: LeaderboardError | None = None
        """Why the subscriber has dropped this inbox."""
        self.has_moved = False
        """Whether its key has gone to another node, whose subscriber must take over."""

    @property
    def is_served(self) -> bool:
        """False after an error, a move, a fork, the closing of the transport, or on another event loop."""
        return not (self.error or self.has_moved or self.subscriber.ended) and self.subscriber.is_here()

    def request(self, channels: Channels) -> None:
        """Asks for these channels in place of the present ones. Any thread or finalizer may call this."""
        self.subscriber.requests.append((self, channels))
        self.subscriber.wake()

    async def wait_until_dropped(self) -> None:
        """Call it after a request for no channels. It gives up soon on a subscriber that is stuck in connecting."""
        deadline = time.monotonic() + LONGEST_CLOSE
        while self.channels != () and self.is_served and (left := deadline - time.monotonic()) > 0:
            await self.wakeup.wait(left)

    def put(self, message: Message | None) -> None:
        if len(self.messages) >= BACKLOG:
            # A new queue, since a reader in another thread may be about to take from the old one.
            self.messages = deque([None])
        self.messages.append(message)
        self.wakeup.set()
