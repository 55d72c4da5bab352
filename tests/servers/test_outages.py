"""A server that stays away: one call probes it, the others fail at once, and the first call after its return works.

A test holds the probe by freezing the server, so calls that end meanwhile cannot have waited for the server.
"""

import asyncio
import logging
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import redis

from leaderboard import AsyncServer, Server, UnavailableError
from leaderboard.transport import outage
from tests.support import topologies
from tests.support.servers import running, until

RETRY_FOR = 0.2


@pytest.fixture(autouse=True)
def short_blips(monkeypatch):
    monkeypatch.setattr(outage, "BLIP", 0.05)


@pytest.fixture
def own(tmp_path):
    with running(tmp_path / "own") as server:
        yield server


@contextmanager
def gone(proxy):
    """Connections are accepted and closed, as by a load balancer with no server behind it."""
    target, proxy.target = proxy.target, None
    proxy.cut_all()
    yield
    proxy.target = target


def patient(proxy):
    return f"{proxy.url}?socket_timeout=60"


def retry_for(server, seconds):
    getattr(server, "target", server).retry_for = seconds


def failure(call, *arguments):
    with pytest.raises(UnavailableError) as raised:
        call(*arguments)
    return raised.value


def retries(caplog):
    count = sum("retrying" in line for line in caplog.messages)
    caplog.clear()
    return count


def test_after_retry_for_a_call_makes_one_attempt_and_the_first_after_the_return_works(connect, own, caplog):
    caplog.set_level(logging.DEBUG, "leaderboard")
    server = connect(own.url, retry_for=RETRY_FOR)
    board = server.board("b")
    board.submit("ana", 1)
    own.process.stop()
    failure(board.submit, "ana", 1)
    until(lambda: failure(board.snapshot) and not retries(caplog))
    for call in (
        board.snapshot,
        server.names,
        lambda: board.submit("a", 1),
        lambda: server.submit_to(["b", "c"], "a", 1),
    ):
        error = failure(call)
        assert (error.uncertain, "no answer from" in str(error), retries(caplog)) == (False, True, 0)
    own.restart()
    assert board.submit("bo", 2).score == 2
    # The next outage has its own time.
    retry_for(server, 30)
    own.process.stop()
    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: until(lambda: retries(caplog)) and own.restart())
        assert board.submit("cy", 3).score == 3


def test_an_outage_from_long_ago_does_not_cut_a_call_short(connect, proxy, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "leaderboard")
    board = connect(proxy.url, retry_for=0.4).board("b")
    board.snapshot()
    with gone(proxy):
        failure(board.snapshot)
        monkeypatch.setattr(outage, "FORGOTTEN_AFTER", 0)
        caplog.clear()
        failure(board.snapshot)
        assert retries(caplog)


def test_a_silent_server_leaves_only_the_first_write_in_doubt(connect, own):
    server = connect(f"{own.url}?socket_timeout=0.5", retry_for=10)
    board = server.board("b")
    board.submit("ana", 1)
    with topologies.frozen(own):
        retry_for(server, RETRY_FOR)
        assert [failure(board.submit, player, 1).uncertain for player in ("ana", "bo")] == [True, False]
        retry_for(server, 10)
    assert (board.submit("cy", 1).score, own.raw.zscore("b", "bo")) == (1, None)


@pytest.mark.parametrize("borrows", [False, True])
def test_threads_fail_while_one_probes(proxy, shared_server, borrows):
    with (
        redis.from_url(patient(proxy), protocol=2) as client,
        Server(**{"client": client} if borrows else {"url": patient(proxy)}, retry_for=RETRY_FOR) as server,
        ThreadPoolExecutor(40) as pool,
    ):
        board = server.board("b")
        board.submit("ana", 1)
        with gone(proxy):
            failure(board.snapshot), failure(board.snapshot)
        with topologies.frozen(shared_server):
            calls = [pool.submit(board.submit, f"p{n}", 1) for n in range(20)]
            calls += [pool.submit(server.submit_to, ["b"], f"q{n}", 1) for n in range(20)]
            until(lambda: sum(call.done() for call in calls) == 39)
        errors = [error for call in calls if (error := call.exception())]
        assert [(type(each), each.uncertain) for each in errors] == [(UnavailableError, False)] * 39
        assert shared_server.raw.zcard("b") == 2


