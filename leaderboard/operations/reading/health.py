"""How the server is, from INFO."""

from time import perf_counter

from leaderboard.model.snapshots import Health
from leaderboard.operations.managing.eviction import evicts_any_key
from leaderboard.storage.context import Connection
from leaderboard.transport import faults
from leaderboard.transport.replication import Info, parse_info


async def read(connection: Connection) -> Health:
    transport = connection.transport

    async def attempt() -> Health:
        primaries, began = await transport.primaries(), perf_counter()
        await transport.send_to(primaries[0], (b"TIME",))
        latency = perf_counter() - began
        if "INFO" in connection.denied:
            return Health(latency)
        try:
            return _summed(latency, [parse_info(await transport.send_to(each, (b"INFO",))) for each in primaries])
        except faults.ErrorReply as error:
            if not faults.is_denied_or_absent(error):
                raise
            connection.denied.add("INFO")
            return Health(latency)

    return await transport.retry(attempt)


def _summed(latency: float, nodes: list[Info]) -> Health:
    """A managed service or a proxy may leave any field out."""

    def total(field: str) -> int | None:
        numbers = [node.get(field, "") for node in nodes]
        return sum(map(int, numbers)) if all(map(str.isdecimal, numbers)) else None

    # Valkey also gives the version of Redis that it is compatible with.
    versions = (f"{name} {nodes[0].get(f'{name.lower()}_version', '')}" for name in ("Valkey", "Redis"))
    has_limits = all(node.get("maxmemory", "0") != "0" for node in nodes)
    return Health(
        latency,
        version=next((each for each in versions if not each.endswith(" ")), None),
        memory=total("used_memory"),
        memory_limit=total("maxmemory") if has_limits else None,
        commands_a_second=total("instantaneous_ops_per_sec"),
        primaries=sum(node.get("role") != "slave" for node in nodes),
        replicas=total("connected_slaves"),
        unsafe_policy=next((node["maxmemory_policy"] for node in nodes if evicts_any_key(node)), None),
    )
