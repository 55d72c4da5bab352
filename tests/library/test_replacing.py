"""Whatever replaces a board leaves the old one or the new one, whole."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from leaderboard import Batch, ConflictError, InvalidInputError, Server, ServerRefusedError
from tests.support.servers import running, turn_season

ROWS = [(f"p{n}", n) for n in range(2500)]
SEASON = timedelta(minutes=1)
"""Short enough that the rows being built aside do not expire when the clock skips one."""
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
            board.season(-1).replace(rows, allow_empty=True)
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
def test_rows_stay_in_the_season_that_they_began_in(clock, board, call):
    board.create(every=SEASON)
    getattr(board, call)(ROWS, progress=lambda done: done == 1000 and clock.advance(SEASON))
    assert [each.size for each in board.season_snapshots() if each.size] == [2500]


@pytest.fixture
def promoting(server):
    game = server.game("arena")
    game.create(leagues=["low", "high"], every=SEASON, promote=1)
    return game


def test_the_rest_of_a_batch_counts_towards_its_seasons_moves(clock, promoting):
    promoting.submit_many(ROWS, progress=lambda done: done == 200 and clock.advance(SEASON))
    assert [promoting.league_of(player) for player in ("p199", "p2499")] == ["low", "high"]
    assert promoting.league("low").season(-1).snapshot().move_at(1, "p2499") == 1


def test_a_game_whose_season_has_moved_its_players_is_not_replaced(clock, promoting):
    with pytest.raises(ConflictError, match="ended before"):
        promoting.replace(ROWS, progress=lambda done: done == 200 and clock.advance(SEASON))
    assert [each.size for each in promoting.season_snapshots()] == [0]


@pytest.mark.parametrize("members", [1, 3000])
def test_newcomers_join_a_league_only_at_the_changeover(server, blocking, raw, members):
    game = server.game("arena")
    game.create(leagues=["low", "high"])
    game.submit_many((f"old{n}", 1) for n in range(members))
    rows, seen = [*ROWS, ("old0", 1)], set()
    game.league("high").replace(rows, progress=lambda _: seen.add(blocking.game("arena").league_of("p1")))
    assert (seen, game.league_of("p1"), game.league_of("old0")) == ({None}, "high", "low")
    assert (raw.ttl("ranktop:{arena}:members"), raw.keys("*staging*")) == (-1, [])


def test_a_name_that_could_be_a_leagues_is_replaced_too(server):
    board = server.board("pub/monday")
    board.submit("old", 1)
    board.replace({"new": 2})
    assert board.merge(["pub/monday"], weights=[2], replace=True) == 1
    assert board.get_top() == [("new", 4)]


def test_a_refusal_leaves_no_key_that_lasts_and_none_that_could_be_evicted(server, board, raw):
    board.submit("old", 1)
    for name in ("scores", "new"):
        with pytest.raises(ConflictError, match="no scores"):
            server.board(name).merge([server.board("empty", rules={})], replace=True)
    assert {key: raw.ttl(key) > 0 for key in raw.keys("*writers")} == {
        "ranktop:{scores}:writers": False,
        "ranktop:{new}:writers": True,
    }


def test_a_banned_players_score_is_replaced_like_any_other(server, board, raw):
    board.create(every="1h")
    board.submit("eve", 5000)
    board.ban("eve")
    server.board("other").submit("eve", 10)
    board.merge(["other"], replace=True)
    turn_season(raw, "scores")
    board.replace({"eve": 3})
    turn_season(raw, "scores")
    board.unban("eve")
    assert [board.season(back).get_top() for back in (-2, -1)] == [[("eve", 10)], [("eve", 3)]]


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


def test_no_rows_empty_a_board_only_if_that_is_asked_for(board):
    board.submit("old", 1)
    with pytest.raises(InvalidInputError, match="no rows"):
        board.replace([])
    assert board.size() == 1
    board.replace([], allow_empty=True)
    assert board.size() == 0


def test_nobody_wins_a_merge_by_missing_a_race(ranktop, blocking):
    for name, times in (("race1", {"ana": 20, "bo": 21, "cy": 22}), ("race2", {"ana": 21, "bo": 19}), ("race3", {})):
        blocking.board(name).create(order="asc", mode="best")
        blocking.board(name).submit_many(times)
    command = "merge", "series", "race3", "race1", "race2", "--replace"
    assert "such as 'cy', are missing from a source" in ranktop(*command, status=1).stderr
    for choice, players in (("skip", ["bo", "ana"]), ("keep", ["cy", "bo", "ana"])):
        ranktop(*command, "--missing", choice)
        assert list(dict(blocking.board("series").get_top())) == players
    with pytest.raises(InvalidInputError, match="no board named 'rcae2'"):
        blocking.board("other").merge(["race1", "rcae2"])


def test_a_merge_of_empty_sources_does_not_empty_a_board(server, board):
    board.submit("old", 1)
    server.board("empty").create(display="time")
    with pytest.raises(ConflictError, match="no scores"):
        board.merge(["empty"], replace=True)
    assert board.get_top() == [("old", 1)]


def test_a_new_board_takes_the_order_and_display_that_its_sources_share(server, board):
    for name, times in (("heat1", {"ana": 61, "bo": 70}), ("heat2", {"ana": 65, "bo": 62})):
        server.board(name).create(order="asc", mode="best", display="time", profiles="user:")
        server.board(name).submit_many(times)
    board.merge(["heat1", "heat2"], aggregate="min")
    assert board.get_top() == [("ana", 61), ("bo", 62)]
    assert (board.rules().display, board.rules().profiles) == ("time", "user:")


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


def test_a_long_replacement_may_have_totals_beyond_the_limits(board):
    board.create(max_score=10)
    assert board.replace((f"p{n % 2}", 3) for n in range(10_000)) == Batch(10_000, 0)
    assert board.get_score("p0") == 15_000
