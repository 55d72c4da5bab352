"""The picked player's pane has all of their values and rounds."""

import re

import pytest

from leaderboard import MatchRow


@pytest.mark.parametrize("size", [(120, 40), (80, 24)])
async def test_long_names_all_show_at_once(watch, blocking, size):
    board = blocking.board("ctf")
    board.create(rounds="all", mode="set", tiebreak=["penalty:asc"])
    names = [f"Reversing: crack me, part {letter}" for letter in "ABCDEFGHIJKLMN"]
    board.submit_many(("ana", 100 + n, {"penalty": 2}, name) for n, name in enumerate(names))
    async with watch("ctf", size=size, player="ana") as viewer:
        await viewer.sees(
            "1 ana 1,491", "penalty 28", *(f"{name} {100 + n}" for n, name in enumerate(names)), pane="around"
        )
        await viewer.press("escape")
        await viewer.until(lambda: "Around" not in viewer.text())


@pytest.mark.parametrize(("size", "count"), [((80, 24), 200), ((40, 12), 35)])
async def test_every_round_can_be_reached_by_paging(watch, blocking, size, count):
    board = blocking.board("daily")
    board.create(rounds="all", mode="set")
    board.submit_many(("ana", 2 * n, None, str(n)) for n in range(1, count + 1))
    board.submit("ben", 1, round="missed")
    async with watch("daily", size=size, player="ana") as viewer:
        await viewer.sees("Round 1 2", "page 1 of", pane="around")
        await viewer.until(lambda: viewer.app.board.panes.around.inner_height == (20 if size[0] == 80 else 3))
        pages, seen = int(re.search(r"page 1 of (\d+)", viewer.text())[1]), []
        for page in range(1, pages + 1):
            await viewer.sees(f"page {page} of")
            seen += re.findall(r"Round (\d+) +(\d+)", viewer.text("around"))
            await viewer.press(">")
        assert seen == [(str(n), str(2 * n)) for n in range(1, count + 1)]
        await viewer.press("<")
        await viewer.sees(f"page {pages} of", f"Round {count} {2 * count}")
        assert "missed" not in viewer.text("around")


async def test_it_says_what_the_lead_rests_on(watch, league, series):
    async with watch("league", "series", player="Dev") as viewer:
        await viewer.sees("Difference +11", "ahead of Sales on difference, +11 to +1", pane="around")
        series.remove("ben")
        await viewer.press("2")
        await viewer.sees("1 ana")
        await viewer.press("enter")
        await viewer.sees("Race 2 (22:10)", "leads by 1 round", pane="around")


@pytest.mark.parametrize(
    ("rules", "reasons"),
    [
        ({}, ["level with c", "level with a"]),
        ({"ties": "first"}, ["behind a, who got there first", "ahead of c, who got there later"]),
        ({"tiebreak": ["wins", "cards:asc"]}, ["behind a on wins, 1 to 2", "ahead of c on cards, 0 to 3"]),
    ],
    ids=["shared", "first", "values"],
)
async def test_it_says_what_parts_the_pick_from_each_level_neighbour(watch, blocking, rules, reasons):
    board = blocking.board("cup")
    board.create(**rules)
    for player, wins, cards in (("a", 2, 5), ("b", 1, 0), ("c", 1, 3)):
        board.submit(player, 7, values={"wins": wins, "cards": cards} if "tiebreak" in rules else None)
    async with watch("cup", player="b", size=(160, 36)) as viewer:
        await viewer.sees(*reasons, pane="around")


async def test_head_to_head_is_given_for_both_neighbours(watch, blocking):
    board = blocking.board("group")
    board.create(matches=(3, 1, 0), tiebreak=["head-to-head"])
    board.submit_many([MatchRow("a", 1, "b", 0), MatchRow("c", 2, "a", 0), MatchRow("b", 3, "c", 0)])
    async with watch("group", player="c", size=(160, 36)) as viewer:
        await viewer.sees("behind b on head-to-head", "ahead of a on head-to-head", pane="around")


async def test_a_team_that_is_short_of_members_is_told_so(watch, blocking):
    board = blocking.board("golf")
    board.create(order="asc", members=2)
    for team, member, strokes in (("Full", "a", 35), ("Full", "b", 35), ("Short", "c", 70)):
        board.submit(team, strokes, member=member)
    async with watch("golf", player="Short", size=(160, 36)) as viewer:
        await viewer.sees("behind Full on members, 1 to 2", pane="around")
