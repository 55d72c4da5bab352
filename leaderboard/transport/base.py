"""Sends commands to one server, Sentinel group or cluster.

Everything that waits is a coroutine. On a blocking transport those coroutines never suspend.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import replace
from time import monotonic
from types import ModuleType
from typing import Any, Protocol, TypeVar

import redis

from leaderboard.model import checks
from leaderboard.model.checks import Length
from leaderboard.model.errors import InvalidInputError, RebuildingError
from leaderboard.transport import faults, resp
from leaderboard.transport.address import TEST_CLOCK, Address, HostPort, stand_in_for
from leaderboard.transport.cluster import Cluster, Send
from leaderboard.transport.endpoint import Endpoint, is_cluster
from leaderboard.transport.missing import MissingCommands
from leaderboard.transport.node import Node
from leaderboard.transport.pool import Pool, only
from leaderboard.transport.prepared import PreparedCommand
from leaderboard.transport.queues import WriteQueues
from leaderboard.transport.replication import INFO_REPLICATION, parse_info, replication_id
from leaderboard.transport.resp import Command
from leaderboard.transport.retry import RETRYABLE, Backoff, Stopwatch, no_answer
from leaderboard.transport.sentinel import Sentinels
from leaderboard.transport.signals import raise_if_interrupted
from leaderboard.transport.subscriber import Subscriber, Subscribers
from leaderboard.transport.writers import Writer, WriterPool

__all__ = ["RETRY_FOR", "Command", "Stream", "Transport"]

T = TypeVar("T")

RETRY_FOR = 15.0
DEMOTION_GRACE = 2.0
"""Seconds that a host name gets to lead to the new primary, after the old one has become a replica."""


class Stream(Protocol):
    """A connection outside the pool, for a caller who gets more replies than it sent commands."""

    def write(self, packed: bytes) -> None: ...

    async def reply(self) -> Any:
        """An error reply is returned, as an exception."""

    def abort(self) -> None: ...


class Transport(ABC):
    _library: ModuleType
    _pool_class: Callable[[Endpoint, Callable[[], None]], Pool]
    _subscriber_class: Callable[["Transport", HostPort | None], Subscriber]
    write_queues: WriteQueues | None = None
    """Where concurrent writes are coalesced, if this transport does that."""

    def __init__(self, address: Address | None, client: Any, retry_for: Length) -> None:
        """Takes an address, or else a client that belongs to the caller. Nothing connects yet."""
        self.set_retry_for(retry_for)
        endpoint = Endpoint.of_options(self._library, address.options) if address else Endpoint.of_client(client)
        self.server = address.server if address else endpoint.address
        self.on_test_clock = endpoint.settings.get("client_name") == TEST_CLOCK
        if stand_in := stand_in_for(self.server, on_test_clock=self.on_test_clock):
            address, client, self.server, self.on_test_clock = stand_in, None, stand_in.server, True
            endpoint = Endpoint.of_options(self._library, address.options)
        self.address, self._client = address, client
        self.db = int(endpoint.settings.get("db") or 0)
        self.label = address.label if address else endpoint.label
        self.writers = WriterPool()
        self.missing = MissingCommands(self.label)
        self.connected = False
        self.sharded = False
        """Whether a command's keys must share a slot. A proxy that looks like one server shows this by refusing."""
        self._replicas = address.replicas if address else None
        self._sentinels = self._sentinels_of(address, client)
        # A caller's blocking client can ask its own Sentinels. An asyncio one can do so on only one event loop.
        if self._sentinels and (address or self._library is not redis):
            endpoint = replace(endpoint, locate=self._sentinels.primary)
        self._new_node = _node_factory(self._pool_class, self.writers, self._replicas, self.missing, self._sentinels)
        self._node = self._new_node(endpoint)
        """The only node, unless this is a cluster."""
        # For `is_replaced`. It is reused, because dropping a connection runs its finalizer, where an exception from a
        # signal handler would be lost.
        self._probe = self._pool_class(replace(endpoint, client=None), lambda: None)
        self._cluster: Cluster | None = None
        if is_cluster(client):
            self._cluster, self.sharded = Cluster(endpoint, self._new_node), True

    def _sentinels_of(self, address: Address | None, client: Any) -> Sentinels | None:
        if address and address.service:
            service, forced_host = address.service, None
            endpoints = [Endpoint.of_options(self._library, options) for options in address.sentinel_options()]
        elif manager := getattr(getattr(client, "connection_pool", None), "sentinel_manager", None):
            service, forced_host = client.connection_pool.service_name, getattr(manager, "_force_master_ip", None)
            endpoints = [replace(Endpoint.of_client(each), client=None) for each in manager.sentinels]
        else:
            return None
        pools = [self._pool_class(replace(each, limit=4), lambda: None) for each in endpoints]
        return Sentinels(service, pools, has_client=address is None, forced_host=forced_host)

    @property
    def cluster(self) -> bool:
        return self._cluster is not None

    def set_retry_for(self, length: Length) -> None:
        seconds = checks.score(length, "retry_for")
        if not 0 <= seconds <= checks.MAX_RETRY_FOR:
            raise InvalidInputError(f"retry_for must be from 0 to {checks.MAX_RETRY_FOR:.0f} seconds")
        self.retry_for: float = seconds

    @abstractmethod
    async def sleep(self, seconds: float) -> None: ...

    @abstractmethod
    def while_waiting(self, work: Callable[[], None]) -> None:
        """Runs `work` while this caller waits for its next reply. That is not guaranteed to happen."""

    @abstractmethod
    def repeat(self, seconds: float, work: Callable[[], Coroutine[Any, Any, None]]) -> Callable[[], None]:
        """Does `work` in the background after each pause of `seconds`. Returns a function that stops it."""

    @abstractmethod
    async def open_stream(self, endpoint: Endpoint) -> Stream: ...

    @abstractmethod
    def subscribers(self) -> Subscribers:
        """The subscribers of the present process or event loop."""

    def subscriber(self, primary: HostPort | None) -> Subscriber:
        """The subscriber that all subscriptions of this process or event loop share for that primary.

        Each primary has its own. A cluster does forward messages to every node, but late, and it drops them silently
        when a link between nodes breaks.
        """
        subscribers = self.subscribers()
        return subscribers.get(primary) or subscribers.setdefault(primary, self._subscriber_class(self, primary))

    async def send(self, command: Command, *, writes: bool = False) -> Any:
        """One attempt at a command. Use it inside `retry`. A write must be harmless to repeat."""
        return only(await self.send_all([command], writes=writes))

    def send_prepared(self, command: PreparedCommand, rest: tuple[bytes, ...], writes: bool) -> Awaitable[Any]:
        """As `send`, for the command that `rest` completes."""
        node, now = self._node, monotonic()
        if self._cluster or (writes and now >= node.check_at):
            return self.send(command.start + rest, writes=writes)
        return node.pool.exchange(command.pack(rest), None, now)

    async def send_all(self, commands: Sequence[Command], *, writes: bool = False) -> list[Any]:
        """One attempt at several commands, in one round trip to each node. An error reply is returned, not raised.

        With `writes`, it also waits for the replicas.
        """
        send: Send = Node.write if writes else Node.send
        replies = await (self._cluster.send(commands, send) if self._cluster else send(self._node, commands))
        return list(map(resp.shaped, commands, replies))

    async def send_all_or_raise(
        self, commands: Sequence[Command], ignoring: Sequence[str] = (), *, writes: bool = False
    ) -> list[Any]:
        """As `send_all`, but it raises the first error reply. One with a code in `ignoring` gives None."""
        replies = await self.send_all(commands, writes=writes)
        for reply in replies:
            if isinstance(reply, Exception) and faults.code_of(reply) not in ignoring:
                raise reply
        return [None if isinstance(reply, Exception) else reply for reply in replies]

    async def primaries(self) -> Sequence[HostPort | None]:
        """For `send_to`. None stands for the only primary. It makes one attempt."""
        return await self._cluster.primaries() if self._cluster else [None]

    async def primary_of(self, key: bytes) -> HostPort | None:
        """As `primaries`, for the one that holds `key`."""
        return await self._cluster.owner(key) if self._cluster else None

    async def send_to(self, primary: HostPort | None, command: Command) -> Any:
        """One attempt at a command that has no key. The reply is as the server gave it."""
        if self._cluster and primary:
            return only(await self._cluster.send_to(primary, [command], Node.send))
        return await self._node.pool.exchange(resp.pack(command))

    def endpoint_of(self, primary: HostPort | None) -> Endpoint:
        return self._node.pool.endpoint.at(primary) if primary else self._node.pool.endpoint

    def expire_slot_map(self, primary: HostPort | None) -> None:
        """On a cluster, the next command first fetches the slot map again, preferably from another node."""
        if self._cluster and primary:
            self._cluster.note_failure(primary)

    async def is_replaced(self, known_id: str) -> bool:
        """Whether a new connection leads to a server with another replication id. If so, the pool follows it."""
        try:
            moved = replication_id(await self._probe.exchange(resp.pack(INFO_REPLICATION))) not in (None, known_id)
        finally:
            await self._probe.close()
        if moved:
            await self._node.reconnect()
        return moved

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
        stopwatch, backoff = Stopwatch(began), None
        try:
            while True:
                try:
                    if not self.connected:
                        await self._connect()
                    reply = await attempt()
                    if backoff:
                        backoff.note_success()
                    return reply
                except RETRYABLE as fault:
                    raise_if_interrupted(fault)
                    cause = fault
                    await self._drop_suspect_connections(fault)
                    backoff = backoff or Backoff(self.label, subject, stopwatch)
                    sent_write = any(writer.in_flight for writer in writers)
                    failure = backoff.classify(
                        fault, sent_write=sent_write, cluster=self.cluster, failing_over=self._failing_over()
                    )
                if not backoff.at_once:
                    await self.sleep(backoff.next_pause())
                    if backoff.elapsed >= self.retry_for and not isinstance(failure, RebuildingError):
                        raise failure from None
                backoff.note_retry(cause)
        finally:
            self.writers.idle.extend(writers)

    async def _drop_suspect_connections(self, fault: Exception) -> None:
        if faults.code_of(fault) == "READONLY":
            await self._node.note_read_only()
        elif isinstance(fault, faults.NO_ANSWER):
            self.writers.retire_all()

    def _failing_over(self) -> bool:
        """Whether a replica's refusal is worth retrying, since the address may soon lead to a new primary."""
        return bool(self.address and self._sentinels) or monotonic() < self._node.demoted_at + DEMOTION_GRACE

    async def command(self, *command: Any, subject: str = "") -> Any:
        """One command that is harmless to repeat."""
        return await self.retry(lambda: self.send(command), subject)

    async def pipeline(self, commands: Sequence[Command], ignoring: Sequence[str] = ("WRONGTYPE",)) -> list[Any]:
        """As `send_all_or_raise`, with retries, for commands that are harmless to repeat."""
        return await self.retry(lambda: self.send_all_or_raise(commands, ignoring)) if commands else []

    async def write(self, commands: Sequence[Command], ignoring: Sequence[str] = (), subject: str = "") -> None:
        """Sends writes that are harmless to repeat, to keys in any slots. It waits for the replicas, as a score does.

        It returns no replies, since those of a repeat would mislead.
        """
        if commands:
            await self.retry(lambda: self.send_all_or_raise(commands, ignoring, writes=True), subject)

    async def info(self, section: str, key: bytes) -> dict[str, str] | None:
        """A section of INFO from the primary that holds `key`, or None where INFO is denied or absent."""

        async def attempt() -> dict[str, str] | None:
            try:
                return parse_info(await self.send_to(await self.primary_of(key), (b"INFO", section)))
            except faults.ErrorReply as error:
                if self.missing.note("INFO", error):
                    return None
                raise

        return None if "INFO" in self.missing.refusals else await self.retry(attempt)

    async def connect(self) -> None:
        """Makes sure that `cluster` is known."""
        if not self.connected:
            # `retry` connects before its first attempt, so the attempt itself has nothing left to do.
            await self.retry(lambda: self.sleep(0))

    async def _connect(self) -> None:
        if not self._cluster:
            pool = self._node.pool
            # A cluster is reached by host and port. A caller's client and Sentinel say for themselves what they are.
            may_be_cluster = self.address and not self._sentinels and "host" in pool.endpoint.settings
            try:
                replies = await self._node.send([(b"HELLO",)] if may_be_cluster else [])
            except faults.NotSentError as fault:
                # A server that has never accepted a connection is most likely a wrong address, so that is not retried.
                if fault.unreachable:
                    raise no_answer(self.label, fault) from None
                raise
            # A proxy that does not know HELLO stands for one server.
            if replies and isinstance(replies[0], list) and b"cluster" in replies[0]:
                cluster = Cluster(pool.endpoint, self._new_node)
                # Several first callers may have come this far.
                self._cluster, self.sharded = self._cluster or cluster, True
                await pool.close()
        self.connected = True

    async def close(self) -> None:
        """Closes the transport's own connections. A client that the caller passed in stays open."""
        for subscriber in self.subscribers().copy().values():
            await subscriber.stop()
        for node in (self._node, *(self._cluster.nodes.copy().values() if self._cluster else ())):
            await node.pool.close()
        if self._sentinels:
            await self._sentinels.close()


def _node_factory(
    pool_class: Callable[[Endpoint, Callable[[], None]], Pool],
    writers: WriterPool,
    replicas: int | None,
    missing: MissingCommands,
    sentinels: Sentinels | None,
) -> Callable[[Endpoint], Node]:
    """The function holds no reference to the transport, so a transport that is dropped closes its sockets at once."""
    return lambda endpoint: Node(pool_class(endpoint, writers.retire_all), replicas, missing, sentinels)
