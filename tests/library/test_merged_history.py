"""Accounts that are merged under `set`, where the history does not have their scores."""

import pytest


@pytest.mark.parametrize("history_at_first", [None, "all"], ids=["before-history", "trimmed"])
@pytest.mark.parametrize("players", [("old", "new"), ("new", "old")], ids="-".join)
def test_an_undo_goes_back_to_the_merged_score(blocking, history_at_first, players):
    board = blocking.board("scores")
    board.create(mode="set", history=history_at_first)
    for player in (*players, "other"):
        board.submit(player, 5 if player == "old" else 9)
    board.create(history=1)
    board.rename("old", "new")
    assert board.get_score("new") == 9
    board.void(board.submit("new", 20))
    assert board.get_score("new") == 9
