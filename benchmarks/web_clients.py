"""Spectators and writers that cost little, so that the server has the other core."""

import asyncio
import json
import time
import zlib
from collections.abc import Callable

import httptools


class Client(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport, self.parser = transport, httptools.HttpResponseParser(self)
        self.begin()

    def data_received(self, data):
        self.parser.feed_data(data)


class Spectator(Client):
    """With `on_frame`, it decodes what it is sent. Without, it only counts the bytes."""

    def __init__(self, query: str, on_frame: Callable[[dict, float], None] | None):
        self.query, self.on_frame, self.bytes, self.frames = query, on_frame, 0, 0
        self._inflater, self._text = None, b""

    def begin(self):
        head = f"GET /api/stream?{self.query} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n\r\n"
        self.transport.write(head.encode())

    def data_received(self, data):
        self.bytes += len(data)
        if self.on_frame:
            super().data_received(data)

    def on_header(self, name, value):
        if (name, value) == (b"content-encoding", b"gzip"):
            self._inflater = zlib.decompressobj(wbits=31)

    def on_body(self, body):
        *events, self._text = (self._text + (self._inflater.decompress(body) if self._inflater else body)).split(
            b"\n\n"
        )
        for event in events:
            self.frames += 1
            self.on_frame(json.loads(event.removeprefix(b"data: ")), time.monotonic())


class Poster(Client):
    """Sends the next request as soon as the last is answered."""

    def __init__(self, request: Callable[[], bytes]):
        self.request, self.answered, self.refused = request, 0, 0

    def begin(self):
        self.transport.write(self.request())

    def on_message_complete(self):
        self.answered += 1
        self.refused += self.parser.get_status_code() != 200
        self.begin()


async def connected(port: int, clients: list[Client]) -> list[Client]:
    for client in clients:
        await asyncio.get_running_loop().create_connection(lambda client=client: client, "127.0.0.1", port)
    return clients
