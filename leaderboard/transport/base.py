"""Sends commands to one server, Sentinel group or cluster, and retries them.

Everything that waits is a coroutine. On a blocking transport those coroutines never suspend.
"""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from time import monotonic
from typing import Any, Protocol, TypeVar

from leaderboard.model import checks
from leaderboard.model.checks import Length
from leaderboard.model.errors import InvalidInputError, RebuildingError
from leaderboard.transport import faults, resp
from leaderboard.transport.address import Address, HostPort
from leaderboard.transport.cluster import Send
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.node import Node
from leaderboard.transport.outage import Outage, OutageError
from leaderboard.transport.pool import only
from leaderboard.transport.queues import WriteQueues
from leaderboard.transport.replication import parse_info
from leaderboard.transport.resp import Command, PreparedCommand
from leaderboard.transport.retry import RETRYABLE, Backoff, Stopwatch
from leaderboard.transport.router import Router
from leaderboard.transport.signals import raise_if_interrupted
from leaderboard.transport.subscriber import Subscriber, Subscribers
from leaderboard.transport.turns import Turns
from leaderboard.transport.writers import Writer

__all__ = ["RETRY_FOR", "Command", "Stream", "Transport"]

T = TypeVar("T")

RETRY_FOR = 15.0


class Stream(Protocol):
    """A connection outside the pool, for a caller who gets more replies than it sent commands."""

    def write(self, packed: bytes) -> None: ...

    async def reply(self) -> Any:
        """An error reply is returned, as an exception."""

    def abort(self) -> None: ...


class Transport(Router):
    _subscriber_class: Callable[[Router, HostPort | None, Subscribers], Subscriber]
    write_queues: WriteQueues | None = None
    """Where concurrent writes are coalesced, if this transport does that."""
    turns: Turns | None = None

    def __init__(self, address: Address | None, client: Any, retry_for: Length) -> None:
        self.set_retry_for(retry_for)
        super().__init__(address, client)

    def set_retry_for(self, length: Length) -> None:
        seconds = checks.score(length, "retry_for")
        if not 0 <= seconds <= checks.MAX_RETRY_FOR:
            raise InvalidInputError(f"retry_for must be from 0 to {checks.MAX_RETRY_FOR:.0f} seconds")
        self.retry_for: float = seconds

    @abstractmethod
    def while_waiting(self, work: Callable[[], object]) -> None:
        """Tries to run `work` while this caller waits for its next reply. The work may never run."""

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
        return subscribers.get(primary) or subscribers.setdefault(
            primary, self._subscriber_class(self, primary, subscribers)
        )

    def lasting_outage(self, board: str) -> Outage | None:
        """The outage of the board's node, if calls to that node now fail at once."""
        node = self._cluster.known_node(checks.encode(board)) if self._cluster else self._node
        return node.outage if node and node.outage.is_on and node.outage.lasted >= self.retry_for else None

    async def send(self, command: Command, *, writes: bool = False) -> Any:
        """One attempt at a command. Use it inside `retry`. A write must be harmless to repeat."""
        return only(await self.send_all([command], writes=writes))

    def send_prepared(self, command: PreparedCommand, rest: tuple[bytes, ...], writes: bool) -> Awaitable[Any]:
        """As `send`, for the command that `rest` completes."""
        node, now = self._node, monotonic()
        if self._cluster or node.outage.is_on or (writes and now >= node.check_at):
            return self.send(command.start + rest, writes=writes)
        return node.pool.exchange(command.pack(rest), None, now)

    async def send_all(self, commands: Sequence[Command], *, writes: bool = False) -> list[Any]:
        """One attempt at several commands, in one round trip to each node. An error reply is returned, not raised.

        With `writes`, it also waits for the replicas.
        """
        send: Send = Node.write if writes else Node.send
        replies = await (self._cluster.send(commands, send) if self._cluster else send(self._node, commands))
        return list(map(resp.shaped, commands, replies))

    async def _send_all_or_raise(
        self, commands: Sequence[Command], ignoring: Sequence[str] = (), *, writes: bool = False
    ) -> list[Any]:
        """As `send_all`, but it raises the first error reply. An error whose code is in `ignoring` gives None."""
        replies = await self.send_all(commands, writes=writes)
        for reply in replies:
            if isinstance(reply, Exception) and faults.code_of(reply) not in ignoring:
                raise reply
        return [None if isinstance(reply, Exception) else reply for reply in replies]

    async def retry(
        self,
        attempt: Callable[[], Awaitable[T]],
        subject: str = "",
        writers: Sequence[Writer] = (),
        began: float | None = None,
    ) -> T:
        """Repeats `attempt` until it succeeds, fails for good, or the call or an outage has lasted for `retry_for`.

        This is the library's only retry loop. `subject` is the board or key that errors name. `attempt` sends the
        writes of `writers`, who go back to their pool at the end. `began` is the time on the wall clock at which the
        call began, if it has made an attempt already.
        """
        stopwatch, backoff = Stopwatch(began), None
        try:
            while True:
                tried_at = monotonic() - (0 if backoff else stopwatch.read())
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
                    if not self._cluster:
                        self._node.outage.note(fault, tried_at)
                    await self._drop_suspect_connections(fault)
                    backoff = backoff or Backoff(self.label, subject, stopwatch)
                    sent_write = any(writer.in_flight for writer in writers)
                    failure = backoff.classify(
                        fault, sent_write=sent_write, cluster=self.cluster, failing_over=self._failing_over()
                    )
                if not backoff.at_once:
                    await self.sleep(backoff.next_pause())
                    # A write that is in doubt gets all of `retry_for`, to learn whether it counted.
                    lasted = cause.lasted if isinstance(cause, OutageError) and not backoff.uncertain else 0
                    if max(backoff.elapsed, lasted) >= self.retry_for and not isinstance(failure, RebuildingError):
                        raise failure from None
                backoff.note_retry(cause)
        finally:
            self.writers.idle.extend(writers)

    async def _drop_suspect_connections(self, fault: Exception) -> None:
        if faults.code_of(fault) == "READONLY":
            await self._node.note_read_only()
        elif isinstance(fault, faults.NO_ANSWER):
            self.writers.retire_all()

    async def command(self, *command: Any, subject: str = "") -> Any:
        """One command that is harmless to repeat."""
        return await self.retry(lambda: self.send(command), subject)

    async def pipeline(self, commands: Sequence[Command], ignoring: Sequence[str] = ("WRONGTYPE",)) -> list[Any]:
        """As `_send_all_or_raise`, with retries, for commands that are harmless to repeat."""
        return await self.retry(lambda: self._send_all_or_raise(commands, ignoring)) if commands else []

    async def write(self, commands: Sequence[Command], ignoring: Sequence[str] = (), subject: str = "") -> None:
        """Sends writes that are harmless to repeat, to keys in any slots. It waits for the replicas, as a score does.

        It returns no replies, since a repeat's replies would mislead.
        """
        if commands:
            await self.retry(lambda: self._send_all_or_raise(commands, ignoring, writes=True), subject)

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

    async def close(self) -> None:
        """Closes the transport's own connections. A client that the caller passed in stays open."""
        for subscriber in self.subscribers().copy().values():
            await subscriber.stop()
        await super().close()
