"""How a board's scores are spread, in bars of a round width."""

import asyncio
import math
from typing import NamedTuple

from dashboard.live.round_numbers import multiple, round_step
from leaderboard import AsyncLeaderboard, Bucket, OutOfStepError, checks

_FEWEST_BARS = 16
"""A small board gets fewer bars than there is room for, since they would have a player each."""
_FAR = 3
"""Outliers are counted but get no bars. They lie beyond the middle 90% by this many times its range."""


class Distribution(NamedTuple):
    buckets: tuple[Bucket, ...] = ()
    below: int = 0
    above: int = 0
    median: float | None = None


async def read_distribution(board: AsyncLeaderboard, most_bars: int, display: str = "number") -> Distribution:
    whole, marks = await asyncio.gather(board.histogram(1), _percentiles(board))
    if not whole:
        return Distribution()
    most_bars = min(most_bars, max(_FEWEST_BARS, whole[0].count // 2))
    low, high = whole[0].low, whole[0].high
    median = marks[1] if len(marks) == 3 else None
    if marks and (spread := marks[-1] - marks[0]):
        low = marks[0] - spread if low < marks[0] - _FAR * spread else low
        high = marks[-1] + spread if high > marks[-1] + _FAR * spread else high
    step = round_step(high / (most_bars - 2) - low / (most_bars - 2), display, high)
    if all(float(score).is_integer() for score in (low, high, *marks)):
        step = max(1.0, step)  # Narrower bars would leave gaps between whole scores.
    if max(-low, high) + step >= checks.MAX_SCORE or step < max(-low, high) * 1e-13:
        return Distribution(tuple(await board.histogram(most_bars)), median=median)
    first, last = math.floor(low / step), math.floor(high / step) + 1
    low, high = (multiple(number, step) for number in (first, last))
    buckets, below, above = await asyncio.gather(
        board.histogram(min(last - first, most_bars), low=low, high=high),
        board.count_between(-math.inf, math.nextafter(low, -math.inf)),
        board.count_between(math.nextafter(high, math.inf), math.inf),
    )
    return Distribution(tuple(buckets), below, above, median)


async def _percentiles(board: AsyncLeaderboard) -> list[float]:
    """The scores at the 5th, 50th and 95th percentiles, lowest first. Infinite scores are left out."""
    try:
        found = await asyncio.gather(*map(board.score_at_percentile, (5, 50, 95)))
    except OutOfStepError:
        return []
    return sorted(score for score in found if score is not None and math.isfinite(score))
