from datetime import timedelta

import pytest

from leaderboard import ConflictError, Row


@pytest.mark.parametrize("rules", [{}, {"show": ["wins"]}, {"history": "all"}, {"leagues": ["low", "high"]}])
def test_scores_are_refused_from_the_end_on(clock, board, rules):
    board.create(ends="1h", **rules)
    board.submit("ana", 1)
    assert 3590 < board.snapshot().time_left <= 3600
    board.create(ends=timedelta(minutes=10))
    clock.advance(minutes=10, seconds=1)
    assert board.snapshot().final
    writes = (board.submit_many, board.replace, lambda rows: board.update_score(*rows[0]))
    for write in (*writes, lambda rows: board.submit(*rows[0], at="now")):
        with pytest.raises(ConflictError, match="has ended"):
            write([("ana", 1)])
    with pytest.raises(ConflictError, match="has ended"):
        board.submit_many([Row("ana", 1, at="1h ago"), ("ana", 1)])
    assert (board.get_top(), board.get_ttl(), board.snapshot().time_left) == ([("ana", 1)], -1, 0)
    board.create(ends=None)
    assert board.update_score("ana", 1) == 2


def test_corrections_still_work(board):
    board.create(history="all")
    typo = board.submit("ana", 50)
    board.create(ends="now")
    board.void(typo.submission)
    board.submit("ana", 5, at="1m ago")
    assert board.get_top() == [("ana", 5)]


def test_a_batch_that_began_in_time_finishes(blocking):
    board = blocking.board("scores")
    rows = [("ana", 1)] * 2500
    assert board.submit_many(rows, progress=lambda _: board.create(ends="1s ago")).applied == 2500


def test_a_board_with_seasons_stays_in_its_last(clock, board):
    clock.set_time("2030-06-05 12:00+09:00")
    board.create(every="day", tz="Asia/Tokyo", keep=0, ends="3d ago")
    board.submit("ana", 1, at="3d1h ago")
    assert (board.get_top(), board.get_ttl(), len(board.seasons())) == ([("ana", 1)], -1, 1)
    board.create(ends=None)
    assert board.get_top() == []
