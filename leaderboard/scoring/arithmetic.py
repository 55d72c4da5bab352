"""The one way in which scores are added and multiplied, so that 0.1 + 0.2 ties with 0.3.

lua/scores/arithmetic.lua does the same for running totals, and a property test holds the two to the same bits.
"""

import math
from collections.abc import Collection, Sequence
from functools import reduce

from leaderboard.model.checks import MAX_SCORE
from leaderboard.model.errors import ScoreTooLargeError

_SMALL = MAX_SCORE / 2
"""Two numbers below this cannot pass the limit together. The shortcuts that use it speed up a large merge."""
_times_four = (4.0).__mul__


def add(old: float, amount: float) -> float:
    """The sum, rounded at the 15th significant digit of the larger number."""
    if abs(old) < _SMALL and abs(amount) < _SMALL and float(whole := old + amount).is_integer():
        return whole
    # Compare before adding, because in floats 2^53 + 1 comes out as 2^53.
    if abs(old) > MAX_SCORE or (old > MAX_SCORE - amount if amount > 0 else old < -MAX_SCORE - amount):
        raise ScoreTooLargeError("a score would pass 2^53, beyond which numbers are not exact")
    if old == 0 or amount == 0:
        return old + amount
    return rounded(old + amount, max(abs(old), abs(amount)))


def total(numbers: Sequence[float]) -> float:
    """Adds the numbers one by one, from first to last. A whole sum is an int, as it is when it comes from Lua."""
    if type(whole := sum(numbers)) is int and sum(map(abs, numbers)) <= MAX_SCORE:
        return whole
    found = float(whole if sum_is_exact(numbers) else reduce(add, numbers, 0.0))
    return int(found) if found.is_integer() else found


def sum_is_exact(numbers: Collection[float], times: int = 1) -> bool:
    """Whether the numbers need no rounding, even if each is added `times` times. Halves and quarters need none."""
    return all(map(float.is_integer, map(_times_four, numbers))) and sum(map(abs, numbers)) * times < 1e12


def weighted(score: float, weight: float) -> float:
    """The product, rounded at its 15th significant digit."""
    if weight == 1:
        return score
    product = score * weight
    if abs(product) < _SMALL and float(product).is_integer():
        return product + 0  # Adding 0 turns -0.0 into 0.0.
    return add(rounded(product, abs(product)), 0)


def mean(numbers: Sequence[float]) -> float:
    """Rounded at its 15th significant digit, so that equal means tie."""
    found = total(numbers) / len(numbers)
    return rounded(found, abs(found)) + 0


def rounded(number: float, largest: float) -> float:
    """Rounds at the 15th significant digit of `largest`, but keeps one decimal place at least."""
    if number % 1 == 0 or not 1e-80 <= largest < math.inf:
        return number
    # Neither the logarithm nor `largest` is exact, so look closely where it is next to a power of ten.
    power = math.floor(math.log10(largest) + 1e-9)
    if largest * (1 + 5e-16) < 10.0**power:
        power -= 1
    return round(number, max(1, 14 - power))
