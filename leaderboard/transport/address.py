"""Where a server is: URLs and their defaults."""

import codecs
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote_to_bytes, urlencode, urlsplit

import redis.connection

from leaderboard.model.errors import InvalidInputError

_FORMS = "redis://[user:password@]host[:port][/db], rediss://..., unix:///path or redis+sentinel://hosts/service"
# With RESP2 and no driver information, a new connection needs no handshake.
_DEFAULTS: dict[str, Any] = {"protocol": 2, "driver_info": None, "socket_timeout": 5.0, "socket_connect_timeout": 5.0}
_LONGEST_TIMEOUT = 1e9
_OPTION_CHECKS: dict[str, Callable[[str], object]] = {
    "db": lambda text: int(text) >= 0,
    "replicas": lambda text: int(text) >= 0,
    "socket_timeout": lambda text: 0 < float(text) <= _LONGEST_TIMEOUT,
    "socket_connect_timeout": lambda text: 0 < float(text) <= _LONGEST_TIMEOUT,
    "encoding": codecs.lookup,
    "encoding_errors": codecs.lookup_error,
}
"""These catch values that redis-py would accept, and fail on only when it connects."""
_OBJECT_OPTIONS = (
    *("cache", "cache_config", "connection_pool", "credential_provider", "driver_info", "event_dispatcher"),
    *("maint_notifications_config", "metadata_resolver", "oss_cluster_maint_notifications_handler"),
    *("redis_connect_func", "retry", "socket_keepalive_options", "ssl_ocsp_context"),
)
"""These take a Python object, so no text is right for them."""
_IGNORED_OPTIONS = ("connection_class", "decode_responses", "single_connection_client")

TEST_CLOCK = "ranktop-test-clock"
"""The `client_name` that puts a client on a test clock. Unlike an option of our own, it works in any client."""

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

    @property
    def server(self) -> str:
        """The label without the database."""
        return self.label.removesuffix(f"/{self.options['db']}") if "db" in self.options else self.label

    @staticmethod
    def choose(host: str | None, port: int | None, url: str | None, client: object) -> "Address | None":
        """The address that a caller's arguments give, or None if the caller has a client of their own."""
        if client is not None:
            if host or port or url:
                raise InvalidInputError("give either a client or an address, not both")
            return None
        if host is None and port is None:
            url = url or default_url()
        elif url:
            raise InvalidInputError("give either a host and port or a url, not both")
        else:
            url = f"redis://{_host_and_port(host or 'localhost', port or 6379)}"
        return Address.parse(url)

    @staticmethod
    def parse(url: str) -> "Address":
        try:
            return _parse(url)
        except InvalidInputError:
            raise
        except (ValueError, TypeError, AttributeError):
            # Neither the URL nor the parser's complaint is repeated, since either may hold the password.
            raise InvalidInputError(
                f"the server's URL must look like {_FORMS}, with any / ? # @ & or % in a password percent-encoded"
            ) from None

    def sentinel_options(self) -> list[dict[str, Any]]:
        """As `options`, for each Sentinel."""
        tls = {name: value for name, value in self.options.items() if name.startswith("ssl")}
        shared = _DEFAULTS | {"socket_timeout": 1, "socket_connect_timeout": 1} | tls | self.sentinel_login
        return [shared | {"host": host, "port": port} for host, port in self.sentinels]


STAND_INS: dict[str | None, Address] = {}
"""During a test, the address that takes each server's place. None stands for any server that is not on a test clock."""


def stand_in_for(server: str, *, on_test_clock: bool) -> Address | None:
    return STAND_INS.get(server) or (None if on_test_clock else STAND_INS.get(None))


def default_url() -> str:
    return os.environ.get("REDIS_URL") or "redis://localhost:6379"


def _parse(url: str) -> Address:
    parts = urlsplit(url)
    scheme, _, variant = parts.scheme.partition("+")
    user, at, hosts = parts.netloc.rpartition("@")
    _check_form(parts, hosts)
    query = _query(parts.query)
    replicas = int(query.pop("replicas")) if "replicas" in query else None
    login = {name: query.pop(f"sentinel_{name}") for name in ("username", "password") if f"sentinel_{name}" in query}
    path, service, sentinels = parts.path, None, []
    if variant:
        name, _, db = path.strip("/").partition("/")
        service, sentinels, path = _decoded(name), [_sentinel(host) for host in hosts.split(",") if host], f"/{db}"
        if variant != "sentinel" or scheme == "unix" or not (service and sentinels):
            raise ValueError
    if scheme != "unix" and not re.fullmatch(r"/?\d*/?", path):
        raise ValueError
    options = _options(f"{scheme}://{user}{at}{'' if service else hosts}{path}?{urlencode(query)}")
    if scheme == "unix":
        label = options["unix_socket_path"] = options.pop("path", "")
        if not label:
            raise ValueError
    elif service:
        label = f"{service} via {hosts}"
    else:
        host = _checked_host(options.setdefault("host", "localhost"))
        label = _host_and_port(host, options.setdefault("port", 6379))
    if options.get("db"):
        label += f"/{options['db']}"
    else:
        options.pop("db", None)
    return Address(label, options, replicas, service, tuple(sentinels), login)


def _check_form(parts: SplitResult, hosts: str) -> None:
    """Refuses what would be misread. A / ? or # in a password cuts it short, and the rest passes for a later part."""
    if parts.scheme == "unix":
        # A socket's path may have an @. In unix://run/redis.sock, "run" would be dropped as a host.
        is_wrong = hosts not in ("", "localhost") or (parts.netloc and "@/" in parts.path)
    else:
        # Without its slashes, redis:6379 would name the host 6379.
        is_wrong = "@" in parts.path + parts.query.partition("=")[0] or parts.path[:1] not in ("", "/")
    if is_wrong or parts.fragment:
        raise ValueError
    _decoded(parts.netloc + parts.query)


def _query(text: str) -> dict[str, str]:
    # A field with no = is most likely the end of a password that has an &.
    query = dict(parse_qsl("&".join(filter(None, text.split("&"))), strict_parsing=True))
    for name, value in query.items():
        if name in _OBJECT_OPTIONS:
            raise InvalidInputError(f"a URL cannot set {name}; in Python, pass a client that has it")
        try:
            is_usable = name not in _OPTION_CHECKS or _OPTION_CHECKS[name](value)
        except (ValueError, LookupError):
            is_usable = False
        if not is_usable:
            raise InvalidInputError(f"{name} in the server's URL has an unusable value; docs/servers.md lists options")
    return query


def _options(url: str) -> dict[str, Any]:
    """The arguments of a client, from a URL in one of redis-py's own forms."""
    options: dict[str, Any] = _DEFAULTS | redis.connection.parse_url(url)  # type: ignore[no-untyped-call]
    if url.startswith("rediss:"):
        options["ssl"] = True
    elif "ssl" in options:
        options["ssl"] = redis.connection.to_bool(options["ssl"])  # type: ignore[no-untyped-call]
    return {name: value for name, value in options.items() if name not in _IGNORED_OPTIONS}


def _sentinel(text: str) -> HostPort:
    parts = urlsplit(f"//{text}")
    return _checked_host(parts.hostname or ""), parts.port or 26379


def _checked_host(host: str) -> str:
    """Raises ValueError for a name that the socket module could not encode, such as a..b."""
    if not host.encode("idna"):
        raise ValueError
    return host


def _decoded(text: str) -> str:
    """Undoes percent-encoding. Raises ValueError unless the result is UTF-8."""
    return unquote_to_bytes(text).decode()


def _host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
