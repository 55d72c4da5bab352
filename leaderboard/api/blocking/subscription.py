# Generated from ../aio/subscription.py by `make format`. Edit that file, not this one.
"""A subscription to a board's events, for blocking code."""

from typing import Self

from leaderboard.model.checks import Length
from leaderboard.model.events import Event
from leaderboard.operations.reading.events import EventStream
from leaderboard.storage.context import BoardContext
from leaderboard.transport.blocking import run


class Subscription:
    """An endless iterator of a board's events, for blocking code. Get one from the board's `events`.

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
        subscription.open()
        return subscription

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        event = run(self._stream.get(None))
        assert event
        return event

    def __enter__(self) -> Self:
        run(self._stream.open())
        return self

    def __exit__(self, *_: object) -> None:
        run(self._stream.close())

    def open(self) -> None:
        """Subscribe. Every change after this returns is delivered, or a `gap` event says that some were not.

        Raises:
            UnavailableError: The server did not answer.
            NotPermittedError: The user may not subscribe to the board's channels.
        """
        run(self._stream.open())

    def pause(self) -> None:
        """Stop the events, but keep the connection. The next `get` resumes with a `gap`. It raises nothing.

        It is for a reader who samples a busy board. A busy server is evidently still in use, so pausing also postpones
        the check that the server's address has not moved, which takes a new connection.
        """
        run(self._stream.pause())

    def close(self) -> None:
        """Unsubscribe. `open` or `get` subscribes again. It raises nothing."""
        run(self._stream.close())

    def get(self, timeout: Length | None = None) -> Event | None:
        """The next event, or None if `timeout` seconds pass first. Without a timeout it waits forever.

        Raises:
            UnavailableError, NotPermittedError: As for `open`. After the first opening, it waits for a lost server.
        """
        return run(self._stream.get(timeout))
