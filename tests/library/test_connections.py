"""The limit on connections, idle ones that the server closes, event loops, and the clock."""

import asyncio
import gc
import itertools
import multiprocessing
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import redis
import redis.asyncio

from leaderboard import AsyncLeaderboard, AsyncServer, Leaderboard, Server, UnavailableError
from leaderboard.transport import blocking_pool
from leaderboard.transport.endpoint import MAX_CONNECTIONS
from tests.support.clients import client_for, connections, library_of
from tests.support.servers import running, until


def opened(raw):
    return raw.info("stats")["total_connections_received"]


def limited(library, url, kind):
    """Arguments for a server that may have four connections."""
    if kind == "url":
        return {"url": f"{url}?max_connections=4"}
    pool = getattr(library, kind).from_url(url, max_connections=4)
    return {"client": library.Redis(connection_pool=pool)}


@pytest.mark.parametrize("kind", ["url", "ConnectionPool", "BlockingConnectionPool", "default"])
def test_threads_wait_their_turn(url, raw, kind):
    before = opened(raw)
    where = {"url": url} if kind == "default" else limited(redis, url, kind)
    with Server(**where, retry_for=0) as server, ThreadPoolExecutor(200) as threads:
        # While the server is paused, every thread wants a connection at once.
        raw.client_pause(200)
        totals = threads.map(lambda n: [server.board("b").update_score(n, n) for _ in range(3)], range(200))
        assert list(totals) == [[n, 2 * n, 3 * n] for n in range(200)]
    assert 1 < opened(raw) - before <= (MAX_CONNECTIONS if kind == "default" else 4)


@pytest.mark.parametrize("kind", ["url", "ConnectionPool", "BlockingConnectionPool"])
async def test_tasks_wait_their_turn(url, raw, kind):
    before = opened(raw)
    async with AsyncServer(**limited(redis.asyncio, url, kind), retry_for=0) as server:
        totals = await asyncio.gather(*(server.board(f"b{n % 50}").update_score(n, n) for n in range(200)))
    assert (totals, opened(raw) - before) == (list(range(200)), 4)


async def test_a_pool_that_the_application_has_exhausted(url):
    pool = redis.ConnectionPool.from_url(url, max_connections=1)
    async_pool = redis.asyncio.ConnectionPool.from_url(url, max_connections=1)
    held, held_async = pool.get_connection(), await async_pool.get_connection()
    board = Leaderboard(client=redis.Redis(connection_pool=pool), retry_for=0)
    async_board = AsyncLeaderboard(client=redis.asyncio.Redis(connection_pool=async_pool), retry_for=0)
    writes = [asyncio.to_thread(board.update_score, "a", 1), async_board.update_score("b", 2)]
    writes = list(map(asyncio.create_task, writes))
    assert not (await asyncio.wait(writes, timeout=0.2))[0]
    pool.release(held)
    await async_pool.release(held_async)
    assert await asyncio.gather(*writes) == [1, 2]


def test_a_write_that_never_got_a_connection_is_not_in_doubt(url, monkeypatch):
    monkeypatch.setattr("leaderboard.transport.borrowing.LONGEST_WAIT", 0.2)
    client = redis.from_url(url, max_connections=1)
    board = Leaderboard(client=client, retry_for=0)
    board.submit("a", 1)
    client.connection_pool.get_connection()
    with pytest.raises(UnavailableError, match="busy") as caught:
        board.submit("a", 1)
    assert not caught.value.uncertain


@pytest.mark.parametrize("lent", [False, True])
@pytest.mark.parametrize("trusted_for", [0, 1000])
def test_an_idle_connection_that_the_server_closed(connect, request, url, raw, monkeypatch, lent, trusted_for):
    for pool in ("blocking_pool", "aio_pool"):
        monkeypatch.setattr(f"leaderboard.transport.{pool}.TRUSTED_FOR", trusted_for)
    url = f"{url}?client_name=idle"
    where = {"client": library_of(request).from_url(url)} if lent else {"url": url}
    board = connect(**where, retry_for=0).board("scores")
    for total in range(1, 8):
        assert board.update_score("a", 1) == total
        assert [raw.client_kill_filter(each["id"]) for each in connections(raw, "idle")]


def test_a_server_that_stopped_before_the_write_leaves_no_doubt(connect, tmp_path):
    with running(tmp_path / "server") as server:
        board = connect(server.url, retry_for=0).board("scores")
        board.submit("a", 1)
    with pytest.raises(UnavailableError) as caught:
        board.submit("a", 1)
    assert not caught.value.uncertain


