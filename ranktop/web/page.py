"""Serves the spectators' views, and the QR code of their address."""

import io
from functools import lru_cache
from urllib.parse import urlencode

import segno
from starlette.requests import Request
from starlette.responses import Response

from dashboard.web.published import NotPublishedError, Published
from ranktop.web import query
from ranktop.web.addresses import Addresses
from ranktop.web.errors import ApiError
from ranktop.web.responses import json_response
from ranktop.web.static_files import HEADERS, StaticFiles

VIEWS = ("projector", "overlay")


class Pages:
    def __init__(self, published: Published, addresses: Addresses, files: StaticFiles) -> None:
        self._published, self._addresses, self._files = published, addresses, files

    async def page(self, request: Request) -> Response:
        """The page needs nothing from Redis, so it loads in an outage. For an unknown board, it explains the 404."""
        view, name = request.query_params.get("view"), query.Link.of(request).board
        if view and view not in VIEWS:
            raise ApiError(400, "invalid", f"view must be {' or '.join(VIEWS)}, or be left out")
        is_known = name is None or self._published.could_include(name)
        return self._files.pages[view or "page"].response(request, 200 if is_known else 404)

    async def link(self, request: Request) -> Response:
        return json_response({"url": self._link(request), "is_local": self._addresses.is_local})

    async def qr_code(self, request: Request) -> Response:
        return Response(_qr_code(self._link(request)), headers=HEADERS, media_type="image/svg+xml")

    def _link(self, request: Request) -> str:
        asked = query.Link.of(request)
        name = asked.board
        if name and not self._published.could_include(name):
            raise NotPublishedError(name)
        base = self._addresses.for_others(request.headers.get("host", ""))
        choices = {"board": None if list(self._published.names) == [name] else name, "season": asked.season}
        chosen = urlencode({key: value for key, value in choices.items() if value}, safe="/:")
        return f"{base}?{chosen}" if chosen else base


@lru_cache(64)
def _qr_code(url: str) -> bytes:
    try:
        code = segno.make_qr(url)
    except segno.DataOverflowError:
        raise ApiError(400, "invalid", "the address is too long for a QR code") from None
    code.save(svg := io.BytesIO(), kind="svg", light="#fff", omitsize=True, xmldecl=False)
    return svg.getvalue()
