import math
from dataclasses import astuple
from decimal import Decimal
from fractions import Fraction

import pytest

from leaderboard import BannedError, Batch, ConflictError, InvalidInputError, ScoreTooLargeError, WrongTypeError

MAX = 2**53


@pytest.fixture(params=["single", "batch", "indexed batch"])
def write(request, board):
    """The three paths that a score can take."""
    if request.param == "indexed batch":
        board.create(ties="dense")
    if request.param == "single":
        return board.submit
    return lambda player, score, **options: board.submit_many([(player, score)], **options)


@pytest.mark.parametrize(
    ("scores", "total"),
    [
        ((0.1, 0.2), 0.3),
        ((1000.1, -1000), 0.1),
        ((1 / 3,), 1 / 3),
        ((1 / 3, 0, 0), 1 / 3),
        ((0, 1 / 3), 1 / 3),
        ((1 / 3, 1 / 3, 1 / 3), 1),
        ((4e-10,), 4e-10),
        ((4e-10, 3e-10), 7e-10),
        ((1e-30, 2e-30), 3e-30),
        ((100.0000000003, 0), 100.0000000003),
        ((100.0000000003, 1), 101.0000000003),
        ((999.999999999999, -0.000000000001), 999.999999999998),
        ((1, 1 / 7), 1.14285714285714),
        ((0.1, 10**12, -(10**12)), 0.1),
        ((Decimal("0.7"), Fraction(1, 10)), 0.8),
        ((123456789012345, 1), 123456789012346),
        ((MAX - 1, 1), MAX),
        ((-MAX, MAX, MAX), MAX),
    ],
)
def test_sums_come_out_as_on_paper(board, raw, write, scores, total):
    for score in scores:
        write("a", score)
    assert board.get_score("a") == board.entry("a").score == raw.zscore("scores", "a") == total


@pytest.mark.parametrize("score", [MAX + 1, -MAX - 1, math.nan, math.inf, 10**400, Decimal("NaN"), 1])
def test_too_large_is_refused(board, write, score):
    write("a", MAX)
    with pytest.raises(ScoreTooLargeError):
        write("a", score)
    assert board.get_top() == [("a", MAX)]


def test_a_sum_that_overflows_refuses_its_whole_step(board):
    with pytest.raises(ScoreTooLargeError):
        board.submit_many([("b", 1), ("a", MAX), ("a", 1)])
    assert board.size() == 0


def test_a_sum_that_overflows_late_in_a_long_batch_says_what_was_applied(board):
    with pytest.raises(ScoreTooLargeError, match="up to row 1,000"):
        board.submit_many([(n, 1) for n in range(1000)] + [("0", MAX)])


def test_modes(board, write):
    write("a", 15.5, mode="best")
    write("a", 15, mode="best")
    assert board.get_score("a") == 15.5
    write("a", 1 / 3, mode="set")
    write("a", 2, mode="best", only_existing=True)
    write("ghost", 2, mode="best", only_existing=True)
    assert board.get_top() == [("a", 2)]


def test_a_result_has_both_ranks(board):
    board.submit("a", 10)
    assert astuple(board.submit("b", 5))[:5] == ("b", 5, 2, None, None)
    assert astuple(board.submit("b", 6))[:5] == ("b", 11, 1, 5, 2)


@pytest.mark.parametrize(
    "row",
    [
        ("", 1),
        ("x" * 257, 1),
        ("é" * 129, 1),
        (None, 1),
        ("\ud800", 1),
        ("a", "5"),
        ("a", True),
        ("a", math.nan),
        ("a",),
        5,
    ],
)
def test_a_bad_row_refuses_its_batch(board, row):
    with pytest.raises(InvalidInputError, match="row 12001"):
        board.submit_many(iter([("ok", 1.5)] * 12_000 + [row, ("ok", 1)]))
    assert board.size() == 0


