"""A score that is refused changes nothing, even where the other scores of its call go on."""

from datetime import timedelta

import pytest

from leaderboard import InvalidInputError, OutOfStepError, Row
from leaderboard.storage import settings


@pytest.fixture
def two_rounds_at_most(monkeypatch):
    monkeypatch.setattr(settings, "MAX_ROUNDS", 2)


@pytest.mark.parametrize("rules", [{}, {"history": "all"}])
def test_a_round_too_many_for_a_later_window_changes_no_window(clock, blocking, two_rounds_at_most, rules):
    board = blocking.board("few-rounds")
    board.create(every="1h", span=2, rounds="all", **rules)
    earlier = clock.now() + timedelta(minutes=1)
    clock.advance(minutes=70)
    board.submit_many([Row("ana", 1, round="1"), Row("ana", 1, round="2")])
    with pytest.raises(InvalidInputError, match="more rounds"):
        board.submit("bo", 1, round="3", at=earlier)
    assert board.season(-1).page() == []


@pytest.mark.parametrize("are_held", [False, True])
def test_a_round_too_many_in_a_freeze_leaves_no_key_without_its_ttl(blocking, raw, two_rounds_at_most, are_held):
    board = blocking.board("few-rounds")
    board.create(rounds="all")
    board.set_expiry(600)
    if are_held:
        board.freeze()
    board.submit_many([Row("ana", 1, round="1"), Row("ana", 1, round="2")])
    board.freeze()
    outcomes = board.submit_each([{"player": player, "score": 1, "round": "3"} for player in ("bo", "cy")])
    assert [type(outcome) for outcome in outcomes] == [InvalidInputError] * 2
    assert [key for key in raw.scan_iter() if raw.ttl(key) == -1] == ["ranktop:{few-rounds}:rules"]


def test_a_held_score_that_finds_the_index_out_of_step_is_not_held(blocking, raw):
    board = blocking.board("scores")
    board.create(ties="first")
    board.submit_many({"ana": 9, "bo": 1})
    board.freeze()
    board.submit("bo", 1)
    raw.zincrby("scores", 1, "bo")
    refused, _ = board.submit_each([{"player": "bo", "score": 1}, {"player": "ana", "score": 1}])
    assert isinstance(refused, OutOfStepError)
    board.repair()
    assert board.waiting() == {"bo": 1, "ana": 1}


@pytest.mark.parametrize("rules", [{"ties": "first"}, {"tiebreak": ["wins"]}])
def test_a_reveal_that_finds_the_index_out_of_step_reveals_nobody(blocking, raw, rules):
    board = blocking.board("scores")
    board.create(**rules)
    board.submit_many({"ana": 9, "bo": 2, "cy": 1})
    board.freeze()
    board.submit("cy", 4)
    raw.zadd("scores", {"bo": 7})
    with pytest.raises(OutOfStepError):
        board.reveal()
    assert raw.zscore("scores", "cy") == 1
    board.repair()
    assert board.reveal().player == "cy"


def test_a_score_that_has_counted_is_not_refused_over_the_player_who_drops_off(blocking, raw):
    board = blocking.board("scores")
    board.create(mode="best", cap=2, ties="first", tiebreak=["wins"])
    board.submit_many({"ana": 9, "bo": 1})
    raw.zadd("scores", {"bo": 2})
    assert board.submit("cy", 5).rank == 2
    board.repair()
    assert board.get_top() == [("ana", 9), ("cy", 5)]
