"""The private server and its clock, and real turns of a day, a week and a month."""

import gc
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
import redis

from leaderboard import InvalidInputError, Leaderboard, Server, UnavailableError
from leaderboard.storage import scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.context import IN_USE
from leaderboard.storage.layout import Layout
from ranktop.testing import private_server
from tests.support.terminal import RANKTOP


@pytest.mark.parametrize(
    ("every", "tz", "start", "hours", "labels"),
    [
        ("day", "America/New_York", "2026-03-08T05:00Z", 23, ["2026-03-08", "2026-03-09"]),
        ("day", "America/New_York", "2026-11-01T04:00Z", 25, ["2026-11-01", "2026-11-02"]),
        ("week", "Europe/Rome", "2031-03-23T23:00Z", 7 * 24 - 1, ["2031-W13", "2031-W14"]),
        ("week", "Europe/Rome", "2026-10-18T22:00Z", 7 * 24 + 1, ["2026-W43", "2026-W44"]),
        ("month", "Australia/Sydney", "2026-09-30T14:00Z", 31 * 24 - 1, ["2026-10", "2026-11"]),
        ("month", "Australia/Sydney", "2026-03-31T13:00Z", 30 * 24 + 1, ["2026-04", "2026-05"]),
    ],
)
def test_a_season_turns_at_midnight_across_daylight_saving(clock, server, every, tz, start, hours, labels):
    clock.set_time(start)
    game = server.game("arena", rules={"leagues": ["low", "high"], "promote": 1, "every": every, "tz": tz})
    assert game.submit("ana", 1).season == labels[0]
    assert game.snapshot().time_left == pytest.approx(hours * 3600, abs=60)
    clock.advance(hours=hours, minutes=-2)
    assert (game.submit("ana", 2).score, game.league_of("ana")) == (3, "low")
    clock.advance(minutes=2)
    result = game.submit("ana", 4)
    assert (result.season, result.league, result.score) == (labels[1], "high", 4)
    assert game.season(-1).get_top() == [("ana", 3)]


@pytest.mark.parametrize("year", [2020, 2040])
def test_expiries_follow_the_clock(clock, server, raw, year):
    clock.set_time(datetime(year, 6, 1, 12))
    board, daily = server.board("scores", rules={"ties": "first"}), server.board("daily", rules={"every": "day"})
    daily.create(keep=1)
    board.set_expiry(timedelta(hours=30))
    for each in (board, daily):
        each.submit("ana", 1)
    clock.advance(days=1)
    for each in (board, daily):
        each.submit("bo", 1)
    assert [board.get_ttl(), raw.ttl("ranktop:{scores}:first")] == pytest.approx([6 * 3600] * 2, abs=60)
    assert raw.ttl(f"{{daily}}:{year}-06-01") == pytest.approx(12 * 3600, abs=60)
    server.restore(list(server.dump(["scores"])), rename="copy")
    assert server.board("copy").get_ttl() == pytest.approx(6 * 3600, abs=60)
    clock.advance(hours=13)
    assert (board.size(), raw.exists(f"{{daily}}:{year}-06-01"), daily.season(-1).size()) == (0, 0, 1)


def test_ids_and_history_follow_the_clock(clock, board):
    board.create(history="all")
    start = clock.set_time("2030-01-01 09:00")
    board.submit("ana", 1, id="once")
    clock.advance(timedelta(days=3))
    assert not board.submit("ana", 1, id="once").duplicate
    assert [(each.at - start).days for each in board.history()] == [3, 0]
    with pytest.raises(InvalidInputError, match="only forward"):
        clock.advance(days=-1)


def test_every_client_with_the_url_sees_the_time():
    with private_server(at="2030-01-01") as private, redis.from_url(private.url) as own:
        with Server(private.url) as server:
            server.board("daily").create(every="day")
        assert private.advance(days=7).date() == private.now().date() == datetime(2030, 1, 8, tzinfo=UTC).date()
        assert Leaderboard("daily", client=own).submit("ana", 1).season == "2030-01-08"
        listed = subprocess.check_output([RANKTOP, "seasons", "daily", "--url", private.url], text=True)
        assert "2030-01-08" in listed
    with pytest.raises(UnavailableError):
        Leaderboard("daily", url=private.url).size()


