"""A clock that tests can move."""

from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from functools import cache

from leaderboard.model import times
from leaderboard.model.errors import InvalidInputError
from leaderboard.storage import clock_shift
from leaderboard.storage.redirecting import redirected
from leaderboard.transport.address import TEST_CLOCK, Address, default_url
from leaderboard.transport.base import RETRY_FOR
from leaderboard.transport.blocking import BlockingTransport, run


class Clock:
    """The time that boards see on a server that is used only for tests. It keeps running between moves.

    `ranktop.testing` starts such a server for you. Moving the clock forward runs down every TTL in the database.

    Attributes:
        url: The address that puts a client on this clock. Any other client sees the server's own time.
    """

    def __init__(self, url: str) -> None:
        """`url` is the address of a single server, and not of a cluster."""
        self.url = f"{url}{'&' if '?' in url else '?'}client_name={TEST_CLOCK}"
        self._transport = BlockingTransport(Address.parse(self.url), None, RETRY_FOR)

    def now(self) -> datetime:
        """The present time, in UTC."""
        return self._move(by=0)

    def advance(self, length: timedelta | None = None, /, **units: float) -> datetime:
        """Move forward by `length`, or by the keywords of a timedelta, such as days=7. Returns the new time."""
        try:
            step = (timedelta() if length is None else length) + timedelta(**units)
        except TypeError:
            raise InvalidInputError("advance takes a timedelta, or weeks, days, hours, minutes and seconds") from None
        if step < timedelta():
            raise InvalidInputError("advance goes only forward; set_time can go back")
        return self._move(by=round(step / timedelta(milliseconds=1)))

    def set_time(self, when: datetime | str) -> datetime:
        """Move to `when`, which is in UTC unless it has a zone, and return the new time.

        Go back only before the first write, since boards do not expect time to run backwards.
        """
        now_ms = times.microseconds(self.now()) // 1000
        return self._move(to=times.microseconds(times.resolve(when, now_ms, "UTC", "start")) // 1000)

    def stand_in_for(self, *urls: str | None, others: bool = False) -> AbstractContextManager[None]:
        """Within the `with` block, the servers and boards for those `urls`, old or new, use this server instead.

        That includes objects for another database of the same server, and objects with a `client`. None of them may be
        in a call when the block begins or ends.

        Args:
            urls: None stands for the default address.
            others: Also stand in for every other server, except those that are on a test clock.
        """
        servers = [_server_of(url or default_url()) for url in urls]
        return redirected([*servers, None] if others else servers, Address.parse(self.url))

    def close(self) -> None:
        """Close the clock's own connection."""
        run(self._transport.close())

    def _move(self, **how: int) -> datetime:
        return datetime.fromtimestamp(run(clock_shift.move(self._transport, **how)) / 1000, UTC)


@cache
def _server_of(url: str) -> str:
    """Cached, because the fixture passes the URL of every earlier test's server each time."""
    return Address.parse(url).server
