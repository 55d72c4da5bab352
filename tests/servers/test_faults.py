"""Quick, seeded forms. `make faults` runs them at full length."""

import asyncio
import random
import signal
import statistics
import subprocess
import sys
import time

import psutil
import pytest

from leaderboard import Server, ServerRefusedError
from tests.support.load import total, verified_load
from tests.support.servers import free_port, running, until
from tests.support.terminal import RANKTOP, Terminal
from tests.support.viewer import watching


@pytest.fixture
def long(request):
    return request.config.getoption("--long")


@pytest.mark.parametrize("batch", [1, 50])
async def test_lost_replies_and_connections(proxy, long, batch):
    proxy.lose_at_random(0.01 if batch == 1 else 0.1)
    arguments = "--updates", 100_000 if long else 3000, "--rate", 0, "--batch", batch, "--workers", 2, "--every", "1h"
    with verified_load(f"{proxy.url}?socket_timeout=0.25", *arguments) as load:
        async with watching("demo", at=proxy.url) as viewer:
            while load.poll() is None:
                await asyncio.sleep(0.1)
            await viewer.sees("● live", "Top ")
    print(f"{proxy.faults} faults")
    assert proxy.faults > 3


async def test_kill_9_of_the_server(tmp_path, long):
    port, dice = free_port(), random.Random(0)
    url = f"redis://127.0.0.1:{port}"

    def serve():
        process = psutil.Popen([RANKTOP, "serve", "--dir", tmp_path / "data", "--port", str(port)], stderr=-1)
        assert b"Serving" in process.stderr.readline()
        return process

    process = serve()
    try:
        with Server(url) as server, verified_load(url, "--rate", 1000, "--every", "1h"):
            board = server.board("demo")
            until(board.size)
            async with watching("demo", at=url) as viewer:
                for _ in range(20 if long else 2):
                    await asyncio.sleep(dice.random())
                    with process:
                        for each in (process.children(recursive=True)[1], process):
                            each.kill()
                    await viewer.sees("reconnecting")
                    process = serve()
                    restarted = total(board)
                    await viewer.until(lambda restarted=restarted: total(board) > restarted)
                    await viewer.sees("● live")
    finally:
        with process:
            process.terminate()


BATCH_ROWS = 10**6
# It stops halfway, so the batch is unfinished however late the kill comes.
BATCH_WRITER = f"""
import signal, sys
from leaderboard import Game

rows = ((n % 5003, n % 7) for n in range({BATCH_ROWS}))
Game("arena", url=sys.argv[1]).submit_many(
    rows, league=sys.argv[2], progress=lambda done: done < {BATCH_ROWS // 2} or signal.pause()
)
"""


def rows_applied(before, after):
    """The length of the prefix of BATCH_WRITER's rows that turns the scores `before` into `after`, or None."""
    scores, points_left = dict(before), sum(after.values()) - sum(before.values())
    for n in range(BATCH_ROWS + 1):
        if points_left == 0 and scores == after:
            return n
        player, points = str(n % 5003), n % 7
        scores[player] = scores.get(player, 0) + points
        points_left -= points
    return None


def test_a_writer_killed_in_mid_batch(blocking, url, raw, long):
    game = blocking.game("arena")
    game.create(leagues=["low", "high"], ties="first", weights=[1, 2])

    def scores(league):
        return dict(raw.zrange(f"{{arena}}/{league}", 0, -1, withscores=True))

    for league in ["low", "high"] * (10 if long else 1):
        before = scores(league)
        with (
            game.league(league).events() as events,
            subprocess.Popen([sys.executable, "-c", BATCH_WRITER, url, league]) as writer,
        ):
            events.get(60)
            writer.kill()
        assert writer.returncode == -signal.SIGKILL
        applied = rows_applied(before, scores(league))
        assert applied is not None, "what was applied is not a prefix of the batch"
        assert 0 < applied < BATCH_ROWS
        game.submit("after", 1)
    union = raw.zunion({"{arena}/low": 1, "{arena}/high": 2}, withscores=True)
    assert {entry.player: entry.score for entry in game.hall.entries()} == dict(union)
    assert all(list(game.league(name).entries()) == game.league(name).standings() for name in ("low", "high"))


