"""One score for many boards."""

import asyncio
from contextlib import contextmanager
from itertools import cycle

import pytest

from leaderboard import AsyncServer, BannedError, InvalidInputError, Leaderboard, UnavailableError
from leaderboard.transport.aio_pool import AsyncPool
from leaderboard.transport.blocking_pool import BlockingPool
from tests.support.servers import running

NAMES = [f"{scope}:{every}" for scope in ("global", "pt", "guild") for every in ("day", "week", "ever")]


def declared(server, **more):
    every = {name: name.partition(":")[2].removesuffix("ever") or None for name in NAMES}
    return [server.board(name, rules={"every": every[name], **more}) for name in NAMES]


@pytest.fixture
def round_trips(monkeypatch):
    sent = []
    for pool in (BlockingPool, AsyncPool):

        def counted(self, *arguments, exchange=pool.exchange):
            sent.append(arguments[0])
            return exchange(self, *arguments)

        monkeypatch.setattr(pool, "exchange", counted)

    @contextmanager
    def at_most(count):
        sent.clear()
        yield
        assert 0 < len(sent) <= count

    return at_most


def test_nine_boards_need_no_set_up_and_share_their_round_trips(clock, connect, url, round_trips):
    server = connect(f"{url}&replicas=0")
    clock.set_time("2027-01-10 12:00")
    with round_trips(20):
        assert list(server.submit_to(declared(server), "ana", 1)) == NAMES
    server.submit_to(declared(server), "ana", 1, id="warm")
    with round_trips(1):
        results = server.submit_to(declared(server), "ana", 1, id="m1")
    assert {result.score for result in results.values()} == {3}
    clock.advance(days=1)
    with round_trips(3):
        results = server.submit_to(declared(server), "ana", 1, id="m2")
    assert [result.score for result in results.values()] == [1, 1, 4] * 3


def test_every_option_of_submit(clock, server):
    clock.set_time("2027-01-10 12:00")
    boards = declared(server, rounds="all", show=["kills"], history="all")
    options = {"values": {"kills": 2}, "round": "r1", "data": {"map": "x"}, "profile": {"username": "Ana"}}
    server.submit_to(boards, "ana", 5, **options)
    results = server.submit_to([*boards, NAMES[0]], "ana", 7, at="yesterday", mode="set", **options)
    assert [result.season for result in results.values()][:3] == ["2027-01-09", "2027-W01", None]
    assert [result.score for result in results.values()] == [7, 12, 12] * 3
    entry = boards[-1].entry("ana", profiles=True)
    assert (entry.values, entry.data, entry.profile) == ({"kills": 4}, {"map": "x"}, {"username": "Ana"})
    assert server.submit_to(["plain"], "bo", 1, only_existing=True)["plain"].score is None
    game = server.game("arena", rules={"leagues": ["low", "high"]})
    assert server.submit_to([game], "bo", 1, league="high")["arena"].league == "high"


def test_each_boards_refusal_is_its_own(server):
    server.board("b").ban("ana"), server.board("c").ban("ana")
    with pytest.raises(BannedError, match="from 'b'") as caught:
        server.submit_to(["a", "b", "c", "d"], "ana", 1)
    assert (list(caught.value.results), list(caught.value.failures)) == (["a", "d"], ["b", "c"])


def test_lost_replies_count_once(connect, proxy):
    server = connect(proxy.url)
    boards = declared(server, mode="add")
    proxy.fate = cycle([None, "cut", None, None, "cut early"]).__next__
    for total in range(1, 30):
        assert {each.score for each in server.submit_to(boards[2::3], "ana", 1).values()} == {total}
    assert proxy.faults
    proxy.lose(10**6)
    server = connect(proxy.url, retry_for=0.1)
    with pytest.raises(UnavailableError) as caught:
        server.submit_to(["a", "b"], "ana", 1)
    assert caught.value.uncertain


def test_boards_with_connections_of_their_own(blocking, url, tmp_path, round_trips):
    with running(tmp_path) as other, Leaderboard("far", url=other.url) as far:
        near = [Leaderboard(name, url=url, rules={"order": "asc"}) for name in "abcdefgh"]
        blocking.submit_to([*near, far], "ana", 1)
        assert (other.raw.zscore("far", "ana"), blocking.board("far").size(), near[0].rules().order) == (1, 0, "asc")
        with round_trips(2):
            blocking.submit_to(near, "ana", 1)


async def test_concurrent_calls_keep_a_players_order(url):
    async with AsyncServer(url) as server:
        await server.board("a").size()
        calls = [server.submit_to(["a", "b"], "ana", n, mode="set") for n in range(50)]
        results = await asyncio.gather(*calls)
        assert [each["b"].previous_score for each in results] == [None, *range(49)]
        await asyncio.gather(server.submit_to(["a", "b"], "ana", 1), server.board("b").submit("ana", 7, mode="set"))
        assert await server.board("b").get_score("ana") == 7


async def test_a_cancelled_call_leaves_the_boards_usable(url, proxy):
    async with AsyncServer(proxy.url) as server:
        await server.submit_to(["a", "b"], "ana", 1)
        proxy.lose(1, "hole")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(server.submit_to(["a", "b"], "ana", 0), 0.1)
        assert (await server.board("b").submit("ana", 1)).score == 2


@pytest.mark.parametrize("is_connected", [False, True])
@pytest.mark.parametrize("place", range(3))
async def test_a_call_keeps_its_place_among_single_scores(url, is_connected, place):
    async with AsyncServer(url) as server:
        board = server.board("b", rules={"mode": "set"})
        if is_connected:
            await board.submit("ana", 9)
        calls = [server.submit_to(["a", board], "ana", n) if n == place else board.submit("ana", n) for n in range(3)]
        results = await asyncio.gather(*calls)
        results[place] = results[place]["b"]
        assert [result.previous_score for result in results[1:]] == [0, 1]


async def test_a_call_that_waits_in_the_queues_can_be_cancelled(url):
    async with AsyncServer(url) as server:
        calls = [asyncio.create_task(server.submit_to(["a", "b"], "ana", n)) for n in (1, 10)]
        await asyncio.sleep(0)
        calls[1].cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        assert [each.score for each in (await server.submit_to(["a", "b"], "ana", 100)).values()] == [101, 101]


def test_one_name_twice(server):
    weekly = server.board("w", rules={"every": "week"})
    assert server.submit_to(["w", weekly], "ana", 1)["w"].season
    with pytest.raises(InvalidInputError, match="given twice"):
        server.submit_to([weekly, weekly.season(-1)], "ana", 1)
