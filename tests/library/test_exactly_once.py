import asyncio
import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace

import pytest
import redis
import redis.asyncio

from leaderboard import (
    AsyncLeaderboard,
    AsyncServer,
    BannedError,
    Batch,
    ConflictError,
    InvalidInputError,
    Leaderboard,
    ReusedIdError,
    UnavailableError,
)
from tests.support.servers import turn_season


@pytest.mark.parametrize("how", ["cut", "cut early", "hole"])
def test_a_lost_reply_counts_once(connect, proxy, how):
    board = connect(f"{proxy.url}?socket_timeout=0.3").board("scores")
    board.submit("other", 5)
    proxy.lose(2, how)
    assert astuple(board.submit("a", 10))[:5] == ("a", 10, 1, None, None)
    assert (proxy.faults, board.get_score("a")) == (2, 10)


def test_a_batch_counts_once(connect, proxy):
    board = connect(f"{proxy.url}?socket_timeout=0.3").board("scores")
    proxy.lose_at_random(0.4)
    assert board.submit_many((n % 10, 1) for n in range(20_000)) == Batch(20_000, 0)
    assert [score for _, score in board.get_top()] == [2000] * 10
    assert proxy.faults > 3


def test_a_retried_reset_spares_later_scores(connect, proxy, blocking):
    board = connect(proxy.url).board("scores")
    board.reset()
    attempts = iter(["cut"])
    proxy.fate = lambda: next(attempts, None) or (blocking.board("scores").submit("late", 1) and None)
    board.reset()
    assert board.size() == 1


def test_when_no_reply_ever_comes_the_error_says_so(connect, proxy, raw):
    server = connect(proxy.url, retry_for=0.3)
    server.board("scores").submit("a", 0)
    proxy.lose(10_000)
    with pytest.raises(UnavailableError, match="may or may not") as caught:
        server.board("scores").submit("a", 10)
    assert (caught.value.uncertain, raw.zscore("scores", "a")) == (True, 10)


def test_a_callers_id(board):
    first, again = (board.submit("a", 10, id="match 1") for _ in range(2))
    assert (first.duplicate, again) == (False, replace(first, duplicate=True))
    assert board.submit("b", 5, id="match 1").score == 5
    assert board.get_score("a") == 10


def test_a_batch_with_an_id_resumes(board):
    rows = [("a", 1)] * 3500

    def give_up(done):
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        board.submit_many(rows, id="job", progress=give_up)
    assert board.batch_progress("job") == board.get_score("a") == 1000
    assert board.submit_many(rows, id="job") == board.submit_many(rows, id="job") == Batch(3500, 0)
    assert board.get_score("a") == 3500
    with pytest.raises(InvalidInputError, match="another length"):
        board.submit_many(rows[:5], id="job")
    board.forget_batch("job")
    assert board.batch_progress("job") is None


def test_a_batch_that_cannot_go_on_is_refused(board):
    rows = [("a", 1)] * 2500
    with pytest.raises(ConflictError, match="forgotten"):
        board.submit_many(rows, id="job", only_resume=True)
    with pytest.raises(ZeroDivisionError):
        board.submit_many(rows, id="job", progress=lambda done: done / 0)
    board.set_expiry(0)
    board.create(every="week")
    with pytest.raises(ConflictError, match="forgotten"):
        board.submit_many(rows, id="job")
    assert board.size() == 0


def test_a_batchs_id_stands_for_its_rows(board):
    first, again = (board.submit_many([("a", 1), ("b", 2)], id="job") for _ in range(2))
    assert (first.duplicate, again.duplicate) == (False, True)
    for other in ([("a", 1), ("c", 2)], [("a", 1), ("b", 3)]):
        with pytest.raises(InvalidInputError, match="other rows"):
            board.submit_many(other, id="job")
    assert board.get_top() == [("b", 2), ("a", 1)]


