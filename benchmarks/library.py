"""The library and the command beside redis-py, redis-rank and redis-benchmark."""

import asyncio
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import redis
import redis.asyncio

from benchmarks.rig import MILLION, Comparison, draw, fill, seconds, server, side_by_side
from leaderboard import AsyncLeaderboard, Leaderboard
from tests.support.servers import Running
from tests.support.terminal import RANKTOP

KEY = "board"
PEER = Path(__file__).with_name("redis-rank")
Rows = list[tuple[str, int]]


def rate(work: Callable[[Rows], object], count: int, players: int = 1000) -> Callable[[], float]:
    def measure() -> float:
        rows = draw(count, players)
        return count / seconds(lambda: work(rows))

    return measure


def one_by_one(call: Callable[[str, int], object]) -> Callable[[Rows], None]:
    """Like the baselines, it keeps no results."""

    def work(rows: Rows) -> None:
        for player, points in rows:
            call(player, points)

    return work


def peer(at: Running, work: str, count: int, players: int = 1000) -> dict[str, Callable[[], float]]:
    """Left out where Node.js is missing."""
    command = ["node", str(PEER / "peer.js"), at.url, KEY, work, str(players), str(count)]
    installed = shutil.which("node") and (PEER / "node_modules").exists()
    return {"redis-rank": lambda: float(subprocess.check_output(command))} if installed else {}


def batches(at: Running, players: int) -> Comparison:
    client, board, count = redis.from_url(at.url), Leaderboard(KEY, url=at.url), 200_000

    def pipelined(rows: Rows) -> None:
        for start in range(0, len(rows), 1000):
            pipeline = client.pipeline(transaction=False)
            for player, points in rows[start : start + 1000]:
                pipeline.zincrby(KEY, points, player)
            pipeline.execute()

    def submitted(rows: Rows) -> None:
        for start in range(0, len(rows), 1000):
            board.submit_many(rows[start : start + 1000])

    def limit() -> float:
        command = (
            f"redis-benchmark -p {at.port} -c 1 -P 1000 -n {count} -r {players} --csv zincrby twin 25 __rand_int__"
        )
        return float(subprocess.check_output(command.split(), text=True).splitlines()[-1].split('"')[3])

    fill(at, KEY, players)
    # The same scores, under the twelve-digit members that redis-benchmark draws.
    at.raw.delete("twin")
    for start in range(0, players, 10_000):
        rows = at.raw.zrange(KEY, start, start + 9999, withscores=True)
        at.raw.zadd("twin", {player[1:].zfill(12): score for player, score in sorted(rows)})
    figures = side_by_side(
        {
            "ranktop": rate(submitted, count, players),
            "redis-py pipeline": rate(pipelined, count, players),
            **peer(at, "batch", count, players),
            "redis-benchmark": limit,
        }
    )
    at.raw.delete("twin")
    goals = {"redis-benchmark": 0.8} if players == MILLION else {"redis-py pipeline": 4, "redis-rank": 2}
    return Comparison(f"`submit_many`, {players:,} players", "/s", figures, goals)


def singles(at: Running) -> Comparison:
    client, board = redis.from_url(at.url), Leaderboard(KEY, url=at.url)

    def two_commands(rows: Rows) -> None:
        for player, points in rows:
            client.publish(KEY, json.dumps({"player": player, "score": client.zincrby(KEY, points, player)}))

    contenders = {
        "ranktop": rate(one_by_one(board.update_score), 20_000),
        "ZINCRBY, PUBLISH": rate(two_commands, 20_000),
        **peer(at, "single", 20_000),
    }
    goals = {"ZINCRBY, PUBLISH": 1.5, "redis-rank": 1}
    return Comparison("`update_score`, one at a time", "/s", side_by_side(contenders, 15), goals)


def concurrent(at: Running) -> Comparison:
    async def ours(rows: Rows) -> None:
        async def caller(share: Rows) -> None:
            for player, points in share:
                await board.update_score(player, points)

        async with AsyncLeaderboard(KEY, url=at.url) as board:
            await asyncio.gather(*(caller(rows[n::64]) for n in range(64)))

    async def plain(rows: Rows) -> None:
        async def caller(share: Rows) -> None:
            for player, points in share:
                await client.zincrby(KEY, points, player)

        async with redis.asyncio.from_url(at.url) as client:
            await asyncio.gather(*(caller(rows[n::64]) for n in range(64)))

    contenders = {
        "ranktop": rate(lambda rows: asyncio.run(ours(rows)), 64_000),
        "redis.asyncio": rate(lambda rows: asyncio.run(plain(rows)), 64_000),
        **peer(at, "concurrent", 64_000),
    }
    return Comparison("64 concurrent asyncio callers", "/s", side_by_side(contenders), {"redis.asyncio": 4})


def around(at: Running) -> Comparison:
    client, board = redis.from_url(at.url), Leaderboard(KEY, url=at.url)

    def rank_by_rank(rows: Rows) -> None:
        for player, _ in rows:
            first = max(0, client.zrevrank(KEY, player) - 5)
            for member, _ in client.zrevrange(KEY, first, first + 10, withscores=True):
                client.zrevrank(KEY, member)

    contenders = {
        "ranktop": rate(one_by_one(lambda player, _: board.around(player, 5)), 10_000),
        "a ZREVRANK a row": rate(rank_by_rank, 2000),
        **peer(at, "around", 10_000),
    }
    goals = {"a ZREVRANK a row": 7, "redis-rank": 1}
    return Comparison("`around`, 11 ranked rows", "/s", side_by_side(contenders, 15), goals)


def start_up(at: Running) -> Comparison:
    def milliseconds(*command: str) -> Callable[[], float]:
        return lambda: 1000 * seconds(lambda: subprocess.check_output(command))

    contenders = {
        "ranktop": milliseconds(RANKTOP, "top", KEY, "--url", at.url),
        "import redis": milliseconds(sys.executable, "-c", "import redis"),
    }
    return Comparison("`ranktop top`, whole process", " ms", side_by_side(contenders, 15), {"import redis": 2})


def memory(at: Running) -> Comparison:
    def per_player(write: Callable[[], object]) -> float:
        at.raw.flushall()
        before = at.raw.info("memory")["used_memory"]
        write()
        return (at.raw.info("memory")["used_memory"] - before) / MILLION

    board = Leaderboard(KEY, url=at.url)
    figures = {
        "ranktop": per_player(lambda: board.submit_many((f"p{n}", n % 100_000) for n in range(MILLION))),
        "a bare sorted set": per_player(lambda: fill(at, KEY, MILLION)),
    }
    return Comparison("server memory a player", " bytes", figures, {"a bare sorted set": 1.1})


def run() -> Iterator[Comparison]:
    with server() as at:
        yield batches(at, 1000)
        yield from (measure(at) for measure in (singles, concurrent, around, start_up))
        yield batches(at, MILLION)
        yield memory(at)
