"""A backend's calls on a cluster, behind a sharded proxy, and with the least permissions."""

import pytest

from leaderboard import UnavailableError
from tests.support import topologies
from tests.support.clients import calls
from tests.support.proxy import LimitedProxy
from tests.support.servers import add_user, turn_season

RULES = {"leagues": ["low", "high"], "every": "1h", "promote": 1, "cohort": 2, "history": "all", "ties": "first"}
NAMES = [f"board{n}" for n in range(9)]


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    with topologies.cluster(tmp_path_factory.mktemp("cluster")) as nodes:
        yield nodes


def the_whole_job(server, raws):
    game = server.game("arena", rules=RULES)
    for player in ("guest", "bo", "cy"):
        results = server.submit_to([game, *NAMES], player, 1, id="m1", profile={"username": player})
    assert (len(results), results["arena"].cohort) == (10, 2)
    assert game.rename("guest", "ana")
    assert game.cohort_of("ana").get_top() == [("ana", 1), ("bo", 1)]
    assert (game.histogram(1)[0].count, game.score_at_percentile(50), game.count_between(0, 1)) == (3, 1, 3)
    game.ban("cy")
    assert game.bans() == ["cy"]
    turn_season(next(raw for raw in raws if raw.keys("ranktop:{arena}:rules")), "arena")
    claim = game.claim_season("payout")
    assert [move.player for move in claim.board.moves()] == ["ana"]
    claim.done()
    assert list(server.erase("bo", boards="*").boards) == ["arena", *NAMES]
    assert server.erase("bo", boards="*").boards == {}
    for name in server.names():
        server.board(name).delete()


def test_on_a_cluster(connect, nodes):
    the_whole_job(connect(nodes[0].url), [node.raw for node in nodes])
    assert all(calls(node.raw, "evalsha") for node in nodes)


def test_behind_a_sharded_proxy(connect, shared_server, raw):
    with LimitedProxy(shared_server.port, cross_slot="CROSSSLOT Keys in request don't hash to the same slot") as proxy:
        the_whole_job(connect(proxy.url), [raw])


def test_with_the_manuals_acl(connect, url, raw):
    the_whole_job(connect(add_user(raw, url, "writer")), [raw])


def test_a_node_that_is_down_fails_only_its_own_boards(connect, nodes):
    server = connect(f"{nodes[0].url}?socket_timeout=0.2", retry_for=0)
    server.submit_to(NAMES, "ana", 1)
    stalled = set(nodes[1].raw.keys("board?"))
    nodes[1].raw.client_pause(1000)
    with pytest.raises(UnavailableError) as caught:
        server.submit_to(NAMES, "ana", 1)
    assert (set(caught.value.failures), set(caught.value.results)) == (stalled, set(NAMES) - stalled)
    assert 0 < len(stalled) < len(NAMES)
    for node in nodes:
        node.raw.flushall()
