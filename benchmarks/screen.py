"""The dashboard beside a stock DataTable and `watch`, measured from outside in a pseudo-terminal.

While another process writes, a new player jumps to first place four times a second. The terminal's bytes are
stamped on arrival, and only afterwards fed to an emulator that finds when each name stood in the leader's row.
"""

import fcntl
import multiprocessing
import os
import pty
import random
import select
import shutil
import statistics
import struct
import sys
import termios
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import pyte
import redis

from benchmarks.rig import MILLION, Comparison, server
from leaderboard import Leaderboard
from tests.support.terminal import RANKTOP

KEY, LEAP, COLUMNS, LINES = "lag", 10**9, 120, 40
WRITE_AND_PUBLISH = """
local score = redis.call('ZINCRBY', KEYS[1], ARGV[2], ARGV[1])
redis.call('PUBLISH', KEYS[1], cjson.encode({player = ARGV[1], score = score}))
"""
Recording = list[tuple[float, bytes]]


class Figures(NamedTuple):
    lag_ms: float
    cpu_percent: float
    first_rows_ms: float
    writes_a_second: float


def command(viewer: str, url: str) -> list[str]:
    return {
        "ranktop": [RANKTOP, "watch", KEY, "--url", url, "--player", "p150"],
        "DataTable": [sys.executable, str(Path(__file__).with_name("datatable_baseline.py")), url, KEY],
        "watch": ["watch", "-t", "-n", "0.1", f"redis-cli -u {url} zrevrange {KEY} 0 29 withscores | paste - -"],
    }[viewer]


def writer(viewer: str, url: str) -> Callable[[str, int], object]:
    if viewer == "ranktop":
        return Leaderboard(KEY, url=url).update_score
    script = redis.from_url(url).register_script(WRITE_AND_PUBLISH)
    return lambda player, points: script([KEY], [player, points])


def traffic(viewer: str, url: str, rate: int, players: int, made: Any) -> None:
    """Half of the writes go to the best 200. Past what single writes can reach, they go in batches."""
    write, board, began = writer(viewer, url), Leaderboard(KEY, url=url), time.monotonic()
    step = 1 if rate <= 10_000 else 100
    while (elapsed := time.monotonic() - began) < 60:
        if made.value >= elapsed * rate:
            time.sleep(0.001)
            continue
        among = (200 if (made.value + n) % 2 else players for n in range(step))
        rows = [(f"p{random.randrange(limit)}", random.randint(1, 50)) for limit in among]
        write(*rows[0]) if step == 1 else board.submit_many(rows)
        made.value += step


def record(terminal: int, seconds: float, recording: Recording) -> None:
    end = time.perf_counter() + seconds
    while (left := end - time.perf_counter()) > 0:
        if select.select([terminal], [], [], left)[0]:
            data = os.read(terminal, 1 << 16)
            recording.append((time.perf_counter(), data))


def delays(recording: Recording, sent: dict[str, float]) -> dict[str, float]:
    """For each name, the milliseconds until it stood where `firstrow` first did."""
    screen = pyte.Screen(COLUMNS, LINES)
    stream, shown_after, row = pyte.ByteStream(screen), {}, None

    def line(y: int) -> str:
        return "".join(screen.buffer[y][x].data for x in range(COLUMNS))

    for arrived_at, data in recording:
        stream.feed(data)
        if row is None:
            row = next((y for y in range(LINES) if "firstrow" in line(y)), None)
        text = "" if row is None else line(row)
        shown_after |= {
            name: (arrived_at - at) * 1000 for name, at in sent.items() if name not in shown_after and name in text
        }
    return shown_after


def measure(viewer: str, rate: int, players: int = 10_000, probes: int = 80) -> Figures:
    with server() as at:
        for start in range(0, players, 5000):
            at.raw.zadd(KEY, {f"p{n}": (2 if n < 200 else 1) * players - n for n in range(start, start + 5000)})
        at.raw.zadd(KEY, {"firstrow": LEAP // 10})
        terminal, tty = pty.openpty()
        fcntl.ioctl(tty, termios.TIOCSWINSZ, struct.pack("HHHH", LINES, COLUMNS, 0, 0))
        write, made = writer(viewer, at.url), multiprocessing.Value("q", 0, lock=False)
        load = multiprocessing.Process(target=traffic, args=(viewer, at.url, rate, players, made), daemon=True)
        environment = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        recording: Recording = []
        sent = {"firstrow": time.perf_counter()}
        process = psutil.Popen(
            command(viewer, at.url),
            stdin=tty,
            stdout=tty,
            stderr=tty,
            env=environment | {"TERM": "xterm-256color"},
            start_new_session=True,
        )
        try:
            record(terminal, 2, recording)
            load.start()
            record(terminal, 1, recording)
            began, cpu, writes = time.perf_counter(), sum(process.cpu_times()[:4]), made.value
            for _ in range(probes):
                name = os.urandom(5).hex()
                sent[name] = time.perf_counter()
                write(name, LEAP)
                record(terminal, random.uniform(0.15, 0.2), recording)
                write(name, -LEAP)
                record(terminal, random.uniform(0.05, 0.1), recording)
            record(terminal, 0 if probes else 10, recording)
            elapsed = time.perf_counter() - began
            cpu, writes = sum(process.cpu_times()[:4]) - cpu, made.value - writes
        finally:
            process.kill()
            process.wait()
            if load.is_alive():
                load.kill()
            os.close(terminal)
            os.close(tty)
    shown_after = delays(recording, sent)
    first = shown_after.pop("firstrow")
    # A name that never showed counts as infinitely late.
    lags = [*shown_after.values(), *[float("inf")] * (probes - len(shown_after))]
    return Figures(statistics.median(lags or [0]), 100 * cpu / elapsed, first, writes / elapsed)


def run() -> Iterator[Comparison]:
    viewers = ["ranktop", "DataTable", *["watch"] * bool(shutil.which("watch"))]
    runs = {rate: {viewer: measure(viewer, rate) for viewer in viewers} for rate in (1000, 10_000)}
    for work, unit, field in (("write to screen", " ms", "lag_ms"), ("dashboard CPU", "%", "cpu_percent")):
        for rate, results in runs.items():
            figures = {viewer: getattr(result, field) for viewer, result in results.items()}
            yield Comparison(f"{work}, {rate:,} writes/s", unit, figures, {"DataTable": 0.5})
    usual = {"DataTable at 10,000/s": runs[10_000]["DataTable"].cpu_percent}
    for rate, players in ((100_000, 10_000), (10_000, MILLION)):
        result = measure("ranktop", rate, players)
        work = f"dashboard CPU, {round(result.writes_a_second, -3):,.0f} writes/s, {players:,} players"
        yield Comparison(work, "%", {"ranktop": result.cpu_percent} | usual, dict.fromkeys(usual, 0.5))
    quiet = {viewer: measure(viewer, 0, probes=0).cpu_percent for viewer in viewers if viewer != "DataTable"}
    yield Comparison("dashboard CPU, quiet board", "%", quiet, {})
    firsts = {viewer: statistics.mean(run[viewer].first_rows_ms for run in runs.values()) for viewer in viewers[:2]}
    yield Comparison("first rows on screen", " ms", firsts, {"DataTable": 1.5})
