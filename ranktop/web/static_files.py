"""The files of dashboard/web/static, and the pages that are made from them."""

import gzip
import hashlib
import re
from collections.abc import Mapping
from importlib import resources
from pathlib import PurePath
from string import Template

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from ranktop.web.responses import NOT_CACHED, accepts_gzip

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = NOT_CACHED | {"content-security-policy": POLICY, "referrer-policy": "no-referrer", "vary": "accept-encoding"}
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_IMPORT = re.compile(r' from "\./(.+)";$', re.MULTILINE)


class _File:
    """Held in memory and compressed once, since a whole audience asks for it at the same moment."""

    def __init__(self, suffix: str, text: str) -> None:
        content = text.encode()
        self._type, self._plain, self._compressed = _TYPES[suffix], content, gzip.compress(content)
        self._tag = f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'

    def response(self, request: Request, status: int = 200) -> Response:
        headers = HEADERS | {"cache-control": "no-cache", "etag": self._tag}
        if status == 200 and request.headers.get("if-none-match") == self._tag:
            return Response(status_code=304, headers=headers)
        if accepts_gzip(request):
            return Response(self._compressed, status, headers | {"content-encoding": "gzip"}, self._type)
        return Response(self._plain, status, headers, self._type)


class StaticFiles:
    def __init__(self) -> None:
        folder = resources.files("dashboard.web") / "static"
        texts = {
            each.name: each.read_text("utf-8") for each in folder.iterdir() if PurePath(each.name).suffix in _TYPES
        }
        views = {name.removesuffix(".html") for name in texts if name.endswith(".html")} - {"head"}
        self._files = {n: _File(PurePath(n).suffix, text) for n, text in texts.items() if not n.endswith(".html")}
        self.pages = {view: _File(".html", _page(view, texts)) for view in views}

    async def static(self, request: Request) -> Response:
        if (file := self._files.get(request.path_params["name"])) is None:
            raise HTTPException(404)
        return file.response(request)


def _page(view: str, texts: Mapping[str, str]) -> str:
    """The view's body under the shared head, which names every module so that a browser fetches them all at once."""
    modules = [f"{view}.js"]
    for module in modules:
        modules += [name for name in _IMPORT.findall(texts[module]) if name not in modules]
    preloads = "\n  ".join(f'<link rel="modulepreload" href="static/{name}">' for name in modules[1:])
    return Template(texts["head.html"]).substitute(view=view, preloads=preloads, body=texts[f"{view}.html"])
