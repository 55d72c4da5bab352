"""Tables that Python has ranked: their notes, guests, teams and tabs."""

import re
import time
from dataclasses import replace

import pytest

from dashboard.live.activity import Activity
from dashboard.live.frame import ActivityLine
from dashboard.live.tab_titles import Named, tab_titles
from leaderboard import Event, MatchRow, Row, Rules, scoring
from leaderboard.scoring import Format
from tests.screen.competitions import GROUP, MATCHES, RACE, publish_race, results


def row_of(viewer, name, pane="table"):
    return next(" ".join(line.strip("│›▸ ").split()) for line in viewer.lines(pane)[1:] if f" {name} " in line)


async def test_a_race_has_clubs_a_guest_and_a_team_that_is_short(watch, blocking):
    async with watch(*publish_race(blocking, ed=(1040, "[b]\x1bCedar")), player="gus") as viewer:
        await viewer.sees("xc 1 Overall 2 Teams", "# Runner Club Time", "2 bo Ash 16:50 +10 ━", "5 ed [b]␛Cedar")
        await viewer.sees("gus · guest", "a guest has no place", pane="around")
        assert row_of(viewer, "gus") == "– gus 15:00"
        await viewer.press("2")
        await viewer.sees("# Club Time", "2 Birch 34:10 +40")
        assert row_of(viewer, "[b]␛Cedar") == "3 [b]␛Cedar 17:20"
        await viewer.press("enter")
        await viewer.sees("3 members", "✓ ana 16:40 ✓ bo 16:50", "flo 17:30", pane="around")
        assert "✓ flo" not in viewer.text()
        await viewer.press("G", "enter")
        await viewer.sees("behind #2 despite the score", pane="around")
        await viewer.press("f")
        await viewer.sees("xc · Teams")


async def test_a_guilds_pane_follows_its_members(watch, blocking):
    guilds = blocking.board("guilds", rules={"members": 2, "history": "all"})
    guilds.submit_many(Row("owls", score, member=name) for name, score in {"ana": 30, "[b]o": 20.5, "cy": 1}.items())
    guilds.set_profile("ana", {"username": "Ana Lima"})
    async with watch("guilds", player="owls") as viewer:
        await viewer.sees("3 members", "✓ Ana Lima 30", "✓ [b]o 20.5", "cy 1", pane="around")
        assert "✓ cy" not in viewer.text()
        await viewer.press("p")
        await viewer.sees("paused", "3 members", "✓ Ana Lima 30")
        await viewer.press("p")
        guilds.transfer("ana", "owls", "bats")
        await viewer.sees("2 members", "✓ cy 1", "ana to bats left", pane="around")


async def test_the_reason_for_a_place_shows_and_the_hidden_order_does_not(watch, blocking):
    board = blocking.board("group")
    board.publish(scoring.table(MATCHES, GROUP))
    async with watch("group", player="Birch") as viewer:
        await viewer.sees("behind Ash on head-to-head", "the same score as #1", pane="around")
        board.publish(scoring.table([*MATCHES, MatchRow("Dale", 9, "Elm", 0)], GROUP))
        await viewer.sees("1 Dale", "takes the lead")
        assert not re.search(r":|updated|rules changed", viewer.text("activity_feed"))


async def test_rounds_that_do_not_add_up_are_no_total_and_no_race(watch, blocking):
    marks = {"ana": (7, 8, 8), "bo": (7, 7, 7)}
    rows = [Row(name, mark, round=f"R{n}") for name in marks for n, mark in enumerate(marks[name], 1)]
    rules = Rules(rounds="all", mode="set")
    blocking.board("mean").publish(
        scoring.table(rows, Format(replace(rules, display="rounded"), total=scoring.average))
    )
    blocking.board("sum").publish(scoring.table(rows, rules))
    blocking.board("best").publish(scoring.table(rows, replace(rules, rounds=2)))
    async with watch("mean", "sum", "best") as viewer:
        await viewer.sees("R3 Score", "ana 7 8 8 7.67", "bo 7 7 7 7.00 -0.67")
        await viewer.press("r")
        await viewer.sees("since opening")
        await viewer.press("2", "r")
        await viewer.sees("R3 Total", "round by round")
        await viewer.press("3", "r")
        await viewer.sees("ana (7) 8 8 16", "since opening")
        await viewer.press("1")
        await viewer.sees("7.67")
        await viewer.press("D")
        await viewer.sees("7.6666")


