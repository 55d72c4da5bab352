"""The one pub/sub connection that all the subscriptions to a server share.

A thread or task of its own does all the reading and writing, for as long as there are subscriptions. Readers only post
requests to it and empty their inboxes. So a reader that is slow, cancelled or interrupted harms no other.
"""

import random
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Protocol

from hiredis import ReplyError
from redis import exceptions

from leaderboard.model import events
from leaderboard.model.errors import LeaderboardError
from leaderboard.transport import faults, resp
from leaderboard.transport.address import HostPort
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.retry import no_answer, wrong_login

if TYPE_CHECKING:
    from leaderboard.transport.base import Transport

HEARTBEAT = 5.0
"""Seconds of silence after which the connection is tested."""
BACKLOG = 10_000
"""The most messages that wait in an inbox. One more replaces them all with a gap."""

_RECONNECT_PAUSE = 0.1
_LONGEST_CLOSE = 1.0

Channels = tuple[bytes, ...]
Place = tuple[Hashable, HostPort | None]
"""A process or an event loop, and on a cluster a primary."""


class Wakeup(Protocol):
    def set(self) -> None: ...

    async def wait(self, seconds: float) -> None:
        """Returns when `set` has been called since the last wait, after `seconds`, or now and then sooner."""


class Message:
    """It is parsed when the first of its readers takes it."""

    __slots__ = ("_data", "_event")

    def __init__(self, data: bytes) -> None:
        self._data: bytes | None = data

    @property
    def event(self) -> events.Event | None:
        if (data := self._data) is not None:
            self._event, self._data = events.parse(data), None
        return self._event


class Inbox:
    """One subscription's share of the connection."""

    def __init__(self, subscriber: "Subscriber", key: bytes) -> None:
        """On a cluster, the subscriber connects to the node that holds the `key` of one of its inboxes."""
        self.subscriber, self.key, self.wakeup = subscriber, key, subscriber.new_wakeup()
        self.messages: deque[Message | None] = deque()
        """What has arrived, oldest first. None marks a place where messages may have been lost."""
        self.channels: Channels | None = None
        """Those that the server last confirmed."""
        self.error: LeaderboardError | None = None
        """Why the subscriber has dropped it."""

    @property
    def is_served(self) -> bool:
        """False after an error, a fork, the closing of the transport, or on another event loop."""
        return self.error is None and not self.subscriber.ended and self.subscriber.is_here()

    def request(self, channels: Channels) -> None:
        """Asks for these channels in place of the present ones. Any thread or finalizer may call this."""
        self.subscriber.requests.append((self, channels))
        self.subscriber.wake()

    async def wait_until_dropped(self) -> None:
        """After a request for no channels. It does not wait long for a subscriber that is stuck in connecting."""
        deadline = time.monotonic() + _LONGEST_CLOSE
        while self.channels != () and self.is_served and (left := deadline - time.monotonic()) > 0:
            await self.wakeup.wait(left)

    def put(self, message: Message | None) -> None:
        if len(self.messages) >= BACKLOG:
            # A new queue, since a reader in another thread may be about to take from the old one.
            self.messages = deque([None])
        self.messages.append(message)
        self.wakeup.set()


