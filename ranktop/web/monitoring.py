"""GET /health, GET /metrics and the logs. None of them names a player or a secret."""

import asyncio
import logging
import re
import sys
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Awaitable, Collection, Iterator
from itertools import accumulate

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dashboard.web.feeds import Feeds
from dashboard.web.published import Published
from leaderboard import LeaderboardError, NotPermittedError, UnavailableError, patterns
from ranktop.web.errors import ApiError
from ranktop.web.responses import NOT_CACHED, json_response

HEALTH_SECONDS = 0.8
"""Kubernetes gives a check one second by default."""
_BUCKETS = 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0
_STATIC = "/static/{name}"
_REPEAT_SECONDS = 60


class Monitoring:
    def __init__(self, published: Published, feeds: Feeds) -> None:
        self._published, self._feeds = published, feeds
        self._check: asyncio.Task[bool] | None = None
        self._counts: Counter[tuple[str, int, int]] = Counter()
        """By route, status and bucket."""
        self._seconds: defaultdict[str, float] = defaultdict(float)

    async def health(self, _: Request) -> Response:
        if not await self._is_up():
            raise ApiError(503, "unavailable", "the Redis server is not answering, or refuses this server")
        return json_response({"status": "ok"})

    async def metrics(self, _: Request) -> Response:
        text = "".join(f"{line}\n" for line in self._lines(await self._is_up()))
        return Response(text, 200, NOT_CACHED, "text/plain; version=0.0.4")

    def measuring(self, app: ASGIApp, routes: Collection[str]) -> ASGIApp:
        """`routes` are the routes' paths. Any other path is counted as "other", so that a client cannot add a label."""

        def measured(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
            began = time.perf_counter()

            def noting(message: Message) -> Awaitable[None]:
                if message["type"] == "http.response.start":
                    path, seconds = scope["path"], time.perf_counter() - began
                    route = path if path in routes else _STATIC if path.startswith("/static/") else "other"
                    self._counts[route, message["status"], bisect_left(_BUCKETS, seconds)] += 1
                    self._seconds[route] += seconds
                return send(message)

            return app(scope, receive, noting)

        return measured

    async def _is_up(self) -> bool:
        """Checks that overlap share one read."""
        if not self._check or self._check.done():
            self._check = asyncio.create_task(self._ask_redis())
        return await asyncio.shield(self._check)

    async def _ask_redis(self) -> bool:
        """It reads a board, since the viewer's ACL has no PING, and a cluster that is down still answers one."""
        # With no board yet, read a name that begins like the first pattern, which the user's ACL should allow.
        name = next(iter(self._published.names), patterns.shared_start(self._published.patterns[:1]) + "health")
        try:
            async with asyncio.timeout(HEALTH_SECONDS):
                await self._published.server.board(name).rules()
        except (TimeoutError, UnavailableError, NotPermittedError):
            return False
        except LeaderboardError:
            pass  # An error about this one board still shows that Redis answers.
        return not self._published.is_waiting

    def _lines(self, is_up: bool) -> Iterator[str]:
        for name, value, meaning in (
            ("redis_up", int(is_up), "1 if /health would answer 200."),
            ("boards", len(self._published.names), "Published boards and games."),
            ("viewers", self._feeds.viewers, "Open streams, and pages that poll."),
            ("viewers_limit", self._feeds.most_viewers, "Further viewers are refused."),
        ):
            yield from _heading(name, "gauge", meaning)
            yield f"ranktop_{name} {value}"
        statuses: Counter[tuple[str, int]] = Counter()
        buckets: Counter[tuple[str, int]] = Counter()
        for (route, status, bucket), count in self._counts.items():
            statuses[route, status] += count
            buckets[route, bucket] += count
        yield from _heading(name := "http_requests_total", "counter", "Answered requests.")
        for (route, status), count in sorted(statuses.items()):
            yield f'ranktop_{name}{{route="{route}",status="{status}"}} {count}'
        yield from _heading(name := "http_request_duration_seconds", "histogram", "Until the response begins.")
        for route, seconds in sorted(self._seconds.items()):
            counts = list(accumulate(buckets[route, bucket] for bucket in range(len(_BUCKETS) + 1)))
            for limit, count in zip((*_BUCKETS, "+Inf"), counts, strict=True):
                yield f'ranktop_{name}_bucket{{route="{route}",le="{limit}"}} {count}'
            yield f'ranktop_{name}_sum{{route="{route}"}} {seconds}'
            yield f'ranktop_{name}_count{{route="{route}"}} {counts[-1]}'


def _heading(name: str, kind: str, meaning: str) -> tuple[str, str]:
    return f"# HELP ranktop_{name} {meaning}", f"# TYPE ranktop_{name} {kind}"


class _WithoutRepeats(logging.Filter):
    """During an outage, each of thousands of viewers would log the same line."""

    def __init__(self) -> None:
        super().__init__()
        self._since, self._seen = 0.0, set[str]()

    def filter(self, record: logging.LogRecord) -> bool:
        if time.monotonic() - self._since > _REPEAT_SECONDS:
            self._since, self._seen = time.monotonic(), set()
        is_new = (message := record.getMessage()) not in self._seen
        self._seen.add(message)
        return is_new


def log_problems() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_WithoutRepeats())
    logging.basicConfig(format="%(asctime)s %(message)s", handlers=[handler])


class _WithoutQueries(logging.Formatter):
    """Cuts each path at its query, or at an encoded # or ?. What follows may have players' ids or a token."""

    def format(self, record: logging.LogRecord) -> str:
        return re.sub(r"(\?|%(25)*(23|3F))\S*", "", super().format(record))


def log_requests() -> None:
    """Call it after uvicorn's Config, which sets this logger's level."""
    logger, handler = logging.getLogger("uvicorn.access"), logging.StreamHandler(sys.stdout)
    handler.setFormatter(_WithoutQueries("%(asctime)s %(message)s"))
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