async def test_writes_that_queue_behind_a_lost_one_are_not_in_doubt(proxy, raw):
    async with AsyncLeaderboard("scores", url=proxy.url, retry_for=0) as board:
        # The server must have the script for groups already, or the lost reply would be NOSCRIPT.
        await asyncio.gather(board.submit("a", 0), board.submit("a", 0))
        proxy.lose(1000)
        errors = await asyncio.gather(*(board.submit("a", 1) for _ in range(200)), return_exceptions=True)
    assert sum(error.uncertain for error in errors) == raw.zscore("scores", "a") == 128


def run_and_close(coroutine):
    """As frameworks do that manage their loops themselves."""
    loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(coroutine)
    finally:
        loop.close()


@pytest.mark.parametrize(("run", "lent"), [(asyncio.run, False), (asyncio.run, True), (run_and_close, False)])
def test_event_loops_in_turn(url, raw, caplog, run, lent):
    where = limited(redis.asyncio, url, "BlockingConnectionPool" if lent else "url")
    board = AsyncLeaderboard("scores", **where)

    async def play():
        async with board.events() as events:
            await asyncio.gather(*(board.update_score("a", 1) for _ in range(10)), *(board.size() for _ in range(10)))
            return (await events.get(10)).score

    gc.collect()
    before = psutil.Process().num_fds()
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        assert [run(play()) for _ in range(10)] == list(range(1, 100, 10))
        asyncio.run(board.size())
        assert psutil.Process().num_fds() <= before
        board = where = None
        gc.collect()
    assert ([str(each.message) for each in warned], caplog.text) == ([], "")


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("kind", ["shared board", "own board", "own client", "open subscription"])
def test_event_loops_that_are_dropped_without_being_closed(url, caplog, monkeypatch, kind):
    unraisable = []
    monkeypatch.setattr("sys.unraisablehook", lambda each: unraisable.append(repr(each.exc_value)))
    shared = AsyncLeaderboard("scores", url=url)

    async def play():
        where = {"client": client_for(redis.asyncio, url)} if kind == "own client" else {"url": url}
        board = AsyncLeaderboard("scores", **where) if kind.startswith("own") else shared
        if kind == "open subscription":
            await board.events().open()
        return await board.update_score("a", 1)

    gc.collect()
    before = psutil.Process().num_fds()
    assert [asyncio.new_event_loop().run_until_complete(play()) for _ in range(10)] == list(range(1, 11))
    asyncio.run(shared.size())
    # A subscription's finalizer holds its loop through one collection.
    gc.collect()
    gc.collect()
    assert (psutil.Process().num_fds() <= before, caplog.text) == (True, "")
    # redis-py's own connections complain when they outlive their loop.
    assert kind == "own client" or not unraisable


def test_event_loops_that_take_turns_keep_their_connections(url, raw):
    board, before = AsyncLeaderboard("scores", url=url), opened(raw)
    with asyncio.Runner() as first, asyncio.Runner() as second:
        assert [runner.run(board.update_score("a", 1)) for runner in (first, second) * 2] == [1, 2, 3, 4]
    assert opened(raw) - before == 2


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("kind", ["ConnectionPool", "BlockingConnectionPool"])
@pytest.mark.parametrize("when", ["on a loop that has ended", "on a live loop", "between our calls"])
def test_a_client_that_the_application_uses_on_another_loop(url, raw, kind, when):
    client = limited(redis.asyncio, url, kind)["client"]
    board = AsyncLeaderboard("scores", client=client, retry_for=0)
    with asyncio.Runner() as ours, asyncio.Runner() as theirs:
        if when == "between our calls":
            ours.run(board.size())
            ours.run(client.connection_pool.disconnect())
        (asyncio.run if "ended" in when else theirs.run)(client.ping())
        assert [ours.run(board.update_score("a", 1)) for _ in range(2)] == [1, raw.zscore("scores", "a")]
        if "ended" not in when:
            ours.close()
            assert theirs.run(client.ping())
            theirs.run(client.connection_pool.disconnect())
    board = client = None
    gc.collect()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_that_first_call_together_after_a_fork_share_no_connection(url, raw):
    raw.zadd("scores", {"a": 1, "b": 2})
    board = Leaderboard("scores", url=f"{url}?socket_timeout=1", retry_for=0)
    board.size()

    def child():
        # Both threads notice the fork. One waits until the other holds a slot, and they then take their connections.
        noticed, has_slot, has_connection = threading.Barrier(2), threading.Event(), threading.Barrier(2)
        pool, slots = blocking_pool.BlockingPool, []

        def start_afresh(self, original=pool._start_afresh):
            if noticed.wait(10):
                has_slot.wait(10)
            original(self)

        def checked(self, slot, original=pool._checked):
            if len(slots) < 2:
                slots.append(slot)
                has_slot.set()
                has_connection.wait(10)
            return original(self, slot)

        pool._start_afresh, pool._checked = start_afresh, checked
        with ThreadPoolExecutor(2) as threads:
            assert (list(threads.map(board.get_score, "ab")), sorted(slots)) == ([1, 2], [0, 1])

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode == 0


