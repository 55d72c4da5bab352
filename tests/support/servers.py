"""Real servers on loopback."""

import functools
import io
import json
import re
import socket
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgpack
import redis

from leaderboard.storage import keys
from ranktop.embedded import server

MANUAL = (Path(__file__).parents[2] / "docs" / "servers.md").read_text("utf-8")


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def free_port():
    return free_ports(1)[0]


def until(condition, seconds=20):
    """The first true result of `condition`. The limit only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return result


class Running:
    def __init__(self, port, start):
        self.port, self.process, self.url, self._start = port, start(), f"redis://127.0.0.1:{port}", start
        self.raw = redis.from_url(self.url, protocol=2, decode_responses=True)

    def restart(self):
        """Kills the server with SIGKILL and starts it again. Its data is lost unless `dir` is another folder."""
        self.process.stop()
        self.raw.connection_pool.disconnect()
        self.process = self._start()


@contextmanager
def running(folder, port=None, **settings):
    """A server with the given settings; underscores stand for hyphens."""
    port = port or free_port()
    settings = {name.replace("_", "-"): value for name, value in settings.items()}

    def start():
        folder.mkdir(parents=True, exist_ok=True)
        return server.start(folder, {"port": port, "bind": "127.0.0.1", **settings}, disposable=True)

    each = Running(port, start)
    try:
        with each.raw:
            yield each
    finally:
        each.process.stop()


def durable(folder):
    """The settings of a server that keeps every acknowledged write in this folder."""
    folder.mkdir(parents=True)
    return {"dir": folder, "appendonly": "yes", "appendfsync": "always"}


def turn_season(raw, name):
    """Ends the current season of a board whose seasons last an hour, by moving its past an hour further back."""
    key, hour = functools.partial(keys.metadata, name), 3_600_000
    rules = json.loads(raw.get(key("rules")))
    assert rules["every"] == "1h"
    raw.set(key("rules"), json.dumps(rules | {"origin": rules["origin"] - hour}, separators=(",", ":")))
    if raw.exists(key("seasons")):
        raw.zadd(
            key("seasons"), {label: end - hour for label, end in raw.zrange(key("seasons"), 0, -1, withscores=True)}
        )
    for kind, field in (("moves", "due"), ("calendar", "retired"), ("pending", "season")):
        if raw.hexists(key(kind), field):
            raw.hincrby(key(kind), field, -hour)
    for field, packed in raw.execute_command("HGETALL", key("pending"), NEVER_DECODE=True).items():
        if field.startswith(b"="):
            due, *move = msgpack.Unpacker(io.BytesIO(packed))
            raw.hset(key("pending"), field, b"".join(map(msgpack.packb, (due - hour, *move))))


def zone_at_noon():
    """A time zone in which no day is about to turn, for tests of the production scripts on the real clock."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"


def add_user(raw, url, role, *changes, manual=MANUAL):
    """Makes the ACL user that the manual describes, with changes, and gives its URL."""
    rules = re.search(rf"ACL SETUSER {role} on >\S+ (.*?)\n(?:\n|```)", manual, re.DOTALL)[1]
    raw.execute_command("ACL", "SETUSER", role, "reset", "on", ">hunter2", *rules.replace("\\", "").split(), *changes)
    return url.replace("//", f"//{role}:hunter2@")
