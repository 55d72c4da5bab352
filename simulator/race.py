"""The race: an endless sequence of (player number, points) that depends only on the seed and the population."""

import random
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate

INITIAL_SHARE = 0.8
"""The share of players who are there from the start. The rest join one by one."""
_JOIN_EVERY = 500
_CONTENDERS = 0.08
_STREAKS = 6
_STREAK_SHARE = 0.1


def initial_players(players: int) -> int:
    return max(1, int(players * INITIAL_SHARE))


def starting_league(player: int, players: int, leagues: int) -> int:
    """The initial players are spread evenly over the leagues. Later ones start in the lowest."""
    return player % leagues if player < initial_players(players) else 0


def updates(players: int, seed: int) -> Iterator[tuple[int, int]]:
    rng = random.Random(seed)
    draw = rng.random
    joined = initial_players(players)
    # Contenders are nearly equal, so that a streak is enough to reorder the top.
    contenders = min(joined, max(4, int(players * _CONTENDERS)))
    skill = [rng.uniform(56, 60) if n < contenders else rng.triangular(12, 56) for n in range(players)]
    activity = list(accumulate(1.0 if n < contenders else 0.08 + 0.9 * draw() ** 2 for n in range(players)))
    totals = [0] * players

    def next_on_a_streak() -> int:
        if draw() < 0.25:
            return rng.randrange(joined)
        # Streaks favour contenders who are behind. Otherwise an early leader would never be caught.
        return min((rng.randrange(contenders) for _ in range(3)), key=totals.__getitem__)

    on_streak = [next_on_a_streak() for _ in range(_STREAKS)]
    while True:
        for _ in range(_JOIN_EVERY):
            chance = draw()
            if chance < _STREAK_SHARE:
                slot = int(chance / _STREAK_SHARE * _STREAKS)
                player, multiplier = on_streak[slot], 3.0
                if draw() < 0.08:
                    on_streak[slot] = next_on_a_streak()
            else:
                player, multiplier = bisect(activity, draw() * activity[joined - 1], 0, joined - 1), 1.0
            points = 1 + int(skill[player] * multiplier * (0.25 + draw()))
            totals[player] += points
            yield player, points
        if joined < players:
            on_streak[rng.randrange(_STREAKS)] = joined
            joined = min(players, joined + 1 + players // 2000)
