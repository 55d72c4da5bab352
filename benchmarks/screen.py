"""The dashboard beside a stock DataTable and `watch`, measured from outside in a pseudo-terminal.

While another process writes, a new player jumps to first place four times a second. The terminal's bytes are
stamped on arrival, and only afterwards fed to an emulator that finds when each name first stood in the table.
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
from contextlib import contextmanager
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
    writes_a_second: float
    kilobytes_a_second: float
    connections_a_second: float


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


def emulated(recording: Recording) -> Iterator[tuple[float, Callable[[int], str]]]:
    """After each arrival, its time and a function that gives a line of the screen."""
    screen = pyte.Screen(COLUMNS, LINES)
    stream = pyte.ByteStream(screen)
    for arrived_at, data in recording:
        stream.feed(data)
        yield arrived_at, lambda y: "".join(screen.buffer[y][x].data for x in range(COLUMNS))


def delays(recording: Recording, sent: dict[str, float], place: int) -> dict[str, float]:
    """For each name, the milliseconds until it stood `place` - 1 lines below where `firstrow` first did."""
    shown_after, row = {}, None
    for arrived_at, line in emulated(recording):
        if row is None:
            row = next((y for y in range(LINES) if "firstrow" in line(y)), None)
        text = "" if row is None else line(row)[:70] + line(row + place - 1)[:70]
        shown_after |= {
            name: (arrived_at - at) * 1000 for name, at in sent.items() if name not in shown_after and name in text
        }
    return shown_after


@contextmanager
def in_terminal(arguments: list[str]) -> Iterator[tuple[psutil.Process, int]]:
    terminal, tty = pty.openpty()
    fcntl.ioctl(tty, termios.TIOCSWINSZ, struct.pack("HHHH", LINES, COLUMNS, 0, 0))
    environment = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
    environment["TERM"] = "xterm-256color"
    process = psutil.Popen(arguments, stdin=tty, stdout=tty, stderr=tty, env=environment, start_new_session=True)
    try:
        yield process, terminal
        assert process.poll() is None, "the viewer has exited"
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(tty)


def cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:4])


def measure(
    viewer: str, rate: int, players: int = 10_000, probes: int = 80, *, keys: str = "", place: int = 1, **rules: Any
) -> Figures:
    """The probes jump to `place`. `keys` are pressed first."""
    with server() as at:
        board = Leaderboard(KEY, url=at.url)
        if rules:
            board.create(**rules)
        board.submit_many((f"p{n}", (2 if n < 200 else 1) * players - n) for n in range(players))
        board.submit_many(
            [("firstrow", LEAP // 10 if place == 1 else 3 * LEAP), *((n, 2 * LEAP) for n in range(place - 2))]
        )
        write, made = writer(viewer, at.url), multiprocessing.Value("q", 0, lock=False)
        load = multiprocessing.Process(target=traffic, args=(viewer, at.url, rate, players, made), daemon=True)
        recording: Recording = []
        sent: dict[str, float] = {}

        def totals() -> list[float]:
            connections = at.raw.info("stats")["total_connections_received"]
            return [
                time.perf_counter(),
                cpu_seconds(process),
                made.value,
                sum(len(b) for _, b in recording),
                connections,
            ]

        with in_terminal(command(viewer, at.url)) as (process, terminal):
            record(terminal, 2, recording)
            os.write(terminal, keys.encode())
            if rate:
                load.start()
            write("p0", 0)
            record(terminal, 2, recording)
            before = totals()
            for _ in range(probes):
                name = os.urandom(5).hex()
                sent[name] = time.perf_counter()
                write(name, LEAP)
                record(terminal, random.uniform(0.15, 0.2), recording)
                write(name, -LEAP)
                record(terminal, random.uniform(0.05, 0.1), recording)
            record(terminal, 0 if probes else 10, recording)
            elapsed, *used = (after - start for after, start in zip(totals(), before, strict=True))
            if rate:
                load.kill()
    shown_after = delays(recording, sent, place)
    # A name that never showed counts as infinitely late.
    lags = [*shown_after.values(), *[float("inf")] * (probes - len(shown_after))]
    cpu, writes, sent_bytes, connections = (amount / elapsed for amount in used)
    return Figures(statistics.median(lags or [0]), 100 * cpu, writes, sent_bytes / 1000, connections)


def first_rows(viewers: list[str], starts: int = 21) -> dict[str, float]:
    """The median milliseconds from starting each viewer until the leader's name arrives. The viewers take turns."""
    times: dict[str, list[float]] = {viewer: [] for viewer in viewers}
    with server() as at:
        Leaderboard(KEY, url=at.url).submit_many([("firstrow", LEAP), *((f"p{n}", n) for n in range(10_000))])
        for viewer in viewers * starts:
            began, output = time.perf_counter(), b""
            with in_terminal(command(viewer, at.url)) as (_, terminal):
                while b"firstrow" not in output:
                    output += os.read(terminal, 1 << 16)
                times[viewer].append(1000 * (time.perf_counter() - began))
    return {viewer: statistics.median(each) for viewer, each in times.items()}


