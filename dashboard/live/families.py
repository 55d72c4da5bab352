"""Finds boards that an application keeps by the hundred, such as friends:1 to friends:300, and totals them."""

import re
from collections import Counter, deque
from collections.abc import Collection, Sequence
from itertools import zip_longest

from dashboard.live.overview import Board
from dashboard.live.rates import Rate

SMALLEST = 20
_MOST_PARTS = 12
_SEPARATOR = re.compile(r"([:/|])")
_NUMBERED_PART, _NUMBER = re.compile(r"[^:/|]*\d[^:/|]*"), re.compile(r"\d+")


_Pattern = tuple[str, bool]
"""A name with stars, and whether they stand for digits. The flag keeps game:global apart from game:1 to game:300."""


def _patterns(name: str) -> list[_Pattern]:
    """The families that a name could be in. A star stands for its numbers, one part, or the parts that have digits."""
    parts = _SEPARATOR.split(name, _MOST_PARTS)
    starred = (
        ("".join([*parts[:at], "*", *parts[at + 1 :]]), bool(_NUMBER.search(parts[at])))
        for at in reversed(range(0, len(parts), 2))
    )
    found = dict.fromkeys(((_NUMBER.sub("*", name), True), *starred, (_NUMBERED_PART.sub("*", name), True)))
    return [pattern for pattern in found if pattern[0] != name and pattern[0].strip("*:/|")]


class Families:
    def __init__(self) -> None:
        self._patterns: dict[str, list[_Pattern]] = {}
        self._family: dict[str, str] = {}

    def of(self, names: Collection[str]) -> dict[str, str]:
        """The family of each name that has one. A name goes into the largest family that it fits."""
        if self._patterns.keys() != names:
            known = self._patterns
            self._patterns = {name: known[name] if name in known else _patterns(name) for name in names}
            sizes = Counter(pattern for patterns in self._patterns.values() for pattern in patterns)
            chosen = {name: max(each, key=sizes.__getitem__) for name, each in self._patterns.items() if each}
            sizes = Counter(chosen.values())
            self._family = {name: pattern[0] for name, pattern in chosen.items() if sizes[pattern] >= SMALLEST}
        return self._family


class Family(Board):
    """One line for many boards. It has no probe of its own."""

    __slots__ = ("_size", "busiest", "is_read", "members")

    def __init__(self, pattern: str, members: Sequence[Board]) -> None:
        super().__init__(pattern)
        sizes = [board.probe.size for board in members if board.probe]
        self.members, self._size, self.is_read = members, sum(sizes), len(sizes) == len(members)
        changing = [board for board in members if board.rate.writes]
        self.rate = Rate(sum(each.rate.writes for each in changing), any(each.rate.is_estimate for each in changing))
        self.busiest = max(changing, key=lambda board: board.rate.writes, default=None)
        newest_first = (reversed(board.past_rates) for board in members if board.past_rates)
        self.past_rates = deque(map(sum, zip_longest(*newest_first, fillvalue=0)))
        self.past_rates.reverse()

    @property
    def size(self) -> int:
        return self._size
