"""The one pub/sub connection that all the subscriptions to a server share.

A thread or task of its own does all the reading and writing, for as long as there are subscriptions. Readers only post
requests to it and empty their inboxes. So a reader that is slow, cancelled or interrupted harms no other.
"""

import logging
import time
from abc import abstractmethod
from typing import Any

from hiredis import ReplyError
from redis import exceptions

from leaderboard.model.errors import LeaderboardError, UnavailableError
from leaderboard.transport import faults, resp
from leaderboard.transport.address import HostPort
from leaderboard.transport.channels import ChannelTable, Pending
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.inbox import LONGEST_CLOSE, Channels, Inbox, InboxSource
from leaderboard.transport.replication import INFO_REPLICATION, replication_id
from leaderboard.transport.retry import no_answer, wrong_login
from leaderboard.transport.router import Router

HEARTBEAT = 5.0
"""Seconds of silence after which the connection is tested."""
CHECK_SERVER_EVERY = 5.0
"""Seconds between checks that the connection's server has not been replaced, which the connection would not show."""
RECONNECT_PAUSE = 0.1

_log = logging.getLogger("leaderboard")

Subscribers = dict[HostPort | None, "Subscriber"]
"""One for each primary of a cluster. None stands for the only primary."""


class Subscriber(InboxSource):
    """A subscriber ends with its last subscription. The transport makes a new one for the next subscription."""

    def __init__(self, router: Router, primary: HostPort | None, registry: Subscribers) -> None:
        super().__init__()
        self._router, self._primary, self._registry = router, primary, registry
        self._started = self._stopping = self._has_logged = False
        self._finished = self.new_wakeup()
        self._wanted: dict[Inbox, Channels] = {}
        self._leaving: list[Inbox] = []
        self._reset_connection_state()

    def _reset_connection_state(self) -> None:
        self._channels = ChannelTable()
        self._has_worked = self._awaits_info = False
        self._replication_id: str | None = None

    @abstractmethod
    def _spawn(self) -> None:
        """Runs `_run` and then `_end` in the background. Any further call must do nothing."""

    @abstractmethod
    async def _open(self, endpoint: Endpoint) -> None: ...

    @abstractmethod
    def _write(self, packed: bytes) -> None: ...

    @abstractmethod
    async def _read(self, seconds: float) -> bytes:
        """What arrives within `seconds`, which may be nothing."""

    @abstractmethod
    async def _close(self) -> None: ...

    def start(self) -> None:
        if not self._started:
            # A caller who is interrupted between these lines leaves the next to spawn again, which is allowed.
            self._spawn()
            self._started = True

    async def stop(self) -> None:
        self._stopping = True
        self.wake()
        deadline = time.monotonic() + LONGEST_CLOSE
        while self._started and not self.ended and (left := deadline - time.monotonic()) > 0:
            await self._finished.wait(left)

    async def _run(self) -> None:
        while self._take_requests():
            try:
                await self._drop_moved_inboxes()
                if self._wanted:
                    await self._open(self._router.endpoint_of(self._primary))
                    await self._listen()
                    return
                continue
            except Exception as fault:
                self._log_if_unexpected(fault)
                self._router.expire_slot_map(self._primary)
                at_once = self._has_worked and isinstance(fault, faults.FAULTS)
                if at_once:
                    _log.info("reconnecting the subscriptions to %s: %s", self._router.label, fault)
                self._on_disconnect(fault)
            finally:
                await self._close()
            if self._wanted and not at_once:
                await self._router.sleep(RECONNECT_PAUSE)

    def _log_if_unexpected(self, fault: Exception) -> None:
        """A caller's credential provider, for one, can raise anything."""
        if not (isinstance(fault, faults.FAULTS) or self._has_logged):
            self._has_logged = True
            _log.warning("a subscription to %s failed, and keeps trying: %r", self._router.label, fault)

    def _end(self) -> None:
        self._registry.pop(self._primary, None)
        for inbox in self._wanted:
            if inbox.channels is None and not self._stopping:
                # Without an error, its reader would start another subscriber at once, which might end in the same way.
                inbox.error = UnavailableError(f"the subscription to {self._router.label} was interrupted")
        self.ended = True
        for inbox in (*self._wanted, *self._leaving, *(inbox for inbox, _ in self.requests.copy())):
            inbox.wakeup.set()
        self._finished.set()

    async def _drop_moved_inboxes(self) -> None:
        if self._primary:
            for inbox in list(self._wanted):
                if await self._router.primary_of(inbox.key) != self._primary:
                    inbox.has_moved = True
                    self._drop(inbox)

    async def _check_server(self) -> None:
        """Raises if the address leads to another server by now. A check that fails leaves the connection as it is."""
        try:
            self._router.expire_slot_map(self._primary)
            await self._drop_moved_inboxes()
            replaced = self._replication_id and await self._router.is_replaced(self._replication_id)
        except Exception as fault:
            self._log_if_unexpected(fault)
            return
        if replaced:
            raise faults.DroppedError("the server has been replaced")

    async def _listen(self) -> None:
        reader = resp.new_reader()
        heard_at = checked_at = time.monotonic()
        self._channels.to_subscribe = dict(self._wanted)
        if not self._primary and "INFO" not in self._router.missing.refusals:
            self._write(resp.pack(INFO_REPLICATION))
            self._awaits_info = True
        while self._take_requests():
            if time.monotonic() - checked_at >= CHECK_SERVER_EVERY:
                if self._primary or not self.was_paused:
                    await self._check_server()
                checked_at, self.was_paused = time.monotonic(), False
                if not self._take_requests():
                    return
            was_answered = not self._channels.pending
            commands = self._channels.commands(may_unsubscribe="UNSUBSCRIBE" not in self._router.missing.refusals)
            if not commands and was_answered and time.monotonic() - heard_at > HEARTBEAT:
                # A connection that silently drops packets looks like a quiet one, until a request gets no answer.
                # Subscribing again needs no further permission, as PING would.
                commands = [self._channels.command(b"subscribe", next(iter(self._wanted.values()))[:1])]
            if commands:
                self._write(b"".join(commands))
                heard_at = time.monotonic() if was_answered else heard_at
            if data := await self._read(min(HEARTBEAT, CHECK_SERVER_EVERY) / 2):
                heard_at = time.monotonic()
                reader.feed(data)
                while (reply := reader.gets()) is not False:
                    self._receive(reply)
            elif self._channels.pending and time.monotonic() - heard_at > HEARTBEAT:
                raise exceptions.TimeoutError("the subscription went silent")

    def _take_requests(self) -> bool:
        """Returns whether there is anyone left to serve."""
        while self.requests:
            inbox, channels = self.requests.popleft()
            if channels and not (inbox.error or inbox.has_moved):
                self._wanted[inbox] = self._channels.to_subscribe[inbox] = channels
            else:
                self._drop(inbox)
        if self._wanted and not self._stopping:
            # If nobody is left, `_end` wakes these inboxes instead, once the connection has been closed.
            while self._leaving:
                inbox = self._leaving.pop()
                inbox.channels = ()
                inbox.wakeup.set()
            return True
        return False

    def _receive(self, reply: Any) -> None:
        if self._awaits_info:
            self._on_info(reply)
        elif type(reply) is ReplyError:
            self._on_error(resp.error_of(reply))
        elif reply[0] == b"message":
            self._channels.deliver(reply[1], reply[2])
        # A command gets one error, or else one confirmation for each of its channels.
        elif (pending := self._channels.pending) and reply[1] == pending[0].channels[-1]:
            self._on_confirmation(pending.popleft())

    def _on_info(self, info: Any) -> None:
        self._awaits_info = False
        if type(info) is not ReplyError:
            self._replication_id = replication_id(info)
        elif not faults.is_denied_or_absent(error := resp.error_of(info)):
            raise error

    def _on_confirmation(self, command: Pending) -> None:
        self._has_worked = True
        if inbox := command.inbox:
            self._channels.note_subscribed(command.channels)
            # The inbox may have left since, or asked for other channels.
            if self._wanted.get(inbox) is command.channels:
                self._channels.attach(inbox, command.channels)

    def _on_error(self, error: Exception) -> None:
        if not self._channels.pending:
            raise error
        verb, _, inbox = self._channels.pending.popleft()
        if inbox and faults.is_denied_or_absent(error):
            self._drop(inbox, faults.explain(faults.code_of(error), str(error), ""))
        elif not (verb == b"unsubscribe" and self._router.missing.note("UNSUBSCRIBE", error)):
            raise error

    def _on_disconnect(self, fault: Exception) -> None:
        """A subscription that has worked once waits for its server for as long as it takes."""
        label, worked = self._router.label, self._has_worked
        self._reset_connection_state()
        for inbox in list(self._wanted):
            if isinstance(fault, exceptions.AuthenticationError):
                self._drop(inbox, wrong_login(label))
            elif faults.code_of(fault) == "NOPERM" and not worked:
                self._drop(inbox, faults.not_permitted(str(fault)))
            elif inbox.channels is None and not worked:
                self._drop(inbox, no_answer(label, fault))

    def _drop(self, inbox: Inbox, error: LeaderboardError | None = None) -> None:
        self._channels.remove(inbox)
        self._wanted.pop(inbox, None)
        inbox.error = inbox.error or error
        self._leaving.append(inbox)
