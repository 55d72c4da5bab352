"""Values and rounds as columns of the table, and the decimals of times."""

import re

import pytest
from rich.cells import cell_len

from tests.support.servers import turn_season


def line_with(viewer, text, pane="table"):
    return next(line for line in viewer.lines(pane) if text in line)


def end_of(text, line):
    return cell_len(line[: line.rindex(text) + len(text)])


async def test_a_league_table_has_full_headings_where_there_is_room(watch, league):
    async with watch("league", size=(140, 24)) as viewer:
        await viewer.sees("Team Played Won Drawn Lost For Against Difference Points Gap", "━")
        await viewer.sees("1 Dev 2 1 1 0 12 1 +11 4", "3 Legal 2 0 0 2 1 13 -12 0 -4")
        await viewer.pilot.resize_terminal(40, 12)
        await viewer.sees("Team P W D L F A GD Pts │", "2 Sales 2 1 1 0 3 2 +1 4 │")


async def test_columns_give_way_least_important_first(watch, blocking):
    board = blocking.board("cup")
    board.create(rounds="all", mode="set", tiebreak=["victory", "penalty:asc"], show=["entered"])
    values = {"victory": 1, "penalty": 2, "entered": 3}
    board.submit_many(("a long team name", 10000, values, name) for name in ("Music", "Films", "Sport"))
    async with watch("cup", size=(79, 12)) as viewer:
        for width, heading, hidden in [
            (79, "Music Films Sport Total victory penalty entered", ""),
            (68, "Films Sport Total victory penalty entered", "1 more column ─"),
            (54, "Total victory penalty entered", "3 more columns"),
            (46, "Total victory penalty", "4 more columns"),
            (40, "Total victory", "5 more columns"),
        ]:
            await viewer.pilot.resize_terminal(width, 12)
            await viewer.sees(f"# Player {heading} │", hidden, "a long team ")
            assert "━" not in viewer.text()


async def test_w_gives_the_table_the_full_width(watch, series):
    series.submit("cy", 600, round="Race 4")
    async with watch("series", size=(80, 24)) as viewer:
        await viewer.press("A")
        await viewer.sees("more column", "w widen")
        await viewer.press("w")
        await viewer.sees("Player Race 1 Race 2 Race 3 Race 4 Total", "w side panes")
        assert not re.search("more column|Activity", viewer.text())
        await viewer.press("w")
        await viewer.sees("Activity", "more column")


async def test_dropped_rounds_are_in_brackets_with_their_digits_aligned(watch, series):
    async with watch("series") as viewer:
        await viewer.sees("1 ana 17:42 (22:10) 16:45 34:27", "3 cy 9:50 – – 9:50", "( ) dropped")
        cells = {"Player": "Race 1", "ana": "17:42", "ben": "22:13"}
        assert len({end_of(cell, line_with(viewer, name)) for name, cell in cells.items()}) == 1


async def test_totals_of_different_numbers_of_rounds_are_not_compared(watch, series):
    async with watch("series", size=(160, 36), player="cy") as viewer:
        await viewer.sees("36:49 +2:22", "9:50 -1 rd", pane="table")
        await viewer.sees("ben 36:49 +1 rd", "1 round fewer than #2", pane="around")
        assert "━" not in viewer.text()
        await viewer.press("f")
        await viewer.sees("2 rounds Race 1 (22:13)", "1 round Race 1 9:50")
        assert "━━━" not in viewer.text()


async def test_each_column_has_its_own_decimals(watch, blocking):
    board = blocking.board("darts")
    board.create(mode="set", show=["legs", "average", "share"])
    board.submit("ana", 2, values={"legs": 1200, "average": 60.25, "share": 2 / 3})
    board.submit("ben", 1, values={"average": 7, "share": 0.5})
    async with watch("darts", player="ana") as viewer:
        await viewer.sees("ana 2 1,200 60.25 0.667", "ben 1 – 7 0.500", pane="table")
        await viewer.sees("share 0.6666666666666666", pane="around")


async def test_columns_keep_still_while_scrolling(watch, blocking):
    board = blocking.board("cup")
    board.create(mode="set", tiebreak=["wins"], show=["cards"])
    board.submit("the longest name of all", 123456.5, values={"wins": 1234567.25, "cards": 1})
    board.submit("second with a long name", 1000, values={"wins": 1, "cards": 7654321})
    board.submit_many((f"p{n}", 200 - n, {"wins": 1, "cards": 1}) for n in range(120))
    async with watch("cup") as viewer:
        await viewer.sees("Top 31 of 122")
        # The first frame that has columns narrows the side panes, and the table widens a moment later.
        await viewer.until(lambda: len(line_with(viewer, "Player")) > 80)
        heading = line_with(viewer, "Player")
        await viewer.press("G")
        await viewer.sees("p119 81 1 1")
        assert line_with(viewer, "Player") == heading