def test_script_flush_under_load(blocking, url, raw):
    with verified_load(url, "--updates", 2000, "--rate", 0, "--batch", 1) as load:
        while load.poll() is None:
            raw.script_flush()
            time.sleep(0.01)
    assert load.summary["updates"] == 2000


@pytest.mark.parametrize("ties", ["shared", "dense", "first"])
def test_a_board_deleted_from_outside_starts_afresh(board, raw, ties):
    board.create(ties=ties)
    board.submit_many([("a", 5), ("b", 7)])
    raw.delete("scores")
    assert board.page() == []
    assert board.submit("a", 1).rank == 1
    assert board.get_top() == [("a", 1)]


@pytest.mark.parametrize(("fault", "cause"), [("full", "out of memory"), ("replica", "read-only replica")])
def test_a_server_that_takes_no_writes_still_reads(connect, tmp_path, fault, cause):
    with running(tmp_path / "server") as server:
        board = connect(server.url).game("arena")
        board.create(leagues=["low", "high"], ties="first")
        board.submit("a", 1)
        before = {key: server.raw.execute_command("DUMP", key, NEVER_DECODE=True) for key in server.raw.scan_iter()}
        server.raw.config_set("maxmemory", 1) if fault == "full" else server.raw.replicaof("127.0.0.1", free_port())
        for call, *arguments in (("submit", "a", 1), ("submit_many", [("b", 1)]), ("set_profile", "a", {"x": "y"})):
            with pytest.raises(ServerRefusedError, match=cause):
                getattr(board, call)(*arguments)
        assert board.snapshot(player="a").rows == tuple(board.page()) == (board.entry("a"),)
        assert before == {
            key: server.raw.execute_command("DUMP", key, NEVER_DECODE=True) for key in server.raw.scan_iter()
        }
        assert fault != "full" or board.delete()


def test_a_dashboard_suspended_under_load(blocking, url, long):
    with (
        verified_load(url, "--rate", 10_000 if long else 1000, "--batch", 1),
        Terminal("watch", "demo", "--url", url) as terminal,
    ):
        terminal.shows("● live", "Top ")
        terminal.process.send_signal(signal.SIGSTOP)
        time.sleep(60 if long else 2.5)
        blocking.board("demo").submit("latecomer", 10**9, league="gold")
        terminal.process.send_signal(signal.SIGCONT)
        terminal.shows("● live", "latecomer")
        blocking.board("demo").remove("latecomer")


def test_memory_and_side_keys_level_off(url, raw, long):
    seconds, every = (600, "10s") if long else (7, "1s")
    keys, memory = [], []
    arguments = "--rate", 10_000 if long else 2500, "--duration", seconds, "--every", every
    with verified_load(url, *arguments) as load, Terminal("watch", "demo", "--url", url) as terminal:
        terminal.shows("Top ")
        while load.poll() is None:
            keys.append(len(set(raw.keys()) - set(raw.keys("*:profile:*"))))
            memory.append(terminal.process.memory_info().rss / 2**20)
            terminal.text()
            terminal.output = b""
            time.sleep(0.05)
    fifth = len(keys) // 5
    levels = [statistics.median(memory[n * fifth : (n + 1) * fifth]) for n in range(5)]
    print(f"dashboard MB in each fifth: {[round(level, 1) for level in levels]}; most keys: {max(keys)}")
    # Four sets, an expiry and two keys for each league's log. Those are for the current season, three kept ones and one
    # on its way out. Then the bookkeeping.
    assert max(keys) <= (5 + 2 * 3) * 5 + 7
    # The short form ends while caches are still filling, which adds up to a fifth to the first frame's memory.
    # tests/screen/test_memory.py finds leaks that are too slow to show here.
    assert levels[-1] <= levels[1] * (1.1 if long else 1.25)
