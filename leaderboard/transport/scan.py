"""SCAN over one server, or over every primary of a cluster."""

from collections.abc import AsyncIterator
from typing import Any

from leaderboard.model import checks
from leaderboard.transport.base import RAW, Transport


async def scan(transport: Transport, pattern: str, kind: str = "") -> AsyncIterator[list[str]]:
    """Pages of the keys that match `pattern`, and have the type `kind` if one is given. A key may come twice."""
    terms = ("MATCH", checks.encode(pattern), "COUNT", 1000, *(("TYPE", kind) if kind else ()))
    cursors: dict[str | None, int] = {}

    def unfinished_nodes() -> list[Any]:
        # Asked at each attempt, since a failover replaces a primary.
        nodes = transport.client.get_primaries() if transport.cluster else [None]
        return [node for node in nodes if cursors.get(node and node.name) != 0]

    async def next_page() -> list[str]:
        node = (unfinished_nodes() or transport.client.get_primaries())[0]
        name, target = (node.name, {"target_nodes": node}) if node else (None, {})
        execute = transport.client.execute_command
        cursor, found = await transport.invoke(execute, "SCAN", cursors.get(name, 0), *terms, **RAW, **target)
        cursors[name] = cursor[name] if name else cursor
        return [checks.decode(key) for key in found]

    await transport.connect()
    while unfinished_nodes():
        yield await transport.retry(next_page)
