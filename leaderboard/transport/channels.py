"""Which channels one pub/sub connection has subscribed to, and for which inboxes. There is no I/O here."""

from collections import deque
from typing import NamedTuple

from leaderboard.transport import resp
from leaderboard.transport.inbox import Channels, Inbox, Message


class Pending(NamedTuple):
    """A SUBSCRIBE or UNSUBSCRIBE that has had no reply yet."""

    verb: bytes
    channels: Channels
    inbox: Inbox | None


class ChannelTable:
    def __init__(self) -> None:
        self.to_subscribe: dict[Inbox, Channels] = {}
        """The subscriptions that `commands` will ask for next."""
        self.pending: deque[Pending] = deque()
        self._listeners: dict[bytes, set[Inbox]] = {}
        """Has every channel that the server has confirmed, until it is unsubscribed from."""
        self._attached: set[Inbox] = set()
        self._unused: set[bytes] = set()

    def commands(self, *, may_unsubscribe: bool) -> list[bytes]:
        """The packed commands that bring the server up to date. The caller must send them."""
        commands = [self.command(b"subscribe", channels, inbox) for inbox, channels in self.to_subscribe.items()]
        self.to_subscribe = {}
        if self._unused:
            # A channel that somebody has just asked for again must stay.
            asked_for = {channel for each in self.pending for channel in each.channels}
            for channel in self._unused - asked_for:
                self._unused.remove(channel)
                del self._listeners[channel]
                if may_unsubscribe:
                    commands.append(self.command(b"unsubscribe", (channel,)))
        return commands

    def command(self, verb: bytes, channels: Channels, inbox: Inbox | None = None) -> bytes:
        """Packs a command, which is pending from now on."""
        self.pending.append(Pending(verb, channels, inbox))
        return resp.pack((verb, *channels))

    def deliver(self, channel: bytes, data: bytes) -> None:
        message = Message(data)
        for inbox in self._listeners.get(channel, ()):
            inbox.put(message)

    def note_subscribed(self, channels: Channels) -> None:
        """The channels count as unused until an inbox is attached to them."""
        for channel in channels:
            if not self._listeners.setdefault(channel, set()):
                self._unused.add(channel)

    def attach(self, inbox: Inbox, channels: Channels) -> None:
        """Gives an inbox these subscribed channels in place of its present ones."""
        if inbox.channels and inbox not in self._attached:
            # The inbox comes from an earlier connection, so it may have missed messages.
            inbox.put(None)
        self._detach(inbox)
        for channel in channels:
            self._listeners[channel].add(inbox)
        self._unused.difference_update(channels)
        self._attached.add(inbox)
        inbox.channels = channels
        inbox.wakeup.set()

    def remove(self, inbox: Inbox) -> None:
        self._detach(inbox)
        self.to_subscribe.pop(inbox, None)

    def _detach(self, inbox: Inbox) -> None:
        if inbox in self._attached:
            self._attached.remove(inbox)
            for channel in inbox.channels or ():
                self._listeners[channel].remove(inbox)
                if not self._listeners[channel]:
                    self._unused.add(channel)
