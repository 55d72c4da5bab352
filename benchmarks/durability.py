"""The settings of `ranktop serve`: what each costs, and the longest that the server stalls."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.features import KINDS, crowded
from benchmarks.rig import MILLION, Table, draw, figure, seconds
from leaderboard import Leaderboard
from ranktop.embedded import server
from ranktop.embedded.datastore import DURABILITY
from tests.support.servers import Running, free_port


@contextmanager
def serving(durability: str) -> Iterator[Running]:
    port = free_port()
    settings = DURABILITY[durability] | {"port": port, "bind": "127.0.0.1"}
    with tempfile.TemporaryDirectory() as folder, server.start(Path(folder), settings) as process:
        yield Running(port, lambda: process)


def _costs(durability: str) -> tuple[str, str]:
    with serving(durability) as at:
        board, few, many = Leaderboard(url=at.url), draw(10_000, 1000), draw(500_000, 1000)
        singly = len(few) / seconds(lambda: [board.update_score(*row) for row in few])
        return f"{figure(singly)}/s", f"{figure(len(many) / seconds(lambda: board.submit_many(many)))}/s"


def costs() -> Table:
    return [("`--durability`", "one at a time", "batched"), *((f"`{name}`", *_costs(name)) for name in DURABILITY)]


def _finish_rewrite(at: Running) -> None:
    while at.raw.info("persistence")["aof_rewrite_in_progress"]:
        time.sleep(0.1)


def _stall(rules: dict) -> list[str]:
    with serving("always") as at:
        board = crowded(at, rules, MILLION)
        _finish_rewrite(at)
        # Timed apart, since it comes only when the file has doubled.
        rewrite = seconds(at.raw.bgrewriteaof)
        _finish_rewrite(at)
        at.raw.config_set("slowlog-log-slower-than", 200)
        at.raw.config_set("slowlog-max-len", 100_000)
        at.raw.slowlog_reset()
        with subprocess.Popen(["redis-cli", "-p", str(at.port), "--latency", "--csv", "-i", "8"], stdout=-1) as pings:
            rows, began = draw(100_000, MILLION), time.monotonic()
            while time.monotonic() - began < 6:
                player, points = rows[-1]
                board.submit_many(rows.pop() for _ in range(min(1000, len(rows) - 1)))
                board.submit(player, points)
                board.snapshot(500_000, 70, player, 7)
                board.ban(player)
                board.unban(player)
            board.set_expiry(0.2)
            longest_ping = float(pings.communicate()[0].split(b",")[1])
        longest_command = max(entry["duration"] for entry in at.raw.slowlog_get(-1)) / 1000
        return [f"{figure(milliseconds)} ms" for milliseconds in (longest_command, longest_ping, rewrite * 1000)]


def stalls() -> Table:
    header = ("board", "longest command", "longest PING", "start of a rewrite")
    return [header, *((kind, *_stall(rules)) for kind, rules in KINDS.items())]