def test_an_id_is_remembered_for_a_day_at_least_and_then_dropped(board, raw):
    def wait(hours):
        raw.hincrby("ranktop:{scores}:ids", "@", -hours * 3_600_000)

    def is_known(id):
        return board.submit("a", 1, id=id).duplicate

    assert not is_known("first")
    wait(25)
    assert (is_known("second"), is_known("first")) == (False, True)
    wait(25)
    assert (is_known("third"), is_known("second"), is_known("first")) == (False, True, False)
    wait(49)
    assert (is_known("third"), is_known("second")) == (False, False)


def test_records_have_a_ttl_only_while_the_board_has_one(board, raw):
    board.submit("a", 1, id="match")
    board.set_expiry(60)
    assert all(raw.ttl(key) > 0 for key in raw.scan_iter())
    assert raw.ttl("ranktop:{scores}:ids") > 86_400
    board.set_expiry(None)
    assert {raw.ttl(key) for key in raw.scan_iter()} == {-1}


def test_processes_restored_from_one_snapshot(url, monkeypatch):
    """Each copy has the same pid and the same writers."""
    monkeypatch.setattr(os, "getpid", lambda pid=os.getpid(): pid)  # noqa: B008
    with Leaderboard(url=url) as board:
        board.submit("before", 1)
        for player, points in (("a", 10), ("b", 20), ("c", 30)):

            def write(player=player, points=points):
                assert [board.submit(player, points).score for _ in range(2)] == [points, 2 * points]

            copy = multiprocessing.get_context("fork").Process(target=write)
            copy.start()
            copy.join()
            assert copy.exitcode == 0
        assert board.submit("before", 1).score == 2
        assert board.get_top(3) == [("c", 60), ("b", 40), ("a", 20)]


def hundred_points(board):
    for _ in range(100):
        board.update_score("a", 1)


def test_threads(proxy):
    with Leaderboard(url=f"{proxy.url}?socket_timeout=0.3") as board, ThreadPoolExecutor(8) as threads:
        proxy.lose_at_random(0.05)
        list(threads.map(hundred_points, [board] * 8))
        assert board.get_score("a") == 800


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_processes(proxy):
    with Leaderboard(url=f"{proxy.url}?socket_timeout=0.3") as board:
        hundred_points(board)
        proxy.lose_at_random(0.05)
        children = [multiprocessing.get_context("fork").Process(target=hundred_points, args=[board]) for _ in range(3)]
        for child in children:
            child.start()
        hundred_points(board)
        for child in children:
            child.join()
        assert board.get_score("a") == 500


@pytest.mark.parametrize("options", [{}, {"decode_responses": True}, {"protocol": 2}, {"protocol": 3}])
async def test_a_client_that_retries_by_itself(proxy, options):
    with redis.Redis(host="127.0.0.1", port=proxy.port, **options) as client, Leaderboard(client=client) as board:
        board.submit("é", 0, profile={"username": "É"})
        proxy.lose(2)
        with board.events() as events:
            assert board.update_score("é", 10) == events.get(10).score == 10
        assert board.page(profiles=True)[0].profile == {"username": "É"}
    async with redis.asyncio.Redis(host="127.0.0.1", port=proxy.port, **options) as client:
        proxy.lose(2)
        assert await AsyncLeaderboard(client=client).update_score("é", 10) == 20


async def test_a_thousand_tasks_wait_their_turn(proxy):
    async def play(n):
        total = await board.update_score("a", 1)
        await board.submit(n, n, id=n)
        return total, (await board.entry(n)).score

    async with AsyncLeaderboard(url=f"{proxy.url}?socket_timeout=1") as board:
        proxy.lose_at_random(0.2)
        assert await asyncio.gather(*map(play, range(1000))) == [(n + 1, n) for n in range(1000)]


async def test_callers_who_share_a_call_fail_alone(url):
    async with AsyncLeaderboard(url=url) as board:
        await board.ban("cheat")
        tasks = [asyncio.create_task(board.update_score(player, 1)) for player in ("a", "cheat", "gone", "a")]
        await asyncio.sleep(0)
        tasks[2].cancel()
        first, banned, cancelled, second = await asyncio.gather(*tasks, return_exceptions=True)
        assert (first, type(banned), type(cancelled), second) == (1, BannedError, asyncio.CancelledError, 2)