async def settled(tasks, but):
    async with asyncio.timeout(20):
        while sum(not task.done() for task in tasks) > but:
            await asyncio.sleep(0.01)
    return [task for task in tasks if not task.done()]


async def after_an_outage(proxy):
    server = AsyncServer(patient(proxy), retry_for=RETRY_FOR)
    await server.board("b").submit("ana", 1)
    with gone(proxy):
        for _ in range(2):
            with pytest.raises(UnavailableError):
                await server.board("b").snapshot()
    return server


@pytest.mark.parametrize("first", [0, 1, 2], ids=["submit", "submit_to", "read"])
def test_tasks_and_their_queued_writes_fail_while_one_probes(proxy, shared_server, first):
    async def main():
        async with await after_an_outage(proxy) as server:
            board = server.board("b")
            kinds = lambda p: board.submit(p, 1), lambda p: server.submit_to(["b"], p, 1), lambda _: board.snapshot()
            with topologies.frozen(shared_server):
                tasks = [asyncio.create_task(kinds[n % 3](f"p{n}")) for n in range(first, first + 60)]
                (probe,) = await settled(tasks, but=1)
                tasks += [asyncio.create_task(kinds[n % 3](f"q{n}")) for n in range(60)]
                assert await settled(tasks, but=1) == [probe]
            await probe
            errors = [task.exception() for task in tasks if task is not probe]
            assert {(type(each), each.uncertain) for each in errors} == {(UnavailableError, False)}
            assert shared_server.raw.zcard("b") <= 2

    asyncio.run(main())


def test_a_burst_after_the_return_is_served_in_order(proxy, monkeypatch):
    monkeypatch.setattr(outage, "PROBE_WAIT", 20)

    async def main():
        async with await after_an_outage(proxy) as server:
            board = server.board("b")
            found = await asyncio.gather(
                *(board.submit("bo", 1) for _ in range(30)), *(board.snapshot() for _ in range(30))
            )
            assert [each.score for each in found[:30]] == list(range(1, 31))

    asyncio.run(main())


def test_a_cancelled_probe_makes_way(proxy, shared_server):
    async def main():
        async with await after_an_outage(proxy) as server:
            with topologies.frozen(shared_server):
                tasks = [asyncio.create_task(server.board("b").snapshot()) for _ in range(2)]
                (probe,) = await settled(tasks, but=1)
                probe.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
            assert await server.board("b").snapshot()

    asyncio.run(main())


@pytest.fixture
def board_after_an_outage(proxy):
    with Server(patient(proxy), retry_for=RETRY_FOR) as server:
        board = server.board("b")
        board.submit("ana", 1)
        with gone(proxy):
            failure(board.snapshot), failure(board.snapshot)
        yield board


def test_an_interrupted_probe_makes_way(board_after_an_outage, shared_server):
    def time_limit(*_):
        raise TimeoutError("the task's own")

    before = signal.signal(signal.SIGUSR1, time_limit)
    try:
        with topologies.frozen(shared_server):
            threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1]).start()
            with pytest.raises(TimeoutError, match="own"):
                board_after_an_outage.snapshot()
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert board_after_an_outage.snapshot()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_does_not_wait_for_its_parents_probe(board_after_an_outage, shared_server):
    board, (reading, writing) = board_after_an_outage, os.pipe()
    with ThreadPoolExecutor() as pool, topologies.frozen(shared_server):
        calls = [pool.submit(board.snapshot) for _ in range(2)]
        until(lambda: any(call.done() for call in calls))
        if not (child := os.fork()):
            try:
                os.read(reading, 1)
                os._exit(int(board.submit("ana", 1).score))
            finally:
                os._exit(1)
    os.write(writing, b"x")
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2
    os.close(reading), os.close(writing)


