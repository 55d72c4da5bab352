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


@pytest.fixture
def league(blocking):
    """Dev leads Sales on goal difference."""
    board = blocking.board("league")
    board.create(matches=(3, 1, 0))
    board.submit_match("Dev", 11, "Legal", 0)
    board.submit_match("Sales", 2, "Legal", 1)
    board.submit_match("Sales", 1, "Dev", 1)
    return board


@pytest.fixture
def series(blocking):
    """The best two of three races. Cy has the lowest total, but only one race."""
    board = blocking.board("series")
    board.create(rounds=2, order="asc", mode="set", display="time")
    times = {"ana": (1062, 1330, 1005), "ben": (1333, 1137, 1072), "cy": (590,)}
    board.submit_many((name, time, None, f"Race {n}") for name in times for n, time in enumerate(times[name], 1))
    return board


@pytest.fixture
def quiz(blocking):
    """Twelve teams after two rounds. Team A leads with 36, and Team L is last with 3."""
    board = blocking.board("quiz")
    board.create(rounds="all", mode="set", history="all")
    board.submit_many(
        (f"Team {team}", n * (12 - at), None, f"R{n}") for n in (1, 2) for at, team in enumerate("ABCDEFGHIJKL")
    )
    return board