def test_the_fixture_gives_each_test_an_empty_server(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import pytest\n"
        "from leaderboard import Leaderboard\n"
        "@pytest.mark.parametrize('again', [1, 2])\n"
        "def test_week(ranktop_server, again):\n"
        "    board = Leaderboard('weekly', rules={'every': '7d'})\n"
        "    assert board.submit('ana', 5).score == 5\n"
        "    ranktop_server.advance(days=7)\n"
        "    assert board.submit('ana', 1).season == '2'\n"
    )
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "2 passed" in done.stdout


MADE_AT_IMPORT = """
import asyncio, functools, gc, os, pytest
from leaderboard import AsyncServer, Leaderboard, Server

URL = os.environ["REDIS_URL"]
server, other, board = Server(), AsyncServer(URL + "?socket_timeout=2"), Leaderboard("real")
view, lazily = Server().view(order="asc"), functools.cache(Server)
gc.freeze()
assert board.get_top() == server.board("real").get_top() == [("ana", 1)]

@pytest.mark.parametrize("again", [1, 2])
def test_inside(ranktop_server, again):
    assert [each.submit("bo", 5).score for each in (server.board("real"), board, lazily().board("real"))] == [5, 10, 15]
    assert asyncio.run(other.board("real").submit("bo", 5)).score == view.board("real").get_score("bo") == 20
    assert Server(URL).board("real").submit("bo", 5).score == 25
    server.board("real").create(mode="set")

def test_afterwards():
    assert (board.get_top(), board.rules().mode) == ([("ana", 1)], "best")
    assert Server(URL).board("real").get_top() == view.board("real").get_top() == [("ana", 1)]
"""


def test_the_fixture_also_serves_clients_that_were_made_before_it(tmp_path, url, monkeypatch):
    monkeypatch.setenv("REDIS_URL", f"{url}/3")
    real = Leaderboard("real", rules={"mode": "best"})
    real.submit("ana", 1)
    (tmp_path / "test_mine.py").write_text(MADE_AT_IMPORT)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "3 passed" in done.stdout
    assert real.get_top() == [("ana", 1)]


OTHER_WAYS_IN = """
import asyncio, os, pytest, redis, redis.asyncio
from leaderboard import AsyncServer, Leaderboard, Server
from ranktop.testing import private_server

URL = os.environ["REAL"]
client = redis.from_url(URL)
early = [Server(client=client).board("b"), Leaderboard("b", url=URL + "/3"), Server(URL).board("b")]
early_async = AsyncServer(client=redis.asyncio.from_url(URL)).board("b")

def test_inside(ranktop_server):
    late = [Leaderboard("b", client=client), Server(URL + "/5").board("b")]
    assert [each.submit("bo", 1).score for each in early + late] == [1, 2, 3, 4, 5]
    assert asyncio.run(early_async.submit("bo", 1)).score == 6
    assert asyncio.run(AsyncServer(client=redis.asyncio.from_url(URL)).board("b").submit("bo", 1)).score == 7
    assert redis.from_url(ranktop_server.url).zscore("b", "bo") == 7
    with private_server() as second:
        assert Server(second.url).board("b").size() == 0

def test_afterwards():
    assert [each.size() for each in early] == [0, 0, 0]
"""


@pytest.mark.parametrize("named", [True, False], ids=["REDIS_URL names it", "REDIS_URL names another"])
def test_no_client_or_url_leads_past_the_fixture(tmp_path, url, raw, monkeypatch, named):
    monkeypatch.setenv("REAL", url)
    if named:
        monkeypatch.setenv("REDIS_URL", url)
    (tmp_path / "test_mine.py").write_text(OTHER_WAYS_IN)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert raw.info("keyspace") == {}
    assert "2 passed" in done.stdout


def test_a_clock_stands_in_for_only_the_servers_that_it_is_given(url, raw):
    boards = [Leaderboard("b", client=raw), Leaderboard("b", url=f"{url}/3")]
    with private_server() as private:
        with private.stand_in_for(url):
            assert [each.submit("ana", 1).score for each in boards] == [1, 2]
        assert raw.info("keyspace") == {}
        with private.stand_in_for(None):
            assert boards[0].submit("ana", 1).score == raw.zscore("b", "ana") == 1


def test_the_registry_of_clients_forgets_those_that_are_dropped(url):
    before = IN_USE.copy()
    Server(url).board("scores")
    gc.collect()
    assert not IN_USE - before


def test_a_production_client_runs_the_script_as_it_is_assembled(blocking, raw):
    raw.script_flush()
    blocking.board("scores").submit("ana", 1)
    script = bind(Layout("scores", 0), scripts.SUBMIT).script
    assert raw.script_exists(script.sha) == [True]
    assert "test-clock" not in script.source
