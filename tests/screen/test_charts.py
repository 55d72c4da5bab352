import math
import random
import re
from datetime import UTC, datetime, timedelta
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.live.distribution import read_distribution
from dashboard.live.race import Race, Trace
from dashboard.live.round_numbers import round_step
from dashboard.terminal.cells import width_of
from dashboard.terminal.charts import distribution
from dashboard.terminal.charts.race import RaceChart
from leaderboard import AsyncServer, Entry, Row, Rules


def scores(viewer):
    race = viewer.app.board.frame and viewer.app.board.frame.race
    return {trace.player: [score for _, score in trace.points] for trace in race.traces} if race else {}


async def test_the_race_has_what_was_seen_before_it_was_opened(watch, hundred, raw):
    async with watch("scores", size=(160, 40), player="p50") as viewer:
        await viewer.sees("p1 990")
        raw.zadd("scores", {"p12": 2000})
        await viewer.sees("p12 2,000")
        await viewer.press("r")
        await viewer.sees("since opening", "1 p12 2,000", "5 p4 960", "50 p50 500", pane="chart")
        assert scores(viewer)["p12"] == [880, 2000]
        assert len(scores(viewer)) == 11
        assert re.search("[⠁-⣿]", viewer.text("chart"))
        await viewer.press("R")
        await viewer.sees("gaps to the best", "2 p1 -1,010", pane="chart")
        await viewer.press("escape")
        await viewer.until(lambda: "Race" not in viewer.text())


async def test_the_race_follows_the_history_through_an_undo_and_hides_what_is_held(watch, blocking):
    board, now = blocking.board("steps"), datetime.now(UTC)
    board.create(history="all")
    results = [board.submit("ana", 10, at=now - timedelta(days=days)) for days in (3, 2, 1)]
    async with watch("steps", player="ana") as viewer:
        await viewer.sees("Latest", "+10 → 30", pane="around")
        await viewer.press("r")
        await viewer.sees("from the history", f"{(now - timedelta(days=3)).astimezone():%d %b}", pane="chart")
        assert scores(viewer) == {"ana": [10, 20, 30]}
        board.void(results[1])
        await viewer.until(lambda: scores(viewer) == {"ana": [10, 20]})
        await viewer.sees("+10 undone", pane="around")
        board.freeze()
        board.submit("ana", 777)
        await viewer.sees("frozen, 1 waiting", pane="chart")
        assert not re.search(r"\b(777|797)\b", viewer.text())


async def test_a_board_of_rounds_races_round_by_round(watch, quiz):
    async with watch("quiz") as viewer:
        await viewer.press("r")
        await viewer.sees("round by round", "R1 R2", pane="chart")
        assert scores(viewer)["Team A"] == [0, 12, 36]


async def test_a_pause_holds_the_charts(watch, hundred, raw):
    async with watch("scores") as viewer:
        await viewer.press("d")
        await viewer.sees("Distribution of 100")
        await viewer.press("p")
        await viewer.sees("paused")
        raw.zadd("scores", {"new": 5})
        await viewer.press("r")
        await viewer.sees("Press p to resume and see this")
        await viewer.press("d")
        await viewer.sees("Distribution of 100")
        await viewer.press("p")
        await viewer.sees("Distribution of 101")


async def test_the_distribution_marks_the_pick_and_leaves_outliers_out(watch, hundred, raw):
    raw.zadd("scores", {"cheat": 10**9, "endless": math.inf})
    async with watch("scores", size=(80, 24), player="p91") as viewer:
        await viewer.press("d")
        await viewer.sees("Distribution of 102", "not drawn: 2 higher", "▲ p91 · 90 · #93", "500", pane="chart")


@pytest.mark.parametrize(
    "values",
    [[5], [0, 0], [1, 2, 3], [-7.5, 0.1, 0.3], [1.8e18, 1.9e18], [-1e308, 1e308], [1e-300, 2e-300], [2**53 - 1, 2**53]],
    ids=str,
)
async def test_every_score_is_in_one_bar(url, raw, values):
    raw.zadd("scores", dict(enumerate(values)))
    async with AsyncServer(url) as server:
        found = await read_distribution(server.board("scores"), 40)
    assert (sum(bucket.count for bucket in found.buckets), found.below, found.above) == (len(values), 0, 0)
    assert len(found.buckets) <= 40
    assert distribution.lines(found, "number", Entry(1, "a", values[0], 100), "a", (50, 9))


_SCORES = st.floats(allow_nan=False) | st.sampled_from([-1.797e308, -1.0, 0.0, 5e-324, 5.0, 1.8e12, 1.797e308])


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.lists(_SCORES, min_size=1, max_size=4), min_size=1, max_size=11),
    st.tuples(st.integers(36, 200), st.integers(4, 30)),
    st.sampled_from([Rules(), Rules(order="asc", display="time"), Rules(display="date")]),
    st.booleans(),
)
def test_any_race_is_drawn_with_each_name_on_a_row_of_its_own(series, size, rules, gaps):
    traces = tuple(Trace(f"n{n}x", f"n{n}x", n + 1, each[-1], list(enumerate(each))) for n, each in enumerate(series))
    lines = RaceChart().lines(Race(traces, 0, 4), rules, "n0x", size, gaps=gaps)
    named = [name for line in lines for name in re.findall(r"n\d+x", "".join(text for text, _ in line))]
    assert len(set(named)) == len(named) >= min(size[1] - 3, 3, sum(math.isfinite(each[-1]) for each in series))
    assert len(lines) in (0, size[1])
    assert all(width_of(line) <= size[0] for line in lines)


