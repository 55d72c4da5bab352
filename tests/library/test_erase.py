"""Erasing a player from every board."""

import threading
from functools import partial
from itertools import count
from unittest.mock import patch

import pytest

from leaderboard import Erasure, Leaderboard, NewerFormatError, ServerRefusedError
from leaderboard.operations.players import erase, traces
from tests.support.traces import KINDS, cut_short, keys_with, play, seasons_of

PLAYERS = ["mallory", "ana", "bo", "cy", "di", "ed"]


def table(board):
    return [[(e.player, e.score, e.values, e.rounds) for e in each.standings()] for each in seasons_of(board)]


def without_mallory(tables):
    return [[row for row in rows if row[0] != "mallory"] for rows in tables]


@pytest.mark.parametrize("state", ["playing", "banned", "frozen", "rules lost", "removed by another program"])
def test_no_byte_of_the_id_is_left(clock, blocking, url, raw, state):
    clock.set_time("2027-03-01 12:00")
    boards = play(blocking, clock, KINDS, PLAYERS)
    boards["game"].submit("mallory", 99, league="mid")
    clock.advance(days=1)
    if state != "playing":
        boards["game"].submit("ana", 1)
    boards["no-history"].remove("mallory")
    for name, board in boards.items():
        if state == "banned":
            board.ban("mallory")
        elif state == "frozen" and name in ("plain", "latest", "values", "window"):
            board.freeze()
            board.submit("mallory", 1), board.submit("ana", 1)
        elif state == "rules lost":
            raw.delete(f"ranktop:{{{name}}}:rules")
        elif state == "removed by another program" and name in ("latest", "rounds"):
            raw.zrem(name, "mallory")
    before = {name: table(board) for name, board in boards.items()} if state in ("playing", "banned") else {}
    with type(blocking)(url) as fresh:
        erasure = fresh.erase("mallory", boards="*")
        assert keys_with(url, "mallory") == []
        assert fresh.erase("mallory", boards="*") == Erasure("mallory", {}, (), ())
    assert erasure.boards.keys() == KINDS.keys()
    assert erasure.profiles == ("ranktop:profile:mallory", "ranktop:{own}:profile:mallory")
    for name, tables in before.items():
        assert table(boards[name]) == without_mallory(tables)
        assert not boards[name].repair()
    if state == "rules lost":
        raw.flushall()


def test_the_others_histories_stay_whole(clock, server):
    clock.set_time("2027-03-01 12:00")
    kinds = [name for name, rules in KINDS.items() if rules.get("history") == "all"]
    boards = play(server, clock, kinds, PLAYERS)
    before = {name: [each.id for each in board.history() if each.player != "mallory"] for name, board in boards.items()}
    assert server.erase("mallory", boards="*").boards["cohorts"] == ("scores", "history", "ids", "league")
    for name, board in boards.items():
        assert [each.id for each in board.history()] == before[name]
        assert board.standings(at="now") == board.standings()
        board.void(before[name])
        assert board.standings() == []


def test_a_reply_that_is_kept_for_a_retry_loses_the_id(server, board, url):
    board.submit_many({"mallory": 1, "ana": 2})
    board.freeze()
    board.submit_many({"mallory": 1, "ana": 2})
    with Leaderboard("scores", url=url) as other:
        assert other.reveal().player == "mallory"
    server.erase("mallory", boards="*")
    assert keys_with(url, "mallory") == []


def test_other_sets_are_listed_unless_they_are_named(server, raw):
    server.board("weekly", rules={"every": "week", "profiles": "user:"}).submit("ana", 0)
    for key in ("jobs", "lb:eu", "lb:us", "old[1]", "{weekly}:queue"):
        raw.zadd(key, {"ana": 0, "bo": 1})
    raw.hset("user:ana", "password", "x")
    erasure = server.erase("ana", boards="*", also=["lb:*", "old[1]"])
    assert list(erasure.boards) == ["lb:eu", "lb:us", "old[1]", "weekly"]
    assert erasure.untouched == ("jobs", "user:ana", "{weekly}:queue")
    assert [raw.zscore(key, "ana") for key in ("jobs", "lb:eu", "{weekly}:queue")] == [0, None, 0]
    raw.delete("user:ana", "{weekly}:queue")


def test_a_player_whose_id_is_part_of_anothers(board, server):
    board.create(history="all", ties="first", every="7d")
    for player in ("1", "11", "x:1"):
        board.submit(player, 1, id="1")
    server.erase(1, boards="*")
    assert [each.player for each in board.history()] == ["x:1", "11"]
    assert [board.submit(player, 1, id="1").duplicate for player in ("1", "11", "x:1")] == [False, True, True]


def test_a_long_history_is_rewritten_beside_writers_and_lost_replies(blocking, connect, proxy, url, raw):
    board, stop = blocking.board("scores"), threading.Event()
    board.create(history=6000)
    board.submit_many((PLAYERS[n % 6], 1) for n in range(6000))
    board.set_expiry(3600)

    def write():
        while not stop.is_set():
            board.submit("ana", 1)

    (writer := threading.Thread(target=write)).start()
    proxy.fate = iter([None, None, "cut"] * 1000).__next__
    try:
        connect(proxy.url).erase("mallory", boards="*")
    finally:
        stop.set()
        writer.join()
    assert keys_with(url, "mallory") == []
    assert board.standings(at="now") == board.standings()
    assert raw.ttl("ranktop:{scores}:log") > 3000