async def test_a_cancellation_is_never_swallowed(url):
    async def poll():
        while True:
            await board.size()

    async with AsyncLeaderboard(url=url) as board:
        for turns in range(60):
            await board.size()
            task = asyncio.create_task(poll())
            for _ in range(turns):
                await asyncio.sleep(0)
            task.cancel()
            await asyncio.wait([task], timeout=10)
            assert task.cancelled()


async def test_fresh_handles_share_calls_and_keep_a_players_order(url, raw):
    raw.config_resetstat()
    async with AsyncServer(url) as server:
        await asyncio.gather(*(server.board("w").submit("a", n, mode="set") for n in range(500)))
        assert await server.board("w").get_score("a") == 499
    assert raw.info("commandstats")["cmdstat_evalsha"]["calls"] == 4


def test_a_pipelined_ban_outlasts_lost_replies(connect, blocking, proxy, raw):
    board = blocking.board("scores")
    board.create(every="1h")
    for _ in range(20):
        board.submit("cheat", 9)
        turn_season(raw, "scores")
    through_proxy = connect(proxy.url).board("scores")
    for call, size in ((through_proxy.ban, 0), (through_proxy.unban, 1)):
        fates = iter([None, "cut"] * 3)
        proxy.fate = lambda fates=fates: next(fates, None)
        assert call("cheat")
        assert [each.size for each in board.season_snapshots()[1:]] == [size] * 20
    assert proxy.faults >= 2


async def test_first_calls_wait_for_a_small_pool(url):
    async with AsyncServer(f"{url}?max_connections=4") as server:
        assert await asyncio.gather(*(server.board(f"b{n}").update_score("a", 1) for n in range(20))) == [1] * 20


def test_a_first_call_outlasts_a_proxy_that_hangs_up(connect, proxy):
    target, proxy.target = proxy.target, None
    threading.Timer(0.2, setattr, [proxy, "target", target]).start()
    board = connect(f"{proxy.url}/1").board("scores")
    assert board.update_score("a", 1) == 1


def test_a_write_that_was_never_sent_is_not_in_doubt(connect, proxy):
    server = connect(proxy.url, retry_for=0.1)
    server.board("scores").size()
    proxy.target = None
    proxy.cut_all()
    with pytest.raises(UnavailableError) as caught:
        server.game("arena").league("low").submit("a", 1)
    assert not caught.value.uncertain


@pytest.mark.parametrize(
    "other", [{"score": 20}, {"score": 10.000001}, {"values": {"wins": 2}}, {"round": "2"}], ids=str
)
def test_an_id_is_refused_for_another_score(board, other):
    board.create(rounds="all", show=["wins", "laps"])
    sent = {"player": "ana", "score": 10, "values": {"wins": 1, "laps": 0.5}, "round": "1", "id": "m1"}
    board.submit(**sent)
    with pytest.raises(ReusedIdError, match="another score"):
        board.submit(**sent | other)
    same = sent | {"score": 10.0, "values": {"laps": 0.5, "wins": 1.0}, "round": 1}
    refused, repeat, fresh = board.submit_each([sent | other, same, sent | other | {"player": "bo"}])
    assert (type(refused), repeat.duplicate, fresh.duplicate) == (ReusedIdError, True, False)
    assert board.get_score("ana") == 10


def test_an_id_is_refused_for_another_result_of_a_match_also_after_a_rename(board):
    board.create(matches=(3, 1, 0))
    board.submit_match("Ash", 2, "Birch", 0, id="m1")
    board.rename("Ash", "Oak")
    with pytest.raises(InvalidInputError, match="another score"):
        board.submit_match("Oak", 3, "Birch", 0, id="m1")
    assert board.submit_match("Oak", 2.0, "Birch", 0, id="m1")[0].duplicate


def test_an_id_that_an_earlier_release_stored_is_a_duplicate(board, raw):
    board.submit("ana", 10, id="m1")
    assert raw.hdel("ranktop:{scores}:ids", b"3:anam1\xff#")
    assert board.submit("ana", 20, id="m1").duplicate