async def test_games_are_counted_before_the_score_and_nothing_can_be_typed(watch, blocking):
    games = [MatchRow("ana", 1, "bo", 0, "1"), MatchRow("ana", 0.5, "bo", 0.5, "2")]
    blocking.board("chess").publish(scoring.table(games, scoring.chess(Rules(tiebreak=("buchholz-cut1",)))))
    blocking.board("elo").publish(scoring.table(games, scoring.elo()))
    async with watch("chess", "elo", edit={}) as viewer:
        await viewer.sees("Played Won Drawn Lost Score Buchholz cut 1", "z freeze")
        await viewer.press("2")
        await viewer.sees("1 ana 2 1 1 0 1,514.53", "-29.06")


async def test_a_ladder_offers_no_freeze(watch, blocking):
    blocking.board("ladder").create(scoring="elo")
    blocking.board("ladder").submit_match("ana", 1, "bo", 0)
    async with watch("ladder", edit={}) as viewer:
        await viewer.sees("m match", "u undo", pane="hints")
        assert "freeze" not in viewer.text("hints")


async def test_a_reveal_names_no_guest_as_the_winner(watch, blocking):
    board = blocking.board("xc")
    board.publish(scoring.table(results()[-1:], RACE))
    board.freeze()
    board.publish(scoring.table(results(gus=(800, ""))[-1:], RACE))
    async with watch("xc", projector=True) as viewer:
        await viewer.sees("gus ?1")
        board.unfreeze()
        await viewer.sees("gus has 13:20, as a guest")
        assert viewer.app.board.panes.projector.reveal.scene(time.monotonic() + 5) is None


async def test_many_tabs_come_a_page_at_a_time(watch, blocking):
    names = [f"s:F {age}" for age in range(20, 45)]
    async with watch(*names, size=(80, 24)) as viewer:
        await viewer.sees("s 1 F 20 2 F 21 3 F 22 4 F 23 5 F 24 6 F 25 19›", pane="top_bar")
        await viewer.pilot.click(viewer.app.board.panes.top_bar, (viewer.text("top_bar").index("›"), 0))
        await viewer.sees("s ‹6 7 F 26", pane="top_bar")
        assert viewer.app.board.tabs.heading == "s · F 26"


@pytest.mark.parametrize(
    ("boards", "event", "titles"),
    [
        ([("a", "Cup · Overall"), ("a:F", "Cup · F · 50")], "Cup", ("Overall", "F · 50")),
        ([("x:y", None, True), ("x:y:teams",), ("x:y:F 50",)], "x:y", ("Overall", "Teams", "F 50")),
        ([("wc:Group A", "World Cup"), ("wc:Group B", "World Cup")], "World Cup", ("Group A", "Group B")),
        ([("scores",), ("scores:old",)], "", ("scores", "scores:old")),
        ([("lb:day", "Today"), ("lb:week",)], "", ("Today", "lb:week")),
        ([("wc:a", "Cup"), ("wc:b", "Cup"), ("x", "Quiz")], "", ("Cup · a", "Cup · b", "Quiz")),
        ([("wc:Group A", "Cup")], "", ("Cup · Group A",)),
        ([("lb:weekly", "This week")], "", ("This week",)),
        ([("a", "Quiz"), ("b", "Quiz")], "", ("a", "b")),
        ([("a:b", "Cup · Teams")], "", ("Cup · Teams",)),
    ],
)
def test_tabs_say_what_differs(boards, event, titles):
    assert tab_titles(tuple(Named(*each) for each in boards)) == (event, titles)


def test_the_feed_says_nothing_of_the_hidden_order(blocking):
    board, activity = blocking.board("group"), Activity()
    board.publish(scoring.table(MATCHES, GROUP))
    activity.add_snapshot(snapshot := board.snapshot(), [], 0)
    values = {**snapshot.rows[1].values, ":": 0}
    event = Event("score", "group", None, "Birch", 3.0, 1, 3.0, 2, values=values)
    activity.add_event(event, 1)
    activity.add_event(replace(event, score=2.0, values=values | {":": 1}), 2)
    assert activity.lines(str, 0) == (ActivityLine("Birch", "-1", ""),)
