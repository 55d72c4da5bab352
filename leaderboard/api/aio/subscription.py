"""A subscription to a board's events, for asyncio code."""

from typing import Self

from leaderboard.model.checks import Length
from leaderboard.model.events import Event
from leaderboard.operations.reading.events import EventStream
from leaderboard.storage.context import BoardContext


class AsyncSubscription:
    """An endless iterator of a board's events, for asyncio code. Get one from the board's `events`.

    It reconnects by itself, and then gives a `gap` event: changes were missed, so read the board afresh.
    A blocking subscription starts at once. An asyncio one starts when its block is entered, or else when first read.
    All the subscriptions of one server share a connection. A subscription that falls 10,000 events behind gets a `gap`
    in place of those events. It lasts until its block ends, `close` is called, or nothing refers to it any more.
    """

    _stream: EventStream

    @classmethod
    def _of(cls, board: BoardContext) -> Self:
        subscription = object.__new__(cls)
        subscription._stream = EventStream(board)
        # Blocking only: subscription.open()
        return subscription

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        event = await self._stream.get(None)
        assert event
        return event

    async def __aenter__(self) -> Self:
        await self._stream.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stream.close()

    async def open(self) -> None:
        """Subscribe. Every change after this returns is delivered, or a `gap` event says that some were not.

        Raises:
            UnavailableError: The server did not answer.
            NotPermittedError: The user may not subscribe to the board's channels.
        """
        await self._stream.open()

    async def pause(self) -> None:
        """Stop the events, but keep the connection. The next `get` resumes with a `gap`. It raises nothing.

        It is for a reader who samples a busy board. A busy server is evidently still in use, so pausing also postpones
        the check that the server's address has not moved, which takes a new connection.
        """
        await self._stream.pause()

    async def close(self) -> None:
        """Unsubscribe. `open` or `get` subscribes again. It raises nothing."""
        await self._stream.close()

    async def get(self, timeout: Length | None = None) -> Event | None:
        """The next event, or None if `timeout` seconds pass first. Without a timeout it waits forever.

        Raises:
            UnavailableError, NotPermittedError: As for `open`. After the first opening, it waits for a lost server.
        """
        return await self._stream.get(timeout)
