"""Sends commands to one server, Sentinel group or cluster, and retries what is safe to retry."""

import os
import re
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from redis import exceptions as redis_errors
from redis.client import NEVER_DECODE

from leaderboard import checks, errors
from leaderboard.address import Address
from leaderboard.retry import FAULTS, Retry
from leaderboard.scripts import Script
from leaderboard.steps import Steps

RETRY_FOR = 15.0
# A board remembers a write for five minutes (lua/parts/once.lua). A later retry could count twice.
MAX_RETRY_FOR = 240.0
RAW = {NEVER_DECODE: True}

Command = tuple[Any, ...]
Together = Callable[[list[Any]], Steps[tuple[Any, list[Any]]]]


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
        self.reached = False
        self._pid, self._switching = os.getpid(), threading.Lock()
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
        """The outcome of `together([item])`, perhaps from one call with other items. `item[0]` is the player."""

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
        self._pid, self._switching, self._lanes = os.getpid(), threading.Lock(), []

    def reach(self) -> Steps[None]:
        """Make sure that `cluster` is known."""
        if not self.reached:
            yield from self.attempt(lambda: self.sleep(0))

    def _greet(self) -> Steps[None]:
        single = self.client
        if self.address and not self.address.service and not self.cluster:
            try:
                hello = yield self.send(("HELLO",))
            except redis_errors.ResponseError:
                hello = []  # A proxy that does not know HELLO stands for one server.
            if self.cluster or b"cluster" in (hello.values() if isinstance(hello, dict) else hello):
                # Several first callers may have come this far.
                with self._switching:
                    if not self.cluster:
                        self.client, self.cluster = self._open(self.address, cluster=True), True
                yield self.shut(single)
        elif not self.cluster:
            yield self.invoke(self.client.execute_command, "HELLO", **RAW, EMPTY_RESPONSE=None)
        if self.cluster and hasattr(self.client, "initialize"):
            yield self.invoke(self.client.initialize)
        self.reached = True

    def attempt(self, send: Callable[[], Any], board: str = "") -> Steps[Any]:
        """The reply to `send`, which is repeated until the server answers or `retry_for` has passed."""
        if self._pid != os.getpid():
            self._after_fork()
        began, retry = time.time(), None
        while True:
            try:
                if not self.reached:
                    yield from self._greet()
                return (yield send())
            except FAULTS as fault:
                retry = retry or Retry(self, began)
                failure = retry.judge(fault, board)
            yield from retry.wait(failure)

    def evaluate(self, script: Script, keys: Sequence[bytes], args: Sequence[bytes], board: str) -> Steps[Any]:
        """Run a script. One that writes gets a lane and a number, by which the server knows a repeat."""
        if self._pid != os.getpid():
            self._after_fork()
        if writes := script.writes:
            lanes = self._lanes
            try:
                lane = lanes.pop()
            except IndexError:
                lane = [os.urandom(12).hex().encode(), 0]
            lane[1] += 1
            args = (*args, lane[0], b"%012d" % lane[1])
        form, began, retry = script.by_hash, time.time(), None
        try:
            while True:
                try:
                    if not self.reached:
                        yield from self._greet()
                    command = (*form, len(keys), *keys, *args)
                    if self.replicas and writes:
                        return (yield from self._send_and_wait(command))
                    return (yield self.send(command))
                except redis_errors.NoScriptError:
                    form = script.in_full
                    continue
                except FAULTS as fault:
                    retry = retry or Retry(self, began)
                    failure = retry.judge(fault, board, writes=writes)
                yield from retry.wait(failure)
        finally:
            if writes:
                lanes.append(lane)

    def _send_and_wait(self, command: Command) -> Steps[Any]:
        # WAIT counts only the writes of its own connection, hence the pipeline.
        where = {"target_nodes": self.client.get_node_from_key(command[3])} if self.cluster else {}
        pipeline = self.client.pipeline(transaction=False)
        pipeline.execute_command(*command, **RAW, **where)
        pipeline.execute_command("WAIT", self.replicas, 1000, **where)
        reply, copies = yield self.invoke(pipeline.execute, raise_on_error=False)
        if isinstance(reply, Exception):
            raise reply
        if isinstance(copies, Exception) or copies < self.replicas:
            if not self.cluster:
                # This may be a primary that Sentinel has replaced; a new connection asks again.
                yield self.client.connection_pool.disconnect(inuse_connections=False)
            raise redis_errors.TimeoutError(f"{self.replicas} replicas were to confirm the write; WAIT gave {copies}")
        return reply

    def pubsub(self, key: bytes) -> Any:
        """On a cluster, at the node that holds `key`: commands keep that part of the client's map current."""
        return self.client.pubsub(node=self.client.get_node_from_key(key)) if self.cluster else self.client.pubsub()

    def command(self, *command: Any, board: str = "") -> Steps[Any]:
        """One command that is harmless to repeat."""
        return self.attempt(lambda: self.send(command), board)

    def pipeline(self, commands: Sequence[Command], passing: str = "WRONGTYPE") -> Steps[list[Any]]:
        """Commands that are harmless to repeat, in one round trip. An error that matches `passing` gives None."""

        def send() -> Any:
            pipeline = self.client.pipeline(transaction=False)
            for command in commands:
                pipeline.execute_command(*command, **RAW)
            return self.invoke(pipeline.execute, raise_on_error=False)

        replies = (yield from self.attempt(send)) if commands else []
        for reply in replies:
            if isinstance(reply, Exception) and not re.search(passing, str(reply)):
                raise errors.explain(str(reply), "")
        return [None if isinstance(reply, Exception) else reply for reply in replies]

    def scan(self, visit: Callable[[list[str]], Steps[None]], pattern: str, kind: str = "") -> Steps[None]:
        """Pass each page of matching keys, on every primary, to `visit`. A key may come twice."""
        terms = ("MATCH", checks.encode(pattern), "COUNT", 1000, *(("TYPE", kind) if kind else ()))
        cursors: dict[str | None, int] = {}
        name = None

        def unfinished() -> list[Any]:
            # Asked at each attempt, since a failover replaces a primary.
            nodes = self.client.get_primaries() if self.cluster else [None]
            return [node for node in nodes if cursors.get(node and node.name) != 0]

        def send() -> Any:
            nonlocal name
            node = (unfinished() or self.client.get_primaries())[0]
            name, where = (node.name, {"target_nodes": node}) if node else (None, {})
            return self.invoke(self.client.execute_command, "SCAN", cursors.get(name, 0), *terms, **RAW, **where)

        yield from self.reach()
        while unfinished():
            cursor, found = yield from self.attempt(send)
            cursors[name] = cursor[name] if name else cursor
            yield from visit([checks.decode(key) for key in found])
