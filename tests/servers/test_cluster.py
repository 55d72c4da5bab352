import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis
import redis.asyncio
from redis.crc import key_slot

from leaderboard import (
    AsyncLeaderboard,
    AsyncServer,
    BannedError,
    InvalidInputError,
    Leaderboard,
    Match,
    MatchRow,
    Server,
    UnavailableError,
)
from leaderboard.transport.address import Address
from leaderboard.transport.blocking import BlockingTransport, run
from tests.support import topologies
from tests.support.clients import calls, client_for, connections, library_of
from tests.support.load import total, verified_load
from tests.support.servers import until
from tests.support.viewer import watching


@pytest.fixture(scope="module")
def all_nodes(tmp_path_factory):
    with topologies.cluster(tmp_path_factory.mktemp("cluster")) as nodes:
        yield nodes


@pytest.fixture
def nodes(all_nodes):
    yield all_nodes
    with Server(all_nodes[0].url) as server:
        for name in server.names():
            server.board(name).delete()
    for node in all_nodes:
        left = [key for key in node.raw.scan_iter() if not key.startswith("ranktop:profile:")]
        assert not [key for key in left if not key.endswith(":deleted")]


def test_health_sums_the_primaries_and_keys_are_measured_on_their_own_node(connect, nodes):
    server = connect(nodes[0].url)
    health = server.health()
    assert (health.primaries, health.replicas) == (len(nodes), 0)
    assert health.memory > 2 * min(node.raw.info("memory")["used_memory"] for node in nodes)
    for name in ("a", "b", "c"):
        server.board(name).submit("ana", 1)
        assert server.board(name).stored_keys()[0].memory > 0


def test_boards_spread_and_are_all_found(connect, nodes):
    server, names = connect(nodes[1].url), [*(f"board{n}" for n in range(12)), "{tag}:scores", "a/b", "open{"]
    for n, name in enumerate(names):
        board = server.board(name)
        board.create(ties="first", every="day" if n % 2 else None)
        with board.events() as events:
            board.submit(f"p{n}", n, id=1, profile={"username": name})
            assert events.get(10).player == f"p{n}"
        board.submit_many([("x", -1)])
        board.ban("x")
        board.set_expiry(600)
        assert [entry.profile for entry in board.page(profiles=True)] == [{"username": name}]
    assert [(each.name, each.size) for each in server.boards()] == [(name, 1) for name in sorted(names)]
    assert all(node.raw.keys("*rules") for node in nodes)
    assert list(server.board("board3").search("BOARD3")) == [Match("p3", "board3")]


@pytest.mark.parametrize("name", ["table", "{eu}:table"])
def test_a_table_keeps_its_side_keys_in_its_slot(connect, nodes, name):
    board = connect(nodes[1].url).board(name)
    board.create(matches=(3, 1, 0), rounds="all", ties="dense")
    board.replace([MatchRow("a", 1, "b", 0, 1)])
    board.submit_match("a", 0, "b", 2, round=2)
    board.create(tiebreak=["against"], ties="first")
    assert [(entry.player, entry.rounds) for entry in board.page()] == [
        ("a", {"1": 3, "2": 0}),
        ("b", {"1": 0, "2": 3}),
    ]


@pytest.mark.parametrize("name", ["a}b", "{}x", "}{"])
def test_braces_that_defeat_the_hash_tag_are_refused(connect, nodes, name):
    with pytest.raises(InvalidInputError, match="hash tag"):
        connect(nodes[0].url).board(name).submit("a", 1)


def test_a_merge_across_slots(ranktop, nodes):
    for arguments in ("submit x a 10", "submit x b 1", "submit y b 4", "merge z x y --weights 1,3"):
        ranktop(*arguments.split(), "--url", nodes[0].url)
    assert ranktop("export", "z", "--url", nodes[2].url).stdout.split() == ["rank,player,score", "1,b,13", "2,a,10"]


def test_a_cluster_client_that_the_caller_passes_in(nodes):
    with redis.RedisCluster("127.0.0.1", nodes[0].port, decode_responses=True) as client:
        assert Leaderboard("mine", client=client).update_score("a", 2) == 2
        assert Server(client=client).names() == ["mine"]


async def test_a_slot_that_moves_under_load_costs_no_score(nodes):
    with Server(nodes[0].url) as server, verified_load(nodes[0].url, "--rate", 1500, "--players", 60):
        board = server.board("demo")
        until(board.size)
        async with watching("demo", at=nodes[1].url) as viewer:
            for _ in range(4):
                await asyncio.to_thread(topologies.move_slot, nodes, "demo")
                moved = total(board)
                await viewer.until(lambda moved=moved: total(board) > moved)
            await viewer.sees("● live", "updates/s")


