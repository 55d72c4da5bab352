"""Nothing newer shows until the pause ends. Each test writes the score 7,777 while the screen is paused."""

import re

import pytest

from tests.support.servers import turn_season


async def pause(viewer):
    await viewer.press("p")
    await viewer.sees("paused")


async def browse(viewer, *steps):
    """Press each step's keys, and check that its texts show and that the new score does not."""
    for keys, *texts in steps:
        await viewer.press(*keys)
        await viewer.sees(*texts)
        assert not re.search("7,777|newcomer|Renamed", viewer.text())


@pytest.fixture
def crowd(raw):
    """More players than a pause holds. p1 leads with 5,999."""
    raw.zadd("scores", {f"p{n}": 6000 - n for n in range(1, 6001)})


async def test_browsing_shows_the_board_as_it_was(watch, hundred, blocking):
    board = blocking.board("scores")
    board.set_profile("p77", {"username": "Zoë"})
    async with watch("scores", size=(120, 22)) as viewer:
        await viewer.sees("Top 17 of 100")
        await pause(viewer)
        board.submit_many({"newcomer": 7777, "p2": 7777, "p60": 7777}, mode="set")
        board.set_profile("p77", {"username": "Renamed"})
        await viewer.pilot.resize_terminal(120, 36)
        await browse(
            viewer,
            ([], "Top 31 of 100", "2 p2 980"),
            (["f"], "back to the table", "p1", "p8", "paused"),
            (["f"], "Top 31 of 100"),
            (["j", "enter"], "Around p2 · #2"),
            (["G"], "70–100 of 100", "77 Zoë 230"),
            ([":", "5", "0", "enter"], "35–65 of 100", "60 p60 400"),
            (["/", *"zo"], "Zoë p77", "1 found"),
            (["enter"], "Around Zoë · #77"),
            (["/", *"newc"], "Nobody matches"),
            (["escape", "g", "minus"], "Top 30 of 100", "1 p1 990"),
        )
        await viewer.press("p")
        await viewer.sees("● live", "newcomer 7,777", "Around Renamed")


async def test_every_tab_is_held_through_a_seasons_turn(watch, arena, raw):
    async with watch("arena") as viewer:
        await viewer.sees("1 gold3 33")
        await pause(viewer)
        arena.submit_many({"silver0": 7777, "gold0": 7777}, mode="set")
        turn_season(raw, "arena")
        arena.submit("newcomer", 7777)
        await browse(
            viewer,
            (["2"], "1 silver3 23", "4 silver0 20", "Season 1 ends in"),
            (["4"], "Top 12 of 12"),
            (["1", "/", *"bronze1", "enter"], "Around bronze1 · #3", "1 bronze3 13"),
            (["1"], "Plays in Bronze"),
        )
        await viewer.press("p")
        await viewer.sees("● live", "Season 2 ends in")


@pytest.mark.parametrize("key", ["[", "b"])
async def test_other_seasons_and_boards_wait_for_the_end_of_the_pause(watch, arena, raw, key):
    async with watch("arena", notifications=True) as viewer:
        await viewer.sees("1 gold3 33")
        await pause(viewer)
        arena.submit("gold0", 7777, mode="set")
        turn_season(raw, "arena")
        await viewer.press(key)
        await viewer.until(lambda: any("resume" in str(toast.render()) for toast in viewer.app.screen.query("Toast")))
        await browse(viewer, ([], "1 gold3 33", "paused"))


async def test_a_large_board_is_held_in_part(watch, crowd, raw):
    async with watch("scores", player="p2000") as viewer:
        await viewer.sees("Top 31 of 6,000")
        await browse(viewer, ([":", *"4000", "enter"], "3,985–4,015"))
        await pause(viewer)
        raw.zadd("scores", {"newcomer": 7777})
        await browse(
            viewer,
            (["pagedown"], "4,016–4,046 of 6,000", "4,016 p4016"),
            (["g"], "Top 31 of 6,000", "1 p1 5,999"),
            (["G"], "6,000 p6000"),
            (["c"], "2,000 p2000", "Around p2000 · #2,000"),
            ([":", *"1000", "enter"], "985–1,000 of 6,000", "Resume for more rows"),
            (["/", *"p3000"], "Nobody matches", "resume to search"),
            (["escape", ":", *"3000", "enter"], "Resume to see this"),
        )
        await viewer.press("p")
        await viewer.sees("2,985–3,015 of 6,001", "3,000 p2999")


async def test_dense_ranks_are_found_among_the_held_rows(watch, blocking):
    board = blocking.board("scores")
    board.create(ties="dense")
    board.submit_many((f"p{n}", -(n // 2)) for n in range(100))
    async with watch("scores") as viewer:
        await viewer.sees("Top 31 of 100")
        await pause(viewer)
        board.submit("newcomer", 7777)
        await browse(viewer, ([":", *"30", "enter"], "› 30 p59"))


@pytest.mark.parametrize("paused_first", [True, False], ids=["paused, then cut off", "cut off, then paused"])
async def test_a_reconnection_brings_nothing_newer(watch, hundred, proxy, raw, paused_first):
    async with watch("scores", at=proxy.url) as viewer:
        await viewer.sees("p1 990")
        if paused_first:
            await pause(viewer)
        target, proxy.target = proxy.target, None
        proxy.cut_all()
        if not paused_first:
            await viewer.sees("reconnecting")
            await pause(viewer)
        raw.zadd("scores", {"newcomer": 7777})
        proxy.target = target
        await browse(viewer, (["f"], "back to the table", "p1", "paused"), (["f", "j", "enter"], "Around p2 · #2"))
        await viewer.press("p")
        await viewer.sees("● live", "7,777")


async def test_the_projectors_other_tabs_are_held(watch, arena):
    async with watch("arena", projector=True) as viewer:
        await viewer.sees("arena · Gold", "gold3")
        await pause(viewer)
        arena.submit("newcomer", 7777, league="silver")
        await browse(viewer, (["tab"], "arena · Silver", "silver3", "paused"))


async def test_the_first_board_does_not_open_by_itself(watch, raw):
    async with watch() as viewer:
        await viewer.sees("no boards yet")
        await pause(viewer)
        raw.zadd("scores", {"newcomer": 7777})
        await browse(viewer, ([], "paused · 1s old", "no boards yet"))
        await viewer.press("p")
        await viewer.sees("● live", "7,777")


async def test_a_pause_holds_fewer_rows_where_players_have_very_many_rounds(watch, blocking, monkeypatch):
    monkeypatch.setattr("dashboard.live.pause.MOST_ROUNDS", 1)
    board = blocking.board("cup")
    board.create(rounds="all")
    board.submit_many((f"p{n}", 1000 - n, None, name) for n in range(1, 401) for name in "ABCDE")
    async with watch("cup") as viewer:
        await viewer.sees("Top 31 of 400")
        await pause(viewer)
        await viewer.press(":", *"150", "enter")
        await viewer.sees("150 p150 850")
        await viewer.press(":", *"300", "enter")
        await viewer.sees("Resume to see this")
