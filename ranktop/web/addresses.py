"""Where the server listens, which Host names it answers to, and the address to give to spectators."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

import click
import ifaddr

IpAddress = ipaddress.IPv4Address | ipaddress.IPv6Address

_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[a-z0-9._-]{1,253})(?::[0-9]{1,5})?")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "tun", "utun", "tap", "wg", "tailscale")
"""Prefixes of the names of network interfaces that a phone in the same room is unlikely to reach."""


def listen(address: IpAddress, port: int) -> socket.socket:
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    both = family == socket.AF_INET6 and address.is_unspecified
    try:
        return socket.create_server((str(address), port), family=family, backlog=4096, dualstack_ipv6=both)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0].lower()
        raise click.ClickException(f"cannot listen on {_url(address, port)}: {cause}; see --port and --bind") from None


class Addresses:
    def __init__(self, bound: IpAddress, port: int, public_url: str | None) -> None:
        self._bound, self._port, self._public_url = bound, port, public_url
        self._public_name = _name_in(urlsplit(public_url).netloc) if public_url else None

    @property
    def is_local(self) -> bool:
        """Whether only this computer can open the page."""
        return self._bound.is_loopback and not self._public_url

    def urls(self) -> list[str]:
        """The page's addresses, the likeliest first. They are not cached, since a laptop can change networks."""
        if self._public_url:
            return [self._public_url]
        addresses = _own_addresses() if self._bound.is_unspecified else [self._bound]
        return [_url(address, self._port) for address in addresses]

    def for_others(self, host: str) -> str:
        """The address that a page should show to other spectators. `host` is the Host header of its request."""
        name = _name_in(host)
        # A name that reached this server from another computer is known to work, even from outside a container.
        is_proven = name is not None and not _is_loopback(name) and name not in ("0.0.0.0", "[::]")
        return f"http://{host}/" if is_proven and not self._public_url else self.urls()[0]

    def answers_to(self, host: str) -> bool:
        """Guards against DNS rebinding: on loopback, only local names and the public URL's name are accepted."""
        if not self._bound.is_loopback:
            return True
        name = _name_in(host)
        return name is not None and (name == self._public_name or _is_loopback(name))


def _name_in(host: str) -> str | None:
    found = _HOST.fullmatch(host.lower())
    return found[1] if found else None


def _is_loopback(name: str) -> bool:
    return name in ("localhost", "[::1]") or re.fullmatch(r"127(\.[0-9]{1,3}){3}", name) is not None


def _url(address: IpAddress, port: int) -> str:
    host = f"[{address}]" if address.version == 6 else address
    return f"http://{host}/" if port == 80 else f"http://{host}:{port}/"


def _own_addresses() -> list[IpAddress]:
    found = [
        (adapter.name, ipaddress.ip_address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)  # ifaddr gives an IPv6 address as a tuple.
    ]
    found.sort(key=lambda pair: (pair[0].startswith(_VIRTUAL), pair[1].is_link_local))
    return [address for _, address in found if not address.is_loopback] or [ipaddress.ip_address("127.0.0.1")]
