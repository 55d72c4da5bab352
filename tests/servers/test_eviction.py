"""Servers that evict keys when they are full, as most managed ones do."""

import logging

import pytest

from leaderboard import Server
from tests.support.servers import running


@pytest.mark.parametrize("policy", ["volatile-lru", "volatile-ttl"])
def test_a_volatile_policy_evicts_nothing_of_a_board_in_play(tmp_path, policy):
    with running(tmp_path, maxmemory="4mb", maxmemory_policy=policy) as full, Server(full.url) as server:
        game = server.game("arena")
        game.create(leagues=["low", "high"], every="day", keep=2, promote=1, ties="first")
        game.submit_many({"ana": 1, "cheat": 9}, id="batch")
        game.ban("cheat")
        game.submit("ana", 5, id="match")
        server.board("plain").submit("ana", 5, id="match")
        keys = set(full.raw.keys())
        # These are newer and expire later, so under either policy any of ours with a TTL would go first.
        for n in range(1000):
            full.raw.set(f"cache:{n}", "x" * 20_000, ex=10**8)
        assert full.raw.info("stats")["evicted_keys"] > 500
        assert keys <= set(full.raw.keys())
        assert [each.submit("ana", 5, id="match").duplicate for each in (game, server.board("plain"))] == [True] * 2
        assert game.get_top() == [("ana", 6)]


@pytest.mark.parametrize(
    ("policy", "limit", "warnings"), [("allkeys-lru", "1gb", 1), ("allkeys-lru", 0, 0), ("volatile-lru", "1gb", 0)]
)
def test_create_warns_once_where_any_key_may_go(connect, tmp_path, caplog, policy, limit, warnings):
    with running(tmp_path, maxmemory=limit, maxmemory_policy=policy) as each:
        server = connect(each.url)
        for name in ("a", "b"):
            server.board(name).create(order="asc")
        assert server.board("a").check_eviction() == bool(warnings)
    logged = [text for name, level, text in caplog.record_tuples if (name, level) == ("leaderboard", logging.WARNING)]
    assert ["maxmemory-policy allkeys-lru" in text for text in logged] == [True] * warnings


def test_so_does_each_command_that_writes_scores(ranktop, tmp_path):
    with running(tmp_path, maxmemory="1gb", maxmemory_policy="allkeys-lfu") as each:
        for command in ("create a", "submit a ana 1", "import b", "merge c a b", "simulate --updates 10"):
            done = ranktop(*command.split(), "--url", each.url, stdin="name,points\nana,1\n")
            assert done.stderr.count("maxmemory-policy allkeys-lfu") == 1
