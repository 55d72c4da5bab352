"""Where two features meet, and each one's own tests do not reach."""

from datetime import UTC, datetime, timedelta

import pytest

from leaderboard import ConflictError, InvalidInputError, Row


def hour(number):
    return datetime(2026, 5, 1, tzinfo=UTC) + timedelta(hours=number)


def test_the_new_rounds_of_one_step_count_together_towards_the_limit(blocking):
    board = blocking.board("scores", rules={"rounds": "all"})
    board.submit_many(Row(f"p{n}", 1, round=n) for n in range(999))
    with pytest.raises(InvalidInputError, match="1,000"):
        board.submit_many([Row("ana", 1, round="last"), Row("bo", 1, round="one too many")])
    assert len(board.snapshot().rounds) == board.size() == 999


def test_held_scores_expire_with_their_board(clock, board):
    board.submit("ana", 1)
    board.set_expiry(60)
    board.freeze()
    board.submit("ana", 2)
    clock.advance(seconds=61)
    assert (board.waiting(), board.unfreeze(), board.size()) == ({}, 0, 0)


@pytest.mark.parametrize(("earlier", "later"), [("old", "new"), ("new", "old")])
def test_merged_accounts_begin_after_the_last_trimmed_entry_of_either(blocking, earlier, later):
    board = blocking.board("scores", rules={"history": "all"})
    board.submit_many(Row(player, 1, at=hour(number)) for player, number in [(earlier, 1), (later, 3), ("other", 4)])
    board.create(history=1)
    board.rename("old", "new")
    with pytest.raises(ConflictError, match="begins after"):
        board.submit("new", 10, at=hour(2))
    assert board.get_score("new") == 2


def test_past_standings_begin_at_the_last_entry_that_a_trim_took(blocking):
    board = blocking.board("scores", rules={"history": "all"})
    board.submit_many(Row("ana", 1, at=hour(number)) for number in (1, 3, 5))
    board.create(history=1)
    with pytest.raises(ConflictError, match="begins at"):
        board.standings(at=hour(2))
    assert [each.score for each in board.standings(at=hour(4))] == [2]


def test_a_trim_folds_in_the_earliest_of_several_late_scores(blocking):
    board = blocking.board("scores", rules={"history": "all"})
    sent = {number: board.submit("ana", number, at=hour(number)) for number in (5, 9, 2, 7)}
    board.create(history=3)
    board.void(sent[9])
    assert board.get_score("ana") == 5 + 2 + 7


def test_a_banned_player_who_is_removed_leaves_the_windows_to_come(clock, board):
    clock.set_time("2027-03-01 12:00")
    board.create(every="day", span=3)
    board.submit_many({"ana": 5, "bo": 1})
    board.ban("ana")
    board.remove("ana")
    board.unban("ana")
    clock.advance(days=1)
    assert board.get_top() == [("bo", 1)]
