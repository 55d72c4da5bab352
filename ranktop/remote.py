"""A sheet at an http or https address. Whoever has the address can read the sheet, so no message ever holds it."""

import re
import time
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlencode

from ranktop.results import FileError
from ranktop.results.formats.source import check_size

if TYPE_CHECKING:
    import httpx

POLL_SECONDS = 5.0
LIMIT_SECONDS = 20.0
"""For a whole download, with its redirects."""

_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_GOOGLE_LINK = re.compile(
    r"(?P<host>\w+://[^/?#]+)(?:/a/[^/]+|/u/\d+)?/spreadsheets(?:/u/\d+)?/d/(?P<key>(?:e/)?[\w-]+)"
    r"(?:/(?:edit|view|preview|htmlview|pubhtml)(?:/sheet)?)?/?(?P<rest>[?#].*)?"
)
_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", re.IGNORECASE)
_HOW_TO_SHARE = (
    "in Google Sheets, choose Share and then 'Anyone with the link'; elsewhere, use a link that downloads the file"
)


class SharedSheet(str):
    """Used in place of a file's path. The string is only a name for messages, and the download stays in memory."""

    address: str
    body: bytes | None = None
    problem: str | None = None
    """Why the latest download failed."""
    _due = 0.0
    _conditions: tuple[tuple[str, str], ...] = ()

    def content(self) -> bytes:
        """The latest download. Raises FileError if that failed."""
        if not self._due:
            self.poll()
        if self.problem:
            raise FileError(self.problem)
        return self.body or b""

    def poll(self) -> None:
        """Downloads the sheet, if it is time to."""
        if time.monotonic() < self._due:
            return
        import asyncio

        import httpx

        # httpx's messages may contain the address, so none of them is passed on.
        try:
            asyncio.run(asyncio.wait_for(self._download(), LIMIT_SECONDS))
            self.problem = None
        except FileError as error:
            self.problem = error.message
        except TimeoutError:
            self.problem = f"it did not arrive within {LIMIT_SECONDS:g} seconds"
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects, ValueError):
            self.problem = "its address does not lead to a file by http or https; copy the link again"
        except (httpx.ConnectError, httpx.ProxyError) as error:
            is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            self.problem = "its server's certificate is not trusted" if is_untrusted else "its server cannot be reached"
        except httpx.HTTPError:
            self.problem = "the download broke off"
        except Exception as error:
            self.problem = f"it cannot be downloaded ({type(error).__name__}); check the link, and any proxy"
        self._due = time.monotonic() + POLL_SECONDS

    async def _download(self) -> None:
        import httpx

        async with (
            httpx.AsyncClient(follow_redirects=True, timeout=None, verify=_certificates()) as client,
            client.stream("GET", export_address(self.address), headers=self._conditions) as reply,
        ):
            if reply.status_code == 304 and self._conditions:
                return
            body = await _body_of(reply)
        self._conditions = _conditions_after(reply.headers)
        if body != self.body:
            self.body = body


_sheets: dict[str, SharedSheet] = {}


def is_address(text: str) -> bool:
    return bool(_SCHEME.match(text))


def sheet_at(address: str) -> SharedSheet:
    """One object for each sheet, so that reading an event file again downloads nothing again."""
    if (key := export_address(address)) not in _sheets:
        _sheets[key] = SharedSheet(f"shared sheet {len(_sheets) + 1}" if _sheets else "the shared sheet")
        _sheets[key].address = address.strip()
    return _sheets[key]


def export_address(address: str) -> str:
    """For a Google Sheets link as a browser shows it, the CSV of its tab. Any other address stays as it is."""
    if not (link := _GOOGLE_LINK.fullmatch(address.strip())):
        return address.strip()
    given = dict(parse_qsl(re.sub("[?#]", "&", link["rest"] or "")))
    kept = {name: value for name, value in given.items() if name in ("gid", "resourcekey")}
    export = "pub?output=csv&single=true" if link["key"].startswith("e/") else "export?format=csv"
    return f"{link['host']}/spreadsheets/d/{link['key']}/{export}&{urlencode(kept)}".removesuffix("&")


@cache
def _certificates() -> Any:
    import httpx

    return httpx.create_ssl_context()


async def _body_of(reply: "httpx.Response") -> bytes:
    if (status := reply.status_code) in (401, 403):
        raise FileError(f"it is not shared (HTTP {status}); {_HOW_TO_SHARE}")
    if status != 200:
        cure = "; check the link, and that the tab is still there" * (status in (400, 404, 410))
        raise FileError(f"its server answers HTTP {status}{cure}")
    check_size(int(reply.headers.get("Content-Length", 0)))
    body = bytearray()
    async for piece in reply.aiter_bytes():
        check_size(len(body) + len(piece))
        body += piece
    # Some scripts call their CSV text/html.
    if _PAGE.match(body) or ("html" in reply.headers.get("Content-Type", "") and b"</" in body):
        raise FileError(f"its link gives a web page, such as one for signing in; {_HOW_TO_SHARE}")
    return bytes(body)


def _conditions_after(headers: "httpx.Headers") -> tuple[tuple[str, str], ...]:
    """The headers of the next conditional request. A date in the download's own second could hide a later change."""
    tag, date = headers.get("ETag"), headers.get("Last-Modified")
    found = {"If-None-Match": tag, "If-Modified-Since": None if date == headers.get("Date") else date}
    return tuple((name, value) for name, value in found.items() if value and value.isascii())
