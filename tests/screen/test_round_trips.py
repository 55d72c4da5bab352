"""What the dashboard waits for, which decides its speed where the server is far away."""

import asyncio

import pytest
from textual import events

from dashboard.live.distribution import read_distribution
from dashboard.live.frame import View
from dashboard.live.pause import Pause
from leaderboard import AsyncLeaderboard, AsyncServer
from leaderboard.transport.aio_pool import AsyncPool
from tests.support.servers import turn_season


def count_round_trips(monkeypatch):
    """Returns a list that gains an item for each wait. Requests that are sent together share one."""
    waits, exchange, replies = [], AsyncPool.exchange, []

    async def counted(*arguments):
        if not replies:
            waits.append(asyncio.Event())
        replies.append(reply := asyncio.ensure_future(exchange(*arguments)))
        wait = waits[-1]
        await asyncio.wait([reply])
        if replies and all(each.done() for each in replies):
            replies.clear()
            wait.set()
        await wait.wait()
        return reply.result()

    monkeypatch.setattr(AsyncPool, "exchange", counted)
    return waits


async def test_a_distribution_takes_two(url, hundred, monkeypatch):
    async with AsyncServer(url) as server:
        expected = await read_distribution(server.board("scores"), 40)
        waits = count_round_trips(monkeypatch)
        assert await read_distribution(server.board("scores"), 40) == expected
    assert len(waits) == 2


async def test_a_pause_takes_fewer_than_it_holds_cohorts(url, blocking, monkeypatch):
    game = blocking.game("arena")
    game.create(leagues=["gold"], every="1h", cohort=2)
    game.submit_many((f"p{n}", n) for n in range(48))
    async with AsyncServer(url) as server:
        await server.board("arena").snapshot()
        pause, waits = Pause(server, None, 0), count_round_trips(monkeypatch)
        await pause.copy(View("arena/gold", cohort=1), [])
    assert all(pause.holds(f"arena/gold/{number}", None) for number in range(1, 25))
    assert len(waits) < 24


async def test_frames_wait_neither_for_a_refresh_of_names_nor_for_a_profile(watch, hundred, raw, monkeypatch):
    asked = asyncio.Event()

    async def never_answered(*_):
        asked.set()
        await asyncio.Event().wait()

    monkeypatch.setattr("dashboard.live.names.REFRESH_SECONDS", 0)
    async with watch("scores") as viewer:
        await viewer.sees("p1 990")
        for call in ("profile", "profiles"):
            monkeypatch.setattr(AsyncLeaderboard, call, never_answered)
        await viewer.press("enter")
        await viewer.until(asked.is_set)
        raw.zadd("scores", {"p2": 5000})
        await viewer.sees("p2 5,000", "Around p1 · #2", "● live")


def hold_replies(monkeypatch, call):
    """The call waits until the first event is set. The second is set when it has been answered."""
    release, answered, original = asyncio.Event(), asyncio.Event(), getattr(AsyncLeaderboard, call)

    async def held(*arguments, **keywords):
        await release.wait()
        reply = await original(*arguments, **keywords)
        answered.set()
        return reply

    monkeypatch.setattr(AsyncLeaderboard, call, held)
    return release, answered


@pytest.mark.parametrize(("keys", "call"), [("[", "seasons"), ([":", "9", "enter"], "position_of_rank")])
async def test_a_late_reply_is_not_applied_to_the_next_tab(watch, hundred, blocking, raw, monkeypatch, keys, call):
    blocking.board("hourly", rules={"every": "1h"}).submit("ana", 1)
    turn_season(raw, "hourly")
    blocking.board("hourly").submit_many((f"h{n}", n) for n in range(10))
    release, answered = hold_replies(monkeypatch, call)
    async with watch("hourly", "scores", size=(60, 16)) as viewer:
        await viewer.sees("1 h9 9")
        await viewer.press(*keys, "tab")
        await viewer.sees("p1 990")
        release.set()
        await answered.wait()
        assert (viewer.app.board.navigator.season, viewer.app.board.panes.table.cursor) == (None, 1)


async def test_a_slow_write_holds_up_only_the_keys_that_follow_it(watch, hundred, raw, monkeypatch):
    monkeypatch.setattr("dashboard.terminal.app.BLOCKING_SECONDS", 0)
    release, _ = hold_replies(monkeypatch, "submit")
    async with watch("scores", size=(60, 16), edit={}) as viewer:
        await viewer.sees("p1 990")
        for key in ("7", "enter", "j", "8", "enter"):
            viewer.app.post_message(events.Key(key, key if len(key) == 1 else None))
        viewer.app.call_later((is_responsive := asyncio.Event()).set)
        try:
            await viewer.until(is_responsive.is_set)
        finally:
            release.set()
        await viewer.sees("p1 997", "p2 980", "p3 978")
