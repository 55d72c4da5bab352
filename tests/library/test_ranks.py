import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import pytest

from leaderboard import ConflictError, OutOfStepError

TIES = ("shared", "dense", "first")


def places(entries):
    return [(entry.rank, entry.player) for entry in entries]


@pytest.mark.parametrize(
    ("ties", "ranks"), [("shared", [1, 2, 2, 4]), ("dense", [1, 2, 2, 3]), ("first", [1, 2, 3, 4])]
)
def test_tie_rules(board, ties, ranks):
    board.create(ties=ties)
    board.submit_many(zip("abcd", (101, 100, 100, 99), strict=True))
    assert [entry.rank for entry in board.page()] == ranks
    assert board.page(board.position_of_rank(ranks[-1]), 1)[0].player == "d"


def test_first_to_reach(board):
    board.create(ties="first")
    for player in "mza":
        board.submit(player, 10)
    board.submit("m", 0)
    board.submit("m", 10, mode="best")
    assert places(board.page()) == [(1, "m"), (2, "z"), (3, "a")]


def test_zero_is_a_score(board):
    board.create(ties="dense")
    assert [board.submit(player, zero).rank for player, zero in (("a", 0), ("b", -0.0))] == [1, 1]


def test_lowest_wins_in_every_read(board):
    board.create(order="asc")
    board.submit_many([("a", 61.5), ("b", 59.25)])
    reads = (
        board.page(),
        board.around("a"),
        board.between(0, 99),
        board.entries(),
        board.standings(),
        board.friends(["a", "b"]),
    )
    assert [places(read) for read in reads] == [[(1, "b"), (2, "a")]] * 6
    assert board.get_top() == board.get_around_me("a") == [("b", 59.25), ("a", 61.5)]
    assert (board.get_rank("b"), board.rank_for(60)) == (0, 2)


@pytest.mark.parametrize(("rank", "window"), [(2, [1, 2, 3, 4, 5]), (10, [6, 7, 8, 9, 10])])
def test_the_window_fills_at_the_ends(board, rank, window):
    board.submit_many((n, -n) for n in range(1, 11))
    assert [entry.rank for entry in board.around(rank)] == window


@pytest.mark.parametrize("ties", TIES)
def test_paging_through_ties(board, ties):
    board.create(ties=ties)
    board.submit_many((n, 7) for n in range(250))
    assert len({entry.player for start in range(1, 251, 25) for entry in board.page(start, 25)}) == 250


@pytest.mark.parametrize("ties", TIES)
def test_long_reads_agree_across_their_steps(board, ties):
    board.create(ties=ties)
    board.submit_many((f"é{n}", n % 7) for n in range(3000))
    whole = board.page(1, 10**9)
    assert len(whole) == 3000
    assert whole == list(board.entries()) == board.standings() == board.between(-math.inf, math.inf, count=5000)


def test_friends_include_those_without_a_score(board):
    board.submit_many([("a", 1), ("b", 2)])
    assert [astuple(friend)[:4] for friend in board.friends(["ghost", "a"])] == [
        (1, "a", 1, 2),
        (None, "ghost", None, None),
    ]
    assert [friend.rank for friend in board.friends(["ghost"])] == [None]


def test_percentiles_and_random_entries(board):
    assert board.random_entry() is None
    board.submit_many(zip("abcd", (4, 3, 3, 1), strict=True))
    assert [board.entry(player).percentile for player in "abcd"] == [100, 75, 75, 25]
    assert {board.random_entry() for _ in range(200)} == set(board.page())


def test_other_writers_are_fine_under_default_ties(board, raw):
    raw.zadd("scores", {"top": math.inf, "end": -math.inf, b"\xff\xfe": 1, "": 0.5})
    assert board.get_top() == [("top", math.inf), ("\udcff\udcfe", 1), ("", 0.5), ("end", -math.inf)]
    assert board.entry(b"\xff\xfe").rank == 2
    assert board.remove(b"\xff\xfe")
    assert board.ban("top")
    assert board.unban("top")
    assert board.get_score("top") == math.inf


@pytest.mark.parametrize("ties", ["dense", "first"])
@pytest.mark.parametrize("change", [("ZADD", 5, "new"), ("ZINCRBY", 5, "a"), ("ZREM", "b"), ("ZADD", 20, "a")])
def test_an_index_out_of_step_is_reported_and_rebuilt(board, raw, ties, change):
    board.create(ties=ties)
    board.submit_many([("a", 10), ("b", 20), ("c", 15), ("z", 15), ("d", 15)])
    raw.execute_command(change[0], "scores", *change[1:])
    if (ties, change[0]) != ("dense", "ZINCRBY") and change != ("ZADD", 20, "a"):
        with pytest.raises(OutOfStepError, match="create"):
            board.page()
    board.create()
    entries = board.page()
    assert {entry.player: entry.score for entry in entries} == dict(raw.zrange("scores", 0, -1, withscores=True))
    assert entries == board.standings()
    assert ties == "dense" or [entry.player for entry in entries if entry.player in "czd"] == ["c", "z", "d"]


def test_a_score_that_another_program_moved_is_not_ranked_wrongly(board, raw):
    board.create(ties="dense")
    board.submit_many([("a", 30), ("b", 20), ("c", 10)])
    raw.zadd("scores", {"b": 30})
    with pytest.raises(OutOfStepError):
        board.page()


@pytest.mark.parametrize("old", TIES)
@pytest.mark.parametrize("new", TIES)
def test_changing_the_tie_rule_converts_the_board(server, board, raw, old, new):
    other = server.board("scores")
    board.create(ties=old)
    other.submit_many((n, n // 2) for n in range(1200))
    board.create(ties=new)
    assert other.submit("last", -1).rank == (601 if new == "dense" else 1201)
    assert len(raw.keys("*-notes")) == (new != "shared")


def test_rules_left_out_keep_their_values(board):
    board.create(order="asc", ties="first")
    board.submit("a", 1)
    assert board.create(display="time") == board.create() == board.rules()
    assert (board.rules().order, board.rules().display) == ("asc", "time")
    for change in ({"order": "desc"}, {"every": "day"}, {"leagues": ["a", "b"]}):
        with pytest.raises(ConflictError, match="holds scores"):
            board.create(**change)


def test_search(board, raw):
    board.submit_many((player, 1) for player in ("Ana", "ana", "banana", "a*a", "Émile", "p7"))
    board.set_profiles({"p7": {"username": "Diana"}, "absent": {"username": "Ana too"}})
    found = list(board.search("ana"))
    assert found[0].player == "ana"
    assert sorted(map(astuple, found)) == [("Ana", None), ("ana", None), ("banana", None), ("p7", "Diana")]
    assert [[match.player for match in board.search(text)] for text in ("*", "éMI", "[")] == [["a*a"], ["Émile"], []]


def test_writers_wait_while_the_index_is_built(blocking):
    board, written = blocking.board("scores"), 0
    board.submit_many((n, n) for n in range(20_000))
    with ThreadPoolExecutor(1) as thread:
        converting = thread.submit(board.create, ties="first")
        while not converting.done():
            written += 1
            assert board.submit("busy", 1).score == written
    assert converting.result().ties == "first"
    assert list(board.entries()) == board.standings()
