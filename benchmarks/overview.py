"""The overview on many boards, while another program keeps one of them hot and a hundred more warm.

The boards are one family, whose line names the busiest.
"""

import multiprocessing
import random
import re
import time
from collections.abc import Callable

import psutil
import redis

from benchmarks.rig import Table, figure, server
from benchmarks.screen import Recording, cpu_seconds, emulated, in_terminal, record
from leaderboard import Server
from tests.support.terminal import RANKTOP

_HOT_RATE, _WARM_RATE, _SECONDS = 500, 100, 15
_NO_TRACKING = (
    "viewer on >secret %R~* &ranktop:events:* +@read +evalsha_ro +eval_ro +time +subscribe +unsubscribe +info"
)


def _traffic(url: str, hot: str, warm: list[str], players: int) -> None:
    client, began, made = redis.from_url(url), time.monotonic(), 0
    while True:
        if made >= (time.monotonic() - began) * (_HOT_RATE + _WARM_RATE):
            time.sleep(0.001)
            continue
        key = hot if random.randrange(_HOT_RATE + _WARM_RATE) < _HOT_RATE else random.choice(warm)
        client.zincrby(key, random.randint(1, 50), f"p{random.randrange(players)}")
        made += 1


def _measure(count: int, players: int, *, tracking: bool = True, seasons: bool = False) -> tuple[str, ...]:
    with server() as at, Server(at.url) as library:
        names = [f"lb:{number:05}" for number in range(count)]
        hot, *warm = random.sample(names[count // 2 :], 101)
        for name in names:
            scores = {f"p{n}": random.randrange(100_000) for n in range(players)}
            if seasons and name != hot and name not in warm:
                library.board(name, rules={"every": "week", "ties": "first"}).submit_many(scores)
            else:
                at.raw.zadd(name, scores)
        at.raw.execute_command("ACL", "SETUSER", *_NO_TRACKING.split())
        url = at.url if tracking else at.url.replace("//", "//viewer:secret@")
        load = multiprocessing.Process(target=_traffic, args=(at.url, hot, warm, players), daemon=True)
        load.start()

        def server_seconds() -> float:
            info = at.raw.info("cpu")
            return info["used_cpu_sys"] + info["used_cpu_user"]

        def shares(process: psutil.Process | None, wait: Callable[[], object]) -> tuple[float, float]:
            began, own, servers = time.perf_counter(), cpu_seconds(process) if process else 0, server_seconds()
            wait()
            elapsed = time.perf_counter() - began
            return ((cpu_seconds(process) if process else 0) - own) / elapsed, (server_seconds() - servers) / elapsed

        _, writers_share = shares(None, lambda: time.sleep(5))
        recording: Recording = []
        started = time.perf_counter()
        with in_terminal([RANKTOP, "watch", "--url", url]) as (process, terminal):
            record(terminal, 8, recording)
            own, servers = shares(process, lambda: record(terminal, _SECONDS, recording))
        load.kill()
    first = found = None
    for arrived_at, line in emulated(recording):
        first = first or (re.search(r"boards ▸ +≥?[1-9]", line(4)) and arrived_at)
        # It must stay the busiest.
        found = (found or arrived_at) if hot in line(4) else None
    times = [f"{figure(each - started)} s" if each else "never" for each in (first, found)]
    return *times, f"{figure(100 * own)}%", f"{figure(100 * (servers - writers_share))}%"


def run() -> Table:
    return [
        ("the server has", "first rows", "hot board named", "dashboard CPU", "server CPU"),
        ("2,000 sets of 200 players", *_measure(2000, 200)),
        ("the same, for a user without CLIENT TRACKING", *_measure(2000, 200, tracking=False)),
        ("2,000 boards, most with seasons and `first` ties", *_measure(2000, 200, seasons=True)),
        ("30,000 sets of 20 players", *_measure(30_000, 20)),
    ]
