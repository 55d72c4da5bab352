"""A caller's own redis-py client, and what a server has seen of its clients."""

from urllib.parse import urlsplit

import redis
import redis.asyncio


def library_of(request):
    """`redis` or `redis.asyncio`, to match the `connect` fixture."""
    return redis if request.node.callspec.params["connect"] == "blocking" else redis.asyncio


def client_for(library, url, *, cluster=False, **options):
    parts = urlsplit(url)
    if parts.scheme == "redis+sentinel":
        host, port = parts.netloc.split(",")[-1].split(":")
        return library.Sentinel([(host, int(port))]).master_for(parts.path.strip("/"), **options)
    return (library.RedisCluster if cluster else library.Redis)(host=parts.hostname, port=parts.port, **options)


def connections(raw, name):
    """Those that were opened with this `client_name`."""
    return [client for client in raw.client_list() if client["name"] == name]


def calls(raw, command):
    return raw.info("commandstats").get(f"cmdstat_{command}", {}).get("calls", 0)


def commands_run(raw, call):
    """Including those inside scripts."""
    before = raw.info("stats")["total_commands_processed"]
    call()
    return raw.info("stats")["total_commands_processed"] - before - 1
