"""`ranktop web` under spectators and under POSTs, beside what one would write without it."""

import asyncio
import itertools
import json
import os
import random
import resource
import socket
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial

import psutil
import uvloop

from benchmarks import rig
from benchmarks.rig import Comparison, Table, figure
from benchmarks.web_clients import Poster, Spectator, connected
from leaderboard import AsyncServer, Server
from tests.support.servers import free_port, until
from tests.support.terminal import RANKTOP

SPECTATORS, DECODING, PLAYERS, WRITES = 2000, 40, 100_000, 1000
SECONDS, SETTLING_SECONDS = 10, 3
LEADER = "leader"


@contextmanager
def serving(at, *, is_baseline):
    port = free_port()
    command = [RANKTOP, "web", "board", f"--url={at.url}", f"--port={port}"]
    command = [sys.executable, "-m", "benchmarks.web_baseline", at.url, str(port)] if is_baseline else command
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(command, env=os.environ | {"RANKTOP_TOKEN": "token"}, **quiet)

    def is_listening():
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", port))

    try:
        until(is_listening)
        time.sleep(1)
        yield process, port
    finally:
        process.kill()
        process.wait()


def reads_so_far(at, *, is_baseline):
    """The kinds of command that the web server sends, and that neither the writer nor a script does."""
    stats = at.raw.info("commandstats")
    names = ("zrevrange", "zrevrank") if is_baseline else ("evalsha_ro", "hmget")
    return sum(stats.get(f"cmdstat_{name}", {"calls": 0})["calls"] for name in names)


async def write(board, marked, written):
    """Random players score. So do the `marked` ones, a point at a time, and `written` gets the time of each score."""

    async def mark(player):
        began = time.monotonic()
        written[player].append(((await board.submit(player, 1)).score, began))

    async with asyncio.TaskGroup() as tasks:
        began = time.monotonic()
        for number in itertools.count():
            await asyncio.sleep(began + number / WRITES - time.monotonic())
            if number % 11:
                tasks.create_task(
                    board.submit(f"p{random.randrange(SPECTATORS + DECODING, PLAYERS)}", random.randint(1, 50))
                )
            else:
                tasks.create_task(mark(LEADER if number % 44 == 0 else random.choice(marked)))


async def watch(at, process, port, count, follows, is_baseline):
    written, delays = defaultdict(list), defaultdict(list)

    def on_frame(player, seen, frame, now):
        rows = {"table": (LEADER, frame["rows"]), "follow": (player, frame.get("follow", {"rows": []})["rows"])}
        for kind, (who, among) in rows.items():
            score = next((row["score"] for row in among if row["player"] == who), 0)
            marks = written[who]
            while seen[kind] < len(marks) and marks[seen[kind]][0] <= score:
                delays[kind].append((marks[seen[kind]][1], now - marks[seen[kind]][1]))
                seen[kind] += 1

    players = [f"p{n}" for n in range(count)]
    marked = players[:: max(1, count // DECODING)]
    spectators = [
        Spectator(
            f"board=board&player={each}" if follows else "board=board",
            partial(on_frame, each, defaultdict(int)) if each in marked else None,
        )
        for each in players
    ]
    async with AsyncServer(at.url) as server:
        writing = asyncio.create_task(write(server.board("board"), marked, written))
        await connected(port, spectators)
        await asyncio.sleep(SETTLING_SECONDS)

        def counters():
            sent = sum(each.frames for each in spectators) / len(marked), sum(each.bytes for each in spectators) / count
            return time.monotonic(), sum(process.cpu_times()[:2]), reads_so_far(at, is_baseline=is_baseline), *sent

        before = counters()
        await asyncio.sleep(SECONDS)
        seconds, cpu, reads, frames, size = (late - early for early, late in zip(before, counters(), strict=True))
        writing.cancel()
        await asyncio.wait([writing])
    for each in spectators:
        each.transport.abort()
    table, follow = (
        [1000 * delay for began, delay in delays[kind] if began >= before[0]] for kind in ("table", "follow")
    )
    return (
        f"{100 * cpu / seconds:.0f}%",
        f"{frames / seconds:.1f}",
        figure(reads / seconds),
        f"{figure(statistics.median(table))} ms",
        f"{figure(max(follow))} ms" if follows else "",
        f"{figure(size / seconds / 1000)} KB",
    )


def spectators() -> Table:
    resource.setrlimit(resource.RLIMIT_NOFILE, (4 * SPECTATORS, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    header = "spectators", "server", "CPU", "frames/s", "Redis commands/s", "write to spectator, median"
    table = [(*header, "a followed row's age, worst", "to each, a second")]
    with rig.server() as at:
        rig.fill(at, "board", PLAYERS)
        with Server(at.url) as client:
            client.board("board").submit(LEADER, 10**6)
            client.board("board").set_profiles(
                {f"p{n}": {"username": f"Player {n}", "avatar": "🦊"} for n in range(PLAYERS)}
            )
        for count, follows, is_baseline in [(1, False, False), *itertools.product([SPECTATORS], *[(False, True)] * 2)]:
            with serving(at, is_baseline=is_baseline) as (process, port):
                figures = uvloop.run(watch(at, process, port, count, follows, is_baseline))
            who = f"{count:,}" + ", each following a player" * follows
            table.append((who, "a read for each viewer" if is_baseline else "ranktop", *figures))
    return table


async def post(port, with_keys):
    bodies = [
        json.dumps({"board": "board", "player": player, "score": score}) for player, score in rig.draw(10_000, PLAYERS)
    ]
    head = "POST /api/scores HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer token\r\n"
    numbers = itertools.count(time.time_ns())

    def request():
        body = bodies[(number := next(numbers)) % len(bodies)]
        key = f"Idempotency-Key: {number}\r\n" * with_keys
        return f"{head}{key}Content-Length: {len(body)}\r\n\r\n{body}".encode()

    posters = await connected(port, [Poster(request) for _ in range(64)])
    await asyncio.sleep(0.5)
    began, before = time.monotonic(), sum(each.answered for each in posters)
    await asyncio.sleep(2)
    for each in posters:
        each.transport.abort()
    assert not any(each.refused for each in posters)
    return (sum(each.answered for each in posters) - before) / (time.monotonic() - began)


def posts():
    baseline = "three redis.asyncio commands"
    with rig.server() as at, serving(at, is_baseline=False) as (_, ours), serving(at, is_baseline=True) as (_, theirs):
        rig.fill(at, "board", PLAYERS)
        for with_keys in (False, True):
            ports = {"ranktop": ours, baseline: theirs}
            figures = rig.side_by_side(
                {name: partial(lambda *a: uvloop.run(post(*a)), port, with_keys) for name, port in ports.items()}
            )
            yield Comparison(
                "POSTs, 64 at once" + ", each with an Idempotency-Key" * with_keys, "/s", figures, {baseline: 2}
            )
