"""A league's tab shows one cohort."""

import pytest

from dashboard.live import pause
from dashboard.live.cohorts import Place
from leaderboard import AsyncLeaderboard


@pytest.fixture
def game(clock, blocking):
    """Gold has g1 to g11 in cohorts of four, and bronze has b1 to b6. The higher number leads. Silver is empty."""
    game = blocking.game("arena")
    game.create(leagues=["bronze", "silver", "gold"], every="7d", promote=1, cohort=4)
    game.submit_many([(f"g{n}", 100 + n) for n in range(1, 12)], league="gold")
    game.submit_many([(f"b{n}", n) for n in range(1, 7)])
    return game


async def browse(viewer, *steps):
    """Press each step's keys, and wait for its texts."""
    for keys, *texts in steps:
        await viewer.press(*keys)
        await viewer.sees(*texts)


def commands(viewer):
    return [command.title for command in viewer.app.get_system_commands(viewer.app.board)]


@pytest.mark.parametrize(("number", "total", "steps"), [(1, 3, (3, 2)), (3, 3, (2, 1)), (7, 3, (3, 1))])
def test_steps_wrap(number, total, steps):
    assert tuple(map(Place("arena/gold", number, total).step, (-1, 1))) == steps


async def test_keys_choose_a_cohort_where_there_are_several(watch, game):
    async with watch("arena", size=(80, 24)) as viewer:
        await browse(
            viewer,
            ("", "Cohort 1 of 3 · Top 4 of 4", "1 g4 104", "↓ 4 g1 101", "n N C cohort"),
            ("N", "Cohort 3 of 3 · Top 3 of 3", "1 g11 111"),
            (["C", "2", "enter"], "Cohort 2 of 3", "1 g8 108"),
            ("?G", "n Next cohort"),
        )
        assert "Next cohort" in commands(viewer)
        await browse(viewer, ("?2nC", "No scores yet"))
        assert "ohort" not in viewer.text() + "".join(commands(viewer))
        await browse(viewer, ("1", "Cohort 2 of 3"), (["C", "9", "enter"], "Cohort 3 of 3"))


async def test_the_pick_is_followed_from_the_start_a_search_and_the_hall(watch, game):
    async with watch("arena", player="b5") as viewer:
        await browse(
            viewer,
            ("", "Cohort 2 of 2", "Around b5 · #2"),
            ("n", "Cohort 1 of 2", "Plays in cohort 2"),
            ("c", "Cohort 2 of 2"),
            ("1", "Cohort 1 of 3", "Plays in Bronze, cohort 2"),
            (["/", "9", "enter"], "Cohort 3 of 3", "Around g9 · #3"),
            ("4", "Top 17 of 17"),
            (["G", "enter"], "Around b1 · #17", "c their cohort"),
            ("c", "Cohort 1 of 2", "Around b1 · #4"),
        )


async def test_the_pick_is_followed_across_seasons(watch, game, clock):
    async with watch("arena", player="b6", notifications=True) as viewer:
        await viewer.sees("Cohort 2 of 2", "Around b6")
        clock.advance(days=7)
        game.submit_many([(f"s{n}", n) for n in range(8)], league="silver")
        await viewer.sees("Cohort 1 of 2", "1 s3 3", "No score in this season")
        game.submit("b6", 50)
        await viewer.sees("Cohort 3 of 3", "1 b6 50", "b6 wins cohort 2", "b6 goes up to Silver")
        await browse(viewer, ("[", "Cohort 2 of 2", "season 1", "2 b5 5", "1 went up"), ("]", "Cohort 3 of 3"))


async def test_a_chosen_cohort_lasts_for_its_season_and_hears_only_its_own_scores(watch, game, clock):
    async with watch("arena/gold") as viewer:
        await browse(viewer, ("", "Cohort 1 of 3"), ("n", "Cohort 2 of 3"))
        await viewer.until(lambda: game.submit("g1", 1) and game.submit("g5", 7) and "+7" in viewer.text())
        assert "g1" not in viewer.text()
        clock.advance(days=7)
        game.submit_many([(f"new{n}", n) for n in range(8)], league="gold")
        await viewer.sees("Cohort 1 of 2", "1 new3 3", "g5 wins cohort 2", "g6 drops to Silver")


