"""Each run of the worker here is a new one, with only the SQLite file to go on from."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from examples.game_service import announcer, boards
from leaderboard import AsyncServer


@pytest.fixture
async def week(ranktop_server):
    ranktop_server.set_time("2027-03-24 12:00")
    async with AsyncServer() as server:
        yield boards.ranking(server, "global", "week")


@pytest.fixture
def work(tmp_path):
    async def run():
        with closing(announcer.open_notices(tmp_path / "notices.db")) as notices:
            async with AsyncServer() as server:
                await announcer.announce_new_leaders(server, notices)
            return notices.execute("SELECT substr(week, 6), player FROM announcements").fetchall()

    return run


async def test_leaders_who_came_and_went_are_announced_once(week, work, ranktop_server):
    assert await work() == []
    await week.submit("ana", 10)
    assert await work() == await work() == [("W12", "ana")]
    for player, points in [("ana", 1), ("bo", 11), ("bo", 1), ("cy", 20), ("ana", 10)]:
        await week.submit(player, points)
    ranktop_server.advance(days=7)
    await week.submit("bo", 1)
    await week.submit("di", 50, at="2027-03-25")
    expected = [("W12", "ana"), ("W12", "bo"), ("W12", "cy"), ("W12", "ana"), ("W13", "bo"), ("W12", "di")]
    assert await asyncio.gather(work(), work(), work()) == [expected] * 3


async def test_a_worker_that_dies_while_announcing_has_done_nothing(week, work, tmp_path):
    await week.submit("ana", 1)
    await week.submit("bo", 2)
    with closing(announcer.open_notices(tmp_path / "notices.db")) as notices:
        notices.execute(
            "CREATE TEMP TRIGGER die BEFORE INSERT ON announcements WHEN new.player = 'bo' "
            "BEGIN SELECT RAISE(FAIL, 'killed'); END"
        )
        async with AsyncServer() as server:
            with pytest.raises(sqlite3.IntegrityError):
                await announcer.announce_new_leaders(server, notices)
    assert await work() == [("W12", "ana"), ("W12", "bo")]


async def test_a_banned_leader_makes_way(week, work):
    await week.submit("ana", 5)
    await week.submit("eve", 9999)
    await work()
    await week.ban("eve")
    await work()
    await week.submit("bo", 6)
    assert [player for _, player in await work()] == ["ana", "eve", "ana", "bo"]


async def test_a_cheat_who_came_and_was_banned_meanwhile_hides_no_leader(week, work):
    await week.submit_many([("ana", 55), ("eve", 9999), ("cy", 70), ("di", 80)])
    await week.ban("eve")
    assert [player for _, player in await work()] == ["ana", "cy", "di"]


async def test_a_gap_is_logged_and_the_worker_goes_on(week, work, caplog):
    await week.submit("ana", 5)
    await work()
    await week.reset()
    await week.submit("bo", 1)
    assert [player for _, player in await work()] == ["ana", "bo"]
    assert "may go unannounced" in caplog.text
