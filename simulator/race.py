"""The race: an endless run of (player number, points) that depends only on the seed and the population."""

import random
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate

FOUNDERS = 0.8
"""The share of players who are there from the start. The rest join one by one."""
_JOIN_EVERY = 500
_CONTENDERS = 0.08
_STREAKS = 6
_STREAK_SHARE = 0.1


def founders(players: int) -> int:
    return max(1, int(players * FOUNDERS))


def starting_league(player: int, players: int, leagues: int) -> int:
    """Founders are dealt out over the leagues, and newcomers start in the lowest."""
    return player % leagues if player < founders(players) else 0


def updates(players: int, seed: int) -> Iterator[tuple[int, int]]:
    dice = random.Random(seed)
    roll = dice.random
    joined = founders(players)
    # Contenders are nearly equal, so that a streak is enough to reorder the top.
    contenders = min(joined, max(4, int(players * _CONTENDERS)))
    skill = [dice.uniform(56, 60) if n < contenders else dice.triangular(12, 56) for n in range(players)]
    activity = list(accumulate(1.0 if n < contenders else 0.08 + 0.9 * roll() ** 2 for n in range(players)))
    totals = [0] * players

    def next_on_a_streak() -> int:
        if roll() < 0.25:
            return dice.randrange(joined)
        # Whoever trails gets the luck, or an early lead would never be caught.
        return min((dice.randrange(contenders) for _ in range(3)), key=totals.__getitem__)

    hot = [next_on_a_streak() for _ in range(_STREAKS)]
    while True:
        for _ in range(_JOIN_EVERY):
            luck = roll()
            if luck < _STREAK_SHARE:
                slot = int(luck / _STREAK_SHARE * _STREAKS)
                player, form = hot[slot], 3.0
                if roll() < 0.08:
                    hot[slot] = next_on_a_streak()
            else:
                player, form = bisect(activity, roll() * activity[joined - 1], 0, joined - 1), 1.0
            points = 1 + int(skill[player] * form * (0.25 + roll()))
            totals[player] += points
            yield player, points
        if joined < players:
            hot[dice.randrange(_STREAKS)] = joined
            joined = min(players, joined + 1 + players // 2000)
