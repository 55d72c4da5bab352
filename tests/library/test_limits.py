"""The rules `min_score`, `max_score` and `attempts`."""

import asyncio
from datetime import timedelta

import pytest

from leaderboard import (
    AsyncServer,
    ConflictError,
    InvalidInputError,
    NoAttemptsLeftError,
    OutOfRangeError,
    Row,
    Server,
)
from tests.support.processes import run_together
from tests.support.stored import differences, stored

CUP = {"mode": "best", "attempts": 3, "history": "all"}
WRITES = {
    "submit": lambda board, score: board.submit("ana", score),
    "with an id": lambda board, score: board.submit("ana", score, id=str(score)),
    "another mode": lambda board, score: board.submit("ana", score, mode="set"),
    "update_score": lambda board, score: board.update_score("ana", score),
    "a batch": lambda board, score: board.submit_many([("bo", 1), ("ana", score)]),
    "a long batch": lambda board, score: board.submit_many([*((n, 1) for n in range(1500)), ("ana", score)]),
    "replace": lambda board, score: board.replace([("bo", 1), ("ana", score)]),
    "update": lambda board, score: board.update(["ana", "bo"], lambda _: {"bo": 1, "ana": score}),
    "backdated": lambda board, score: board.submit("ana", score, at="1h ago"),
}


def used(board, player="ana"):
    return board.entry(player).values["attempts"]


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
@pytest.mark.parametrize("rules", [{}, {"ties": "first", "history": "all", "show": ["wins"]}], ids=["plain", "records"])
def test_no_way_of_writing_gets_past_the_limits(blocking, url, rules, write):
    board = blocking.board("laps", rules={"min_score": 0, "max_score": 99.5, **rules})
    board.submit("cy", 5), board.submit("cy", 5)
    before = stored(url)
    for score, limit in [(-0.001, "below 0"), (99.51, "above 99.5")]:
        with pytest.raises(OutOfRangeError, match=f"{limit}, and that of 'ana' is {score}"):
            write(board, score)
    assert differences(stored(url), before) == []
    write(board, 0), write(board, 99.5)
    assert board.get_score("ana") == 99.5


def test_limits_bind_each_score_and_not_the_total(board):
    board.create(max_score=10)
    results = board.submit_each({"player": "ana", "score": score} for score in (10, 11, 7))
    assert [type(each) is OutOfRangeError or each.score for each in results] == [10, True, 17]


def test_a_writer_obeys_limits_that_another_has_set_since(blocking, url):
    board = blocking.board("laps")
    board.submit("ana", -5), board.submit("ana", -5)
    with Server(url) as other:
        other.board("laps").create(min_score=0)
        with pytest.raises(OutOfRangeError):
            board.update_score("ana", -5)
        other.board("laps").create(min_score=None)
    assert board.update_score("ana", -5) == -15


def test_limits_bind_rounds_and_games_but_not_a_players_own_values(blocking):
    quiz = blocking.board("quiz", rules={"rounds": "all", "min_score": 1, "max_score": 10, "show": ["age"]})
    quiz.submit("ana", 7, round=1), quiz.submit("ana", 0, values={"age": 30})
    quiz.submit_many([Row("bo", 10, round=1), Row("bo", 0, {"age": 40})])
    game = blocking.game("arena", rules={"leagues": ["low", "top"], "every": "day", "max_score": 10})
    for write in (lambda: quiz.submit("ana", 0, round=2), lambda: game.submit("ana", 11)):
        with pytest.raises(OutOfRangeError):
            write()
    assert quiz.get_top() == [("bo", 10), ("ana", 7)]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"min_score": 2, "max_score": 1}, "cannot be above"),
        ({"min_score": float("nan")}, "min_score"),
        ({"max_score": 1, "matches": (3, 1, 0)}, "cannot go with matches"),
        ({"attempts": 0}, "attempts"),
        ({"attempts": 3, "cap": 5}, "cannot go with cap"),
    ],
)
def test_unusable_rules_are_refused(blocking, rules, message):
    with pytest.raises(InvalidInputError, match=message):
        blocking.board("scores").create(**rules)


def test_every_accepted_score_uses_an_attempt_and_an_undo_gives_it_back(board, url):
    board.create(**CUP, max_score=100)
    board.submit("ana", 50, id="a"), board.submit("ana", 50, id="a")
    with pytest.raises(OutOfRangeError):
        board.submit("ana", 101)
    worse, last = board.submit("ana", 20), board.submit("ana", 70.5, id="c")
    assert (last.score, last.values) == (70.5, {"attempts": 3})
    before = stored(url)
    with pytest.raises(NoAttemptsLeftError, match="'ana' has no attempts left; the limit is 3"):
        board.submit("ana", 99)
    assert differences(stored(url), before) == []
    assert board.submit("ana", 70.5, id="c").duplicate
    board.void(worse)
    assert (board.get_score("ana"), used(board)) == (70.5, 2)
    assert board.submit("ana", 99).score == 99


