"""Counts, percentiles and histograms, and an expiry at a given time."""

import math
import random
from datetime import UTC, datetime

import pytest

from leaderboard import Bucket, InvalidInputError


def test_an_empty_board(board):
    assert (board.count_between(-math.inf, math.inf), board.score_at_percentile(50), board.histogram()) == (0, None, [])
    assert board.histogram(2, low=0, high=1) == [Bucket(0, 0.5, 0), Bucket(0.5, 1, 0)]


@pytest.mark.parametrize(("order", "expected"), [("desc", [1, 500, 900, 999, 1000]), ("asc", [1000, 501, 101, 2, 1])])
def test_a_percentile_is_that_of_the_entry_with_the_score(board, order, expected):
    board.create(order=order)
    board.submit_many((n, n) for n in range(1, 1001))
    assert [board.score_at_percentile(each) for each in (0, 50, 90, 99.9, 100)] == expected
    assert board.entry(round(board.score_at_percentile(16.1))).percentile == pytest.approx(16.1)
    assert board.entry(expected[2]).percentile == 90
    with pytest.raises(InvalidInputError, match="from 0 to 100"):
        board.score_at_percentile(101)


def test_buckets_have_round_edges_and_leave_out_infinite_scores(board, raw):
    board.submit_many({"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.4})
    raw.zadd("scores", {"endless": "inf"})
    assert board.histogram(3) == [Bucket(0.1, 0.2, 1), Bucket(0.2, 0.3, 1), Bucket(0.3, 0.4, 2)]
    assert board.histogram(5, low=0.4) == [Bucket(0.4, 0.4, 1)]
    assert board.histogram(low=7) == []
    assert (board.count_between(0.2, 0.3), board.count_between(0.4, math.inf), board.count_between(1, 0)) == (2, 2, 0)
    for wrong in ({"buckets": 0}, {"buckets": 1001}, {"low": 2, "high": 1}, {"high": math.inf}):
        with pytest.raises(InvalidInputError):
            board.histogram(**wrong)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e6, 2**52])
def test_every_score_is_in_just_one_bucket(blocking, scale):
    dice, game = random.Random(scale), blocking.game("arena", rules={"leagues": ["all"], "cohort": 200})
    game.submit_many((n, round(dice.uniform(-1, 1), 2) * scale) for n in range(300))
    for board in (game, game.cohort("all", 1)):
        scores = [entry.score for entry in board.standings()]
        for count in (1, 7, 1000):
            *buckets, last = board.histogram(count)
            assert all(each.count == sum(each.low <= score < each.high for score in scores) for each in buckets)
            assert sum(each.count for each in buckets) + last.count == len(scores)
        assert board.score_at_percentile(50) == sorted(scores)[len(scores) // 2 - 1]


def test_an_expiry_at_a_time(clock, board):
    clock.set_time("2030-06-01 10:00")
    board.create(tz="Europe/Rome")
    board.submit("a", 1)
    assert board.expire_at("17:00") == datetime(2030, 6, 1, 15, tzinfo=UTC)
    assert board.get_ttl() == pytest.approx(5 * 3600, abs=60)
    with pytest.raises(InvalidInputError, match="has passed"):
        board.expire_at(datetime(2030, 6, 1, 11))
    clock.advance(hours=4)
    assert board.size() == 1
    clock.advance(hours=1)
    assert board.size() == 0
