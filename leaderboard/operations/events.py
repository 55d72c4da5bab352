"""A board's events, through lost connections and changes of rules."""

import math
import time

from leaderboard.model import checks, events
from leaderboard.model.checks import Length
from leaderboard.model.errors import UnavailableError
from leaderboard.model.events import Event
from leaderboard.storage.context import BoardContext
from leaderboard.transport.subscriber import Subscriber

_RECONNECT_PAUSE = 0.1


class EventStream:
    def __init__(self, board: BoardContext) -> None:
        self._board = board.in_season(None)
        self._subscriber = Subscriber(board.transport)

    async def open(self) -> None:
        if not self._subscriber.is_open:
            await self._subscribe()

    async def _subscribe(self) -> None:
        """A game's subscription covers its own name and its leagues. The hall would only repeat those."""
        layout = await self._board.locate()
        leagues = [layout.league] if layout.league else [None, *layout.rules.leagues]
        await self._subscriber.subscribe([layout.channel(league) for league in leagues], layout.board_key("rules"))

    async def close(self) -> None:
        self._subscriber.messages.clear()
        await self._subscriber.close()

    async def get(self, timeout: Length | None) -> Event | None:
        deadline = time.monotonic() + (math.inf if timeout is None else checks.bound(timeout))
        while (event := self._take()) is None:
            await self._wait(max(0.0, deadline - time.monotonic()))
            if not self._subscriber.messages and time.monotonic() >= deadline:
                return None
        if event.type == "rules" and self._subscriber.is_open:
            # The board may have become a game, or gained leagues.
            await self._subscribe()
        return event

    def _take(self) -> Event | None:
        """The first message that has arrived and is an event. Anyone can publish other things on the channel."""
        messages = self._subscriber.messages
        while messages:
            message = messages.popleft()
            if event := Event("gap", self._board.name) if message is None else events.parse(message):
                return event
        return None

    async def _wait(self, seconds: float) -> None:
        try:
            if self._subscriber.is_open:
                await self._subscriber.listen(seconds)
            else:
                await self._subscribe()
        except UnavailableError:
            # A subscription that has worked once waits for its server for as long as it takes.
            if not self._subscriber.has_subscribed:
                raise
            await self._board.transport.sleep(_RECONNECT_PAUSE)
