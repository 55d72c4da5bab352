import functools

import pytest

from tests.support.viewer import watching


@pytest.fixture
def watch(url):
    return functools.partial(watching, at=url)


@pytest.fixture
def hundred(raw):
    """Another program's set: p1 leads with 990, and p100 is last with 0."""
    raw.zadd("scores", {f"p{n}": 1000 - 10 * n for n in range(1, 101)})


@pytest.fixture
def arena(blocking):
    game = blocking.game("arena")
    game.create(leagues=["bronze", "silver", "gold"], every="1h", promote=1)
    for league, base in (("bronze", 10), ("silver", 20), ("gold", 30)):
        game.submit_many([(f"{league}{n}", base + n) for n in range(4)], league=league)
    return game
