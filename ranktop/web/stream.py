"""Sends a feed to one viewer as server-sent events, or a frame at a time to a viewer who polls."""

import asyncio
from operator import attrgetter

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from dashboard.live.pause import MOST_ROWS
from dashboard.web.feed import Feed, Page, Viewer
from dashboard.web.feeds import Feeds
from dashboard.web.pieces import GZIP_HEADER, Piece, gzipped
from ranktop.web import query
from ranktop.web.responses import NOT_CACHED, accepts_gzip

_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-content-type-options", b"nosniff"),
    (b"vary", b"accept-encoding"),
    # Without this, nginx holds events back until its buffer is full.
    (b"x-accel-buffering", b"no"),
]
_DATA = Piece("data: ")


class Stream:
    def __init__(self, feeds: Feeds) -> None:
        self._feeds = feeds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        asked = query.Stream.of(request)
        compresses = accepts_gzip(request)
        if asked.poll:
            pieces = await self._feeds.poll(_page_of(asked), asked.player, race=bool(asked.race))
            await _whole_frame(pieces, compresses)(scope, receive, send)
            return
        page = await self._feeds.checked(_page_of(asked))
        with self._feeds.watching(page, asked.player, race=bool(asked.race)) as (feed, viewer):
            headers = _HEADERS + [(b"content-encoding", b"gzip")] * compresses
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            if request.method == "HEAD":
                await send({"type": "http.response.body"})
                return
            async with asyncio.TaskGroup() as tasks:
                sending = tasks.create_task(_send_events(feed, viewer, send, compresses))
                # uvicorn also reports a disconnection once the response has ended.
                while (await receive())["type"] != "http.disconnect":
                    pass
                sending.cancel()


def _page_of(asked: query.Stream) -> Page:
    if asked.reveal:
        return Page(asked.board, asked.season, 1, MOST_ROWS, stages_reveal=True, is_projected=True)
    return Page(asked.board, asked.season, asked.start, asked.count, is_projected=bool(asked.projector))


def _whole_frame(pieces: list[Piece], compresses: bool) -> Response:
    headers = NOT_CACHED | {"vary": "accept-encoding"} | ({"content-encoding": "gzip"} if compresses else {})
    body = gzipped(pieces) if compresses else b"".join(piece.plain for piece in pieces)
    return Response(body, 200, headers, "application/json")


async def _send_events(feed: Feed, viewer: Viewer, send: Send, compresses: bool) -> None:
    encoded = attrgetter("deflated" if compresses else "plain")
    if compresses:
        await send({"type": "http.response.body", "body": GZIP_HEADER, "more_body": True})
    while pieces := await feed.next_event(viewer):
        body = b"".join(map(encoded, (_DATA, *pieces)))
        await send({"type": "http.response.body", "body": body, "more_body": True})
    await send({"type": "http.response.body"})
