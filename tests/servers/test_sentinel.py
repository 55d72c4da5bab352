import pytest

from leaderboard import Server, UnavailableError
from tests.support import topologies
from tests.support.load import total, verified_load
from tests.support.servers import running, until
from tests.support.viewer import watching


async def test_a_failover_loses_and_doubles_nothing_when_replicas_confirm(tmp_path):
    with topologies.sentinel_group(tmp_path) as (url, primary, replica), Server(url, retry_for=60) as server:
        board = server.board("demo")
        with running(tmp_path / "spare") as spare, verified_load(f"{url}?replicas=1", "--rate", 500):
            until(board.size)
            async with watching("demo", at=url) as viewer:
                await viewer.sees("● live", "Top ")
                primary.process.stop()
                await viewer.sees("reconnecting")
                await viewer.until(lambda: replica.raw.info("replication")["role"] == "master")
                spare.raw.replicaof("127.0.0.1", replica.port)
                before = total(board)
                await viewer.until(lambda: total(board) > before + 5000)
                await viewer.sees("● live", "updates/s")


def test_a_cluster_without_replicas_confirms_nothing(connect, tmp_path):
    with topologies.cluster(tmp_path, masters=1) as (node,):
        with pytest.raises(UnavailableError, match="WAIT gave 0"):
            connect(f"{node.url}?replicas=1", retry_for=1.5).board("scores").submit("a", 10)
        assert node.raw.zscore("scores", "a") == 10


def test_a_write_that_no_replica_confirms_is_uncertain_and_counts_once(connect, url, raw):
    with pytest.raises(UnavailableError, match="replicas") as caught:
        connect(f"{url}?replicas=1", retry_for=1.5).board("scores").submit("a", 10)
    assert (caught.value.uncertain, raw.zscore("scores", "a")) == (True, 10)
