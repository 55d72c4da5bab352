"""A private server with a clock that tests can move. Installing ranktop gives pytest the fixture `ranktop_server`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime

from leaderboard import Clock
from ranktop.embedded import server


@contextmanager
def private_server(at: datetime | str | None = None) -> Iterator[Clock]:
    """Start a real, empty server that only this user can reach, and stop it when the block ends.

    Args:
        at: The time at which its clock starts. The default is now.

    Yields:
        Its clock, which has its `url` and can `advance`.
    """
    with server.private() as (url, _), closing(Clock(url)) as clock:
        if at is not None:
            clock.set_time(at)
        yield clock
