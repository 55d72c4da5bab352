"""A board's events, through lost connections and changes of rules."""

import math
import time
import weakref
from contextlib import suppress

from leaderboard.model import checks
from leaderboard.model.checks import Length
from leaderboard.model.errors import NotPermittedError, UnavailableError
from leaderboard.model.events import Event
from leaderboard.storage import keys
from leaderboard.storage.context import BoardContext
from leaderboard.transport.inbox import Channels, Inbox
from leaderboard.transport.subscriber import RECONNECT_PAUSE


class EventStream:
    def __init__(self, board: BoardContext) -> None:
        self._board = board.in_season(None)
        self._inbox: Inbox | None = None
        self._covered: Channels = ()
        """The channels whose every event the reader gets, or else a gap. Empty before the first subscription."""
        self._next: Event | None = None
        """Taken from the inbox and not yet handed over. It outlasts a `get` that fails or is cancelled."""
        self._is_paused = False

    async def open(self) -> None:
        if self._is_paused and self._inbox:
            self._inbox.messages.clear()
        if self._is_paused or not (self._inbox and self._inbox.is_served and self._inbox.channels and self._covered):
            await self._subscribe()

    async def _subscribe(self) -> None:
        """Reads the rules again after each change of channels, since a league may have been added meanwhile."""
        while True:
            channels, key = await self._wanted()
            if (inbox := self._inbox) and inbox.is_served and inbox.channels == channels:
                break
            await self._request(channels, key)
        # A new league may have had events before its channel was added.
        has_grown = self._covered and not set(channels) <= set(self._covered)
        if has_grown and not self._is_at_gap() and None not in inbox.messages.copy():
            inbox.messages.appendleft(None)
        self._covered, self._is_paused = channels, False

    async def pause(self) -> None:
        """A connection with no subscription is closed, so this listens to a channel that no board has."""
        inbox, transport = self._inbox, self._board.transport
        if not (inbox and self._covered):
            return
        self._covered, self._next, self._is_paused = (checks.encode(keys.channel(transport.db, "")),), None, True
        inbox.subscriber.was_paused = True
        with suppress(NotPermittedError, UnavailableError):
            await self._request(self._covered, inbox.key)
        if "UNSUBSCRIBE" in transport.missing.refusals:
            self._forget_inbox()  # Only closing stops the events there.

    async def _wanted(self) -> tuple[Channels, bytes]:
        """A game's subscription covers its own name and its leagues. The hall would only repeat their events."""
        layout = await self._board.locate()
        leagues = [layout.league] if layout.league else [None, *layout.rules.leagues]
        if layout.cohort:
            leagues = [None, f"{layout.league}/{layout.cohort}"]
        return tuple(layout.channel(league) for league in leagues), layout.board_key("rules")

    async def _request(self, channels: Channels, key: bytes) -> None:
        """Returns when the server has confirmed the channels, or the inbox is no longer served."""
        transport = self._board.transport
        primary = await transport.retry(lambda: transport.primary_of(key))
        if not ((inbox := self._inbox) and inbox.is_served):
            inbox = self._adopt(Inbox(transport.subscriber(primary), key))
        inbox.request(channels)
        inbox.subscriber.start()
        while inbox is self._inbox and inbox.is_served and inbox.channels != channels:
            await inbox.wakeup.wait(math.inf)
        if inbox.error:
            self._forget_inbox()
            raise inbox.error

    def _is_at_gap(self) -> bool:
        """A gap that has yet to be handed over covers all that has been missed so far."""
        return bool(self._next and self._next.type == "gap")

    def _adopt(self, inbox: Inbox) -> Inbox:
        """Puts a new inbox in place of one that is no longer served, with a gap between their messages."""
        if self._inbox:
            inbox.messages.extend(self._inbox.messages.copy())
        if self._covered and not self._is_at_gap():
            inbox.messages.append(None)
        self._forget_inbox()
        # This also runs when the subscription is garbage collected.
        self._unsubscribe = weakref.finalize(self, inbox.request, ())
        self._unsubscribe.atexit = False
        self._inbox = inbox
        return inbox

    def _forget_inbox(self) -> None:
        if self._inbox:
            self._unsubscribe()
            self._inbox = None

    async def close(self) -> None:
        inbox, self._covered, self._next, self._is_paused = self._inbox, (), None, False
        self._forget_inbox()
        if inbox:
            await inbox.wait_until_dropped()

    async def get(self, timeout: Length | None) -> Event | None:
        deadline = time.monotonic() + (math.inf if timeout is None else checks.bound(timeout))
        while True:
            try:
                if event := await self._take():
                    return event
                # Another thread may have closed the subscription.
                if inbox := self._inbox:
                    await inbox.wakeup.wait(max(0.0, deadline - time.monotonic()))
                    if inbox.messages:
                        continue
            except UnavailableError:
                # A subscription that has worked once waits for its server for as long as it takes.
                if not self._covered:
                    raise
                await self._board.transport.sleep(RECONNECT_PAUSE)
            if time.monotonic() >= deadline:
                return None

    async def _take(self) -> Event | None:
        """The first message that has arrived and is an event. Anyone can publish other things on the channel."""
        await self.open()
        while not self._next and self._inbox and (messages := self._inbox.messages):
            # The message goes last, so that an interruption while it is parsed does not lose it.
            self._next = messages[0].event if messages[0] else Event("gap", self._board.name)
            del messages[0]
        if self._next and self._next.type in ("rules", "gap"):
            # The board may have become a game, or gained leagues.
            await self._subscribe()
        event, self._next = self._next, None
        return event