class Subscriber(ABC):
    """It ends with its last subscription, and the transport makes another for the next."""

    def __init__(self, transport: "Transport", place: Place) -> None:
        self._transport, self._place = transport, place
        self.requests: deque[tuple[Inbox, Channels]] = deque()
        self.ended = False
        self._started = self._stopping = False
        self._finished = self.new_wakeup()
        self._wanted: dict[Inbox, Channels] = {}
        self._leaving: list[Inbox] = []
        self._forget_connection()

    def _forget_connection(self) -> None:
        self._listeners: dict[bytes, set[Inbox]] = {}
        """Has every channel that the server has confirmed, until it is given up."""
        self._attached: set[Inbox] = set()
        self._to_subscribe: dict[Inbox, Channels] = {}
        self._unused: set[bytes] = set()
        self._unanswered: deque[tuple[bytes, Channels, Inbox | None]] = deque()
        self._has_worked = False

    @abstractmethod
    def new_wakeup(self) -> Wakeup: ...

    @abstractmethod
    def wake(self) -> None:
        """Cuts a `_read` short. Any thread or finalizer may call this."""

    @abstractmethod
    def _spawn(self) -> None:
        """Has `_run` run in the background, and then `_end`. Only the first call has that effect."""

    @abstractmethod
    async def _open(self, endpoint: Endpoint) -> None: ...

    @abstractmethod
    def _write(self, packed: bytes) -> None: ...

    @abstractmethod
    async def _read(self, seconds: float) -> bytes:
        """What arrives within `seconds`, which may be nothing."""

    @abstractmethod
    async def _close(self) -> None: ...

    def is_here(self) -> bool:
        return self._place[0] == self._transport.scope()

    def start(self) -> None:
        """Call it after the first request."""
        if not self._started:
            # A caller who is interrupted between these lines leaves the next to spawn again, which is allowed.
            self._spawn()
            self._started = True

    async def stop(self) -> None:
        self._stopping = True
        self.wake()
        deadline = time.monotonic() + _LONGEST_CLOSE
        while self._started and not self.ended and (left := deadline - time.monotonic()) > 0:
            await self._finished.wait(left)

    async def _run(self) -> None:
        while self._take_requests():
            primary: HostPort | None = None
            try:
                primary = await self._transport.primary_of(random.choice(list(self._wanted)).key)
                await self._open(self._transport.endpoint_of(primary))
                await self._listen()
                return
            except faults.FAULTS as fault:
                self._transport.note_failure(primary)
                worked = self._has_worked
                self._lose(fault)
            finally:
                await self._close()
            if self._wanted and not worked:
                await self._transport.sleep(_RECONNECT_PAUSE)

    def _end(self) -> None:
        self._transport.subscribers.pop(self._place, None)
        self.ended = True
        for inbox in (*self._wanted, *self._leaving, *(inbox for inbox, _ in self.requests.copy())):
            inbox.wakeup.set()
        self._finished.set()

    async def _listen(self) -> None:
        reader, heard_at = resp.new_reader(), time.monotonic()
        self._to_subscribe = dict(self._wanted)
        while self._take_requests():
            was_answered = not self._unanswered
            commands = self._commands()
            if not commands and was_answered and time.monotonic() - heard_at > HEARTBEAT:
                # A connection that silently drops packets looks like a quiet one, until a request gets no answer.
                # Subscribing again needs no further permission, as PING would.
                commands = [self._ask(b"subscribe", next(iter(self._wanted.values()))[:1], None)]
            if commands:
                self._write(b"".join(commands))
                heard_at = time.monotonic() if was_answered else heard_at
            if data := await self._read(HEARTBEAT / 2):
                heard_at = time.monotonic()
                reader.feed(data)
                while (reply := reader.gets()) is not False:
                    self._receive(reply)
            elif self._unanswered and time.monotonic() - heard_at > HEARTBEAT:
                raise exceptions.TimeoutError("the subscription went silent")

    def _take_requests(self) -> bool:
        """Returns whether there is anyone left to serve."""
        while self.requests:
            inbox, channels = self.requests.popleft()
            if channels and not inbox.error:
                self._wanted[inbox] = self._to_subscribe[inbox] = channels
            else:
                self._drop(inbox)
        if self._wanted and not self._stopping:
            # The last to leave hear of it from `_end`, when the connection has been closed.
            while self._leaving:
                inbox = self._leaving.pop()
                inbox.channels = ()
                inbox.wakeup.set()
            return True
        return False

    def _commands(self) -> list[bytes]:
        commands = [self._ask(b"subscribe", channels, inbox) for inbox, channels in self._to_subscribe.items()]
        self._to_subscribe = {}
        if self._unused:
            # A channel that somebody has just asked for again must stay.
            asked_for = {channel for _, channels, _ in self._unanswered for channel in channels}
            for channel in self._unused - asked_for:
                self._unused.remove(channel)
                del self._listeners[channel]
                if "UNSUBSCRIBE" not in self._transport.missing.refusals:
                    commands.append(self._ask(b"unsubscribe", (channel,), None))
        return commands

    def _ask(self, verb: bytes, channels: Channels, inbox: Inbox | None) -> bytes:
        self._unanswered.append((verb, channels, inbox))
        return resp.pack((verb, *channels))

    def _receive(self, reply: Any) -> None:
        if type(reply) is ReplyError:
            self._refused(resp.error_of(reply))
        elif reply[0] == b"message":
            message = Message(reply[2])
            for inbox in self._listeners.get(reply[1], ()):
                inbox.put(message)
        # A command gets one error, or else one confirmation for each of its channels.
        elif self._unanswered and reply[1] == self._unanswered[0][1][-1]:
            self._confirmed(*self._unanswered.popleft()[1:])

    def _confirmed(self, channels: Channels, inbox: Inbox | None) -> None:
        self._has_worked = True
        if inbox is None:
            return
        for channel in channels:
            if not self._listeners.setdefault(channel, set()):
                self._unused.add(channel)
        if self._wanted.get(inbox) is not channels:
            return
        if inbox.channels and inbox not in self._attached:
            inbox.put(None)
        self._detach(inbox)
        for channel in channels:
            self._listeners[channel].add(inbox)
        self._unused.difference_update(channels)
        self._attached.add(inbox)
        inbox.channels = channels
        inbox.wakeup.set()

    def _refused(self, error: Exception) -> None:
        if not self._unanswered:
            raise error
        verb, _, inbox = self._unanswered.popleft()
        if inbox and faults.is_denied_or_absent(error):
            self._drop(inbox, faults.explain(faults.code_of(error), str(error), ""))
        elif not (verb == b"unsubscribe" and self._transport.missing.note("UNSUBSCRIBE", error)):
            raise error

    def _lose(self, fault: Exception) -> None:
        """A subscription that has worked once waits for its server for as long as it takes."""
        label, worked = self._transport.label, self._has_worked
        self._forget_connection()
        for inbox in list(self._wanted):
            if isinstance(fault, exceptions.AuthenticationError):
                self._drop(inbox, wrong_login(label))
            elif faults.code_of(fault) == "NOPERM" and not worked:
                self._drop(inbox, faults.not_permitted(str(fault)))
            elif inbox.channels is None and not worked:
                self._drop(inbox, no_answer(label, fault))

    def _drop(self, inbox: Inbox, error: LeaderboardError | None = None) -> None:
        self._detach(inbox)
        self._wanted.pop(inbox, None)
        self._to_subscribe.pop(inbox, None)
        inbox.error = inbox.error or error
        self._leaving.append(inbox)

    def _detach(self, inbox: Inbox) -> None:
        if inbox in self._attached:
            self._attached.remove(inbox)
            for channel in inbox.channels or ():
                self._listeners[channel].remove(inbox)
                if not self._listeners[channel]:
                    self._unused.add(channel)
