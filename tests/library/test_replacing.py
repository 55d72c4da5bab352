"""Whatever replaces a board leaves the old one or the new one, whole."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from leaderboard import Batch, ConflictError, InvalidInputError, Server, ServerRefusedError
from tests.support.servers import running, turn_season, wait_for_next_season

ROWS = [(f"p{n}", n) for n in range(2500)]
every_tie_rule = pytest.mark.parametrize("ties", ["shared", "dense", "first"])


@every_tie_rule
def test_the_old_board_is_read_and_written_until_the_changeover(board, blocking, raw, ties):
    board.create(ties=ties)
    board.submit("old", 1)
    board.set_expiry(600)
    other, seen = blocking.board("scores"), []

    def meanwhile(_):
        other.submit("old", 1)
        seen.append(other.size())

    assert board.replace(ROWS, progress=meanwhile) == Batch(2500, 0)
    assert (set(seen), board.size(), board.get_top(1), board.get_score("old")) == ({1}, 2500, [("p2499", 2499)], None)
    assert (500 < board.get_ttl() <= 600, raw.keys("*staging*")) == (True, [])


@every_tie_rule
def test_an_interrupted_replacement_changes_nothing(board, raw, ties):
    board.create(ties=ties)
    board.submit("old", 1)

    def interrupt(done):
        if done > 1000:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        board.replace(ROWS, progress=interrupt)
    assert (board.get_top(), raw.keys("*staging*")) == ([("old", 1)], [])


def test_a_full_server_keeps_the_old_scores(tmp_path):
    with running(tmp_path, maxmemory="3mb") as full, Server(full.url) as server:
        board = server.board("scores")
        board.submit("old", 1)
        with pytest.raises(ServerRefusedError, match="memory"):
            board.replace((f"player{n}", n) for n in range(100_000))
        assert (board.get_top(), full.raw.keys("*staging*")) == ([("old", 1)], [])


@pytest.mark.parametrize("evicted", ["*staging*scores", "*staging*first", "*staging*notes"])
@pytest.mark.parametrize("when", [200, 2500])
def test_staged_rows_that_were_evicted_never_become_the_board(board, raw, evicted, when):
    board.create(ties="first")
    board.submit("old", 1)
    with pytest.raises(ServerRefusedError, match="unchanged"):
        board.replace(ROWS, progress=lambda done: done == when and raw.delete(*raw.keys(evicted)))
    assert board.get_top() == [("old", 1)]


def test_a_past_season_is_not_replaced(board, raw):
    board.create(every="1h")
    board.submit("old", 1)
    turn_season(raw, "scores")
    for rows in (ROWS, []):
        with pytest.raises(ConflictError, match="only the current season"):
            board.season(-1).replace(rows)
    assert board.season(-1).get_top() == [("old", 1)]


def test_of_two_at_once_on_an_empty_board_one_is_refused(board, blocking):
    def other_finishes_first(done):
        if done == 1000:
            blocking.board("scores").replace(ROWS, only_if_empty=True)

    with pytest.raises(ConflictError, match="holds scores"):
        board.replace(ROWS, only_if_empty=True, progress=other_finishes_first)
    assert (board.size(), board.get_top(1)) == (2500, [("p2499", 2499)])


def test_a_ban_made_meanwhile_holds(board, blocking):
    assert board.replace(ROWS, progress=lambda _: blocking.board("scores").ban("p2499")) == Batch(2499, 1)
    assert board.get_top(1) == [("p2498", 2498)]
    board.unban("p2499")
    assert board.get_top(1) == [("p2499", 2499)]


def test_a_change_of_rules_meanwhile_refuses_it(board, blocking):
    board.submit("old", 1)
    with pytest.raises(ConflictError, match="changed the rules"):
        board.replace(ROWS, progress=lambda _: blocking.board("scores").create(order="asc"))
    assert board.get_top() == [("old", 1)]


@pytest.mark.parametrize("call", ["replace", "submit_many"])
def test_rows_stay_in_the_season_that_they_began_in(board, blocking, call):
    board.create(every="1s")
    getattr(board, call)(ROWS, progress=lambda done: done == 1000 and wait_for_next_season(blocking.board("scores")))
    assert [each.size for each in board.season_snapshots() if each.size] == [2500]


def test_a_board_that_is_its_own_source_loses_no_score(blocking, url):
    board, done = blocking.board("b"), threading.Event()
    board.submit_many(ROWS)
    blocking.board("other").submit("x", 1)

    def write():
        with Server(url) as server:
            count = 0
            while not done.is_set():
                count += 1
                server.board("b").submit("steady", 1)
            return count

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        try:
            for _ in range(10):
                board.merge(["b", "other"], replace=True)
        finally:
            done.set()
    assert (board.get_score("steady"), board.get_score("x")) == (writer.result(), 10)


def test_a_merge_of_empty_sources_does_not_empty_a_board(server, board):
    board.submit("old", 1)
    server.board("empty").create(display="time")
    with pytest.raises(ConflictError, match="no scores"):
        board.merge(["empty"], replace=True)
    assert board.get_top() == [("old", 1)]


def test_a_new_board_takes_the_order_and_display_that_its_sources_share(server, board):
    for name, times in (("heat1", {"ana": 61, "bo": 70}), ("heat2", {"ana": 65, "bo": 62})):
        server.board(name).create(order="asc", mode="best", display="time")
        server.board(name).submit_many(times)
    board.merge(["heat1", "heat2"], aggregate="min")
    assert (board.get_top(), board.rules().display) == ([("ana", 61), ("bo", 62)], "time")


def test_sources_with_opposite_orders_need_a_board_that_has_its_own(server, board):
    server.board("low").create(order="asc")
    for name in ("low", "high"):
        server.board(name).submit("ana", 1)
    with pytest.raises(InvalidInputError, match="with its order first"):
        board.merge(["low", "high"])
    board.create(order="desc")
    assert board.merge(["low", "high"]) == 1


def test_a_merge_rounds_only_its_sums(server, board):
    server.board("a").submit_many({"tiny": 4e-10, "near": 100.0000000003, "sum": 0.1})
    server.board("b").submit_many({"tiny": 3e-10, "sum": 0.2})
    board.merge(["a", "b"], aggregate="max")
    assert dict(board.get_top()) == {"near": 100.0000000003, "sum": 0.2, "tiny": 4e-10}
    board.merge(["a", "b"], replace=True)
    assert dict(board.get_top()) == {"near": 100.0000000003, "sum": 0.3, "tiny": 7e-10}