DISTURBANCES = {
    "evict": (lambda server, board, raw: raw.delete(*raw.keys("*staging*")), 2500),
    "erase another": (lambda server, board, raw: server.erase("ana", boards="*"), 2000),
    "rename another": (lambda server, board, raw: board.rename("ana", "zed"), 2500),
    "reset": (lambda server, board, raw: (board.reset(), board.submit("bo", 1)), 1),
    "trim": (lambda server, board, raw: board.create(history=2400), 2000),
}


@pytest.mark.parametrize("name", DISTURBANCES)
def test_a_copy_that_is_overtaken(blocking, url, raw, monkeypatch, name):
    board, evaluate, calls = blocking.board("scores"), traces.evaluate, count(1)
    disturb, length = DISTURBANCES[name]
    board.create(history="all")
    board.submit_many((PLAYERS[n % 6], 1) for n in range(3000))

    async def disturbed(*arguments):
        if raw.keys("*staging*") and next(calls) == 1:
            # The others would wait for the lock, unless it had lapsed.
            raw.delete("ranktop:{scores}:lock")
            disturb(blocking, board, raw)
        return await evaluate(*arguments)

    monkeypatch.setattr(traces, "evaluate", disturbed)
    blocking.erase("mallory", boards="*")
    assert next(calls) > 1
    assert (raw.xlen("ranktop:{scores}:log"), raw.ttl("ranktop:{scores}:log")) == (length, -1)
    assert keys_with(url, "mallory") == raw.keys("*staging*") == []
    assert board.standings(at="now") == board.standings()


def test_the_marks_of_void_entries_go_too(board, server, raw):
    board.create(history="all")
    board.submit("ana", 1)
    board.void(board.submit("mallory", 1))
    server.erase("mallory", boards="*")
    assert not raw.exists("ranktop:{scores}:log-void")


def test_standings_that_are_being_staged_do_not_bring_the_player_back(blocking, url):
    rows = [("mallory", 1), *((n, n) for n in range(3000))]
    blocking.board("scores").submit("ana", 1)
    with pytest.raises(ServerRefusedError, match="lost part"):
        blocking.board("scores").replace(rows, progress=lambda _: blocking.erase("mallory", boards="*"))
    assert keys_with(url, "mallory") == []


def test_a_board_that_fails_does_not_stop_the_others(server, raw):
    server.submit_to(["a", "b", "c"], "ana", 1)
    raw.set("ranktop:{b}:rules", '{"format":99}')
    with pytest.raises(NewerFormatError, match="may still have the player: 1"):
        server.erase("ana", boards="*")
    assert [raw.zscore(key, "ana") for key in "abc"] == [None, 1, None]
    raw.delete("ranktop:{b}:rules")


@pytest.mark.parametrize("kind", ["no-history", "league-matches", "cohorts", "values"])
def test_a_repeat_finishes_a_call_that_was_cut_short_anywhere(clock, blocking, url, raw, kind):
    clock.set_time("2027-03-01 12:00")
    play(blocking, clock, [kind], PLAYERS)
    dump = list(blocking.dump([kind]))
    for step in count(1):
        blocking.restore(dump, replace=True)
        if not cut_short(partial(blocking.erase, "mallory", boards="*"), step):
            break
        raw.delete(f"ranktop:{{{kind}}}:lock")  # It would lapse after ten seconds.
        blocking.erase("mallory", boards="*")
        assert keys_with(url, "mallory") == []
    assert step > 2


def test_a_ban_that_comes_after_the_scan(blocking, url):
    board, scan = blocking.board("scores"), erase._sets_that_hold
    board.submit("mallory", 1)

    async def then_ban(*arguments):
        found = await scan(*arguments)
        board.ban("mallory")
        return found

    with patch.object(erase, "_sets_that_hold", then_ban):
        blocking.erase("mallory", boards="*")
    assert keys_with(url, "mallory") == []


def test_a_copy_that_an_earlier_call_left_goes_too(blocking, url, raw):
    blocking.board("scores", rules={"history": "all"}).submit_many((PLAYERS[n % 6], 1) for n in range(3000))
    assert cut_short(partial(blocking.erase, "bo", boards="*"), 7)
    assert raw.keys("*staging*")
    blocking.erase("mallory", boards="*")
    assert keys_with(url, "mallory") == []


def test_the_reply_of_a_reveal_is_found_when_the_erasure_itself_makes_it_old(clock, blocking, connect, url):
    board = blocking.board("scores", rules={"ties": "first"})
    board.freeze()
    board.submit_many({"other": 1, "secret-id": 1})
    assert board.reveal().player == "secret-id"
    clock.advance(minutes=6)
    connect(url).erase("secret-id", boards="*")
    assert not keys_with(url, "secret-id")
