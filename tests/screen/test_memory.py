"""The dashboard keeps nothing from the frames that it has shown."""

import functools
import gc
import tracemalloc

from dashboard.live.frame import Frame

WARM_UP_FRAMES, MEASURED_FRAMES = 50, 150
MOST_BYTES_PER_FRAME = 1000


def bytes_in_use():
    """Bounded caches are emptied first: they take many more frames to fill, and are no leak."""
    cache_type = type(functools.lru_cache(len))
    for each in gc.get_objects():
        if type(each) is cache_type and each.cache_info().maxsize is not None:
            each.cache_clear()
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


async def test_memory_does_not_grow_with_the_number_of_frames(watch, hundred, blocking, monkeypatch):
    # Five seconds of moves would be more frames on a fast machine than on a slow one.
    monkeypatch.setattr("dashboard.live.movement.MOVE_SECONDS", 0)
    board, scores = blocking.board("scores"), iter(range(1000, 10**6))

    async def show_frames(count):
        """In each frame the last player takes the lead, which changes every row."""
        for _ in range(count):
            score = next(scores)
            board.submit(f"p{100 - score % 100}", score, mode="set")
            await viewer.sees(f" {score:,} ", pane="table")

    async with watch("scores", size=(100, 24), player="p50") as viewer:
        tracemalloc.start()
        try:
            await show_frames(WARM_UP_FRAMES)
            before = bytes_in_use()
            await show_frames(MEASURED_FRAMES)
            growth = bytes_in_use() - before
        finally:
            tracemalloc.stop()
    assert growth < MOST_BYTES_PER_FRAME * MEASURED_FRAMES


async def test_nothing_is_kept_for_each_season_that_has_passed(clock, watch, blocking):
    board = blocking.board("hourly", rules={"every": "1h"})
    board.create()
    async with watch("hourly", edit={}, notifications=True) as viewer:
        for season in range(12):
            board.submit(f"winner{season}!", 1)
            await viewer.sees(f"winner{season}!", pane="table")
            clock.advance(hours=1)
        await viewer.sees("winner11! wins", pane="season_notice")
        assert not viewer.app.screen.query("Toast")
        gc.collect()
        kept = [each.snapshot for each in gc.get_objects() if type(each) is Frame]
        assert 0 < len({each.season for each in kept if each.owner == "hourly"}) < 6
