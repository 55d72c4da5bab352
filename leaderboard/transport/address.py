"""Where a server is: URLs and their defaults."""

import os
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import redis.connection

from leaderboard.model.errors import InvalidInputError

_FORMS = "redis://[user:password@]host[:port][/db], rediss://..., unix:///path or redis+sentinel://hosts/service"
# With RESP2 and no driver information, a new connection needs no handshake.
_DEFAULTS: dict[str, Any] = {"protocol": 2, "driver_info": None, "socket_timeout": 5.0, "socket_connect_timeout": 5.0}

TEST_CLOCK = "ranktop-test-clock"
"""The `client_name` that puts a client on a test clock. Unlike an option of our own, redis-py accepts it too."""

HostPort = tuple[str, int]


@dataclass(frozen=True)
class Address:
    label: str
    """Safe to show: it never holds a password."""
    options: dict[str, Any] = field(repr=False)
    """The arguments of a redis-py client."""
    replicas: int | None = None
    service: str | None = None
    sentinels: tuple[HostPort, ...] = ()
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

    def sentinel_options(self) -> list[dict[str, Any]]:
        """As `options`, for each Sentinel."""
        tls = {name: value for name, value in self.options.items() if name.startswith("ssl")}
        shared = _DEFAULTS | {"socket_timeout": 1, "socket_connect_timeout": 1} | tls | self.sentinel_login
        return [shared | {"host": host, "port": port} for host, port in self.sentinels]


def _parse(url: str) -> Address:
    parts = urlsplit(url)
    if parts.fragment or (parts.scheme != "unix" and "@" in parts.path + parts.query.partition("=")[0]):
        raise ValueError
    query = dict(parse_qsl(parts.query))
    replicas = int(query.pop("replicas")) if "replicas" in query else None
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
    if (variant and not service) or (replicas or 0) < 0 or (scheme != "unix" and not re.fullmatch(r"/?\d*/?", path)):
        raise ValueError
    plain = f"{scheme}://{user}{at}{'' if service else hosts}{path}?{urlencode(query)}"
    options: dict[str, Any] = _DEFAULTS | redis.connection.parse_url(plain)  # type: ignore[no-untyped-call]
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
    redis.Redis(**options)  # Refuses an option that it does not know.
    if options.get("db"):
        label += f"/{options['db']}"
    else:
        options.pop("db", None)
    return Address(label, options, replicas, service, tuple(sentinels), login)
