"""An undo whose replay another client overtakes, with a write that leaves the player's true score as it was."""

import pytest

from leaderboard.operations.history import replays


@pytest.fixture
def after_the_next_replay(monkeypatch):
    """Takes a function to call between a replay and the write that follows it."""
    replay, rivals = replays.restated, []

    def overtaken(*args, **kwargs):
        restated = replay(*args, **kwargs)
        if rivals:
            rivals.pop()()
        return restated

    monkeypatch.setattr(replays, "restated", overtaken)
    return rivals.append


def test_by_a_further_undo(blocking, after_the_next_replay):
    board = blocking.board("scores", rules={"mode": "best", "history": "all"})
    sent = {score: board.submit("ana", score) for score in (5, 9, 7, 1)}
    board.void(sent[1])
    after_the_next_replay(lambda: board.void(sent[7]))
    board.void(sent[9])
    assert board.get_score("ana") == 5


def test_by_a_reveal(blocking, after_the_next_replay):
    board = blocking.board("scores", rules={"history": "all"})
    board.submit_many({"ana": 1, "bo": 50})
    board.freeze()
    board.submit_many({"ana": 2, "bo": 1})
    mistake = board.submit("ana", 4)
    after_the_next_replay(board.reveal)
    board.void(mistake)
    assert (board.get_score("ana"), board.waiting()) == (3, {"bo": 1})
