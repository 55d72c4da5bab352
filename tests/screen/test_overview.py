import asyncio
import re

import pytest

from dashboard.live.overview import Board, Overview
from dashboard.live.rates import Rate, RateMeter
from dashboard.terminal.news import SourceNews
from leaderboard import AsyncServer, Probe, Rules


def order(viewer):
    return re.findall(r"│ [› ] (\S+)", viewer.text())[1:]


@pytest.fixture
def three(raw):
    for name, size, leader, ttl in (("lb:de", 3, "Zoe", 7259), ("lb:fr", 9, "max", None), ("jobs", 5, "ada", 400)):
        raw.zadd(name, {leader: 1000} | {f"p{n}": n for n in range(size - 1)})
        if ttl:
            raw.expire(name, ttl)


async def test_it_lists_every_board_and_follows_them(watch, arena, three, raw):
    async with watch() as viewer:
        await viewer.sees("Boards 4", "arena 3 leagues 12 – gold3 33 59:", "lb:de 3 – Zoe 1,000 2:00:")
        raw.zadd("lb:de", {"[b]new": 2000})
        raw.delete("jobs")
        raw.zadd("late", {"x": 1})
        await viewer.sees("[b]new 2,000", "late 1")
        await viewer.until(lambda: "jobs" not in viewer.text())


async def test_it_sorts_by_each_column(watch, three):
    async with watch() as viewer:
        await viewer.sees("Zoe", "max", "ada")
        for keys, names in (
            ("2", "lb:fr jobs lb:de"),
            ("2", "lb:de jobs lb:fr"),
            ("1r", "lb:fr lb:de jobs"),
            ("4", "jobs lb:fr lb:de"),
            (["right", "r"], "lb:de jobs lb:fr"),
        ):
            await viewer.press(*keys)
            assert order(viewer) == names.split()
        await viewer.pilot.click("BoardList", offset=(5, 1))
        await viewer.until(lambda: order(viewer) == ["jobs", "lb:de", "lb:fr"])


async def test_a_filter_enter_and_escape(watch, three):
    async with watch() as viewer:
        await viewer.sees("Boards 3")
        await viewer.press("/", *"LB")
        assert order(viewer) == ["lb:de", "lb:fr"]
        await viewer.press("q")
        await viewer.sees("No board matches")
        await viewer.press("backspace", *"*r", "enter")
        await viewer.sees("Top 9 of 9", "1 max 1,000")
        await viewer.press("enter")
        await viewer.sees("Around max")
        await viewer.press("escape", "escape")
        await viewer.sees("Boards 1 of 3")
        await viewer.press("escape")
        await viewer.sees("jobs")
        await viewer.press("escape")
        await viewer.sees("Top 9 of 9")


async def test_patterns_limit_it_and_the_player_is_picked_where_there(watch, three):
    async with watch(patterns=["lb:*"], player="max") as viewer:
        await viewer.sees("Boards 2", "lb:*", "Zoe")
        await viewer.press("enter")
        await viewer.sees("Top 3 of 3")
        await viewer.until(lambda: "Around" not in viewer.text())
        await viewer.press("escape", "j", "enter")
        await viewer.sees("Around max")
        await viewer.press("escape")
        await viewer.sees("Boards 2")


@pytest.mark.parametrize("writer", ["another program", "another program, untracked", "ranktop, with seasons"])
async def test_the_hot_board_comes_first(watch, url, raw, blocking, writer, request, monkeypatch):
    """Its leader and its size never change."""
    for n in range(40):
        raw.zadd(f"lb:{n:02}", {"top": 10**9} | {f"p{each}": each for each in range(60)})
    seasonal = blocking.board("weekly", rules={"every": "1h"})
    seasonal.submit_many({"top": 10**9} | {f"p{each}": each for each in range(60)})
    if "untracked" in writer:
        raw.execute_command("ACL", "SETUSER", "viewer", "on", ">secret", "~*", "&*", "+@all", "-client")
        request.addfinalizer(lambda: raw.acl_deluser("viewer"))
        url = url.replace("//", "//viewer:secret@")

    async def write():
        for n in range(10**6):
            if "ranktop" in writer:
                seasonal.submit(f"p{n % 60}", 7)
            else:
                raw.zincrby("lb:33", 7, f"p{n % 60}")
            if n % 100 == 0:
                raw.zincrby("lb:05", 1, "top")
            await asyncio.sleep(0.005)

    writing = asyncio.create_task(write())
    monkeypatch.setattr("dashboard.live.families.SMALLEST", 100)
    async with watch(at=url) as viewer:
        hot, mark = ("weekly", "") if "ranktop" in writer else ("lb:33", "~")
        await viewer.until(lambda: order(viewer)[:2] == [hot, "lb:05"])
        await viewer.until(lambda: re.search(rf"{hot} +61 +{mark}\d\d+ [▁-█]", viewer.text()))
        await viewer.sees("~ estimated from samples" if "untracked" in writer else "~ estimated ─")
    writing.cancel()


