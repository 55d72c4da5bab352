"""Many boards at once, cohorts, and erasing a player."""

import asyncio
import multiprocessing
import random
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import timedelta
from functools import partial
from itertools import count

from benchmarks.delay import distant
from benchmarks.rig import MILLION, Table, figure, seconds, server, side_by_side
from leaderboard import AsyncServer, Clock, Game, Row, Server
from ranktop.testing import private_server
from tests.support.servers import Running

BOARDS, SEASONS = 2000, 30
_PERIODS = {"day": {"every": "day"}, "week": {"every": "week"}, "ever": {}}
_GAME = {"leagues": ["bronze", "silver", "gold"], "every": "week", "promote": 5, "cohort": 30}
_DONE = "erasing-done"


def _row(work: str, times: dict[str, float], goal: float) -> tuple[str, ...]:
    (_, own), (beside, other) = times.items()
    verdict = f"{own / other:.2f}× (≤ {goal}{'' if own / other <= goal else ', **missed**'})"
    return work, f"{figure(1000 * own)} ms", f"{beside}: {figure(1000 * other)} ms", verdict


def _many_boards() -> Iterator[tuple[str, ...]]:
    ids = count()
    with server() as at, distant(at.port) as proxy, asyncio.Runner() as runner:
        for kind, client, finish in (("", Server(proxy.url), bool), (", asyncio", AsyncServer(proxy.url), runner.run)):
            boards = [client.board(f"{n}:{name}", rules=rules) for n in range(3) for name, rules in _PERIODS.items()]
            calls = {"nine": partial(client.submit_to, boards), "one `submit`": boards[1].submit}

            def timed(call: Callable[..., object], finish: Callable[..., object] = finish) -> float:
                return seconds(lambda: finish(call(f"p{random.randrange(1000)}", 1, id=next(ids))))

            times = side_by_side({name: partial(timed, call) for name, call in calls.items()}, 200)
            yield _row(f"`submit_to` nine boards, 5 ms away{kind}", times, 1.5)
            finish(client.close())


def _cohorts() -> Iterator[tuple[str, ...]]:
    with server() as large, server() as small, closing(Clock(large.url)) as one, closing(Clock(small.url)) as other:
        sides = {"a million": (large, one, MILLION), "300 players": (small, other, 300)}
        games = {name: Game("arena", url=at.url, rules=_GAME) for name, (at, _, _) in sides.items()}
        for name, (_, _, players) in sides.items():
            games[name].submit_many((f"p{n}", random.randrange(5000)) for n in range(players))

        def each_of_many(call: Callable[[Game, str], object], name: str) -> float:
            players = [f"p{random.randrange(sides[name][2])}" for _ in range(1000)]
            return statistics.median(seconds(partial(call, games[name], player)) for player in players)

        calls: dict[str, Callable[[Game, str], object]] = {
            "`submit`": lambda game, player: game.submit(player, random.randint(1, 50)),
            "`around`": lambda game, player: game.around(player),
            "`cohort_of(...).page()`": lambda game, player: game.cohort_of(player).page(1, 30),
        }
        for work, call in calls.items():
            times = side_by_side({name: partial(each_of_many, call, name) for name in sides})
            yield _row(f"{work}, a million players in cohorts", times, 2)

        moved = {name: Game("arena", url=clock.url) for name, (_, clock, _) in sides.items()}

        def first_write(name: str) -> float:
            moved[name].size()
            sides[name][1].advance(days=7)
            return seconds(partial(moved[name].submit, f"p{random.randrange(300)}", 1))

        # The scripts are made ready on another game, so that the very first turn can be timed too.
        for name, (_, clock, _) in sides.items():
            Game("warm", url=clock.url, rules=_GAME).submit(name, 1)
        yield _row("The first write after their season", {name: first_write(name) for name in sides}, 2)
        yield _row("The first write of later seasons", side_by_side({n: partial(first_write, n) for n in sides}, 21), 2)


def run() -> Table:
    def start_up() -> float:
        began = time.perf_counter()
        with private_server() as clock:
            clock.now()
            return time.perf_counter() - began

    started = statistics.median(start_up() for _ in range(9))
    return [
        ("work", "time", "beside", "ratio, and goal"),
        *_many_boards(),
        *_cohorts(),
        ("`private_server()`, until it answers", f"{figure(1000 * started)} ms", "", "≤ 300 ms"),
    ]


def _longest_wait(url: str) -> float:
    with Server(url) as client:
        longest = 0.0
        while not client.board(_DONE).size():
            longest = max(longest, seconds(client.board("probe").page))
            time.sleep(0.005)
        return longest


def _timed_beside_a_reader(url: str, work: Callable[[], object]) -> tuple[str, str]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as other, Server(url) as client:
        waited = other.submit(_longest_wait, url)
        time.sleep(0.3)
        took = seconds(work)
        client.board(_DONE).submit("done", 1)
        longest = waited.result()
        client.board(_DONE).delete()
    return f"{figure(took)} s", f"{figure(1000 * longest)} ms"


def _fill(at: Running, rules: dict[str, object]) -> None:
    """One board is played, and the others are copies of its keys."""
    with Server(at.url) as client:
        board = client.board("board0", rules={"every": "day", **rules})
        players = ["everywhere", *(f"p{n}" for n in range(99))]
        board.submit_many(Row(each, n, at=timedelta(-day)) for day in range(SEASONS) for n, each in enumerate(players))
        keys, copies = at.raw.keys(), at.raw.pipeline(transaction=False)
        for number in range(1, BOARDS):
            for key in keys:
                copies.copy(key, key.replace("board0", f"board{number}"))
            copies.execute()
        for number in range(0, BOARDS, 200):
            client.board(f"board{number}").submit_many(Row("usual", 1, at=timedelta(-day)) for day in range(SEASONS))


def erasing() -> Table:
    table: Table = [("work", "time", "longest wait")]
    for kind, rules in {"plain": {}, "with history and `first` ties": {"history": "all", "ties": "first"}}.items():
        with server() as at:
            _fill(at, rules)
            for player, where in (("usual", "ten"), ("everywhere", "all")):
                with Server(at.url) as client:
                    figures = _timed_beside_a_reader(at.url, partial(client.erase, player, boards="*"))
                table.append((f"`erase`, 2,000 boards of 30 seasons, {kind}; a player of {where} of them", *figures))
    with server() as at, Server(at.url) as client:
        board = client.board("long", rules={"history": "all"})
        board.submit_many((f"p{n % 10_000}", 1) for n in range(MILLION))
        for work, call in {
            "`erase`": partial(client.erase, "p1", boards="*"),
            "`rename`": partial(board.rename, "p2", "p3"),
        }.items():
            table.append((f"{work}, one history of a million submissions", *_timed_beside_a_reader(at.url, call)))
    return table
