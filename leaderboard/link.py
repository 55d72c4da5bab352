"""Sends commands to one server, Sentinel group or cluster, and retries what is safe to retry."""

import os
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from redis import exceptions as redis_errors
from redis.client import NEVER_DECODE

from leaderboard import checks, errors
from leaderboard.address import Address
from leaderboard.scripts import Script
from leaderboard.steps import Steps

RETRY_FOR = 15.0
# A board remembers a write for five minutes (lua/parts/once.lua). A later retry could count twice.
MAX_RETRY_FOR = 240.0
RAW = {NEVER_DECODE: True}

Command = tuple[Any, ...]
Together = Callable[[list[Any]], Steps[list[Any]]]

FAULTS = (redis_errors.RedisError, redis_errors.RedisClusterException, OSError)
_SILENCE = (
    redis_errors.ConnectionError,
    redis_errors.TimeoutError,
    redis_errors.InvalidResponse,
    redis_errors.ClusterError,
    redis_errors.RedisClusterException,
    OSError,
)
_MOVING = (redis_errors.TryAgainError, redis_errors.AskError)


class Patience:
    """Ever longer pauses between attempts, until a link's `retry_for` has passed."""

    def __init__(self, link: "Link", began: float) -> None:
        self.link, self.began, self.pause = link, began, 0.002

    def wait(self, otherwise: Exception) -> Steps[None]:
        yield self.link.sleep(self.pause * random.uniform(0.5, 1))
        self.pause = min(0.25, self.pause * 2)
        # The wall clock, because the server forgets a write even while this machine sleeps.
        if time.time() - self.began >= self.link.retry_for:
            raise otherwise


