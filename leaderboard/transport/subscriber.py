"""One pub/sub connection, which notices when it has been lost."""

import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from leaderboard.transport import faults
from leaderboard.transport.base import Transport
from leaderboard.transport.retry import no_answer

HEARTBEAT = 5.0
"""Seconds of silence after which the connection is tested."""


class Subscriber:
    """After an error from either `subscribe` or `listen`, the connection is closed."""

    def __init__(self, transport: Transport) -> None:
        self.messages: deque[bytes | str | None] = deque()
        """What has arrived, oldest first. None marks a place where messages may have been lost."""
        self._transport = transport
        self._pubsub: Any = None
        self._channels: Sequence[bytes] = ()
        self._last_reply_at = 0.0
        self._unconfirmed = 0
        self._was_lost = False

    @property
    def is_open(self) -> bool:
        return self._pubsub is not None

    @property
    def has_subscribed(self) -> bool:
        """Whether it ever has, even if the connection is lost now."""
        return bool(self._channels)

    async def subscribe(self, channels: Sequence[bytes], key: bytes) -> None:
        """Returns once the server has confirmed.

        On a cluster it connects to the node that holds `key`, because other calls keep that slot's address current.
        """
        transport = self._transport
        try:
            if self._pubsub is None:
                node = {"node": transport.client.get_node_from_key(key)} if transport.cluster else {}
                self._pubsub = transport.client.pubsub(**node)
            await self._ask_for(channels)
            while self._unconfirmed:
                await self._receive(HEARTBEAT / 2)
        except faults.FAULTS as fault:
            raise await self._lose(fault) from None
        self._channels = channels
        if self._was_lost:
            self._was_lost = False
            self.messages.appendleft(None)

    async def listen(self, seconds: float) -> None:
        """Waits for something to arrive, but no longer than `seconds`."""
        try:
            await self._receive(min(HEARTBEAT / 2, seconds))
        except faults.FAULTS as fault:
            raise await self._lose(fault) from None

    async def close(self) -> None:
        pubsub, self._pubsub, self._unconfirmed = self._pubsub, None, 0
        if pubsub is not None:
            await self._transport.close_resource(pubsub)

    async def _ask_for(self, channels: Sequence[bytes]) -> None:
        await self._transport.invoke(self._pubsub.subscribe, *channels)
        self._last_reply_at = time.monotonic()
        self._unconfirmed += len(channels)

    async def _receive(self, seconds: float) -> None:
        message = await self._transport.result_of(self._pubsub.get_message(timeout=seconds))
        if message:
            self._last_reply_at = time.monotonic()
            self._take(message)
        elif time.monotonic() - self._last_reply_at > HEARTBEAT:
            # A connection that silently drops packets looks like a quiet one, until a request gets no answer.
            if self._unconfirmed:
                raise TimeoutError("the subscription went silent")
            await self._ask_for(self._channels[:1])

    def _take(self, message: dict[str, Any]) -> None:
        if message["type"] == "message":
            self.messages.append(message["data"])
        elif message["type"] == "subscribe" and self._unconfirmed:
            self._unconfirmed -= 1
        elif message["type"] == "subscribe" and message["data"] == 1:
            # Nobody asked for this confirmation, so a caller's client has reconnected by itself.
            self.messages.append(None)

    async def _lose(self, fault: Exception) -> Exception:
        self._was_lost = self.has_subscribed
        await self.close()
        if faults.code_of(fault) == "NOPERM":
            return faults.not_permitted(str(fault))
        return no_answer(self._transport.label, fault)