def test_a_subscription_follows_its_slot_and_leaves_the_others(connect, request, nodes, monkeypatch):
    monkeypatch.setattr("leaderboard.transport.subscriber.CHECK_SERVER_EVERY", 0.02)
    names = (f"{library_of(request).__name__}{n}" for n in range(100))
    on_first_node = (name for name in names if key_slot(name.encode()) < topologies.SLOTS // 3)
    server = connect(nodes[0].url)
    moves, stays = server.board(next(on_first_node)), server.board(next(on_first_node))
    nodes[0].raw.zadd(moves.name, {"a": 1})
    with moves.events() as moved, stays.events() as stayed:
        topologies.move_slot(nodes, moves.name)
        assert moved.get(10).type == "gap"
        assert nodes[1].raw.pubsub_channels() == [f"ranktop:events:0:{moves.name}"]
        assert (moves.update_score("a", 1), stays.update_score("a", 5)) == (moved.get(10).score, stayed.get(10).score)


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_cluster_client_that_the_application_uses_on_another_loop(nodes):
    client = client_for(redis.asyncio, nodes[0].url, cluster=True)
    with asyncio.Runner() as theirs:
        theirs.run(client.zscore("scores", "a"))
        assert asyncio.run(AsyncLeaderboard("scores", client=client).update_score("a", 1)) == 1
        assert theirs.run(client.zscore("scores", "a")) == 1
        theirs.run(client.aclose())


async def test_concurrent_first_calls_leave_no_connections(nodes):
    def clients():
        return sum(node.raw.info("clients")["connected_clients"] for node in nodes)

    before = clients()
    async with AsyncLeaderboard(url=nodes[0].url) as board:
        assert await asyncio.gather(*(board.size() for _ in range(300))) == [0] * 300
    until(lambda: clients() <= before)


def test_a_profile_follows_only_a_score_that_counts(connect, nodes):
    board = connect(nodes[0].url).board("scores")
    for username in ("new", "repeat"):
        board.submit("zed", 1, id=1, profile={"username": username})
    board.ban("zed")
    with pytest.raises(BannedError):
        board.submit("zed", 1, profile={"username": "banned"})
    assert board.profile("zed") == {"username": "new"}


@pytest.mark.parametrize("lent", [False, True])
def test_one_server_object_for_many_threads_loops_and_subscriptions(nodes, lent):
    options, names = {"max_connections": 2, "client_name": f"lent-{lent}"}, [f"b{n}" for n in range(12)]

    def where(library):
        if lent:
            return {"client": client_for(library, nodes[0].url, cluster=True, **options)}
        return {"url": f"{nodes[0].url}?max_connections=2&client_name=lent-False"}

    def open_now():
        return [connections(node.raw, options["client_name"]) for node in nodes]

    async def play():
        subscriptions = [async_server.board(name).events() for name in names]
        await asyncio.gather(*(each.open() for each in subscriptions))
        await asyncio.gather(*(async_server.board(name).submit("a", 1) for name in names))
        assert [sum(each["sub"] != "0" for each in node) for node in open_now()] == [1, 1, 1]
        return [(await each.get(10)).score for each in subscriptions]

    arguments = where(redis.asyncio)
    async_server = AsyncServer(**arguments, retry_for=0)
    assert [asyncio.run(play()) for _ in range(3)] == [[total] * 12 for total in (1, 2, 3)]
    until(lambda: not any(open_now()))
    if lent:
        asyncio.run(arguments["client"].aclose())
    with Server(**where(redis), retry_for=0) as server, ThreadPoolExecutor(60) as threads:
        assert list(threads.map(lambda n: server.board(names[n % 12]).update_score(n, n), range(240))) == [*range(240)]
        assert all(1 <= len(node) <= 2 for node in open_now())
        with server.board("b0").events() as events:
            assert server.board("b0").update_score("a", 1) == events.get(10).score == 4


def test_waiting_follows_the_slot(tmp_path):
    with (
        topologies.cluster(tmp_path) as nodes,
        topologies.cluster_replica(tmp_path, nodes) as (master, replica),
        asyncio.Runner() as runner,
    ):
        lent = client_for(redis.asyncio, master.url, cluster=True)
        default = [AsyncServer(master.url), AsyncServer(client=lent), Server(master.url)]
        default.append(Server(client=client_for(redis, master.url, cluster=True)))
        strict = [kind(f"{master.url}?replicas=1&socket_timeout=1.2") for kind in (AsyncServer, Server)]

        def add_one(server):
            total = server.board("demo").update_score("a", 1)
            return runner.run(total) if asyncio.iscoroutine(total) else total

        for count, server in enumerate(default + strict, 1):
            waits = calls(master.raw, "wait")
            assert add_one(server) == replica.raw.pipeline(False).readonly().zscore("demo", "a").execute()[1] == count
            assert calls(master.raw, "wait") > waits
        transport, waits = BlockingTransport(Address.parse(master.url), None, 15), calls(master.raw, "wait")
        run(transport.write([("HSET", b"key%d" % n, "field", n) for n in range(30)]))
        assert [len(node.raw.keys("key*")) > 0 for node in (*nodes, replica)] == [True] * 4
        assert calls(master.raw, "wait") > waits
        assert run(transport.info("server", b"demo"))["tcp_port"] == str(master.port)
        # The next node has no replica.
        topologies.move_slot(nodes, "demo")
        assert [add_one(server) for server in default] == [7, 8, 9, 10]
        assert calls(nodes[1].raw, "wait") == 0
        for server in strict:
            server.retry_for = 0
            with pytest.raises(UnavailableError, match="WAIT gave 0") as caught:
                add_one(server)
            assert caught.value.uncertain
        runner.run(lent.aclose())


@pytest.fixture
def pair(tmp_path):
    """The master that holds the slot of "demo", and its replica."""
    with topologies.cluster(tmp_path) as nodes, topologies.cluster_replica(tmp_path, nodes) as pair:
        yield pair


async def test_everything_follows_a_master_that_is_replaced(ranktop, pair):
    master, replica = pair
    ranktop("simulate", "--updates", 500, "--rate", 0, "--url", master.url)
    with Server(master.url) as server:
        async with AsyncServer(master.url) as lister, watching("demo", at=master.url) as viewer:
            assert server.names() == await lister.names() == ["demo"]
            await viewer.sees("● live", "Top ")
            master.process.stop()
            await viewer.sees("reconnecting")
            replica.raw.execute_command("CLUSTER", "FAILOVER", "TAKEOVER")
            assert server.names() == await lister.names() == ["demo"]
            server.board("demo").submit("latecomer", 10**6, league="gold")
            await viewer.sees("● live", "latecomer")


def test_a_subscription_outlives_its_node(connect, pair):
    master, replica = pair
    board = connect(master.url).board("demo")
    with board.events() as events:
        assert master.raw.pubsub_channels()
        master.process.stop()
        replica.raw.execute_command("CLUSTER", "FAILOVER", "TAKEOVER")
        assert events.get(30).type == "gap"
        board.submit("a", 1)
        assert events.get(10).player == "a"


def test_history_windows_and_a_freeze_stay_in_one_slot(connect, nodes):
    board = connect(nodes[0].url).board("steps", rules={"every": "day", "span": 3, "history": 5, "ties": "first"})
    board.submit_many([("ana", 1)] * 9)
    board.freeze()
    board.submit("bo", 2)
    board.submit("bo", 20, at="yesterday")
    board.void(board.last_write())
    assert (board.reveal().score, board.standings(at="now")) == (2, board.page())


def test_dumps_and_bulk_work(nodes):
    with Server(nodes[0].url) as server:
        game = server.board("arena", rules={"leagues": ["low", "high"], "every": "day", "history": "all"})
        game.submit("ana", 1, profile={"username": "Ana"})
        lines = list(server.dump(["arena"]))
        game.delete_profile("ana")
        server.restore(lines, rename="other")
        assert server.board("other").page(profiles=True)[0].profile == {"username": "Ana"}
        assert (
            server.board("large").replace((f"p{n}", n) for n in range(10_000)).applied == server.board("large").size()
        )
        assert next(server.board("other").rankings()).players == ["ana"]
        game.delete_profile("ana")


async def test_the_overview_finds_the_hot_set_on_any_node(nodes):
    with redis.RedisCluster.from_url(nodes[0].url) as other_program:
        names = [f"lb:{n}" for n in range(12)]
        for name in names:
            other_program.zadd(name, {"top": 10**6, "a": 3, "b": 2, "last": -(10**6)})
        async with watching(at=nodes[0].url) as viewer:
            await viewer.sees("Boards 12")
            # Neither the leader nor the median changes, so only the nodes' reports can show these writes.
            await viewer.until(
                lambda: all(other_program.zincrby(n, 1, "last") for n in names) and viewer.text().count("~") > 12
            )
