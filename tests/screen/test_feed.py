"""What the activity feed says about rounds, matches and values, from real events and snapshots."""

import itertools

import pytest

from dashboard.live.activity import Activity
from leaderboard import AsyncServer


@pytest.fixture(params=[True, False], ids=["snapshot first", "event first"])
async def feed(request, url):
    """Makes a write, and gives the feed's line for each of its events. A snapshot may come before them or after."""
    server, activity, clock = AsyncServer(url), Activity(), itertools.count(0, 10)

    async def lines_after(board, write, count=1):
        lines = []
        activity.add_snapshot(board.snapshot(), [], next(clock))
        async with server.board(board.name).events() as events:
            write()
            if request.param:
                activity.add_snapshot(board.snapshot(), [], next(clock))
            for _ in range(count):
                activity.add_event(await anext(events), next(clock))
                line = activity.lines(str, 0)[0]
                lines.append(" ".join(filter(None, (line.name, line.subject, line.points))))
        return lines

    yield lines_after
    await server.close()


async def test_a_round_is_named_with_its_own_score(feed, series):
    assert await feed(series, lambda: series.submit("ana", 1000, round="4")) == ["ana Round 4 16:40"]
    assert await feed(series, lambda: series.submit("ben", 2000, round="Race 4")) == ["ben Race 4 (33:20)"]


async def test_a_match_gives_its_result_and_docked_points_do_not(feed, league):
    assert await feed(league, lambda: league.submit_match("Legal", 0, "HR", 2), 2) == ["Legal lost 0–2", "HR won 2–0"]
    league.submit_match("Dev", 1, "Sales", 0)
    assert await feed(league, lambda: league.submit("Dev", -2)) == ["Dev -2"]


async def test_a_change_of_values_alone_names_the_value(feed, blocking):
    board = blocking.board("cup")
    board.create(tiebreak=["wins"], show=["cards"])
    board.submit("ana", 5, values={"wins": 1, "cards": 1})
    assert await feed(board, lambda: board.submit("ana", 0, values={"cards": 2})) == ["ana cards 3"]
    assert await feed(board, lambda: board.submit("ana", 0, data={"token": "secret"})) == ["ana updated"]
    assert await feed(board, lambda: board.submit("ana", 3, values={"wins": 1})) == ["ana +3"]


async def test_the_round_shows_even_in_the_narrowest_feed(watch, series):
    scores = itertools.cycle((1200, 1201))
    async with watch("series", size=(80, 24)) as viewer:
        # The first writes may come before the dashboard has subscribed.
        await viewer.until(
            lambda: series.submit("cy", next(scores), round="Race 2") and "Race 2 20:0" in viewer.text("activity_feed")
        )


@pytest.mark.parametrize(("is_made_again", "remark"), [(True, "replaced"), (False, "deleted")])
async def test_a_board_that_is_back_at_once_was_not_deleted(url, quiz, is_made_again, remark):
    activity = Activity()
    async with AsyncServer(url) as server, server.board("quiz").events() as events:
        activity.add_snapshot(quiz.snapshot(), [], 0)
        quiz.delete()
        activity.add_event(await anext(events), 1)
        activity.add_snapshot(quiz.snapshot(), [], 1.1)
        if is_made_again:
            quiz.create(rounds=2)
        activity.add_snapshot(quiz.snapshot(), [], 2.1)
    assert [line.remark for line in activity.lines(str, 0)] == [f"The board was {remark}"]