def hour_long_race(leaders=10):
    """Everyone scores each second, at nearly the same pace."""
    rng = random.Random(1)
    totals = [list(accumulate(rng.randint(0, 100) for _ in range(3600))) for _ in range(leaders)]
    totals.sort(key=lambda each: -each[-1])
    points = [[(1000 * second, float(score)) for second, score in enumerate(each)] for each in totals]
    return Race(tuple(Trace(f"n{n}", f"n{n}", n + 1, each[-1][1], each) for n, each in enumerate(points)), 0, 3_599_000)


@pytest.mark.parametrize("size", [(76, 10), (116, 20)])
def test_after_an_hour_the_lines_are_still_apart(size):
    chart, race = RaceChart(), hour_long_race()
    lines = chart.lines(race, Rules(), None, size, gaps=False)
    assert chart.zoom.title.startswith("last ")
    # The rows in which a line reaches the names.
    assert sum(bool(re.search(r"[⠁-⣿]\s?(\s*\d+ n\d|$)", "".join(text for text, _ in line))) for line in lines) >= 3


def test_a_short_race_is_drawn_whole_and_a_pick_far_behind_gets_no_line():
    traces = [Trace(name, name, n + 1, 100.0 - n, [(0, 90.0), (50_000, 100.0 - n)]) for n, name in enumerate("abcd")]
    chart, last = RaceChart(), Trace("last", "last", 900, 2.0, [(0, 1.0), (9, 2.0)])
    text = "\n".join(
        "".join(text for text, _ in line)
        for line in chart.lines(Race((*traces, last), 0, 60_000), Rules(), "last", (70, 10), gaps=False)
    )
    assert (chart.zoom.title, "↓900 last" in text, "100┤" in text, "90┤" in text) == ("", True, True, True)


async def test_a_chart_leaves_room_for_rows_at_80_by_24_and_stays_with_its_board(watch, hundred, arena):
    async with watch("scores", size=(80, 24)) as viewer:
        await viewer.press("r")
        await viewer.sees("Race", "Top 7 of 100")
        await viewer.press("b")
        await viewer.sees("arena")
        await viewer.press("/", *"arena", "enter")
        await viewer.sees("gold3")
        assert "Race" not in viewer.text()
        await viewer.press("r", "tab")
        await viewer.sees("Race", "1 silver3")


async def test_the_cursor_stays_on_its_player_when_a_chart_takes_room(watch, hundred):
    async with watch("scores", size=(120, 40)) as viewer:
        await viewer.sees("p1 990")
        await viewer.press("G", "d")
        await viewer.sees("Distribution of", "› 100 p100")


@pytest.mark.parametrize(
    ("least", "display", "score", "step"),
    [(130, "number", 0, 200), (130, "time", 0, 300), (0.3, "time", 0, 0.5), (2e6, "date", 1.8e12, 3_600_000)],
)
def test_steps_are_round(least, display, score, step):
    assert round_step(least, display, score) == step


@pytest.mark.parametrize(("order", "first"), [("desc", "high"), ("asc", "low")])
def test_the_better_score_is_the_higher_on_screen(order, first):
    traces = Trace("low", "low", 1, 1.0, [(0, 1.0)]), Trace("high", "high", 1, 9.0, [(0, 9.0)])
    top, *_ = RaceChart().lines(Race(traces, 0, 4), Rules(order=order), None, (60, 10), gaps=False)
    assert first in top[-1][0]


async def test_panes_get_their_sizes_though_textual_sends_no_resize(watch, hundred):
    async with watch("scores", size=(120, 40)) as viewer:
        await viewer.sees("p1 990")
        screen, panes = viewer.app.board, viewer.app.board.panes
        screen.action_chart("race")
        # As after a change of theme: a hidden pane is repainted, and a size is read before the next layout.
        screen._compositor.update_widgets({panes.projector})
        assert panes.chart.size
        await viewer.sees("Race", pane="chart")
        await viewer.until(lambda: panes.table.inner_height + panes.chart.inner_height == 40 - 2 - 4)


async def test_each_board_has_its_own_zoom(watch, blocking):
    now = datetime.now(UTC).timestamp()
    for name, steps in (("close", (100, 101, 102, 103)), ("apart", (100, 107, 114, 121))):
        blocking.board(name).create(history="all")
        blocking.board(name).submit_many(
            Row(f"p{n}", step, at=now - 3000 + 15 * turn) for turn in range(200) for n, step in enumerate(steps)
        )
    async with watch("close", "apart", size=(120, 40)) as viewer:
        await viewer.sees("20,600")
        await viewer.press("r")
        await viewer.sees("Race · last", pane="chart")
        await viewer.press("2")
        await viewer.sees("24,200")
        await viewer.press("r")
        await viewer.sees("Race · from the history", "24,200", pane="chart")
