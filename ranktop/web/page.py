"""Serves the page's files, and the QR code of its address."""

import gzip
import hashlib
import io
from functools import lru_cache
from importlib import resources
from pathlib import PurePath
from urllib.parse import urlencode

import segno
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from dashboard.web.published import NotPublishedError, Published
from ranktop.web import query
from ranktop.web.addresses import Addresses
from ranktop.web.errors import ApiError
from ranktop.web.responses import NOT_CACHED, accepts_gzip, json_response

VIEWS = ("projector", "overlay")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {"content-security-policy": POLICY, "referrer-policy": "no-referrer", "vary": "accept-encoding"}
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class _File:
    """Held in memory and compressed once, since a whole audience asks for it at the same moment."""

    def __init__(self, name: str, content: bytes) -> None:
        self._type, self._plain, self._compressed = _TYPES[PurePath(name).suffix], content, gzip.compress(content)
        self._tag = f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'

    def response(self, request: Request, status: int = 200) -> Response:
        headers = NOT_CACHED | _HEADERS | {"cache-control": "no-cache", "etag": self._tag}
        if status == 200 and request.headers.get("if-none-match") == self._tag:
            return Response(status_code=304, headers=headers)
        if accepts_gzip(request):
            return Response(self._compressed, status, headers | {"content-encoding": "gzip"}, self._type)
        return Response(self._plain, status, headers, self._type)


class PageFiles:
    def __init__(self, published: Published, addresses: Addresses) -> None:
        self._published, self._addresses = published, addresses
        files = (resources.files("dashboard.web") / "static").iterdir()
        self._files = {
            each.name: _File(each.name, each.read_bytes()) for each in files if PurePath(each.name).suffix in _TYPES
        }

    async def page(self, request: Request) -> Response:
        """It needs nothing from Redis, so it loads during an outage. It explains an unknown board itself."""
        view, name = request.query_params.get("view"), query.Link.of(request).board
        if view and view not in VIEWS:
            raise ApiError(400, "invalid", f"view must be {' or '.join(VIEWS)}, or be left out")
        is_known = name is None or self._published.could_include(name)
        return self._files[f"{view or 'page'}.html"].response(request, 200 if is_known else 404)

    async def static(self, request: Request) -> Response:
        if (file := self._files.get(request.path_params["name"])) is None:
            raise HTTPException(404)
        return file.response(request)

    async def link(self, request: Request) -> Response:
        return json_response({"url": self._link(request), "is_local": self._addresses.is_local})

    async def qr_code(self, request: Request) -> Response:
        return Response(_qr_code(self._link(request)), headers=NOT_CACHED | _HEADERS, media_type=_TYPES[".svg"])

    def _link(self, request: Request) -> str:
        name = query.Link.of(request).board
        if name and not self._published.could_include(name):
            raise NotPublishedError(name)
        base = self._addresses.for_others(request.headers.get("host", ""))
        is_default = not name or list(self._published.names) == [name]
        return base if is_default else f"{base}?{urlencode({'board': name}, safe='/:')}"


@lru_cache(64)
def _qr_code(url: str) -> bytes:
    try:
        code = segno.make_qr(url)
    except segno.DataOverflowError:
        raise ApiError(400, "invalid", "the address is too long for a QR code") from None
    code.save(svg := io.BytesIO(), kind="svg", light="#fff", omitsize=True, xmldecl=False)
    return svg.getvalue()
