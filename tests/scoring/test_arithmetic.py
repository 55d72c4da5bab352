"""The one way in which scores are added and multiplied."""

import math

import pytest

from leaderboard import ScoreTooLargeError
from leaderboard.scoring.arithmetic import add, total, weighted


@pytest.mark.parametrize(
    ("old", "amount", "expected"),
    [
        (0.1, 0.2, 0.3),
        (2 / 3, 2 / 3, 1.333333333333333),
        (100, 2 / 3, 100.666666666667),
        (1000.1, -1000, 0.1),
        (0, 2 / 3, 2 / 3),
        (2 / 3, 0, 2 / 3),
        (2**53 - 1, 1, 2**53),
        (1e15, 0.5, 1e15 + 0.5),
    ],
)
def test_a_sum_is_rounded_at_the_15th_digit_of_the_larger_number(old, amount, expected):
    assert add(old, amount) == expected


@pytest.mark.parametrize(("old", "amount"), [(2.0**53, 1.0), (-(2.0**53), -1.0), (math.inf, -1), (1, math.inf)])
def test_a_sum_beyond_exact_numbers_is_refused(old, amount):
    with pytest.raises(ScoreTooLargeError):
        add(old, amount)


def test_a_total_adds_from_first_to_last():
    assert total([100, -100, 2 / 3]) == 2 / 3
    assert total([2 / 3, 100, -100]) == 0.666666666667
    with pytest.raises(ScoreTooLargeError):
        total([2**53, 1, -1])


def test_a_product_is_rounded_and_never_minus_zero():
    assert (weighted(0.1, 3), weighted(2 / 3, 1), repr(weighted(0.0, -1))) == (0.3, 2 / 3, "0.0")


@pytest.mark.parametrize("sign", [1, -1])
def test_whole_numbers_are_exact_up_to_the_limit(sign):
    half = sign * 2.0**52
    assert add(half - sign, half - sign) == 2 * (half - sign)
    assert add(half, half) == weighted(half, 2) == 2 * half
    with pytest.raises(ScoreTooLargeError):
        add(half, half + sign)
    with pytest.raises(ScoreTooLargeError):
        weighted(half + sign, 2)
