"""Writes that wait for a replica, and a primary that is replaced behind one address."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from leaderboard import Server, ServerRefusedError, UnavailableError
from leaderboard.transport.address import Address
from leaderboard.transport.blocking import BlockingTransport, run
from tests.support import topologies
from tests.support.clients import calls, client_for, library_of
from tests.support.proxy import LimitedProxy, Proxy
from tests.support.servers import running, until

FIRST_RELEASE_WRITER = """~* &ranktop:events:* +@read +evalsha_ro +eval_ro +time +subscribe +evalsha +eval +publish
    +@sortedset +@hash +@set +set +unlink +rename +pexpire +pexpireat +persist +select +wait +cluster|slots +command
    +asking"""


@pytest.fixture(scope="module")
def shared_pair(tmp_path_factory):
    with topologies.replicated(tmp_path_factory.mktemp("pair")) as pair:
        yield pair


@pytest.fixture
def primary(shared_pair):
    shared_pair[0].raw.flushall()
    shared_pair[0].raw.config_resetstat()
    return shared_pair[0]


@pytest.fixture
def replica(shared_pair):
    return shared_pair[1]


@pytest.fixture
def own_pair(tmp_path):
    with topologies.replicated(tmp_path) as pair:
        yield pair


def waits_for_the_replica(primary, replica, write):
    """The replica is frozen until the primary shows a client that waits for it."""
    returned = threading.Event()

    def thaw_when_waited_for():
        until(lambda: returned.is_set() or primary.raw.info("clients")["blocked_clients"])
        waited = not returned.is_set()
        thaw()
        return waited

    with topologies.frozen(replica) as thaw, ThreadPoolExecutor(1) as threads:
        watcher = threads.submit(thaw_when_waited_for)
        try:
            write()
        finally:
            returned.set()
        return watcher.result()


@pytest.mark.parametrize("lent", [False, True])
def test_every_write_waits_by_default(connect, request, primary, replica, lent):
    server = connect(client=client_for(library_of(request), primary.url)) if lent else connect(primary.url)
    board = server.board("scores")
    for write in (lambda: board.submit("a", 1), lambda: board.submit_many([("a", 2)]), lambda: board.ban("b")):
        assert waits_for_the_replica(primary, replica, write)
    assert replica.raw.zscore("scores", "a") == 3
    assert not waits_for_the_replica(primary, replica, board.page)


def test_replicas_0_opts_out(connect, primary, replica):
    board = connect(f"{primary.url}?replicas=0").board("scores")
    assert not waits_for_the_replica(primary, replica, lambda: board.submit("a", 1))


def test_plain_writes_can_wait_too(primary, replica):
    transport = BlockingTransport(Address.parse(primary.url), None, 15)
    assert waits_for_the_replica(primary, replica, lambda: run(transport.write([("HSET", b"h", "a", 1)])))
    assert replica.raw.hgetall("h") == {"a": "1"}
    assert run(transport.info("memory", b"h"))["maxmemory_policy"] == "noeviction"


def test_a_server_with_no_replica_is_only_asked_now_and_then(board, raw, monkeypatch):
    monkeypatch.setattr("leaderboard.transport.node.CHECK_EVERY", 1000)
    raw.config_resetstat()
    for _ in range(3):
        board.submit("a", 1)
    before = calls(raw, "info")
    for _ in range(50):
        board.submit("a", 1)
    assert (calls(raw, "info") - before, calls(raw, "wait")) == (1, 0)


def test_a_replica_that_comes_and_then_dies(connect, tmp_path):
    with running(tmp_path / "a") as primary:
        board = connect(primary.url, retry_for=0).board("scores")
        total = board.update_score("a", 1)
        with running(tmp_path / "b") as replica:
            topologies.replicate(primary, replica)
            primary.raw.config_resetstat()
            while not calls(primary.raw, "wait"):
                total += 1
                assert board.update_score("a", 1) == total
        assert board.update_score("a", 1) == total + 1
        waits = calls(primary.raw, "wait")
        assert (board.update_score("a", 1), calls(primary.raw, "wait")) == (total + 2, waits)


def test_a_write_waits_for_every_replica_and_goes_on_with_those_that_remain(own_pair, tmp_path, monkeypatch):
    monkeypatch.setattr("leaderboard.transport.node.CHECK_EVERY", 0)
    primary, first = own_pair
    with Server(primary.url, retry_for=0) as server:
        board = server.board("scores")
        board.submit("a", 1)
        with running(tmp_path / "c") as second:
            topologies.replicate(primary, second)
            for replica in (second, first):
                assert waits_for_the_replica(primary, replica, lambda: board.submit("a", 1))
        assert board.update_score("a", 1) == first.raw.zscore("scores", "a") == 4
        assert waits_for_the_replica(primary, first, lambda: board.submit("a", 1))


def test_a_replica_that_is_loading_stops_no_write(tmp_path, monkeypatch):
    monkeypatch.setattr("leaderboard.transport.node.CHECK_EVERY", 0)
    # The replica answers clients, and tells its primary that it is alive, after each kilobyte that it loads.
    slowly = {"key_load_delay": 50_000, "loading_process_events_interval_bytes": 1024}
    with (
        running(tmp_path / "a", repl_diskless_sync_delay=0, rdbcompression="no") as primary,
        running(tmp_path / "b", **slowly) as replica,
        Server(primary.url, retry_for=0) as server,
    ):
        primary.raw.mset({f"filler:{n}": "x" * 1024 for n in range(1000)})
        replica.raw.replicaof("127.0.0.1", primary.port)
        until(lambda: topologies.online_replicas(primary) and replica.raw.info("persistence")["loading"])
        board = server.board("scores")
        try:
            assert [board.update_score("a", 1) for _ in range(5)] == [1, 2, 3, 4, 5]
            assert (calls(primary.raw, "wait"), replica.raw.info("persistence")["loading"]) == (1, 1)
        finally:
            replica.raw.config_set("key-load-delay", 0)
        until(lambda: primary.raw.info("replication")["slave0"]["offset"])
        assert waits_for_the_replica(primary, replica, lambda: board.submit("a", 1))


def test_a_replica_that_goes_silent_is_given_up(own_pair):
    primary, replica = own_pair
    with Server(primary.url, retry_for=0) as server:
        board = server.board("scores")
        board.submit("a", 1)
        with topologies.frozen(replica):
            assert board.update_score("a", 1) == 2
            waits = calls(primary.raw, "wait")
            assert (board.update_score("a", 1), calls(primary.raw, "wait")) == (3, waits)
        assert waits > 1


@pytest.mark.parametrize("absent", ["INFO", "WAIT"])
def test_without_info_or_wait_there_is_one_log_line(connect, primary, caplog, absent):
    with LimitedProxy(primary.port, absent=[absent]) as proxy:
        board = connect(proxy.url, retry_for=0).board("scores")
        assert [board.update_score("a", 1) for _ in range(5)] == [1, 2, 3, 4, 5]
    assert [(each.name, f"not allow {absent}" in each.message) for each in caplog.records] == [("leaderboard", True)]
    assert len(proxy.refused) <= 2


def test_without_wait_a_number_of_replicas_still_fails(connect, primary):
    with LimitedProxy(primary.port, absent=["WAIT"]) as proxy, pytest.raises(UnavailableError, match="WAIT") as caught:
        connect(f"{proxy.url}?replicas=1", retry_for=0).board("scores").submit("a", 1)
    assert caught.value.uncertain


def test_info_is_none_where_it_is_absent(primary, caplog):
    with LimitedProxy(primary.port, absent=["INFO"]) as proxy:
        transport = BlockingTransport(Address.parse(proxy.url), None, 15)
        assert [run(transport.info("memory", b"key")) for _ in range(2)] == [None, None]
        run(transport.write([("HSET", b"h", "a", 1)]))
    assert (len(caplog.records), proxy.refused) == (1, ["INFO"])


def test_the_first_releases_acl_still_works(connect, primary, replica, caplog):
    primary.raw.execute_command("ACL", "SETUSER", "old", "reset", "on", ">hunter2", *FIRST_RELEASE_WRITER.split())
    url = primary.url.replace("//", "//old:hunter2@")
    server = connect(url)
    with server.board("scores").events() as events:
        for name in ("one", "two"):
            server.board(name).events().close()
        for total in (1, 2):
            assert server.board("scores").update_score("a", 1) == events.get(10).score == total
    assert sorted(record.args[1] for record in caplog.records) == ["INFO", "UNSUBSCRIBE"]
    assert waits_for_the_replica(primary, replica, lambda: connect(f"{url}?replicas=1").board("scores").submit("a", 1))


@pytest.mark.parametrize("lent", [False, True])
def test_an_address_that_moves_to_a_new_primary(connect, request, tmp_path, lent):
    with running(tmp_path / "a") as old, running(tmp_path / "b") as new, Proxy(old.port) as name:
        where = {"client": client_for(library_of(request), name.url)} if lent else {"url": name.url}
        board = connect(**where, retry_for=0).board("scores")
        board.submit("a", 1)
        old.raw.replicaof("127.0.0.1", new.port)
        name.target = new.port
        assert board.update_score("b", 5) == new.raw.zscore("scores", "b") == 5


def test_an_address_that_moves_a_little_late(connect, tmp_path):
    with running(tmp_path / "a") as old, running(tmp_path / "b") as new, Proxy(old.port) as name:
        board = connect(name.url).board("scores")
        board.submit("a", 1)
        old.raw.replicaof("127.0.0.1", new.port)
        attempts = iter(range(7))
        name.fate = lambda: (next(attempts, None) == 6 and setattr(name, "target", new.port)) or None
        assert board.update_score("b", 5) == new.raw.zscore("scores", "b") == 5


def test_an_address_that_moves_while_the_old_primary_still_takes_writes(own_pair):
    old, new = own_pair
    with Proxy(old.port) as name, Server(name.url) as server:
        server.board("scores").submit("a", 1)
        new.raw.replicaof("NO", "ONE")
        name.target = new.port
        assert server.board("scores").update_score("a", 1) == new.raw.zscore("scores", "a") == 2


@pytest.mark.parametrize("lent", [False, True])
def test_a_reader_follows_an_address_that_moves_while_the_old_server_lives(
    connect, request, tmp_path, monkeypatch, lent
):
    monkeypatch.setattr("leaderboard.transport.subscriber.CHECK_SERVER_EVERY", 0.02)
    with running(tmp_path / "a") as old, running(tmp_path / "b") as new, Proxy(old.port) as name:
        where = {"client": client_for(library_of(request), name.url)} if lent else {"url": name.url}
        board, writer = connect(**where).board("scores"), connect(new.url).board("scores")
        with board.events() as events:
            assert events.get(0.1) is None
            writer.submit("a", 1)
            name.target = new.port
            assert (events.get(10).type, board.get_score("a")) == ("gap", 1)
            assert writer.update_score("a", 1) == events.get(10).score


def test_the_address_of_a_replica_is_refused_with_no_pause(connect, replica, monkeypatch):
    monkeypatch.setattr("leaderboard.transport.retry.Backoff.next_pause", lambda _: pytest.fail("it paused"))
    with pytest.raises(ServerRefusedError, match="read-only replica"):
        connect(replica.url).board("scores").submit("a", 1)
