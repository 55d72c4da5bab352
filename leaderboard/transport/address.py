"""Where a server is: URLs, their defaults, and the clients that they open."""

import os
import re
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import redis.connection

from leaderboard.model.errors import InvalidInputError

_FORMS = "redis://[user:password@]host[:port][/db], rediss://..., unix:///path or redis+sentinel://hosts/service"
# With RESP2 and no driver information, a new connection needs no handshake.
_DEFAULTS: dict[str, Any] = {"protocol": 2, "driver_info": None, "socket_timeout": 5.0, "socket_connect_timeout": 5.0}


@dataclass(frozen=True)
class Address:
    label: str
    """Safe to show: it never holds a password."""
    options: dict[str, Any] = field(repr=False)
    replicas: int = 0
    service: str | None = None
    sentinels: tuple[tuple[str, int], ...] = ()
    sentinel_login: dict[str, str] = field(default_factory=dict, repr=False)

    @staticmethod
    def choose(host: str | None, port: int | None, url: str | None, client: object) -> "Address | None":
        """The address that a caller's arguments give, or None if the caller has a client of their own."""
        if client is not None:
            if host or port or url:
                raise InvalidInputError("give either a client or an address, not both")
            return None
        if host is None and port is None:
            return Address.parse(url or os.environ.get("REDIS_URL") or "redis://localhost:6379")
        if url:
            raise InvalidInputError("give either a host and port or a url, not both")
        host = host or "localhost"
        return Address.parse(f"redis://{f'[{host}]' if ':' in host else host}:{port or 6379}")

    @staticmethod
    def parse(url: str) -> "Address":
        try:
            return _parse(url)
        except (ValueError, TypeError, AttributeError):
            # Neither the URL nor the parser's complaint is repeated, since either may hold the password.
            raise InvalidInputError(
                f"the server's URL must look like {_FORMS}, with any / ? # or @ in a password percent-encoded"
            ) from None

    def open(self, library: ModuleType, retry: object, *, cluster: bool = False) -> Any:
        """A client from `redis` or `redis.asyncio`. It connects when first used."""
        options = _DEFAULTS | self.options
        if cluster:
            return library.RedisCluster(**options, retry=retry, require_full_coverage=False)
        if self.service:
            tls = {name: value for name, value in options.items() if name.startswith("ssl")}
            sentinel_options = _DEFAULTS | {"socket_timeout": 1, "socket_connect_timeout": 1, "retry": retry}
            sentinel = library.Sentinel(self.sentinels, sentinel_kwargs=sentinel_options | tls | self.sentinel_login)
            return sentinel.master_for(self.service, **options, retry=retry)
        return library.Redis(**options, retry=retry)


def _parse(url: str) -> Address:
    parts = urlsplit(url)
    if parts.fragment or (parts.scheme != "unix" and "@" in parts.path + parts.query.partition("=")[0]):
        raise ValueError
    query = dict(parse_qsl(parts.query))
    replicas = int(query.pop("replicas", 0))
    login = {name: query.pop(f"sentinel_{name}") for name in ("username", "password") if f"sentinel_{name}" in query}
    scheme, _, variant = parts.scheme.partition("+")
    user, at, hosts = parts.netloc.rpartition("@")
    path, service, sentinels = parts.path, None, []
    if variant == "sentinel":
        service, _, db = path.strip("/").partition("/")
        sentinels = [
            (each.hostname or "", each.port or 26379) for each in (urlsplit(f"//{h}") for h in hosts.split(","))
        ]
        path = f"/{db}"
    if (variant and not service) or replicas < 0 or (scheme != "unix" and not re.fullmatch(r"/?\d*/?", path)):
        raise ValueError
    plain = f"{scheme}://{user}{at}{'' if service else hosts}{path}?{urlencode(query)}"
    options: dict[str, Any] = redis.connection.parse_url(plain)  # type: ignore[no-untyped-call]
    options.pop("connection_class", None)
    options.pop("decode_responses", None)
    if scheme == "rediss":
        options["ssl"] = True
    if scheme == "unix":
        label = options["unix_socket_path"] = options.pop("path", "")
    elif service:
        label = f"{service} via {hosts}"
    else:
        label = f"{options.setdefault('host', 'localhost')}:{options.setdefault('port', 6379)}"
    redis.Redis(**_DEFAULTS | options)  # Refuses an option that it does not know.
    if options.get("db"):
        label += f"/{options['db']}"
    else:
        options.pop("db", None)
    return Address(label, options, replicas, service, tuple(sentinels), login)
