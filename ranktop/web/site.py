"""Runs the application on uvicorn, alone or on a thread beside the dashboard."""

import resource
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import uvicorn

from dashboard.web.feeds import Feeds
from dashboard.web.published import Published
from leaderboard import AsyncServer
from ranktop.web.addresses import Addresses
from ranktop.web.app import application
from ranktop.web.connections import LimitedProtocol
from ranktop.web.monitoring import log_requests
from ranktop.web.scorekeepers import Scorekeepers
from ranktop.web.writes import Writes, Writing

_SPARE_CONNECTIONS = 1000
"""For requests other than streams, beyond one for each viewer."""
_OWN_FILES = 100
_READ_RETRY_SECONDS = 0.5
_SHUTDOWN_SECONDS = 20
"""How long a shutdown waits for writes that are under way. It waits for nothing else."""


class Site:
    def __init__(
        self,
        listener: socket.socket,
        addresses: Addresses,
        reader: AsyncServer,
        names: Sequence[str] | None,
        writing: Writing | str,
        most_viewers: int,
        scorekeepers: Scorekeepers | None = None,
        *,
        access_log: bool = False,
    ) -> None:
        """`reader` and `names` are as for `Published`. Where writing is off, `writing` is the reason."""
        # Reads give up quickly, because a page retries and says that it is stale.
        reader.retry_for = _READ_RETRY_SECONDS
        self.addresses, self.published = addresses, Published(reader, names)
        connections = _allow_files(2 * most_viewers + _SPARE_CONNECTIONS + _OWN_FILES) - _OWN_FILES
        self.most_viewers = min(most_viewers, connections * 3 // 4)
        self.feeds = Feeds(self.published, self.most_viewers)
        writes = writing if isinstance(writing, str) else Writes(self.published, writing)
        config = uvicorn.Config(
            application(self.published, self.feeds, addresses, writes, scorekeepers),
            http=LimitedProtocol,
            loop="uvloop",
            ws="none",
            lifespan="on",
            interface="asgi3",
            log_config=None,
            log_level="error",
            access_log=access_log,
            proxy_headers=False,
            server_header=False,
            backlog=4096,
            limit_concurrency=connections,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        if access_log:
            log_requests()
        self._server = uvicorn.Server(config)
        self._listener = listener
        # Not Thread.join, which after a KeyboardInterrupt can report that a running thread has stopped.
        self.stopped = threading.Event()
        """It is set early only if the server fails."""

    @contextmanager
    def running(self) -> Iterator[None]:
        threading.Thread(target=self._run, name="web", daemon=True).start()
        try:
            yield
        finally:
            self._server.should_exit = True
            self.stopped.wait(_SHUTDOWN_SECONDS + 1)

    def _run(self) -> None:
        try:
            self._server.run([self._listener])
        finally:
            self.stopped.set()


def _allow_files(wanted: int) -> int:
    """Raises the limit on open files towards `wanted`. Returns how many files may be open, up to `wanted`."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