@pytest.mark.parametrize("name", [name for name in WRITES if name != "replace"])
def test_no_way_of_writing_gets_a_fourth_attempt(blocking, name):
    board = blocking.board("cup", rules=CUP)
    board.submit_many([("ana", 1), ("ana", 2)])
    WRITES[name](board, 3)
    with pytest.raises(NoAttemptsLeftError):
        WRITES[name](board, 50)
    assert (used(board), len(board.history("ana"))) == (3, 3)
    assert board.get_score("ana") < 50


def test_a_list_refuses_only_the_scores_beyond_the_limit(board):
    board.create(**CUP)
    results = board.submit_each({"player": player, "score": n} for n, player in enumerate("aaaabab"))
    assert [type(each) is NoAttemptsLeftError or each.score for each in results] == [0, 1, 2, True, 4, True, 6]


def test_the_count_can_break_ties_and_cannot_be_sent(blocking):
    board = blocking.board("cup", rules=CUP | {"tiebreak": ["-attempts"]})
    board.submit("ana", 5), board.submit("ana", 9, values={"attempts": 0}), board.submit("bo", 9)
    assert [(each.player, each.values["attempts"]) for each in board.standings()] == [("bo", 1), ("ana", 2)]


def test_each_season_has_its_own_attempts(clock, blocking):
    board = blocking.board("cup", rules=CUP | {"every": "day", "attempts": 1})
    board.submit("ana", 5)
    clock.advance(days=1)
    board.submit("ana", 6)
    with pytest.raises(NoAttemptsLeftError):
        board.submit("ana", 7, at=clock.now() - timedelta(days=1))
    assert (board.season(-1).get_top(), board.get_top()) == ([("ana", 5)], [("ana", 6)])


def test_the_limit_can_move_but_not_begin_or_end_under_scores(blocking):
    board = blocking.board("cup", rules={"mode": "best"})
    board.create(attempts=1)
    board.submit("ana", 5)
    board.create(attempts=2)
    assert board.submit("ana", 6).values == {"attempts": 2}
    with pytest.raises(ConflictError, match="attempts"):
        board.create(attempts=None)
    board.create(attempts=1)
    with pytest.raises(NoAttemptsLeftError):
        board.submit("ana", 7)


@pytest.mark.parametrize("history", [None, "all", 2])
@pytest.mark.parametrize("mode", ["best", "add", "set"])
def test_merged_accounts_have_used_the_attempts_of_both(blocking, history, mode):
    board = blocking.board("cup", rules={"attempts": 3, "mode": mode, "history": history})
    board.submit_many([("guest", 1), ("guest", 2), ("ana", 3), ("ana", 4)])
    board.rename("guest", "ana")
    assert (used(board), board.get_score("ana")) == (4, 10 if mode == "add" else 4)
    with pytest.raises(NoAttemptsLeftError):
        board.submit("ana", 5)


@pytest.mark.parametrize("history", [None, "all"])
def test_a_freeze_a_ban_and_a_trim_keep_the_count(blocking, history):
    board = blocking.board("cup", rules=CUP | {"history": history})
    board.submit("ana", 1)
    board.ban("ana"), board.unban("ana")
    board.freeze()
    board.submit("ana", 3), board.submit("ana", 2)
    with pytest.raises(NoAttemptsLeftError):
        board.submit("ana", 4)
    board.unfreeze()
    assert (board.get_score("ana"), used(board)) == (3, 3)
    if history:
        board.create(history=1)
        board.void(board.history("ana")[0])
        assert (board.get_score("ana"), used(board)) == (3, 2)


def try_four_times(url, start, number):
    with Server(url) as server:
        board = server.board("cup")
        start.wait(60)
        for player in range(10):
            outcomes = board.submit_each([{"player": player, "score": number}] * 4)
            server.board("accepted").update_score(
                player, sum(type(each) is not NoAttemptsLeftError for each in outcomes)
            )


def test_eight_processes_get_three_attempts_between_them(blocking, url):
    board = blocking.board("cup")
    board.create(**CUP)
    assert run_together(try_four_times, url, range(8)) == [0] * 8
    assert [each.score for each in blocking.board("accepted").standings()] == [3] * 10
    assert len(board.history()) == 30


async def test_concurrent_calls_get_three_attempts_between_them(url):
    async with AsyncServer(url) as one, AsyncServer(url) as other:
        calls = [server.board("cup", rules=CUP).submit("ana", n) for n in range(4) for server in (one, other)]
        outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert sum(type(each) is NoAttemptsLeftError for each in outcomes) == 5
    assert sorted(each.values["attempts"] for each in outcomes if not isinstance(each, Exception)) == [1, 2, 3]


def test_the_count_does_not_choose_among_a_players_own_results(board):
    board.create(**CUP, tiebreak=["attempts:asc", "time:asc"])
    board.submit("ana", 5, values={"time": 9})
    assert board.submit("ana", 5, values={"time": 1}).values == {"attempts": 2, "time": 1}
    with pytest.raises(ConflictError, match="counts of attempts"):
        board.merge([board], replace=True)


def test_a_merged_total_may_pass_the_limits(blocking):
    (board := blocking.board("total")).create(max_score=10)
    for each in board, blocking.board("other"):
        each.submit("ana", 8)
    board.merge([board, "other"], replace=True)
    assert board.get_score("ana") == 16
