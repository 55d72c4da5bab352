"""Round numbers for a chart's axes and bars."""

import math

from leaderboard import unix_seconds

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_CLOCK_STEPS = (
    *(10, 15, 30),
    *(_MINUTE * count for count in (1, 2, 5, 10, 15, 30)),
    *(_HOUR * count for count in (1, 2, 3, 6, 12)),
    *(_DAY * count for count in (1, 2, 7, 14, 28)),
)


def round_step(least: float, display: str = "number", score: float = 0) -> float:
    """The smallest round step, such as 0.5, 1, 2, 5 or 10, that is at least `least`. Times and dates go by the clock.

    `score` is any score on the axis. It shows which unit a board's dates are in.
    """
    if not 1e-300 < least < 1e300:
        return least if least > 1 else 1.0
    seconds = unix_seconds(score) if display == "date" else None
    unit = round(score / seconds) if seconds else 1
    if (seconds or display == "time") and 5 < least / unit <= _CLOCK_STEPS[-1]:
        return float(unit * next(step for step in _CLOCK_STEPS if step >= least / unit))
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= least)


def ticks(low: float, high: float, step: float, *, enclosing: bool = False) -> list[float]:
    """The multiples of `step` from `low` to `high`. With `enclosing`, they go on until they cover both ends."""
    if enclosing:
        first = math.floor(low / step)
        last = max(first + 1, math.ceil(high / step))
    else:
        first, last = math.ceil(low / step), math.floor(high / step)
    return [tick for number in range(first, last + 1) if math.isfinite(tick := multiple(number, step))]


def multiple(number: int, step: float) -> float:
    """Without a float's error, so that 3 times 0.1 is 0.3."""
    return float(f"{number * step:.15g}")
