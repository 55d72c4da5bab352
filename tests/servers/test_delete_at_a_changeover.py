import pytest

from leaderboard.operations import lifecycle


@pytest.mark.parametrize("rules", [{}, {"history": "all"}, {"leagues": ["low", "high"]}], ids=str)
@pytest.mark.parametrize("step", ["run_in_past_seasons", "_unlink", "_with_events"])
def test_a_season_that_ends_during_a_delete_goes_too(clock, blocking, raw, monkeypatch, rules, step):
    clock.set_time("2027-01-11 12:00")
    board = blocking.board("arena")
    board.create(every="1d", **rules)
    board.submit("ada", 5)
    original = getattr(lifecycle, step)

    async def a_day_later(*arguments):
        clock.set_time("2027-01-12 13:00")
        return await original(*arguments)

    monkeypatch.setattr(lifecycle, step, a_day_later)
    assert board.delete()
    assert [key for key in raw.scan_iter("*arena*") if not key.endswith("deleted")] == []
