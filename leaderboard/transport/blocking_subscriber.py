"""The shared pub/sub connection of blocking code, in a thread of its own."""

import contextlib
import os
import ssl
import threading
from queue import Empty, SimpleQueue

import redis

from leaderboard.model.errors import UnavailableError
from leaderboard.transport.address import HostPort
from leaderboard.transport.blocking_pool import BlockingConnection
from leaderboard.transport.coroutines import run
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.inbox import Wakeup
from leaderboard.transport.pool import CLOSED, readable
from leaderboard.transport.router import Router
from leaderboard.transport.signals import start_thread
from leaderboard.transport.subscriber import Subscriber, Subscribers


class _Wakeup:
    """Unlike threading.Event, it has no lock that a signal handler's exception could leave held."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[None] = SimpleQueue()

    def set(self) -> None:
        if self._calls.empty():
            self._calls.put(None)

    async def wait(self, seconds: float) -> None:
        # One `set` wakes one thread, so any other waiting thread must look again after a while.
        with contextlib.suppress(Empty):
            self._calls.get(timeout=min(seconds, 5.0))


class BlockingSubscriber(Subscriber):
    def __init__(self, router: Router, primary: HostPort | None, registry: Subscribers) -> None:
        super().__init__(router, primary, registry)
        self._pid = os.getpid()
        self._connection: BlockingConnection | None = None
        self._is_first_thread = threading.Lock()
        self._pipe: tuple[int, int] | None = None
        """Writing a byte to this pipe cuts a read short."""
        self._pipe_lock = threading.RLock()

    def is_here(self) -> bool:
        return self._pid == os.getpid()

    def new_wakeup(self) -> Wakeup:
        return _Wakeup()

    def wake(self) -> None:
        if not self.is_here():
            return
        # On Python 3.14, a signal handler's exception can get past a `with` block and leave its lock held.
        try:
            self._pipe_lock.acquire()
            if self._pipe:
                os.write(self._pipe[1], b"!")
        except BlockingIOError:
            pass
        finally:
            try:  # noqa: SIM105
                self._pipe_lock.release()
            except RuntimeError:  # The signal came before the lock was taken.
                pass

    def _spawn(self) -> None:
        if not start_thread(self._thread):
            raise UnavailableError("a subscription needs a thread, and none could be started")

    def _thread(self) -> None:
        if self._is_first_thread.acquire(blocking=False):
            try:
                run(self._run())
            finally:
                self._end()

    async def _open(self, endpoint: Endpoint) -> None:
        self._connection = BlockingConnection(endpoint)
        self._connection.open()
        self._socket, self._timeout = self._connection.socket, endpoint.timeout
        pipe = os.pipe()
        os.set_blocking(pipe[1], False)
        self._pipe = pipe

    def _write(self, packed: bytes) -> None:
        self._socket.settimeout(self._timeout)
        self._socket.sendall(packed)
        # TLS can make a socket readable when it has nothing to give, so reads must not block.
        self._socket.settimeout(0)

    async def _read(self, seconds: float) -> bytes:
        assert self._pipe
        if self._pipe[0] in readable([self._socket.fileno(), self._pipe[0]], seconds):
            os.read(self._pipe[0], 65536)
        try:
            data: bytes = self._socket.recv(65536)
        except (BlockingIOError, ssl.SSLWantReadError):
            return b""
        if not data:
            raise redis.ConnectionError(CLOSED)
        return data

    async def _close(self) -> None:
        if self._connection:
            self._connection.abort()
        with self._pipe_lock:
            pipe, self._pipe = self._pipe, None
        for descriptor in pipe or ():
            os.close(descriptor)
