"""Change events, and subscriptions that deliver them."""

import json
import time
from collections import deque
from typing import Any, NamedTuple, Self

from leaderboard import checks, keys
from leaderboard.errors import UnavailableError, explain
from leaderboard.handle import Handle
from leaderboard.layout import EVENT_VERSION
from leaderboard.retry import FAULTS
from leaderboard.steps import Awaiting, Blocking, Steps, call

HEARTBEAT = 5.0


class Event(NamedTuple):
    """One change. docs/storage.md says which fields each `type` fills."""

    type: str
    board: str
    season: str | None = None
    player: str | None = None
    score: float | None = None
    rank: int | None = None
    previous_score: float | None = None
    previous_rank: int | None = None
    count: int | None = None  # type: ignore[assignment]
    expires: float | None = None


def parse(data: bytes | str) -> Event | None:
    """The event in a message, or None if it is something else."""
    try:
        fields = json.loads(checks.decode(data))
        for name in ("score", "previous_score"):
            fields[name] = None if fields.get(name) is None else float(fields[name])
        named = isinstance(fields["type"], str) and isinstance(fields["board"], str)
        return Event(*map(fields.get, Event._fields)) if named and fields["v"] == EVENT_VERSION else None
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


class _SubscriptionCalls:
    def __init__(self, board: Handle) -> None:
        self._board, self._link = board, board._link
        self._pubsub: Any = None
        self._channels: list[bytes] = []
        self._ready: deque[Event] = deque()
        self._heard = 0.0
        self._unconfirmed = 0
        self._interrupted = False

    @call
    def open(self) -> Steps[None]:
        """Subscribe. Every change after this returns is delivered, or a `gap` event says that some were not."""
        return self._subscribe()

    @call
    def close(self) -> Steps[None]:
        """Unsubscribe. `open` or `get` subscribes again."""
        self._ready.clear()
        return self._drop()

    @call
    def get(self, timeout: float | None = None) -> Steps[Event | None]:
        """The next event, or None if `timeout` seconds pass first."""
        deadline = time.monotonic() + (float("inf") if timeout is None else checks.bound(timeout))
        while not self._ready:
            try:
                if self._pubsub is None:
                    yield from self._subscribe()
                    continue
                yield from self._listen(max(0.0, min(HEARTBEAT / 2, deadline - time.monotonic())))
            except (*FAULTS, UnavailableError):
                if not self._channels:
                    raise
                self._interrupted = True
                yield from self._drop()
                yield self._link.sleep(0.1)
            if not self._ready and time.monotonic() >= deadline:
                return None
        event = self._ready.popleft()
        if event.type == "rules" and self._pubsub is not None:
            yield from self._subscribe()
        return event

    def _subscribe(self) -> Steps[None]:
        layout = yield from self._board._sibling(self._board.name)._locate()
        leagues = [layout.league] if layout.league else [None, *layout.rules.leagues]
        channels = [checks.encode(keys.channel(layout.db, layout.board_name(league))) for league in leagues]
        try:
            self._pubsub = self._pubsub or self._link.pubsub(layout.side("rules"))
            yield self._link.invoke(self._pubsub.subscribe, *channels)
            self._heard = time.monotonic()
            self._unconfirmed += len(channels)
            while self._unconfirmed:
                yield from self._listen(HEARTBEAT / 2)
        except FAULTS as fault:
            yield from self._drop()
            if "permission" in str(fault):
                raise explain(str(fault), self._board.name) from None
            raise UnavailableError(f"no answer from {self._link.label} ({fault})") from None
        self._channels = channels
        if self._interrupted:
            self._interrupted = False
            self._ready.appendleft(Event("gap", self._board.name))

    def _listen(self, seconds: float) -> Steps[None]:
        message = yield self._pubsub.get_message(timeout=seconds)
        now = time.monotonic()
        if message:
            self._heard = now
            self._take(message)
        # A connection that silently drops packets shows only in a question that gets no answer.
        elif now - self._heard > HEARTBEAT:
            if self._unconfirmed:
                raise TimeoutError("the subscription went silent")
            self._heard, self._unconfirmed = now, 1
            yield self._link.invoke(self._pubsub.subscribe, *self._channels[:1])

    def _take(self, message: dict[str, Any]) -> None:
        if message["type"] == "message" and (event := parse(message["data"])):
            self._ready.append(event)
        elif message["type"] == "subscribe" and self._unconfirmed:
            self._unconfirmed -= 1
        elif message["type"] == "subscribe" and message["data"] == 1:
            # A caller's client with retries of its own has reconnected without a word.
            self._ready.append(Event("gap", self._board.name))

    def _drop(self) -> Steps[None]:
        pubsub, self._pubsub, self._unconfirmed = self._pubsub, None, 0
        if pubsub is not None:
            yield self._link.shut(pubsub)


class Subscription(_SubscriptionCalls, Blocking):
    """An endless iterator of a board's events, which reconnects by itself."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        return self.get() or next(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncSubscription(_SubscriptionCalls, Awaiting):
    """The same for `async for`. It subscribes on `async with`, or else when first read."""

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        return await self.get() or await anext(self)

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