async def test_a_named_cohort_keeps_its_tab(watch, game):
    async with watch("arena/gold/4", player="g1") as viewer:
        await viewer.sees("Cohort 4 has not begun", "The league has 3 cohorts so far", "Plays in cohort 1")
        game.submit_many({"g12": 1, "g13": 2}, league="gold")
        await browse(
            viewer,
            ("", "Cohort 4 of 4", "1 g13 2"),
            ("N", "Cohort 3 of 4", "1 arena/gold/4 2 arena/gold"),
            ("1", "Cohort 4 of 4"),
            ("c", "Cohort 1 of 4", "Around g1 · #4"),
        )


async def test_a_pause_holds_the_nearest_cohorts(watch, game, monkeypatch):
    monkeypatch.setattr(pause, "MOST_COHORTS", 1)
    async with watch("arena", notifications=True) as viewer:
        await browse(viewer, ("", "Cohort 1 of 3"), ("p", "paused"))
        game.submit_many({"g5": 7777, "b1": 7777})
        await browse(viewer, ("N", "Cohort 1 of 3"))
        await viewer.until(lambda: any("To see cohort 3" in each.message for each in viewer.app._notifications))
        await browse(
            viewer,
            ("3", "Cohort 1 of 2", "4 b1 1"),
            (["/", "8", "enter"], "Cohort 2 of 3", "Around g8 · #1", "4 g5 105"),
            (["/", "9", "enter"], "Not among the paused rows"),
            ("p", "Cohort 3 of 3", "Around g9"),
        )


async def test_the_projector_goes_through_the_cohorts(watch, game, monkeypatch):
    monkeypatch.setattr("dashboard.terminal.screens.main.screen.PAGE_SECONDS", 0.2)
    async with watch("arena/gold", player="late", projector=True) as viewer:
        await viewer.sees("arena/gold Cohort 3 of 3", "g11")
        await viewer.sees("arena/gold Cohort 1 of 3", "g4")
        game.submit("late", 1, league="gold")
        await viewer.sees("Cohort 3 of 3", "late")
        viewer.app.board.navigator.cycle_tabs()
        assert "Cohort 3 of 3" in viewer.text()


async def test_a_game_that_comes_back_without_cohorts(watch, game):
    async with watch("arena/gold") as viewer:
        await viewer.sees("Cohort 1 of 3")
        game.delete()
        await viewer.sees("Waiting for arena/gold")
        game.create(leagues=["bronze", "gold"])
        game.submit("ana", 5, league="gold")
        await viewer.sees("Top 1 of 1", "ana")
        assert "ohort" not in viewer.text()


async def test_a_league_whose_cohorts_cannot_be_named_is_shown_whole(watch, blocking):
    game = blocking.game("x" * 251)
    game.create(leagues=["gold"], cohort=2)
    game.submit_many({"a": 1, "b": 2, "c": 3})
    async with watch(game.name) as viewer:
        await viewer.sees("Top 3 of 3", "1 Gold")


async def test_only_a_few_of_many_cohorts_are_read(watch, blocking, monkeypatch):
    game, read, snapshot = blocking.game("arena"), set(), AsyncLeaderboard.snapshot
    game.create(leagues=["all"], cohort=2)
    game.submit_many((f"p{n}", n) for n in range(2400))
    monkeypatch.setattr(AsyncLeaderboard, "snapshot", lambda it, *a, **k: read.add(it.name) or snapshot(it, *a, **k))
    async with watch("arena/all", player="p2000", size=(40, 12)) as viewer:
        await viewer.sees("Cohort 1,001 of 1,200")
        assert read == {"arena/all", "arena/all/1001"}
        await browse(viewer, ("p", "paused"), (["/", "x"], "resume to search everyone"))
        assert len(read) == 2 + pause.MOST_COHORTS
