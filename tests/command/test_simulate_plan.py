"""The simulator's settings at their limits."""

import sys

import pytest

from leaderboard import InvalidInputError
from simulator.plan import Plan, prepare


def test_a_rate_and_a_duration_whose_product_overflows():
    assert Plan(None, rate=1e308, duration=60).most_updates == sys.maxsize


def test_a_history_of_0_is_refused_and_not_taken_for_the_default(blocking):
    with pytest.raises(InvalidInputError, match="history must be"):
        prepare(blocking, Plan(None, history=0, players=1))
