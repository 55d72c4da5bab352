"""Limits on each connection that uvicorn lacks: on a request's head, and on a client that stops sending or reading."""

import asyncio
import socket
import time

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

LONGEST_HEAD = 1 << 16
REQUEST_SECONDS = 30.0
STALLED_SECONDS = 10.0
_CHECK_SECONDS = 2.0
_UNSENT_BYTES = 1 << 14
"""The most bytes queued for a viewer in the kernel, and again in this process. More would only be old frames."""


class LimitedProtocol(HttpToolsProtocol):
    _head_bytes: int | None = 0
    """None once the head is complete."""
    _request_began: float | None = None
    _unread: tuple[int, float] | None = None
    """While the client is behind: how many bytes are queued, and when that number last fell."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(_UNSENT_BYTES)
        connection = transport.get_extra_info("socket")
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)
        except (AttributeError, OSError):
            # Some Pythons and kernels lack that option. SO_SNDBUF also counts bytes in flight, so it is second best.
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _UNSENT_BYTES)
        self._request_began = time.monotonic()
        self._timer = self.loop.call_later(_CHECK_SECONDS, self._check)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(b"")  # This only stops uvicorn's keep-alive timer.
        while data and not self.transport.is_closing():
            if self._request_began is None:
                self._request_began = time.monotonic()
            allowed = data if self._head_bytes is None else data[: LONGEST_HEAD - self._head_bytes]
            if self._head_bytes is not None:
                self._head_bytes += len(allowed)
            try:
                self.parser.feed_data(allowed)
                data = data[len(allowed) :]
            except (HttpParserError, HttpParserUpgrade) as stop:
                if isinstance(stop, HttpParserError) or self.parser.get_method() == b"CONNECT":
                    self.send_400_response("Invalid HTTP request received.")
                    return
                # Java and `curl --http2` offer an upgrade, and the parser then skips the body. So parse it again.
                data = self._head_without_upgrade() + data[stop.args[0] :]
                self.parser = HttpRequestParser(self)
            if self._head_bytes == LONGEST_HEAD:
                self.send_400_response(f"The address and headers may have at most {LONGEST_HEAD:,} bytes.")

    def _head_without_upgrade(self) -> bytes:
        start = b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())
        return b"\r\n".join([start, *(b"%s:%s" % each for each in self.headers if each[0] != b"upgrade"), b"", b""])

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes, self._request_began = 0, None
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def shutdown(self) -> None:
        """Cuts off a stream, which would never end by itself. A write that is under way still gets its answer."""
        if self.cycle and self.cycle.response_started and not self.cycle.response_complete:
            self.transport.abort()
        else:
            super().shutdown()

    def _check(self) -> None:
        now, waiting = time.monotonic(), self.transport.get_write_buffer_size()
        if not waiting:
            self._unread = None
        else:
            before, since = self._unread or (waiting, now)
            self._unread = waiting, now if waiting < before else since
        is_stalled = self._unread is not None and now - self._unread[1] >= STALLED_SECONDS
        if is_stalled or (self._request_began is not None and now - self._request_began >= REQUEST_SECONDS):
            self.transport.abort()
        else:
            self._timer = self.loop.call_later(_CHECK_SECONDS, self._check)

    def resume_writing(self) -> None:
        self._unread = None
        super().resume_writing()