class Link(ABC):
    client: Any

    def __init__(self, address: Address | None, client: Any, retry_for: float) -> None:
        self.set_retry_for(retry_for)
        self.address = address
        self.replicas = address.replicas if address else 0
        self.client = client if address is None else self._open(address, cluster=False)
        self.cluster = hasattr(self.client, "get_primaries")
        settings = {} if self.cluster else self.client.connection_pool.connection_kwargs
        self.db = int(settings.get("db") or 0)
        self.label = address.label if address else str(settings.get("path") or settings.get("host") or "the server")
        self._reached = False
        self._pid = os.getpid()
        self._lanes: list[list[Any]] = []

    def set_retry_for(self, seconds: float) -> None:
        if not 0 <= checks.score(seconds, "retry_for") <= MAX_RETRY_FOR:
            raise errors.InvalidInputError(f"retry_for must be from 0 to {MAX_RETRY_FOR:.0f} seconds")
        self.retry_for = seconds

    @abstractmethod
    def _open(self, address: Address, *, cluster: bool) -> Any: ...

    @abstractmethod
    def sleep(self, seconds: float) -> Any: ...

    @abstractmethod
    def send(self, command: Command) -> Any: ...

    @abstractmethod
    def invoke(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Call a method of the client that needs a connection, when one is free."""

    @abstractmethod
    def share(self, together: Together, item: Any) -> Any:
        """The outcome of `together([item])`, or of one call for it and other callers' items."""

    @abstractmethod
    def shut(self, resource: Any) -> Any: ...

    def close(self) -> Steps[None]:
        """Close the link's own connections. A client that the caller passed in stays open."""
        if self.address:
            yield self.shut(self.client)
            if self.address.service:
                for sentinel in self.client.connection_pool.sentinel_manager.sentinels:
                    yield self.shut(sentinel)

    def _after_fork(self) -> None:
        self._pid, self._lanes = os.getpid(), []

    def reach(self) -> Steps[None]:
        """Make sure that `cluster` is known."""
        if not self._reached:
            yield from self.attempt(lambda: self.sleep(0), "")

    def _greet(self) -> Steps[None]:
        if self.address and not self.address.service and not self.cluster:
            try:
                hello = yield self.send(("HELLO",))
            except redis_errors.ResponseError:
                hello = []  # A proxy that does not know HELLO stands for one server.
            if b"cluster" in (hello.values() if isinstance(hello, dict) else hello):
                single, self.client, self.cluster = self.client, self._open(self.address, cluster=True), True
                yield self.shut(single)
        elif not self.cluster:
            yield self.invoke(self.client.execute_command, "HELLO", **RAW, EMPTY_RESPONSE=None)
        if self.cluster and hasattr(self.client, "initialize"):
            yield self.client.initialize()
        self._reached = True

    def attempt(self, send: Callable[[], Any], board: str, *, writes: bool = False) -> Steps[Any]:
        """The reply to `send`, which is repeated until the server answers or `retry_for` has passed."""
        began, patience, uncertain = time.time(), None, False
        while True:
            try:
                if not self._reached:
                    yield from self._greet()
                return (yield send())
            except FAULTS as fault:
                if isinstance(fault, redis_errors.AuthenticationError):
                    raise errors.NotPermittedError(f"{self.label} refused the user name or password") from None
                silent = isinstance(fault, _SILENCE)
                uncertain |= writes and silent and self._reached
                # An answer from the script itself shows that it found no record of an earlier attempt.
                if not (silent or isinstance(fault, _MOVING) or str(fault).startswith("BUSY ")):
                    refusal = errors.explain(str(fault), board)
                    if not (uncertain and isinstance(refusal, errors.ServerRefusedError)):
                        raise refusal from None
                failure = self._unavailable(fault, uncertain=uncertain)
                if not self._reached and _absent(fault):
                    raise failure from None
            patience = patience or Patience(self, began)
            yield from patience.wait(failure)

    def _unavailable(self, fault: Exception, *, uncertain: bool) -> errors.UnavailableError:
        doubt = "; the write may or may not have counted" if uncertain else ""
        failure = errors.UnavailableError(f"no answer from {self.label} ({str(fault).rstrip('.')}){doubt}")
        failure.uncertain = uncertain
        return failure

    def evaluate(self, script: Script, keys: Sequence[bytes], args: Sequence[bytes], board: str) -> Steps[Any]:
        """Run a script. One that writes gets a lane and a number, by which the server knows a repeat."""
        lane = None
        if script.writes:
            if self._pid != os.getpid():
                self._after_fork()
            lanes = self._lanes
            try:
                lane = lanes.pop()
            except IndexError:
                lane = [os.urandom(12).hex().encode(), 0]
            lane[1] += 1
            args = (*args, lane[0], b"%012d" % lane[1])
        rest = (len(keys), *keys, *args)
        try:
            return (yield from self.attempt(lambda: self._evaluate(script, rest), board, writes=script.writes))
        finally:
            if lane:
                lanes.append(lane)

    @abstractmethod
    def _evaluate(self, script: Script, rest: Command) -> Any:
        """Run `_send_script` to its end, in the link's own manner."""

    def _send_script(self, script: Script, rest: Command) -> Steps[Any]:
        if self.replicas and script.writes:
            return (yield from self._send_and_wait(script, rest))
        try:
            return (yield self.send(script.by_hash + rest))
        except redis_errors.NoScriptError:
            return (yield self.send(script.in_full + rest))

    def _send_and_wait(self, script: Script, rest: Command) -> Steps[Any]:
        # WAIT counts only the writes of its own connection, hence the pipeline.
        where = {"target_nodes": self.client.get_node_from_key(rest[1])} if self.cluster else {}
        for form in (script.by_hash, script.in_full):
            pipeline = self.client.pipeline(transaction=False)
            pipeline.execute_command(*form, *rest, **RAW, **where)
            pipeline.execute_command("WAIT", self.replicas, 1000, **where)
            reply, copies = yield self.invoke(pipeline.execute, raise_on_error=False)
            if not isinstance(reply, redis_errors.NoScriptError):
                break
        if isinstance(reply, Exception):
            raise reply
        if isinstance(copies, Exception) or copies < self.replicas:
            if not self.cluster:
                # This may be a primary that Sentinel has replaced; a new connection asks again.
                yield self.client.connection_pool.disconnect(inuse_connections=False)
            raise redis_errors.TimeoutError(f"{self.replicas} replicas were to confirm the write; WAIT gave {copies}")
        return reply

    def command(self, *command: Any, board: str = "") -> Steps[Any]:
        """One command that is harmless to repeat."""
        return self.attempt(lambda: self.send(command), board)

    def pipeline(self, commands: Sequence[Command]) -> Steps[list[Any]]:
        """Commands that are harmless to repeat, in one round trip. One on a key of the wrong type gives None."""

        def send() -> Any:
            pipeline = self.client.pipeline(transaction=False)
            for command in commands:
                pipeline.execute_command(*command, **RAW)
            return self.invoke(pipeline.execute, raise_on_error=False)

        replies = (yield from self.attempt(send, "")) if commands else []
        for reply in replies:
            if isinstance(reply, Exception) and "WRONGTYPE" not in str(reply):
                raise errors.explain(str(reply), "")
        return [None if isinstance(reply, Exception) else reply for reply in replies]

    def scan(self, visit: Callable[[list[str]], Steps[None]], pattern: str, kind: str) -> Steps[None]:
        """Pass each page of matching keys, on every primary, to `visit`. A key may come twice."""
        yield from self.reach()
        for node in self.client.get_primaries() if self.cluster else [None]:
            cursor = None
            while cursor != 0:
                cursor, found = yield from self._scan_page(node, cursor or 0, pattern, kind)
                yield from visit([checks.decode(key) for key in found])

    def _scan_page(self, node: Any, cursor: int, pattern: str, kind: str) -> Steps[tuple[int, list[bytes]]]:
        command = ("SCAN", cursor, "MATCH", checks.encode(pattern), "COUNT", 1000, "TYPE", kind)
        options = RAW | ({"target_nodes": node} if node else {})
        cursors, found = yield from self.attempt(
            lambda: self.invoke(self.client.execute_command, *command, **options), ""
        )
        return cursors[node.name] if node else cursors, found


def _absent(fault: Exception) -> bool:
    """Whether the fault is a failure to connect at all, which at first use means a wrong address."""
    return any(sign in str(fault) for sign in ("connecting to", "Timeout connecting", "SSL", "No master found"))