def run() -> Iterator[Comparison]:
    viewers = ["ranktop", "DataTable", *["watch"] * bool(shutil.which("watch"))]
    runs = {rate: {viewer: measure(viewer, rate) for viewer in viewers} for rate in (1000, 10_000)}
    quiet = {viewer: measure(viewer, 0) for viewer in viewers}

    def compared(work: str, unit: str, results: dict[str, Figures], field: str, goal: float | None) -> Comparison:
        figures = {viewer: getattr(result, field) for viewer, result in results.items()}
        return Comparison(work, unit, figures, {"DataTable": goal} if goal else {})

    yield compared("write to screen, quiet board", " ms", quiet, "lag_ms", None)
    for rate, results in runs.items():
        yield compared(f"write to screen, {rate:,} writes/s", " ms", results, "lag_ms", 0.5)
    middle = {viewer: measure(viewer, 1000, place=15) for viewer in viewers[:2]}
    yield compared("write to screen, a jump to 15th place, 1,000 writes/s", " ms", middle, "lag_ms", 0.5)
    for rate, results in runs.items():
        yield compared(f"dashboard CPU, {rate:,} writes/s", "%", results, "cpu_percent", 0.22)
    usual = {"DataTable at 10,000/s": runs[10_000]["DataTable"].cpu_percent}
    for rate, players in ((100_000, 10_000), (10_000, MILLION)):
        result = measure("ranktop", rate, players)
        work = f"dashboard CPU, {round(result.writes_a_second, -3):,.0f} writes/s, {players:,} players"
        yield Comparison(work, "%", {"ranktop": result.cpu_percent} | usual, dict.fromkeys(usual, 0.22))
    for chart, keys, rules in (
        ("race", "r", {}),
        ("race from history", "r", {"history": "all"}),
        ("distribution", "d", {}),
    ):
        cpu = measure("ranktop", 10_000, keys=keys, **rules).cpu_percent
        yield Comparison(f"dashboard CPU, 10,000 writes/s, with the {chart}", "%", {"ranktop": cpu} | usual, {})
    idle = {viewer: measure(viewer, 0, probes=0) for viewer in viewers if viewer != "DataTable"}
    yield compared("dashboard CPU, no writes", "%", idle, "cpu_percent", None)
    yield compared("bytes to the terminal, 1,000 writes/s", " KB/s", runs[1000], "kilobytes_a_second", 0.25)
    if "watch" in viewers:
        both = {viewer: runs[10_000][viewer] for viewer in ("ranktop", "watch")}
        yield compared("new connections, 10,000 writes/s", " a second", both, "connections_a_second", None)
    yield Comparison("first rows on screen", " ms", first_rows(viewers[:2]), {"DataTable": 1.1})
