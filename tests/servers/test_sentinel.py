import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from leaderboard import AsyncServer, Server, UnavailableError
from tests.support import topologies
from tests.support.clients import client_for
from tests.support.load import total, verified_load
from tests.support.servers import running, until
from tests.support.viewer import watching


async def test_a_failover_loses_and_doubles_nothing(tmp_path):
    with topologies.sentinel_group(tmp_path) as (url, primary, replica), Server(url, retry_for=60) as server:
        board = server.board("demo")
        with running(tmp_path / "spare") as spare, verified_load(url, "--rate", 500):
            until(board.size)
            async with watching("demo", at=url) as viewer:
                await viewer.sees("● live", "Top ")
                primary.process.stop()
                await viewer.sees("reconnecting")
                await viewer.until(lambda: topologies.is_primary(replica))
                spare.raw.replicaof("127.0.0.1", replica.port)
                before = total(board)
                await viewer.until(lambda: total(board) > before + 5000)
                await viewer.sees("● live", "updates/s")


@pytest.mark.parametrize("replicas", [1, 2])
def test_a_planned_failover_loses_nothing_though_the_old_primary_still_takes_writes(tmp_path, replicas):
    with topologies.sentinel_group(tmp_path, replicas) as (url, _, replica, *_), ThreadPoolExecutor(4) as threads:
        replica.raw.config_set("repl-diskless-sync-delay", 0)
        lent, lent_async = client_for(redis, url), client_for(redis.asyncio, url)
        boards = [Server(url).board("a"), Server(client=lent).board("b")]
        boards += [AsyncServer(url).board("c"), AsyncServer(client=lent_async).board("d")]
        idle, early = client_for(redis, url), client_for(redis, url)
        assert idle.ping() == early.ping()
        counts, goal = dict.fromkeys("abcd", 0), {}

        async def play(board):
            while counts[board.name] < goal.get(board.name, 10**9):
                total = board.update_score("ana", 1)
                counts[board.name] += 1
                assert (await total if asyncio.iscoroutine(total) else total) == counts[board.name]
                await asyncio.sleep(0.002)

        players = [threads.submit(asyncio.run, play(board)) for board in boards]
        try:
            until(lambda: min(counts.values()) > 5)
            lent.connection_pool.sentinel_manager.sentinels[0].execute_command("SENTINEL", "FAILOVER", "boards")
            until(lambda: topologies.is_primary(replica))
            # With two replicas, the old primary still has one that can confirm this board's first write.
            counts["f"] = Server(client=early).board("f").update_score("ana", 1)
        finally:
            goal |= {name: count + 50 for name, count in counts.items()}
        for player in players:
            player.result()
        # This client's connection still leads to the old primary, and a new board has never seen the replica.
        counts["e"] = Server(client=idle).board("e").update_score("ana", 1)
        with topologies.patient(replica) as client:
            assert {name: client.zscore(name, "ana") for name in counts} == counts


def test_a_replica_that_came_and_was_promoted_while_the_writer_was_idle(tmp_path, monkeypatch):
    monkeypatch.setattr("leaderboard.transport.node.CHECK_EVERY", 0)
    with topologies.sentinel_group(tmp_path) as (url, primary, replica), Server(url) as server:
        sentinel = client_for(redis, url).connection_pool.sentinel_manager.sentinels[0]
        replica.raw.replicaof("NO", "ONE")
        server.board("scores").submit("ana", 1)
        topologies.replicate(primary, replica)
        sentinel.execute_command("SENTINEL", "FAILOVER", "boards")
        until(lambda: topologies.is_primary(replica))
        with topologies.patient(replica) as client:
            assert server.board("scores").update_score("ana", 1) == client.zscore("scores", "ana") == 2


@pytest.fixture(scope="module")
def group(tmp_path_factory):
    """The URL of a group that never fails over."""
    with topologies.sentinel_group(tmp_path_factory.mktemp("group")) as (url, *_):
        yield url


def test_a_first_write_leaves_the_connections_of_a_callers_client(group):
    client = client_for(redis, group)
    before = client.client_id()
    Server(client=client).board("kept").submit("ana", 1)
    assert client.client_id() == before


def test_a_callers_client_serves_a_second_event_loop(group):
    board = AsyncServer(client=client_for(redis.asyncio, group), retry_for=0).board("loops")

    async def play():
        async with board.events() as events:
            return await board.update_score("ana", 1), (await events.get(10)).score

    with asyncio.Runner() as first, asyncio.Runner() as second:
        assert [runner.run(play()) for runner in (first, second, first)] == [(1, 1), (2, 2), (3, 3)]


def test_a_cluster_without_replicas_confirms_nothing(connect, tmp_path):
    with topologies.cluster(tmp_path, masters=1) as (node,):
        with pytest.raises(UnavailableError, match="WAIT gave 0"):
            connect(f"{node.url}?replicas=1", retry_for=1.5).board("scores").submit("a", 10)
        assert node.raw.zscore("scores", "a") == 10


def test_a_write_that_no_replica_confirms_is_uncertain_and_counts_once(connect, url, raw):
    with pytest.raises(UnavailableError, match="replicas") as caught:
        connect(f"{url}?replicas=1", retry_for=1.5).board("scores").submit("a", 10)
    assert (caught.value.uncertain, raw.zscore("scores", "a")) == (True, 10)
