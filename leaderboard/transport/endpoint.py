"""How to connect to one server. redis-py opens each connection, with TLS, the login and the database."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

from redis import RedisError

from leaderboard.model.errors import InvalidInputError
from leaderboard.transport.address import HostPort

MAX_CONNECTIONS = 32
"""The limit for each server, unless the URL gives another or the pool of a caller's client holds fewer."""

# The library retries by itself, and its own connections speak RESP2, which has no maintenance notifications.
_UNUSED_SETTINGS = (
    "retry",
    "maint",
    "oss_cluster",
    "orig_",
    "response_callbacks",
    "max_connections",
    "connection_class",
)


@dataclass(frozen=True)
class Endpoint:
    connection_class: Any
    settings: dict[str, Any] = field(repr=False)
    limit: int
    client: Any = None
    """A caller's client, whose connections are to be borrowed."""
    locate: Callable[[], Coroutine[Any, Any, HostPort]] | None = None
    """Gives the host and port of each new connection, where they can change."""

    @staticmethod
    def of_options(library: ModuleType, options: dict[str, Any]) -> "Endpoint":
        """`library` is `redis` or `redis.asyncio`."""
        try:
            endpoint = Endpoint.of_client(library.Redis(**options))
            endpoint.new_connection()
        except (TypeError, ValueError, RedisError):
            # redis-py's message is not repeated, since an unknown option may be part of a password.
            raise InvalidInputError(
                "redis-py does not accept an option in the server's URL, or its value; docs/servers.md lists options"
            ) from None
        return replace(endpoint, client=None, limit=options.get("max_connections") or MAX_CONNECTIONS)

    @staticmethod
    def of_client(client: Any) -> "Endpoint":
        """For a cluster's client, this is any one of its nodes."""
        if is_cluster(client):
            nodes = [*client.get_nodes(), *client.nodes_manager.startup_nodes.values()]
            pool = next(filter(None, map(_pool_of_node, nodes)))
        else:
            pool = client.connection_pool
        settings = {key: value for key, value in pool.connection_kwargs.items() if not key.startswith(_UNUSED_SETTINGS)}
        limit = min(pool.max_connections, MAX_CONNECTIONS)
        return Endpoint(pool.connection_class, settings | {"protocol": 2}, limit, client)

    @property
    def label(self) -> str:
        named = None if is_cluster(self.client) else self.settings.get("path") or self.settings.get("host")
        return str(named or "the server")

    @property
    def address(self) -> str:
        """The label, with any port."""
        return f"{self.label}:{self.settings['port']}" if "port" in self.settings else self.label

    @property
    def timeout(self) -> float | None:
        timeout: float | None = self.settings.get("socket_timeout", 5.0)
        return timeout

    @property
    def host_port(self) -> HostPort:
        return self.settings["host"], int(self.settings["port"])

    def at(self, node: HostPort) -> "Endpoint":
        """Another node of the same cluster."""
        return replace(self, settings=self.settings | {"host": node[0], "port": node[1]})

    def new_connection(self) -> Any:
        """redis-py's connection, not yet open."""
        return self.connection_class(**self.settings)

    def callers_pool(self) -> Any:
        """The pool that the caller's client has for this server. None if a cluster's client does not know this node."""
        if not is_cluster(self.client):
            return self.client.connection_pool
        # `get_node` takes a lock, which a signal handler's exception can leave held on Python 3.14.
        name = "{}:{}".format(*self.host_port)
        for node in self.client.get_nodes():
            if node.name == name:
                return _pool_of_node(node)
        return None


def is_cluster(client: object) -> bool:
    return hasattr(client, "get_primaries")


def _pool_of_node(node: Any) -> Any:
    """An asyncio node is its own pool. A blocking one has a client, once it has been used."""
    if hasattr(node, "redis_connection"):
        return node.redis_connection and node.redis_connection.connection_pool
    return node
