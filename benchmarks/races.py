"""Writes that depend on what is stored: ratings, guilds and `update`, alone and among rivals."""

import asyncio
import json
import multiprocessing
import random
import statistics
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import redis.asyncio

from benchmarks.rig import MILLION, Comparison, Table, figure, seconds, server, side_by_side
from leaderboard import AsyncServer, Leaderboard, MatchRow, Row
from leaderboard.model.records import Record
from leaderboard.scoring.formats.ratings import model_of

CALLERS, WRITERS = 64, 8
Play = Callable[[str, str], Awaitable[object]]


async def _watched(client: redis.asyncio.Redis, scoring: str, home: str, away: str) -> None:
    """A key for each player, so that only games with a player in common conflict. It gives no ranks and no events."""
    keys = f"rating:{home}", f"rating:{away}"
    async with client.pipeline() as pipeline:
        while True:
            with suppress(redis.WatchError):
                await pipeline.watch(*keys)
                old_home, old_away = (each and Record(*json.loads(each)) for each in await pipeline.mget(keys))
                new = model_of(scoring).duel(old_home, old_away, 1)
                pipeline.multi()
                pipeline.mset({key: json.dumps(each[:2]) for key, each in zip(keys, new, strict=True)})
                pipeline.zadd("watched", {home: new[0].score, away: new[1].score})
                await pipeline.execute()
                return


async def _rate(play: Play, players: int, each: int = 100) -> float:
    async def caller() -> None:
        for _ in range(each):
            await play(*(f"p{n}" for n in random.sample(range(players), 2)))

    began = time.perf_counter()
    await asyncio.gather(*(caller() for _ in range(CALLERS)))
    return CALLERS * each / (time.perf_counter() - began)


def rated(scoring: str, players: int) -> Comparison:
    with server() as at, server() as other, asyncio.Runner() as runner:
        with Leaderboard("ladder", url=at.url, rules={"scoring": scoring}) as filling:
            filling.submit_many(MatchRow(f"p{n}", 1, f"p{n + 1}", 0) for n in range(0, players, 2))
        pair = model_of(scoring).duel(None, None, 1)
        for start in range(0, players, 1000):
            other.raw.mset({f"rating:p{n}": json.dumps(pair[n % 2][:2]) for n in range(start, start + 1000)})
            other.raw.zadd("watched", {f"p{n}": pair[n % 2].score for n in range(start, start + 1000)})

        ours, theirs = AsyncServer(at.url), redis.asyncio.from_url(other.url)
        board = ours.board("ladder")

        def play(home: str, away: str) -> Awaitable[object]:
            return board.submit_match(home, 1, away, 0) if scoring == "elo" else board.submit_ranking([[home], [away]])

        def rate(contender: Play) -> float:
            return runner.run(_rate(contender, players))

        watched = partial(_watched, theirs, scoring)
        figures = side_by_side({"ranktop": partial(rate, play), "WATCH, MULTI": partial(rate, watched)})
        runner.run(ours.close()), runner.run(theirs.aclose())
    call = "submit_match" if scoring == "elo" else "submit_ranking"
    return Comparison(f"`{call}`, {scoring}, {players:,} players", "/s", figures, {"WATCH, MULTI": 2})


def _median(call: Callable[[int], object]) -> float:
    return 1e6 * statistics.median(seconds(partial(call, random.randrange(10**6))) for _ in range(2000))


def single_calls() -> Iterator[Comparison]:
    with server() as at:

        def board(name: str, **rules: Any) -> Leaderboard:
            return Leaderboard(name, url=at.url, rules=rules)

        plain, cup, quiz = board("plain"), board("cup", mode="best", attempts=10**6), board("quiz", rounds="all")
        quiz.submit_many(Row(n % 200, 1, round=n // 200) for n in range(200 * 10))
        beside: dict[str, Callable[[int], object]] = {
            "one of 10 rounds": lambda n: quiz.submit(n % 200, n % 50, round=n // 200 % 10),
            "plain `submit`": lambda n: plain.submit(n % 200, n % 50),
        }

        def compared(work: str, call: Callable[[int], object], other: str, goal: float = 0) -> Comparison:
            figures = side_by_side({"ranktop": partial(_median, call), other: partial(_median, beside[other])})
            return Comparison(work, " µs", figures, {other: goal} if goal else {})

        for size, goal in ((50, 2), (1000, 0)):
            guilds = board(f"guilds of {size}", members=10)
            guilds.submit_many(Row(n // size, 1, member=f"player-{n % size}") for n in range(200 * size))

            def score(n: int, guilds: Leaderboard = guilds, size: int = size) -> object:
                return guilds.submit(n % 200, n % 50, member=f"player-{n // 200 % size}")

            yield compared(f"a guild's score, {size:,} members", score, "one of 10 rounds", goal)
        yield compared("a score that uses an attempt", lambda n: cup.submit(n % 200, n), "plain `submit`")
        yield compared(
            "`update` of two players", lambda n: plain.update([n % 199, 199], _each_plus_one), "plain `submit`"
        )


def _each_plus_one(entries: dict[str, Any]) -> dict[str, float]:
    return {player: 1 + (entry.score if entry else 0) for player, entry in entries.items()}


def run(large: int = MILLION) -> Iterator[Comparison]:
    for players in (large, 1000):
        yield rated("openskill", players)
        yield rated("elo", players)
    yield from single_calls()


_CONTENDED: dict[str, tuple[dict[str, Any], Callable[[Leaderboard, int], object]]] = {
    "`update` of one player": ({}, lambda board, _: board.update(["one"], _each_plus_one)),
    "one player's attempts": ({"attempts": 10**9}, lambda board, _: board.submit("one", 1)),
    "one guild": ({"members": "all"}, lambda board, writer: board.submit("one", 1, member=writer)),
}


def _contend(url: str, work: str, start: float, writer: int) -> list[float]:
    rules, write = _CONTENDED[work]
    with Leaderboard(work, url=url, rules=rules) as board:
        time.sleep(start - time.time())
        took = []
        while time.time() < start + 5:
            took.append(seconds(partial(write, board, writer)))
        return took


def contention() -> Table:
    table: Table = [("eight processes on", "writes a second", "smallest share", "slowest call", "the total")]
    with server() as at, ProcessPoolExecutor(WRITERS, multiprocessing.get_context("fork")) as pool:
        for work in _CONTENDED:
            calls = list(pool.map(partial(_contend, at.url, work, time.time() + 1), range(WRITERS)))
            count, slowest = sum(map(len, calls)), max(map(max, calls))
            total = "exact" if at.raw.zscore(work, "one") == count else "**wrong**"
            share = f"{min(map(len, calls)) / count:.1%}"
            table.append((work, figure(count / 5), share, f"{figure(1000 * slowest)} ms", total))
    return table