async def test_it_says_when_the_server_is_gone(watch, three, proxy):
    async with watch(at=proxy.url) as viewer:
        await viewer.sees("Zoe", "● live")
        target, proxy.target = proxy.target, None
        proxy.cut_all()
        await viewer.sees("reconnecting", "Zoe")
        proxy.target = target
        await viewer.sees("● live")


def probe(now, updates=0, size=1000, changed=0, rules=None):
    sample = {f"p{n}": float(now if n < changed else -1) for n in range(100)}
    return Probe("b", size, None, rules or Rules(), "b", now, updates, ("a", 1), None, ("m", 0), sample)


@pytest.mark.parametrize(
    ("first", "later", "reported", "rate"),
    [
        (probe(0), probe(2), 0, Rate(0)),
        (probe(0), probe(2, updates=100), 60, Rate(50)),
        (probe(0, updates=900), probe(2, updates=100), 0, Rate(50)),
        (probe(0), probe(2), 30, Rate(30, True)),
        (probe(0), probe(2, size=1400), 3, Rate(200, True)),
        (probe(0), probe(2, size=0, rules=Rules(every="day")), 0, Rate(0)),
        (probe(0), probe(2, changed=1), 1, Rate(1, True)),
        (probe(0), probe(2, changed=50), 4, Rate(pytest.approx(346.57, abs=0.01), True)),
    ],
    ids=["still", "counted", "count restarts", "reported", "grows", "season turns", "one busy player", "pipelined"],
)
def test_rates(first, later, reported, rate):
    meter = RateMeter(first)
    meter.observe(later)
    assert meter.rate(reported) == rate


async def test_an_order_and_a_display_belong_to_the_board_that_they_were_chosen_for(watch, raw):
    raw.zadd("queue", {"early": 1.8e9, "late": 1.8e9 + 90}), raw.zadd("scores", {"low": 1, "high": 2})
    async with watch("queue", view={"order": "asc"}) as viewer:
        await viewer.sees("lowest first", "1 early 1,800,000,000")
        await viewer.press("D")
        await viewer.sees("1 early 2027-01-1", "+01:30")
        await viewer.press("O")
        await viewer.sees("highest first", "1 late 2027-01-1")
        await viewer.press("O", "b")
        await viewer.sees("scores 2 – high 2")
        await viewer.press("G", "enter")
        await viewer.sees("1 high 2")


async def test_at_80_columns_the_leader_keeps_their_score(watch, three, raw):
    raw.zadd("leaderboard:weekly:europe", {"Ada Lovelace": 1_250_000})
    async with watch(size=(80, 24)) as viewer:
        await viewer.sees("Zoe", "Ada Lov")
        assert re.search(r"Ada Lov.* 1,250,000 ", viewer.text())
        assert re.search(r"Zoe +1,000 +2:00:", viewer.text())


async def test_of_many_notes_the_first_and_the_last_are_shown(watch, three):
    async with watch("lb:de") as viewer:
        await viewer.sees("1,000")
        viewer.app.post_message(SourceNews([], [f"note {n}" for n in range(9)], None))
        await viewer.until(lambda: viewer.app._notifications)
        assert re.findall(r"\d", *(each.message for each in viewer.app._notifications)) == list("045678")


@pytest.mark.parametrize("field", ["nick", "name"])
async def test_a_name_field_that_finds_no_names_is_noted(watch, three, raw, field):
    raw.hset("user:Zoe", "name", "Zoe Ash")
    async with watch("lb:de", view={"names": "user:{id}", "name_field": field}) as viewer:
        await viewer.sees("1,000")
        await viewer.pilot.pause()
        notes = [each.message for each in viewer.pilot.app._notifications]
        assert notes == ["No names were found: 'user:Zoe', for one, is no hash with the field 'nick'."] * (
            field == "nick"
        )
    raw.delete("user:Zoe")


async def test_a_busy_queue_stays_listed_while_it_is_empty(url):
    async with AsyncServer(url) as server:
        overview = Overview(server, (), lambda: None)
        overview.boards = {name: Board(name) for name in ("busy", "deleted")}
        overview._reports.extend([{"busy": 9}, {"busy": 9, "deleted": 1}])
        await overview._read(["busy", "deleted"])
        assert list(overview.boards) == ["busy"]
