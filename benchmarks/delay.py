"""A proxy on loopback that makes a server seem far away, and counts the round trips that its clients wait for."""

import asyncio
import multiprocessing
import selectors
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.sharedctypes import Synchronized

DELAY = 0.005


@dataclass(frozen=True)
class Distant:
    url: str
    _depth: Synchronized

    @property
    def round_trips(self) -> int:
        """The longest chain so far of requests that were each sent after the reply to the one before."""
        return self._depth.value


@contextmanager
def distant(port: int) -> Iterator[Distant]:
    """It has a process of its own, and holds each request for DELAY without holding up those behind it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        depth = multiprocessing.Value("q", lock=False)
        process = multiprocessing.Process(target=_serve, args=(listener, port, depth), daemon=True)
        process.start()
        try:
            yield Distant(f"redis://127.0.0.1:{listener.getsockname()[1]}", depth)
        finally:
            process.kill()
            process.join()


def _serve(listener: socket.socket, port: int, depth: Synchronized) -> None:
    async def connect(client_reader: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        client.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server_reader, server = await asyncio.open_connection("127.0.0.1", port)
        own_depth, later = 0, asyncio.get_running_loop().call_later

        async def requests() -> None:
            nonlocal own_depth
            with suppress(OSError):
                while data := await client_reader.read(1 << 20):
                    own_depth = depth.value + 1
                    later(DELAY, server.write, data)
            later(2 * DELAY, server.close)

        sending = asyncio.create_task(requests())
        with suppress(OSError):
            while data := await server_reader.read(1 << 20):
                depth.value = max(depth.value, own_depth)
                client.write(data)
        client.close()
        await sending

    async def run() -> None:
        await (await asyncio.start_server(connect, sock=listener)).serve_forever()

    # Unlike epoll, select times a wait to the microsecond.
    asyncio.SelectorEventLoop(selectors.SelectSelector()).run_until_complete(run())