@pytest.mark.parametrize(
    "rules",
    [
        {"ties": "last"},
        {"tz": "Mars/Base"},
        {"tz": "../../etc/passwd"},
        {"every": "often"},
        {"every": "0s"},
        {"every": "0 0 31 2 *"},
        {"every": 5},
        {"keep": 1},
        {"every": "0 0 1 1 *", "keep": 5000},
        {"cap": 0},
        {"colour": "red"},
        {"simulated": "yes"},
        {"leagues": "abc"},
        {"leagues": ["a", "hall"]},
        {"leagues": ["a", "b"], "weights": [1]},
        {"leagues": ["a", "b"], "promote": 1},
    ],
)
def test_bad_rules_store_nothing(board, raw, rules):
    with pytest.raises(InvalidInputError):
        board.create(**rules)
    assert raw.keys() == []


def test_ids_are_exact(board):
    ids = ["04", "4", "Ana", "ana", "-mel-", "ana ", "é" * 128, '"\\\n\0']
    board.submit_many((player, n) for n, player in enumerate(ids))
    assert [player for player, _ in board.get_top()] == ids[::-1]


def test_a_key_of_another_type_is_never_overwritten(server, board, raw):
    raw.set("scores", "precious")
    server.board("other").submit("a", 1)
    calls = [("submit", "a", 1), ("submit_many", [("a", 1)]), ("remove", "a"), ("ban", "a"), ("set_expiry", 1)]
    calls += [("reset",), ("delete",), ("create",), ("page",), ("get_ttl",), ("merge", ["other"])]
    for name, *arguments in calls:
        with pytest.raises(WrongTypeError):
            getattr(board, name)(*arguments)
    assert (raw.get("scores"), raw.ttl("scores")) == ("precious", -1)
    raw.delete("scores")


def test_names_never_collide(server, raw):
    names = ["a", "{a}", "a:rules", "{a}:rules", "a/b", "{a}/b", "a}", "{", "}{", "{}", "a*", "ranktop:a", "é", "a%7D"]
    for n, name in enumerate(names):
        server.board(name).create(ties="first")
        server.board(name).submit(name, n)
    assert server.names() == sorted(names)
    for n, name in enumerate(names):
        assert server.board(name).get_top() == [(name, n)]
        assert server.board(name).delete()
    assert {key.rpartition(":")[2] for key in raw.scan_iter()} == {"deleted"}


@pytest.mark.parametrize("ties", ["shared", "dense", "first"])
def test_a_ban_is_reversible(board, ties):
    board.create(ties=ties)
    board.submit_many([("cheat", 999), ("a", 10)])
    assert board.ban("cheat")
    assert not board.ban("cheat")
    with pytest.raises(BannedError):
        board.submit("cheat", 1)
    assert board.submit_many([("cheat", 1), ("a", 989)]) == Batch(1, 1)
    assert (board.entry("a").rank, board.size(), board.entry("cheat")) == (1, 1, None)
    assert board.unban("cheat")
    assert astuple(board.entry("cheat"))[:3] == (1, "cheat", 999)


def test_a_cap_drops_the_last(board):
    board.submit_many([("a", 3), ("b", 2), ("c", 1)])
    with pytest.raises(ConflictError, match="cap"):
        board.create(cap=2, mode="best")
    board.create(cap=3, mode="best")
    assert board.submit("d", 0).rank is None
    assert board.submit("e", 9).rank == 1
    assert [player for player, _ in board.get_top()] == ["e", "a", "b"]


def test_one_score_to_several_boards(server):
    server.board("best").create(mode="best")
    for score, match in ((5, 1), (3, 2), (3, 2)):
        results = server.submit_to(["total", "best"], "a", score, id=match)
    assert {name: result.score for name, result in results.items()} == {"total": 8, "best": 5}


def test_a_board_that_refuses_does_not_keep_the_score_from_the_others(server):
    server.board("b").ban("cheat")
    with pytest.raises(BannedError, match="took the score: a, c") as caught:
        server.submit_to(["a", "b", "c"], "cheat", 5)
    assert {name: result.score for name, result in caught.value.results.items()} == {"a": 5, "c": 5}
    assert [server.board(name).get_score("cheat") for name in "abc"] == [5, None, 5]


