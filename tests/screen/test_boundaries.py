"""What the screen says just on either side of a limit."""

import pytest

from dashboard.live.record_changes import RecordChanges
from dashboard.live.reveal import Reveal


@pytest.mark.parametrize(("score", "dropped"), [(15, False), (5, True)])
def test_the_feed_marks_the_first_round_that_does_not_count(blocking, score, dropped):
    board, changes = blocking.board("series", rules={"rounds": 2, "mode": "set"}), RecordChanges()
    board.submit_many([("ana", 20, None, "May"), ("ana", 10, None, "June")])
    changes.observe(board.snapshot())
    with board.events() as events:
        board.submit("ana", score, round="July")
        assert changes.describe(events.get(20), None).dropped == dropped


@pytest.mark.parametrize(("count", "act"), [(3, "uncovered"), (4, "finale")])
async def test_up_to_three_players_uncovered_as_the_freeze_ends_are_still_staged(watch, quiz, count, act):
    quiz.freeze()
    quiz.submit_many((f"Team {letter}", 10, None, "R3") for letter in "ABCDE"[:count])
    reveal = Reveal()
    async with watch("quiz") as viewer:
        await viewer.sees(f"frozen, {count} waiting")
        reveal.observe(viewer.app.board.frame, 0)
        quiz.unfreeze()
        await viewer.until(lambda: not viewer.app.board.frame.snapshot.frozen)
        reveal.observe(viewer.app.board.frame, 0)
    assert reveal.scene(0).act == act
