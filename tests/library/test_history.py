"""The log of submissions, its bounds, and what is replayed from it. test_model.py tries the rules in combination."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from leaderboard import BannedError, ConflictError, InvalidInputError, Row, ScoreTooLargeError
from tests.support.servers import turn_season, until

NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)


@pytest.fixture
def board(server):
    board = server.board("scores")
    board.create(history="all")
    return board


def amounts(submissions):
    return [each.amount for each in submissions]


def test_a_submission_has_all_that_was_sent(board):
    board.create(show=["wins"], rounds="all", mode="set")
    before = datetime.now(UTC)
    board.submit("ana", 3, round="1")
    result = board.submit("ana", 2.5, values={"wins": 1}, round="2", data={"replay": "r7"}, mode="best", at=NOON)
    newest, oldest = board.history()
    assert (newest.id, newest.player, newest.amount, newest.score) == (result.submission, "ana", 2.5, 5.5)
    assert (newest.values, newest.round, newest.data) == ({"wins": 1}, "2", {"replay": "r7"})
    assert (newest.mode, newest.at, newest.void) == ("best", NOON, False)
    assert before <= oldest.at == oldest.received < newest.received <= datetime.now(UTC)


def test_what_is_refused_or_passed_over_is_not_logged(board):
    board.submit("ana", 2**53)
    board.submit("ana", 0, id="once")
    board.ban("eve")
    with pytest.raises(ScoreTooLargeError):
        board.submit_many([("bo", 1), ("ana", 1)])
    with pytest.raises(BannedError):
        board.submit("eve", 1)
    board.submit_many([("eve", 1)])
    assert board.submit("cy", 1, only_existing=True).submission is None
    assert board.submit("ana", 0, id="once").submission == board.history()[0].id
    assert amounts(board.history()) == [0, 2**53]


@pytest.mark.parametrize("player", [None, "p1"])
def test_pages_join_up(board, player):
    board.submit_many((f"p{n % 2}", n) for n in range(5000))
    found = board.history(player, 700)
    while page := board.history(player, 2100, before=found[-1].id):
        found += page
    assert amounts(found) == list(range(4999, -1, -2 if player else -1))


def test_a_board_without_history_says_how_to_get_one(server):
    board = server.board("plain")
    assert board.submit("ana", 1).submission is None
    for call in (board.history, board.last_write, lambda: board.void("1"), lambda: board.standings(at=NOON)):
        with pytest.raises(ConflictError, match="ranktop create plain --history all"):
            call()


@pytest.mark.parametrize("history", [0, -1, True, 1.5, "some", "10ms", "", ["all"]])
def test_an_unusable_rule(board, history):
    with pytest.raises(InvalidInputError, match="history must be"):
        board.create(history=history)


def test_history_and_a_cap_exclude_each_other(board):
    with pytest.raises(InvalidInputError, match="cap"):
        board.create(cap=3, mode="best")


def test_ids_rise_though_the_clock_is_behind_the_log(board, raw):
    board.submit("ana", 1)
    ((_, fields),) = raw.execute_command("XRANGE", "ranktop:{scores}:log", "-", "+", NEVER_DECODE=True)
    raw.xadd("ranktop:{scores}:log", fields, id=f"{time.time_ns() // 1000 + 10**7}-0")
    ids = [board.submit("ana", 1).submission, board.submit("bo", 1).submission]
    board.submit_many([("ana", 1)])
    assert [each.id for each in board.history(count=3)][:0:-1] == ids
    board.void(ids[0])
    assert board.get_score("ana") == 2


def test_turned_on_over_scores_and_off_again(server, raw):
    board = server.board("late")
    board.create(ties="first")
    board.submit_many([("ana", 5), ("bo", 5), ("eve", 9)])
    board.ban("eve")
    before = datetime.now(UTC)
    board.create(history="all")
    board.unban("eve")
    board.submit("cy", 5)
    board.void([board.submit("ana", 1).submission, board.submit("eve", 1).submission])
    assert board.get_top() == [("eve", 9), ("ana", 5), ("bo", 5), ("cy", 5)]
    assert board.standings(at="now") == board.standings()
    with pytest.raises(ConflictError, match="begins at"):
        board.standings(at=before)
    with pytest.raises(ConflictError, match="begins after"):
        board.submit("ana", 1, at=before)
    board.create(history=None)
    assert not raw.keys("*log*")
    assert '"format":1' in raw.get("ranktop:{late}:rules")


def test_a_log_outlives_its_rules(board, raw, server):
    typo = board.submit("ana", 50)
    raw.delete("ranktop:{scores}:rules")
    server.board("scores").create(history="all")
    assert amounts(board.void(typo.submission)) == [50]


def test_another_order_makes_the_best_so_far_the_base(board):
    added = board.submit("ana", 1)
    board.create(order="asc")
    board.void(added)
    board.submit_many([("ana", 9), ("ana", 5)], mode="best")
    board.create(order="desc")
    board.void(board.submit("ana", 7))
    assert [entry.score for entry in board.standings(at="now")] == [board.get_score("ana")] == [5]


def test_a_change_to_first_ties_goes_by_the_history(board):
    board.submit_many([("b", 5), ("a", 5), ("z", 5)])
    typo = board.submit("a", 3)
    board.create(ties="first")
    board.void(typo)
    assert [entry.player for entry in board.page()] == ["b", "a", "z"]


def test_a_count_bounds_the_log_and_undo_still_works(blocking, raw):
    board = blocking.board("scores", rules={"history": 50, "ties": "first"})
    first = board.submit("early", 300)
    for n in range(900):
        board.submit(f"p{n % 3}", 1)
    assert len(board.history()) == 50
    assert raw.xlen("ranktop:{scores}:log") <= 150
    board.void(board.submit("early", 1).submission)
    assert board.get_top() == [("early", 300), ("p0", 300), ("p1", 300), ("p2", 300)]
    assert board.standings(at="now") == board.standings()
    with pytest.raises(InvalidInputError, match="older than the history keeps"):
        board.void(first.submission)
    with pytest.raises(ConflictError, match="begins at"):
        board.standings(at=board.history()[-1].at - timedelta(seconds=1))
    board.submit_many(("p0", 1) for _ in range(5000))
    assert raw.xlen("ranktop:{scores}:log") <= 150
    with pytest.raises(ConflictError, match="no longer has all of the last write"):
        board.last_write()


def test_an_age_bounds_the_log_of_every_season(blocking, raw):
    board = blocking.board("scores", rules={"history": "1s", "every": "1h"})
    board.submit("gone", 1)
    turn_season(raw, "scores")
    board.submit_many([("ana", 1), ("ana", 2)])
    until(lambda: not board.history())
    board.void(board.submit("ana", 4).submission)
    assert (board.get_score("ana"), raw.xlen("ranktop:{scores}:log:2")) == (3, 1)
    turn_season(raw, "scores")
    board.submit("bo", 1)
    assert not raw.exists("ranktop:{scores}:log:1")
    assert board.season(1).get_top() == [("gone", 1)]


def test_a_log_expires_with_its_scores(blocking, raw):
    board = blocking.board("scores", rules={"history": "all", "every": "1h", "keep": 1})
    board.void(board.submit("ana", 1).submission)

    def expiries():
        return {raw.pexpiretime(key) for key in raw.keys("ranktop:{scores}:log*:1")}

    assert expiries() == {-1}
    board.set_expiry(60)
    assert expiries() == {raw.pexpiretime("ranktop:{scores}:deadline:1")}
    board.set_expiry(None)
    board.submit("ana", 1)
    assert expiries() == {-1}
    turn_season(raw, "scores")
    board.submit("ana", 1)
    assert expiries() == {raw.pexpiretime("{scores}:1")} != {-1}


def test_past_standings(board):
    board.submit_many(Row(player, score, at=NOON + timedelta(hours=n)) for n, (player, score) in enumerate(
        [("ana", 5), ("bo", 7), ("ana", 4)]
    ))  # fmt: skip
    board.remove("bo")

    def top(when):
        return [(entry.player, entry.score) for entry in board.standings(at=when)]

    assert top(NOON - timedelta(microseconds=1)) == []
    assert top(NOON) == [("ana", 5)]
    assert top(NOON + timedelta(hours=2)) == [("ana", 9), ("bo", 7)]
    assert top("now") == [("ana", 9)]
    with pytest.raises(InvalidInputError, match="future"):
        top(timedelta(minutes=2))


@pytest.mark.parametrize("start_afresh", [lambda board: board.reset(), lambda board: board.replace([("bo", 1)])])
def test_a_reset_or_a_replacement_begins_the_history_anew(board, start_afresh):
    old = board.submit("ana", 5)
    before = datetime.now(UTC)
    start_afresh(board)
    assert board.history("ana") == []
    assert board.standings(at="now") == board.standings()
    with pytest.raises(InvalidInputError, match="before a reset or a replacement"):
        board.void(old.submission)
    with pytest.raises(ConflictError, match="begins"):
        board.standings(at=before)
    with pytest.raises(ConflictError, match="begins"):
        board.submit("ana", 1, at=before)


@pytest.mark.parametrize("rules", [{}, {"leagues": ["low", "high"], "hall": "best"}])
def test_a_history_that_takes_many_steps(blocking, rules):
    board = blocking.board("long", rules={"history": "all", "ties": "first", "mode": "best", **rules})
    board.submit_many([("ana", 9), ("bo", 9), *(("ana", n % 7) for n in range(9000))])
    board.void(board.submit("ana", 10).submission)
    assert board.get_top() == [("ana", 9), ("bo", 9)]
    assert board.standings(at="now") == board.standings()
    assert [point.score for point in board.scores_over_time(["ana"])["ana"]] == [9]


def test_scores_over_time_are_thinned_evenly(board):
    board.submit_many(Row("ana", 1, at=NOON + timedelta(minutes=n)) for n in range(1000))
    charted = board.scores_over_time(["ana", "nobody"], 5)
    assert charted["nobody"] == []
    assert charted["ana"] == [(NOON + timedelta(minutes=n - 1), n) for n in (1, 250, 500, 750, 1000)]
    assert [point.score for point in board.scores_over_time(["ana"], 1)["ana"]] == [1000]
