"""The nodes behind an address or a caller's client, and which of them holds a key."""

from abc import ABC
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import monotonic
from types import ModuleType
from typing import Any

import redis

from leaderboard.transport import faults, resp
from leaderboard.transport.address import TEST_CLOCK, Address, HostPort, stand_in_for
from leaderboard.transport.cluster import Cluster
from leaderboard.transport.endpoint import Endpoint, is_cluster
from leaderboard.transport.faults import MissingCommands
from leaderboard.transport.node import Node
from leaderboard.transport.pool import Pool, only
from leaderboard.transport.replication import INFO_REPLICATION, replication_id
from leaderboard.transport.resp import Command
from leaderboard.transport.retry import no_answer
from leaderboard.transport.sentinel import Sentinels
from leaderboard.transport.writers import WriterPool

DEMOTION_GRACE = 2.0
"""Seconds that a host name gets to lead to the new primary, after the old one has become a replica."""


class Router(ABC):
    """The part of a transport that both its commands and its subscribers use. Nothing here retries."""

    _library: ModuleType
    _pool_class: Callable[[Endpoint, Callable[[], None]], Pool]

    def __init__(self, address: Address | None, client: Any) -> None:
        """Takes an address, or else a client that belongs to the caller. Nothing connects yet."""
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
        """Whether a command's keys must share a slot. A sharded proxy is recognised by its first CROSSSLOT error."""
        self._sentinels = self._sentinels_of(address, client)
        # A caller's blocking client can ask its own Sentinels. An asyncio one can do so on only one event loop.
        if self._sentinels and (address or self._library is not redis):
            endpoint = replace(endpoint, locate=self._sentinels.primary)
        self._new_node = self._node_factory(address.replicas if address else None)
        self._node = self._new_node(endpoint)
        """The only node, unless this is a cluster."""
        # For `is_replaced`. It is reused, because dropping a connection runs its finalizer, where an exception from a
        # signal handler would be lost.
        self._probe = self._pool_class(replace(endpoint, client=None), lambda: None)
        self._cluster: Cluster | None = None
        if is_cluster(client):
            self._cluster, self.sharded = Cluster(endpoint, self._new_node), True

    def _node_factory(self, replicas: int | None) -> Callable[[Endpoint], Node]:
        """The function holds no reference to `self`, so a transport that is dropped closes its sockets at once."""
        pool_class, writers, missing, sentinels = self._pool_class, self.writers, self.missing, self._sentinels
        return lambda endpoint: Node(pool_class(endpoint, writers.retire_all), replicas, missing, sentinels)

    def _sentinels_of(self, address: Address | None, client: Any) -> Sentinels | None:
        if address and address.service:
            service, forced_host = address.service, None
            endpoints = [Endpoint.of_options(self._library, options) for options in address.sentinel_options()]
        elif manager := getattr(getattr(client, "connection_pool", None), "sentinel_manager", None):
            # redis-py keeps `force_master_ip` under no public name. Ignoring it would connect to the wrong host.
            service, forced_host = client.connection_pool.service_name, getattr(manager, "_force_master_ip", None)
            endpoints = [replace(Endpoint.of_client(each), client=None) for each in manager.sentinels]
        else:
            return None
        pools = [self._pool_class(replace(each, limit=4), lambda: None) for each in endpoints]
        return Sentinels(service, pools, has_client=address is None, forced_host=forced_host)

    @property
    def cluster(self) -> bool:
        return self._cluster is not None

    async def sleep(self, seconds: float) -> None:
        await self._node.pool.sleep(seconds)

    async def primaries(self) -> Sequence[HostPort | None]:
        """For `send_to`. None stands for the only primary. It makes one attempt."""
        return await self._cluster.primaries() if self._cluster else [None]

    async def primary_of(self, key: bytes) -> HostPort | None:
        """The primary that holds `key`, in the form that `primaries` gives."""
        return await self._cluster.owner(key) if self._cluster else None

    async def send_to(self, primary: HostPort | None, command: Command) -> Any:
        """One attempt at a command that has no key. The reply is as the server gave it."""
        if self._cluster and primary:
            return only(await self._cluster.send_to(primary, [command], Node.send))
        return only(await self._node.send([command]))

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

    def _failing_over(self) -> bool:
        """Whether a replica's refusal is worth retrying, since the address may soon lead to a new primary."""
        return bool(self.address and self._sentinels) or monotonic() < self._node.demoted_at + DEMOTION_GRACE

    async def _connect(self) -> None:
        if not self._cluster:
            pool = self._node.pool
            # A cluster is reached by host and port. A caller's client or a Sentinel URL needs no such check.
            may_be_cluster = self.address and not self._sentinels and "host" in pool.endpoint.settings
            try:
                replies = await self._node.send([(b"HELLO",)] if may_be_cluster else [])
            except faults.NotSentError as fault:
                # A server that has never accepted a connection is most likely a wrong address, so this is not retried.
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
        for node in (self._node, *(self._cluster.nodes.copy().values() if self._cluster else ())):
            await node.pool.close()
        if self._sentinels:
            await self._sentinels.close()