def test_with_no_retries_one_blip_fails_no_later_call(proxy, shared_server, monkeypatch):
    monkeypatch.setattr(outage, "BLIP", 20)
    monkeypatch.setattr(outage, "PROBE_WAIT", 0)
    with Server(patient(proxy), retry_for=0) as server, ThreadPoolExecutor(16) as pool:
        board = server.board("b")
        board.snapshot()
        with gone(proxy):
            failure(board.snapshot)
        with topologies.frozen(shared_server):
            calls = [pool.submit(board.submit, "ana", 1) for _ in range(16)]
            time.sleep(0.1)
        assert sorted(call.result().score for call in calls) == list(range(1, 17))


def test_a_busy_server_is_no_outage(own, caplog):
    caplog.set_level(logging.DEBUG, "leaderboard")
    own.raw.config_set("busy-reply-threshold", 1)
    with Server(own.url, retry_for=0) as server, ThreadPoolExecutor() as pool:
        board = server.board("b")
        board.snapshot()
        pool.submit(own.raw.eval, "while true do end", 0)
        try:
            with pytest.raises(UnavailableError, match="busy"):
                until(lambda: board.snapshot() is None)
            retry_for(server, 0.5)
            for _ in range(2):
                failure(board.snapshot)
                assert retries(caplog)
        finally:
            own.raw.script_kill()


def board_on(node):
    first, last = next(slots[:2] for slots in node.raw.execute_command("CLUSTER", "SLOTS") if slots[2][1] == node.port)
    return next(f"b{n}" for n in range(99) if first <= node.raw.execute_command("CLUSTER", "KEYSLOT", f"b{n}") <= last)


def test_on_a_cluster_a_dead_node_fails_only_its_own_boards(tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "leaderboard")
    with topologies.cluster(tmp_path, 2) as nodes, Server(nodes[0].url, retry_for=RETRY_FOR) as server:
        dead, alive = map(board_on, nodes)
        slot, heir = (nodes[1].raw.execute_command("CLUSTER", *words) for words in (("KEYSLOT", dead), ("MYID",)))
        server.submit_to([dead, alive], "ana", 1)
        nodes[0].process.stop()
        until(lambda: failure(server.board(dead).snapshot) and not retries(caplog))
        error = failure(server.submit_to, [dead, alive], "ana", 1)
        assert (list(error.results), list(error.failures), error.uncertain) == ([alive], [dead], False)
        assert (server.board(alive).submit("ana", 1).score, retries(caplog)) == (3, 0)
        nodes[1].raw.execute_command("CLUSTER", "SETSLOT", slot, "NODE", heir)
        assert server.board(dead).submit("bo", 5).score == 5


@pytest.mark.long
def test_a_cluster_that_is_down_or_gone_is_an_outage(tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "leaderboard")
    with (
        topologies.cluster(tmp_path, settings=lambda _: {"cluster_node_timeout": 1000}) as nodes,
        Server(nodes[0].url, retry_for=1) as server,
    ):
        board = server.board(board_on(nodes[1]))
        board.submit("ana", 1)
        with topologies.frozen(nodes[2]):
            until(lambda: "cluster_state:fail" in nodes[1].raw.execute_command("CLUSTER", "INFO"))
            until(lambda: failure(board.snapshot) and not retries(caplog))
        until(lambda: all("cluster_state:ok" in each.raw.execute_command("CLUSTER", "INFO") for each in nodes))
        assert board.snapshot()
        for node in nodes:
            node.process.stop()
        until(lambda: failure(board.snapshot) and not retries(caplog))


@pytest.mark.long
def test_a_failover_that_outlasts_retry_for_is_found(connect, tmp_path):
    with topologies.sentinel_group(tmp_path) as (url, primary, replica):
        server = connect(url)
        board = server.board("b")
        board.submit("ana", 1)
        retry_for(server, RETRY_FOR)
        primary.process.stop()
        failure(board.snapshot)

        def top():
            try:
                return board.snapshot()
            except UnavailableError:
                return None

        assert until(top, 60).rows[0].player == "ana"
        assert topologies.is_primary(replica)