async def test_times_have_the_most_decimals_seen_in_the_season(watch, blocking, raw):
    board = blocking.board("run")
    board.create(order="asc", mode="set", display="time", every="1h")
    board.submit_many({"ana": 1062, "ben": 1070})
    async with watch("run", player="ben") as viewer:
        await viewer.sees("ana 17:42 ", "ben 17:50 +8 ", "more than 8 ")
        await viewer.until(
            lambda: board.submit("cy", 1100) and board.remove("cy") and "cy" in viewer.text("activity_feed")
        )
        await viewer.until(
            lambda: board.submit("di", 1100) and board.remove("di") and "18:20 " in viewer.text("activity_feed")
        )
        board.submit("eli", 1200.5)
        await viewer.sees("eli 20:00.5")
        board.remove("eli")
        await viewer.sees("Top 2 of 2", "ana 17:42.0 ", "ben 17:50.0 +8.0 ", pane="table")
        await viewer.sees("ana 17:42.0 -8.0", "more than 8.0", pane="around")
        await viewer.sees("18:20.0 ", pane="activity_feed")
        await viewer.pilot.resize_terminal(60, 14)
        await viewer.press("f")
        await viewer.sees("back to the table", "ana 17:42.0 ")
        turn_season(raw, "run")
        board.submit("ana", 1000)
        await viewer.sees("ana 16:40 ")
        board.submit("ana", 999.75)
        await viewer.sees("ana 16:39.75 ")
        board.reset()
        await viewer.sees("No scores yet")
        board.submit("ana", 998)
        await viewer.sees("ana 16:38 ")


async def test_a_rounds_decimals_count_even_if_no_total_has_any(watch, series):
    series.submit("ana", 1330.5, round="Race 2")
    async with watch("series") as viewer:
        await viewer.sees("1 ana 17:42.0 (22:10.5) 16:45.0 34:27.0")


async def test_a_games_leagues_have_columns_and_its_hall_has_none(watch, blocking):
    game = blocking.game("cup")
    game.create(leagues=["bronze", "gold"], tiebreak=["wins"], every="1h", promote=1)
    game.submit_many([("ana", 5, {"wins": 71}), ("ben", 5, {"wins": 82})], league="gold")
    async with watch("cup", player="ana") as viewer:
        await viewer.sees("Player Score wins", "1 ben 5 82", "↓ 2 ana 5 71", "behind ben on wins, 71 to 82")
        await viewer.press("3")
        await viewer.sees("Player Score Gap", "1 ana 5", "shares the lead")
        assert "wins" not in viewer.text()


@pytest.mark.parametrize("size", [(200, 50), (80, 24), (40, 12)])
async def test_names_are_plain_text_and_data_is_never_shown(watch, blocking, size):
    board = blocking.board("odd")
    board.create(rounds="all", mode="set", tiebreak=["[/]\x1b"])
    board.submit("ana", 7, values={"[/]\x1b": 41}, round="得点\x07", data={"token": "secret"})
    async with watch("odd", size=size, player="ana") as viewer:
        await viewer.sees("得点␇ Total [/]␛", pane="table")
        await viewer.sees("[/]␛ 41", "得点␇ 7", pane="around")
        assert end_of("[/]␛", line_with(viewer, "Player")) == end_of("41", line_with(viewer, "ana"))
        assert not re.search("secret|token|\x1b|\x07", viewer.text())


async def test_the_projector_shows_what_decides_a_tie(watch, league):
    async with watch("league", size=(100, 30), projector=True) as viewer:
        await viewer.sees("P 2 W 1 D 1 L 0 F 12 A 1 GD +11", "F 3 A 2 GD +1")
        await viewer.pilot.resize_terminal(60, 7)
        await viewer.sees("Team P W D L F A GD Pts", "3 Legal 2 0 0 2 1 13 -12 0")


async def test_a_pause_keeps_values_rounds_and_ranks(watch, blocking):
    board = blocking.board("cup")
    board.create(rounds=1, mode="set", tiebreak=["wins"])
    board.submit_many(
        (f"p{n}", score, {"wins": 100 - n}, name) for n in range(1, 61) for name, score in (("A", 5), ("B", 3))
    )
    board.submit("p60", 2.5, round="B")
    board.submit("p2", 1.25, round="B")
    async with watch("cup") as viewer:
        await viewer.sees("1 p1 5 (3) 5 99")
        await viewer.press("G")
        await viewer.sees("30–60 of 60")
        await viewer.press("p")
        await viewer.sees("paused")
        board.submit("p60", 7777, values={"wins": 7777}, round="Final")
        await viewer.press("enter")
        await viewer.sees("60 p60 5 (2.50) 5 40", pane="table")
        await viewer.sees("wins 40", "B (2.50)", "behind p59 on wins, 40 to 41", pane="around")
        assert not re.search("7,777|Final", viewer.text())


async def test_a_copied_row_has_its_rounds(watch, series):
    async with watch("series") as viewer:
        await viewer.sees("3 cy")
        await viewer.press("G", "y")
        assert viewer.app.clipboard == "3\tcy\t590\t590\t\t"


async def test_one_half_point_pads_no_other_score_and_long_names_stay_apart(watch, raw):
    names = [f"The Most Honourable Company of {trade}" for trade in ("Bakers", "Brewers", "Dyers")]
    raw.zadd("quiz", dict(zip(names, (120, 17.5, 9), strict=True)))
    async with watch("quiz", size=(50, 12)) as viewer:
        await viewer.sees("Bakers 120 ", "Brewers 17.5 -102.5", "Dyers 9 -111 ")
        assert end_of("120", line_with(viewer, "Bakers")) == end_of("17", line_with(viewer, "Brewers"))


async def test_only_dates_are_headed_date(watch, hundred, raw):
    raw.zadd("queue", {"job": 1_800_000_000})
    async with watch("queue", "scores") as viewer:
        await viewer.sees("1,800,000,000")
        await viewer.press("D")
        await viewer.sees("Player Date", "2027-01-1")
        await viewer.press("2")
        await viewer.sees("Player Score", "p1 990")
        for sign in ("p1 16:30", "p1 990", "p1 16:30"):
            await viewer.press("D")
            await viewer.sees(sign)