def test_profiles_are_shared_and_outlive_a_removal(server, board):
    other = server.board("other")
    board.submit("a", 1, profile={"username": "Ana", "level": 3})
    board.submit("b", 1, profile={"username": "Bo"})
    other.submit("a", 1)
    board.set_profile("a", {"username": "Anna"})
    assert other.page(profiles=True)[0].profile == {"username": "Anna", "level": "3"}
    assert board.remove("a")
    assert not board.remove("a")
    assert astuple(board.entry("b", profiles=True))[2:5:2] == (1, {"username": "Bo"})
    assert board.delete_profile("a")
    assert other.profile("a") == {}


def test_an_applications_own_hashes_serve_as_profiles(board, raw):
    raw.hset("user:a", "username", "Ana")
    raw.set("user:b", "not a hash")
    board.create(profiles="user:")
    with pytest.raises(WrongTypeError):
        board.submit("b", 5, profile={"username": "Bo"})
    board.submit_many([("a", 2), ("b", 1)])
    assert [(entry.score, entry.profile) for entry in board.page(profiles=True)] == [(2, {"username": "Ana"}), (1, {})]
    board.delete()
    assert raw.delete("user:a", "user:b") == 2


def test_an_expiry_set_early_holds(board, write):
    board.set_expiry(600)
    write("a", 1)
    assert 500 < board.get_ttl() <= 600


@pytest.mark.parametrize("foreign", ["expiry", "removal"])
def test_an_expiry_outlives_the_last_player(board, raw, write, foreign):
    write("a", 1)
    raw.expire("scores", 600) if foreign == "expiry" else board.set_expiry(600)
    deadline = raw.pexpiretime("scores")
    raw.zrem("scores", "a") if foreign == "removal" else board.remove("a")
    write("b", 1)
    assert raw.pexpiretime("scores") == deadline


def test_a_keys_own_ttl_wins(board, raw, write):
    write("a", 1)
    board.set_expiry(600)
    raw.persist("scores")
    write("a", 1)
    board.remove("a")
    write("a", 1)
    assert board.get_ttl() == -1


def test_rules_outlive_expiry_and_nothing_else_does(clock, board, raw):
    board.create(ties="first")
    board.submit_many([("a", 1), ("cheat", 2)])
    board.ban("cheat")
    board.set_expiry(60)
    clock.advance(seconds=61)
    assert board.get_ttl() == -2
    board.unban("cheat")
    assert board.size() == 0
    assert sorted(raw.keys()) == ["ranktop:test-clock", "ranktop:{scores}:rules", "ranktop:{scores}:writers"]


@pytest.mark.parametrize(
    "call",
    [
        ("friends", None),
        ("friends", "ana"),
        ("profiles", "ana"),
        ("set_profiles", [1]),
        ("merge", "x"),
        ("search", None),
    ],
)
def test_an_argument_of_the_wrong_shape_is_named(board, call):
    with pytest.raises(InvalidInputError):
        list(getattr(board, call[0])(call[1]))


def test_a_write_notes_another_programs_expiry(board, raw, write):
    write("a", 1)
    raw.expire("scores", 600)
    write("a", 1)
    raw.delete("scores")
    write("a", 1)
    assert 500 < board.get_ttl() <= 600


def test_a_write_notes_another_programs_persist(board, raw, write):
    board.ban("someone")
    write("a", 1)
    board.set_expiry(600)
    raw.persist("scores")
    write("a", 1)
    raw.delete("scores")
    write("a", 1)
    assert board.get_ttl() == -1


def test_a_ban_holds_after_another_program_adds_the_player(board, raw):
    board.ban("cheat")
    raw.zadd("scores", {"cheat": 1})
    with pytest.raises(BannedError):
        board.update_score("cheat", 1)
    assert raw.zscore("scores", "cheat") == 1


def test_a_second_ban_keeps_what_the_first_put_aside(board, raw):
    board.submit("eve", 5000)
    board.ban("eve")
    raw.zincrby("scores", 70, "eve")
    board.ban("eve")
    assert board.size() == 0
    board.unban("eve")
    assert board.get_top() == [("eve", 5000)]
