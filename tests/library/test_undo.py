import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from leaderboard import ConflictError, InvalidInputError, MatchRow, Row
from tests.support.servers import turn_season


@pytest.fixture
def board(server):
    return server.board("scores", rules={"history": "all"})


def test_each_undo_goes_one_write_further_back(board):
    board.submit("ana", 1)
    board.submit_many((f"p{n % 300}", 1) for n in range(2500))
    board.update_score("ana", 10)
    taken = [len(board.void(board.last_write())) for _ in range(4)]
    assert (taken, board.size()) == ([1, 2500, 1, 0], 0)
    assert [each.void for each in board.history("ana")] == [True, True]


def test_a_batch_is_one_write_through_seasons_and_a_resumption(blocking):
    board = blocking.board("steps", rules={"history": "all", "every": "day"})
    board.submit("first", 1)
    rows = [Row("ana", 1, at=-timedelta(days=back)) for back in range(3)]

    def stop(_done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        board.submit_many(rows, id="import", progress=stop)
    board.submit_many(rows, id="import")
    assert len(board.void(board.last_write())) == 3
    assert [each.size for each in board.season_snapshots()] == [1, 0, 0]


def test_a_replacement_can_be_undone_only_if_it_replaced_nothing(board):
    board.replace([("ana", 1), ("bo", 2)])
    assert len(board.last_write()) == 2
    board.replace([("ana", 3), ("bo", 4)])
    with pytest.raises(ConflictError, match="replaced the scores"):
        board.last_write()
    board.void(board.history("bo"))
    assert board.get_top() == [("ana", 3)]


def test_an_undo_does_not_reach_past_a_reset_into_another_season(blocking, raw):
    board = blocking.board("scores", rules={"history": "all", "every": "1h"})
    board.submit("ana", 1)
    turn_season(raw, "scores")
    board.submit("ana", 2)
    board.reset()
    assert board.last_write() == []


def test_one_side_of_a_match_takes_the_other_along(board):
    board.create(matches=(3, 1, 0))
    board.submit_many([MatchRow("a", 1, "b", 0), MatchRow("a", 2, "b", 2), MatchRow("b", 5, "a", 0)])
    taken = board.void(board.history("a")[1])
    assert [(each.player, each.values["for"]) for each in taken] == [("b", 2), ("a", 2)]
    assert [(entry.player, entry.score, entry.values["played"]) for entry in board.page()] == [("b", 3, 2), ("a", 3, 2)]


def test_a_stray_round_goes(board):
    board.create(rounds="all", mode="set")
    board.submit("Owls", 7, round="1")
    board.void(board.submit("Owls", 8, round="22").submission)
    assert board.snapshot().rounds == ("1",)


def test_promotions_that_were_settled_stay(blocking, raw):
    game = blocking.game("arena", rules={"history": "all", "every": "1h", "leagues": ["low", "high"], "promote": 1})
    game.submit("ana", 5)
    cheat = game.submit("eve", 999)
    turn_season(raw, "arena")
    game.void(cheat.submission)
    game.submit("bo", 50, at=-timedelta(hours=1))
    assert game.season(-1).hall.get_top() == [("bo", 50), ("ana", 5)]
    assert [game.league_of(player) for player in ("eve", "ana", "bo")] == ["high", "low", "low"]
    assert game.season(-1).league("low").snapshot().promoted == 0


@pytest.mark.parametrize("history", [1, None])
def test_a_place_in_the_hall_outlasts_the_entries_that_gave_it(blocking, history):
    game = blocking.game("arena", rules={"leagues": ["low", "high"], "ties": "first", "tiebreak": ["wins"]})
    game.create(history=history and "all")
    game.submit_many([("ana", 5), ("bo", 5), ("ana", 0, {"wins": 1}), ("cy", 1)])
    game.create(history=history or "all")
    game.void(game.submit("ana", 1))
    assert game.hall.get_top(2) == [("ana", 5), ("bo", 5)]


def test_it_is_refused_after_another_programs_write(board, raw):
    typo = board.submit("ana", 5)
    raw.zincrby("scores", 100, "ana")
    with pytest.raises(ConflictError, match="does not add up"):
        board.void(typo.submission)
    assert (board.get_score("ana"), board.history()[0].void) == (105, False)


@pytest.mark.parametrize("id", ["", "x", "2027-01-01/6641a2f0c93b7", "6641a2f0c93b7", 7, None])
def test_a_wrong_id_changes_nothing(board, id):
    real = board.submit("ana", 5).submission
    with pytest.raises(InvalidInputError, match="submission"):
        board.void([real, id])
    assert board.get_score("ana") == 5


def test_its_event(board):
    board.submit("bo", 7)
    typo = board.submit("bo", 70)
    with board.events() as events:
        board.void(typo.submission)
        event = events.get(10)
    assert (event.type, event.player, event.previous_score, event.score, event.rank) == ("undo", "bo", 77, 7, 1)


def test_lost_replies_count_once(connect, proxy):
    board = connect(f"{proxy.url}?socket_timeout=0.3").board("scores", rules={"history": "all"})
    typo, _ = board.submit("ana", 50), board.submit("ana", 1)
    proxy.lose(2)
    assert len(board.void(typo.submission)) == 1
    proxy.lose_at_random(0.3)
    for _ in range(10):
        board.submit("ana", 10, at="yesterday")
    assert (board.get_score("ana"), len(board.history())) == (101, 12)
    assert proxy.faults > 3


@pytest.mark.parametrize("rules", [{}, {"history": 2000}, {"every": "day", "span": 2, "ties": "first"}])
def test_undo_and_backdating_beside_writers_to_the_same_player(blocking, rules):
    board, stop = blocking.board("scores", rules={"history": "all", **rules}), threading.Event()
    board.submit_many(("other", 1) for _ in range(2000))

    def write():
        count = 0
        while not stop.wait(0.001):
            count += bool(board.submit("ana", 1))
        return count

    def void_twice(id):
        return sum(len(taken) for taken in pool.map(board.void, [id, id]))

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write) for _ in range(2)]
        try:
            for _ in range(10):
                assert void_twice(board.submit("ana", 1000).submission) == 1
                board.submit("ana", 0.5, at=-timedelta(milliseconds=5))
        finally:
            stop.set()
    assert board.get_score("ana") == sum(writer.result() for writer in writers) + 5
