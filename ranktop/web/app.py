"""Puts the routes together into one application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NoReturn

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from dashboard.web import later_boards
from dashboard.web.feeds import Feeds
from dashboard.web.published import Published
from ranktop.web import errors, openapi
from ranktop.web.addresses import Addresses
from ranktop.web.bodies import KINDS
from ranktop.web.errors import ApiError
from ranktop.web.monitoring import Monitoring
from ranktop.web.page import Pages
from ranktop.web.reads import Reads
from ranktop.web.responses import json_response
from ranktop.web.scorekeepers import Scorekeepers
from ranktop.web.static_files import StaticFiles
from ranktop.web.stream import Stream
from ranktop.web.writes import Writes


def application(
    published: Published, feeds: Feeds, addresses: Addresses, writes: Writes | str, scorekeepers: Scorekeepers | None
) -> ASGIApp:
    """Where writing is off, `writes` is the reason."""
    reads, files = Reads(published, feeds.contents), StaticFiles()
    pages, monitoring = Pages(published, addresses, files), Monitoring(published, feeds)

    async def refuse(_: Request) -> NoReturn:
        raise ApiError(403, "read_only", f"writing is off, since {writes}")

    async def description(_: Request) -> Response:
        return json_response(openapi.document())

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with published.server:
            tending = [asyncio.create_task(work) for work in (feeds.run(), later_boards.take_in(published))]
            yield
            for task in tending:
                task.cancel()
                with suppress(asyncio.CancelledError):
                    await task
            if isinstance(writes, Writes):
                await writes.close()
            if scorekeepers:
                await scorekeepers.permission.server.close()

    routes = [
        *(
            Route(
                f"/api/{name}", partial(writes.post, kind) if isinstance(writes, Writes) else refuse, methods=["POST"]
            )
            for name, kind in KINDS.items()
        ),
        Route("/api/stream", Stream(feeds), methods=["GET"]),
        Route("/api/standings", reads.standings),
        Route("/api/player", reads.player),
        Route("/api/neighbours", reads.neighbours),
        Route("/api/search", reads.search),
        Route("/api/results", reads.results),
        Route("/api/boards", reads.boards),
        Route("/api/seasons", reads.seasons),
        Route("/api/link", pages.link),
        Route("/qr.svg", pages.qr_code),
        Route("/health", monitoring.health),
        Route("/metrics", monitoring.metrics),
        Route("/openapi.json", description),
        Route("/static/{name}", files.static),
        Route("/", pages.page),
        *(scorekeepers.routes(published, files) if scorekeepers else ()),
    ]
    app = Starlette(routes=routes, exception_handlers=errors.HANDLERS, lifespan=lifespan)
    # A redirect would be built from the Host header.
    app.router.redirect_slashes = False

    async def checking_host(scope: Scope, receive: Receive, send: Send) -> None:
        # A load balancer's check may have any Host, or none.
        is_checked = scope["type"] == "http" and scope["path"] != "/health"
        if is_checked and not addresses.answers_to(Headers(scope=scope).get("host", "")):
            message = "this server answers only to localhost; behind a proxy or tunnel, start it with --public-url"
            await ApiError(403, "wrong_host", message).response()(scope, receive, send)
        else:
            await app(scope, receive, send)

    return monitoring.measuring(checking_host, {route.path for route in routes})
