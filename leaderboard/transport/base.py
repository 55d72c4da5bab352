"""Sends commands to one server, Sentinel group or cluster.

Everything that waits is a coroutine. On a blocking transport those coroutines never suspend.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from redis import exceptions
from redis.client import NEVER_DECODE

from leaderboard.model import checks
from leaderboard.model.checks import Length
from leaderboard.model.errors import InvalidInputError, RebuildingError
from leaderboard.transport import faults
from leaderboard.transport.address import Address
from leaderboard.transport.prepared import PreparedCommand
from leaderboard.transport.queues import WriteQueues
from leaderboard.transport.retry import RETRYABLE, Backoff, no_answer
from leaderboard.transport.writers import Writer, WriterPool

T = TypeVar("T")
Command = tuple[Any, ...]

RETRY_FOR = 15.0
RAW = {NEVER_DECODE: True}
"""Keeps replies as bytes, even on a caller's client that decodes them."""


class Transport(ABC):
    client: Any
    write_queues: WriteQueues | None = None
    """Where concurrent writes are coalesced, if this transport does that."""

    def __init__(self, address: Address | None, client: Any, retry_for: Length) -> None:
        """Takes an address, or else a client that belongs to the caller. Nothing connects yet."""
        self.set_retry_for(retry_for)
        self.address = address
        self.replicas = address.replicas if address else 0
        self.client = client if address is None else self._open(address, cluster=False)
        self._single_client = self.client
        self.cluster = hasattr(self.client, "get_primaries")
        settings = {} if self.cluster else self.client.connection_pool.connection_kwargs
        self.db = int(settings.get("db") or 0)
        self.label = address.label if address else str(settings.get("path") or settings.get("host") or "the server")
        self.writers = WriterPool()
        self.connected = False
        self._cluster_client: dict[str, Any] = {}

    def set_retry_for(self, length: Length) -> None:
        seconds = checks.score(length, "retry_for")
        if not 0 <= seconds <= checks.MAX_RETRY_FOR:
            raise InvalidInputError(f"retry_for must be from 0 to {checks.MAX_RETRY_FOR:.0f} seconds")
        self.retry_for: float = seconds

    @abstractmethod
    def _open(self, address: Address, *, cluster: bool) -> Any: ...

    @abstractmethod
    async def sleep(self, seconds: float) -> None: ...

    @abstractmethod
    async def result_of(self, returned: Any) -> Any:
        """The result of a redis-py method, given what it returned. Under asyncio that must be awaited."""

    @abstractmethod
    async def invoke(self, method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Calls a redis-py method that needs a connection, once one is free."""

    @abstractmethod
    async def close_resource(self, resource: Any) -> None:
        """Closes a redis-py client or subscription."""

    async def send(self, command: Command) -> Any:
        """One attempt at a command. Use it inside `retry`."""
        return await self.invoke(self.client.execute_command, *command, **RAW)

    def send_prepared(self, command: PreparedCommand, rest: tuple[bytes, ...]) -> Awaitable[Any]:
        """As `send`, for the command that `rest` completes."""
        return self.send(command.start + rest)

    async def send_all(self, commands: Sequence[Command]) -> list[Any]:
        """One attempt at several commands, in one round trip. An error reply is returned, not raised."""
        return await self._send_pipeline(commands, {})

    async def send_all_or_raise(self, commands: Sequence[Command], ignoring: Sequence[str] = ()) -> list[Any]:
        """As `send_all`, but it raises the first error reply. One with a code in `ignoring` gives None."""
        replies = await self.send_all(commands)
        for reply in replies:
            if isinstance(reply, Exception) and faults.code_of(reply) not in ignoring:
                raise reply
        return [None if isinstance(reply, Exception) else reply for reply in replies]

    async def send_writes(self, commands: Sequence[Command], key: bytes) -> list[Any]:
        """As `send_all` for writes to the slot of `key`, but it waits for the replicas that the URL asks for."""
        if not self.replicas:
            return await self.send_all(commands)
        # WAIT counts only the writes of its own connection, so it goes in the same pipeline.
        target = {"target_nodes": self.client.get_node_from_key(key)} if self.cluster else {}
        *replies, copies = await self._send_pipeline([*commands, ("WAIT", self.replicas, 1000)], target)
        confirmed = not isinstance(copies, Exception) and copies >= self.replicas
        if confirmed or all(isinstance(reply, Exception) for reply in replies):
            return replies
        if not self.cluster:
            # This may be a primary that Sentinel has replaced. A new connection asks Sentinel again.
            await self.result_of(self.client.connection_pool.disconnect(inuse_connections=False))
        raise exceptions.TimeoutError(f"{self.replicas} replicas were to confirm the write; WAIT gave {copies}")

    async def _send_pipeline(self, commands: Sequence[Command], target: dict[str, Any]) -> list[Any]:
        pipeline = self.client.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command, **RAW, **target)
        replies: list[Any] = await self.invoke(pipeline.execute, raise_on_error=False)
        return replies

    async def retry(
        self,
        attempt: Callable[[], Awaitable[T]],
        subject: str = "",
        writers: Sequence[Writer] = (),
        began: float | None = None,
    ) -> T:
        """Repeats `attempt` until it succeeds, fails for good, or `retry_for` has passed.

        This is the library's only retry loop. `subject` is the board or key that errors name. `writers` are those
        whose writes `attempt` sends, and they go back to the pool at the end. `began` is when the call began, if
        that was before now.
        """
        began, backoff = began or time.time(), None
        try:
            while True:
                try:
                    if not self.connected:
                        await self._connect()
                    return await attempt()
                except RETRYABLE as fault:
                    backoff = backoff or Backoff(self.label, subject, began)
                    sent_write = any(writer.in_flight for writer in writers)
                    failure = backoff.classify(fault, sent_write=sent_write, cluster=self.cluster)
                if not backoff.skips_pause(failure):
                    await self.sleep(backoff.next_pause())
                    if backoff.elapsed >= self.retry_for and not isinstance(failure, RebuildingError):
                        raise failure from None
        finally:
            self.writers.idle.extend(writers)

    async def command(self, *command: Any, subject: str = "") -> Any:
        """One command that is harmless to repeat."""
        return await self.retry(lambda: self.send(command), subject)

    async def pipeline(self, commands: Sequence[Command], ignoring: Sequence[str] = ("WRONGTYPE",)) -> list[Any]:
        """As `send_all_or_raise`, with retries, for commands that are harmless to repeat."""
        return await self.retry(lambda: self.send_all_or_raise(commands, ignoring)) if commands else []

    async def connect(self) -> None:
        """Makes sure that `cluster` is known."""
        if not self.connected:
            # `retry` connects before its first attempt, so the attempt itself has nothing left to do.
            await self.retry(lambda: self.sleep(0))

    async def _connect(self) -> None:
        if not self.cluster:
            await self._check_address()
            if self.address and not self.address.service:
                await self._switch_if_cluster(self.address)
        if self.cluster and hasattr(self.client, "initialize"):
            await self.invoke(self.client.initialize)
        self.connected = True

    async def _check_address(self) -> None:
        """A server that has never accepted a connection is most likely a wrong address, so that is not retried."""
        try:
            await self._open_connection()
        except faults.NO_ANSWER as fault:
            # With any other fault the server is there. If it lasts, the next command meets it inside `retry`.
            if faults.is_unreachable(fault):
                raise no_answer(self.label, fault) from None

    @abstractmethod
    async def _open_connection(self) -> None:
        """Opens one connection, and keeps it for the next command."""

    async def _switch_if_cluster(self, address: Address) -> None:
        try:
            hello = [] if self.cluster else await self.send(("HELLO",))
        except faults.ErrorReply:
            hello = []  # A proxy that does not know HELLO stands for one server.
        # Several first callers may have come this far. One of them switches, and each closes what it opened.
        if self.cluster or b"cluster" in (hello.values() if isinstance(hello, dict) else hello):
            if not self.cluster:
                cluster_client = self._open(address, cluster=True)
                # setdefault is atomic, and unlike a lock it cannot be left held by a fork.
                self.client = self._cluster_client.setdefault("first", cluster_client)
                self.cluster = True
                if self.client is not cluster_client:
                    await self.close_resource(cluster_client)
            await self.close_resource(self._single_client)

    async def close(self) -> None:
        """Closes the transport's own connections. A client that the caller passed in stays open."""
        if self.address:
            await self.close_resource(self.client)
            if self.address.service:
                for sentinel in self.client.connection_pool.sentinel_manager.sentinels:
                    await self.close_resource(sentinel)
