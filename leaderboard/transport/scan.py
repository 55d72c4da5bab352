"""SCAN over one server, or over every primary of a cluster."""

from collections.abc import AsyncIterator

from leaderboard.model import checks
from leaderboard.transport.address import HostPort
from leaderboard.transport.base import Transport

_KEYS_IN_A_STEP = 4000


async def scan(transport: Transport, pattern: str, kind: str = "") -> AsyncIterator[list[str]]:
    """Pages of the keys that match `pattern`, and have the type `kind` if one is given. A key may come twice."""
    terms = ("MATCH", checks.encode(pattern), "COUNT", _KEYS_IN_A_STEP, *(("TYPE", kind) if kind else ()))
    cursors: dict[HostPort | None, int] = {}

    async def next_page() -> list[str] | None:
        # Asked at each attempt, since a failover replaces a primary.
        for primary in await transport.primaries():
            if cursors.get(primary) != 0:
                cursor, found = await transport.send_to(primary, ("SCAN", cursors.get(primary, 0), *terms))
                cursors[primary] = int(cursor)
                return [checks.decode(key) for key in found]
        return None

    while (page := await transport.retry(next_page)) is not None:
        yield page