def test_a_subscription_goes_on_in_the_next_loop_after_a_gap(url, raw):
    board = AsyncLeaderboard("scores", url=f"{url}?client_name=loops")
    events = board.events()

    async def play(player, count):
        await events.open()
        await board.submit(player, 1)
        return [(event.type, event.player) for event in [await events.get(10) for _ in range(count)]]

    assert asyncio.run(play("a", 1)) == [("score", "a")]
    assert asyncio.run(play("b", 2)) == [("gap", None), ("score", "b")]
    until(lambda: not connections(raw, "loops"))


@pytest.mark.parametrize("lent", [False, True])
def test_event_loops_in_several_threads_at_once(url, lent):
    board = AsyncLeaderboard("scores", **({"client": client_for(redis.asyncio, url)} if lent else {"url": url}))

    async def play(player):
        async with board.events() as events:
            totals = [await board.update_score(player, 1) for _ in range(100)]
            while (await events.get(10)).player != player:
                pass
        return totals

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(asyncio.run, map(play, "abcd"))) == [list(range(1, 101))] * 4


async def test_a_write_queue_outlasts_a_cancellation_before_its_first_step(url):
    async with AsyncLeaderboard(url=url) as board:
        others = asyncio.all_tasks()
        write = asyncio.create_task(board.update_score("a", 1))
        await asyncio.sleep(0)
        for task in asyncio.all_tasks() - others:
            task.cancel()
        await asyncio.wait([write])
        assert await asyncio.wait_for(board.update_score("a", 2), 10) == 2


@pytest.mark.parametrize("lent", [False, True])
async def test_cancellation_at_any_step_costs_no_connection_and_mixes_no_replies(url, raw, lent):
    raw.zadd("scores", {"a": 1, "b": 2})
    url = f"{url}/0?max_connections=1&client_name=cancelled"

    async def busy(board):
        while True:
            async with board.events():
                await board.get_score("a")
                await board.submit("c", 1)

    for turns in range(80):
        async with AsyncServer(**({"client": redis.asyncio.from_url(url)} if lent else {"url": url})) as server:
            task = asyncio.create_task(busy(server.board("scores")))
            for _ in range(turns):
                await asyncio.sleep(0)
            task.cancel()
            await asyncio.wait([task], timeout=10)
            assert (task.cancelled(), await server.board("scores").get_score("b")) == (True, 2)
    assert lent or until(lambda: not connections(raw, "cancelled"))


@pytest.mark.parametrize("step", [-3600, 3600])
def test_a_step_of_the_clock_never_lengthens_retries(connect, proxy, monkeypatch, step):
    board = connect(proxy.url, retry_for=0.1 if step < 0 else 240).board("scores")
    board.submit("a", 0)
    real, attempts = time.time, itertools.count(1)

    def lose_replies_and_step():
        if (attempt := next(attempts)) == 2:
            monkeypatch.setattr(time, "time", lambda: real() + step)
        return "cut" if attempt < 15 else None

    proxy.fate = lose_replies_and_step
    with pytest.raises(UnavailableError, match="may or may not"):
        board.submit("a", 1)


def test_closing_a_servers_board_leaves_the_servers_connections(connect, url, raw):
    server = connect(f"{url}?client_name=shared")
    server.board("x").submit("a", 1)
    opened = [client["id"] for client in connections(raw, "shared")]
    board = server.board("x")
    if isinstance(board, Leaderboard):
        board.__exit__(None, None, None)
    else:
        board.__aexit__(None, None, None)
    board.close()
    server.board("x").submit("a", 1)
    assert [client["id"] for client in connections(raw, "shared")] == opened != []
