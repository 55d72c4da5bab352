"""Sends each command to the primary that holds its key, and follows a slot that moves."""

from bisect import bisect_right
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from redis import exceptions
from redis.crc import key_slot

from leaderboard.transport import faults
from leaderboard.transport.address import HostPort
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.node import ASKING, Node
from leaderboard.transport.outage import OutageError
from leaderboard.transport.pool import only
from leaderboard.transport.resp import Command
from leaderboard.transport.signals import raise_if_interrupted

Send = Callable[[Node, Sequence[Command]], Awaitable[list[Any]]]

_MOST_REDIRECTS = 5


class Cluster:
    def __init__(self, endpoint: Endpoint, new_node: Callable[[Endpoint], Node]) -> None:
        """`endpoint` may lead to any node."""
        self._endpoint, self._new_node = endpoint, new_node
        self.nodes: dict[HostPort, Node] = {}
        self._seeds = [endpoint.host_port]
        if endpoint.client is not None:
            self._seeds += [
                (node.host, int(node.port)) for node in endpoint.client.nodes_manager.startup_nodes.values()
            ]
        self._nodes_to_ask = self._seeds
        """The nodes to fetch the slot map from, best first."""
        self._ranges: list[tuple[int, int, HostPort]] = []
        self._outdated = True

    def node(self, address: HostPort) -> Node:
        return self.nodes.get(address) or self.nodes.setdefault(address, self._new_node(self._endpoint.at(address)))

    async def primaries(self) -> list[HostPort]:
        await self._refresh()
        return list(dict.fromkeys(address for _, _, address in self._ranges))

    async def owner(self, key: bytes) -> HostPort:
        await self._refresh()
        return self._owner(key)

    def known_node(self, key: bytes) -> Node | None:
        """The node that held `key` when the slot map was last fetched."""
        with suppress(faults.NotSentError):
            return self.nodes.get(self._owner(key))
        return None

    def note_failure(self, address: HostPort) -> None:
        """The node may have been replaced, so the slot map is fetched again, from the other nodes first."""
        self._nodes_to_ask = sorted(self._nodes_to_ask, key=address.__eq__)
        self._outdated = True

    async def send(self, commands: Sequence[Command], send: Send) -> list[Any]:
        """Calls `send` for each node's share of the commands, and returns the replies in order."""
        was_known = not self._outdated
        await self._refresh()
        replies: list[Any] = [None] * len(commands)
        routes = self._routes(commands)
        if was_known and any(self._is_out(address) for address, _ in routes.values()):
            # This may be the call's only attempt, so it must not miss a replica that has taken over.
            self._outdated = True
            await self._refresh()
            routes = self._routes(commands)
        for _ in range(_MOST_REDIRECTS):
            groups: dict[tuple[HostPort, bool], list[int]] = {}
            for n, route in routes.items():
                groups.setdefault(route, []).append(n)
            routes = {}
            for (address, asking), group in groups.items():
                answers = await self.send_to(address, [commands[n] for n in group], send, asking=asking)
                for n, reply in zip(group, answers, strict=True):
                    replies[n] = reply
                    if isinstance(reply, exceptions.AskError):
                        routes[n] = self._follow(reply, address)
            if not routes:
                break
        return replies

    async def send_to(
        self, address: HostPort, commands: Sequence[Command], send: Send, *, asking: bool = False
    ) -> list[Any]:
        """`asking` is for a node that is still importing the commands' slot."""
        if asking:
            commands = [each for command in commands for each in (ASKING, command)]
        node, began = self.node(address), monotonic()
        try:
            replies = await send(node, commands)
            if down := next((reply for reply in replies if isinstance(reply, exceptions.ClusterDownError)), None):
                raise down
        except faults.NO_ANSWER as fault:
            raise_if_interrupted(fault)
            node.outage.note(fault, began)
            self.note_failure(address)
            raise
        return replies[1::2] if asking else replies

    def _routes(self, commands: Sequence[Command]) -> dict[int, tuple[HostPort, bool]]:
        return {n: (self._owner(key_of(command)), False) for n, command in enumerate(commands)}

    def _follow(self, redirect: exceptions.AskError, sender: HostPort) -> tuple[HostPort, bool]:
        address = self._reachable_at(redirect.host, redirect.port, sender)
        moved = isinstance(redirect, exceptions.MovedError)
        if moved:
            self._nodes_to_ask, self._outdated = list(dict.fromkeys([address, *self._nodes_to_ask])), True
        return address, not moved

    def _owner(self, key: bytes) -> HostPort:
        ranges, slot = self._ranges, key_slot(key)
        at = bisect_right(ranges, (slot + 1,)) - 1
        if at < 0 or ranges[at][1] < slot:
            self._outdated = True
            raise faults.NotSentError(f"no node of the cluster holds slot {slot}")
        return ranges[at][2]

    async def _refresh(self) -> None:
        if not self._outdated and self._ranges:
            return None
        # Meanwhile, other callers go on with the old map. If that map fails them, they mark it as outdated again.
        self._outdated, failures = False, list[faults.NotSentError]()
        for address in sorted(self._nodes_to_ask, key=self._is_out):
            node, began = self.node(address), monotonic()
            try:
                slots = only(await node.send([(b"CLUSTER", b"SLOTS")]))
            except faults.NO_ANSWER as fault:
                raise_if_interrupted(fault)
                if isinstance(fault, exceptions.AuthenticationError):
                    raise
                node.outage.note(fault, began)
                self._nodes_to_ask = sorted(self._nodes_to_ask, key=address.__eq__)
                failures.append(fault if isinstance(fault, OutageError) else faults.NotSentError(str(fault)))
                if isinstance(fault, OutageError) and not fault.unreachable:
                    break  # Each silent node costs a timeout. The next call asks another first.
                continue
            if slots:
                return await self._learn(slots, address)
        self._outdated = True
        # The cluster's outage is as long as the shortest of its nodes' outages.
        empty = faults.NotSentError("no node of the cluster holds any slot")
        raise min(failures, key=lambda each: each.lasted if isinstance(each, OutageError) else 0, default=empty)

    def _is_out(self, address: HostPort) -> bool:
        return (node := self.nodes.get(address)) is not None and node.outage.is_on

    async def _learn(self, slots: list[Any], sender: HostPort) -> None:
        ranges, members = [], []
        for first, last, *holders in slots:
            addresses = [self._reachable_at((host or b"").decode(), port, sender) for host, port, *_ in holders]
            ranges.append((first, last, addresses[0]))
            members += addresses
        self._ranges = sorted(ranges)
        self._nodes_to_ask = list(dict.fromkeys([sender, *members, *self._seeds]))
        for address in self.nodes.copy().keys() - members:
            if node := self.nodes.pop(address, None):
                await node.pool.close()

    def _reachable_at(self, host: str, port: int, sender: HostPort) -> HostPort:
        """`sender` is the node that gave this address. An address without a host is on the sender's host."""
        address = sender[0] if host in ("", "?") else host, port
        client = self._endpoint.client
        return address if client is None else client.nodes_manager.remap_host_port(*address)


def key_of(command: Command) -> bytes:
    at = 3 if command[0] in ("EVALSHA", "EVALSHA_RO", "EVAL", "EVAL_RO") else 2 if command[0] == b"MEMORY" else 1
    key = command[at] if at < len(command) else b""
    return key if isinstance(key, bytes) else str(key).encode()
