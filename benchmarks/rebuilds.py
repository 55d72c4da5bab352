"""What other clients notice while a large board is replaced or converted."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from benchmarks.rig import MILLION, Table, figure, fill, seconds, server
from leaderboard import Server
from tests.support.servers import Running

_DONE = "rebuild-done"


def _longest_call(url: str, name: str, call: str, *arguments: object) -> float:
    """Seconds. It makes a call every 10 ms until the work is done, and fails if any does."""
    with Server(url) as client:
        longest, method = 0.0, getattr(client.board(name), call)
        while not client.board(_DONE).size():
            longest = max(longest, seconds(lambda: method(*arguments)))
            time.sleep(0.01)
        return longest


def _row(at: Running, title: str, name: str, work: Callable[[], object]) -> tuple[str, ...]:
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as others:
        calls = [others.submit(_longest_call, at.url, name, *call) for call in (("page",), ("submit", "p1", 1))]
        time.sleep(0.5)
        at.raw.slowlog_reset()
        took = seconds(work)
        slowest = max((entry["duration"] for entry in at.raw.slowlog_get(10_000)), default=0) / 1e6
        at.raw.zadd(_DONE, {"done": 1})
        waits = [each.result() for each in calls]
    at.raw.delete(_DONE)
    return title, f"{figure(took)} s", *(f"{figure(1000 * each)} ms" for each in (slowest, *waits))


def run() -> Table:
    table: Table = [("work", "time", "longest command", "longest read", "longest write")]
    with server() as at, Server(at.url) as client:
        at.raw.config_set("slowlog-log-slower-than", 1000, "slowlog-max-len", 10_000)
        board, game = client.board("board"), client.game("game")
        fill(at, "board", 2 * MILLION)
        table.append(_row(at, '`create(ties="first")`, 2,000,000 players', "board", lambda: board.create(ties="first")))
        board.delete()
        rows = [(f"p{n}", n * 7919 % 100_000) for n in range(MILLION)]
        board.submit_many(rows)
        table.append(_row(at, "`replace`, 1,000,000 players", "board", lambda: board.replace(rows)))
        table.append(_row(at, "`merge` into itself, 1,000,000", "board", lambda: board.merge(["board"], replace=True)))
        board.delete()
        game.create(leagues=["low", "high"])
        game.submit_many(rows)
        table.append(_row(at, "`rebuild_hall`, 1,000,000 players", "game", game.rebuild_hall))
    return table
