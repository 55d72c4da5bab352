"""The figures that the dashboard works out itself: the rank sparkline and the update rate."""

import re
from dataclasses import replace

import pytest

from dashboard.terminal.cells import sparkline
from leaderboard import AsyncLeaderboard


@pytest.mark.parametrize(
    ("ranks", "bars"), [((8, 7, 6, 5, 4, 3, 2, 1), "▁▂▃▄▅▆▇█"), ((100, 800, 200), "█▁▇"), ((5, 5), "▄▄")]
)
def test_a_better_rank_has_a_taller_bar(ranks, bars):
    assert sparkline(ranks) == bars


async def test_the_sparkline_rises_as_the_picked_player_climbs(watch, hundred, raw):
    async with watch("scores", player="p50") as viewer:
        # Only the newest sample is ever overwritten, so the first of two is there to stay.
        await viewer.sees("rank ▄▄", "best #50")
        raw.zadd("scores", {"p50": 5000})
        await viewer.sees("best #1 ")
        assert re.search("rank ▁+█+ ", viewer.text("around"))


async def test_the_rate_is_updates_per_second_of_the_servers_clock(watch, blocking, monkeypatch):
    real_snapshot, now = AsyncLeaderboard.snapshot, 0.0

    async def snapshot_at_now(*args, **kwargs):
        return replace(await real_snapshot(*args, **kwargs), now=now)

    monkeypatch.setattr(AsyncLeaderboard, "snapshot", snapshot_at_now)
    board = blocking.board("scores")
    board.submit("ana", 1)
    async with watch("scores") as viewer:
        await viewer.sees("1 ana 1")
        assert "updates/s" not in viewer.text()
        now = 2.0
        board.submit_many([("ana", 1)] * 2500)
        await viewer.sees("Activity · 1,250 updates/s")
        now = 6.0
        board.submit("ana", 1)
        board.submit("ana", 1)
        await viewer.sees("Activity · 0.5 updates/s")
        now = 10.0
        await viewer.until(lambda: "updates/s" not in viewer.text())
