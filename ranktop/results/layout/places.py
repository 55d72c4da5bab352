"""A file's own places, and how well a column of scores reproduces them."""

import math
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, pairwise
from typing import Any, NamedTuple

from leaderboard import Order
from ranktop.results.scores import number_in, says_unfinished

_PLACE = re.compile(r"[=T#P第]?\.? ?(\d{1,9})(?:\.0|\.? ?[-–] ?\d+\.?|[-:. ]?[^\W\d]{1,4}\.?|\.? ?[=°*)]|\.| ?\(.*\))?")
_SPELT_AS_A_PLACE = re.compile(r"[=T] ?\d+|\d+ ?(?:[=°ºª位]|st|nd|rd|th|er|ème)")
_PODIUM = {"🥇": 1, "🥈": 2, "🥉": 3, "I": 1, "II": 2, "III": 3}


def place_in(cell: str) -> int | None:
    """Such as 2, `2.`, `T2`, `=2`, `2nd` or `2-3`."""
    found = _PLACE.fullmatch(text := cell.strip()[:40])
    number = int(found[1]) if found else _PODIUM.get(text.rstrip(".")) or ("e" in text.lower() and number_in(text))
    return int(number) if number and number % 1 == 0 < number else None


class Fit(NamedTuple):
    """How a column runs from each placed row to the next."""

    order: Order | None
    """None if the score never changes."""
    along: int
    against: int
    """The steps that go the wrong way, or that part rows which share a place."""
    odds: float
    """In how many ways the scores could be ordered. The more there are, the less likely is a fit by chance."""

    @property
    def is_exact(self) -> bool:
        return self.along > 0 == self.against

    @property
    def is_close(self) -> bool:
        """Whether the fit is exact, or too close to be chance."""
        return self.is_exact or self.along >= 4 * self.against + 2


class Places:
    def __init__(self, cells: Sequence[str], race_names: Sequence[str] = ()) -> None:
        """Without `race_names` for the rows, places that start again from 1 begin another race."""
        self._cells = cells
        try:
            self.numbers: list[Any] = list(map(int, cells))
        except ValueError:
            self.numbers = [int(cell) if cell.isdecimal() and len(cell) < 10 else place_in(cell) for cell in cells]
        numbers, rows = self.numbers, list(compress(range(len(cells)), self.numbers))
        listed = list(filter(None, numbers))
        drops = list(compress(range(1, len(rows)), map(operator.gt, listed, listed[1:])))
        self.is_sorted = all(listed[at] == 1 for at in drops) and (not drops or listed[0] == 1)
        self.races = [rows[start:end] for start, end in pairwise([0, *drops, len(rows)])]
        """For each race, the rows that have a place, best first."""
        if race_names:
            races = defaultdict(list)
            for row in sorted(rows, key=numbers.__getitem__):
                races[race_names[row]].append(row)
            self.races = list(races.values())
        elif not self.is_sorted and _leaves_room_for_ties(sorted(listed)):
            self.races = [sorted(rows, key=numbers.__getitem__)]

    def of(self, race: Sequence[int]) -> list[int]:
        return list(map(self.numbers.__getitem__, race))

    @cached_property
    def count(self) -> int:
        return sum(map(len, self.races))

    @cached_property
    def are_complete(self) -> bool:
        """Whether the cells look like places under any heading: most rows have one, and each race counts from 1."""
        spare = len(self._cells) - self.count
        races = list(map(self.of, self.races))
        return (
            self.count > max(spare, 1)
            and 2 * len(races) <= self.count
            and (self.is_sorted or len(races) == 1)
            and all(race[0] <= 1 + spare * ("0" not in self._cells) and race[-1] <= len(race) + spare for race in races)
        )

    @property
    def are_marked(self) -> bool:
        """Whether a cell such as `T2` or `WD` shows the column to be more than a count."""
        return self.is_sorted and any(
            _SPELT_AS_A_PLACE.fullmatch(cell) or says_unfinished(cell) for cell in self._cells
        )

    @property
    def skip_after_ties(self) -> bool:
        """Whether a place is skipped after a tie, as in 1, 2, 2, 4."""
        races = list(map(self.of, self.races))
        skips = any(a == b < c - 1 for race in races for a, b, c in zip(race, race[1:], race[2:], strict=False))
        return self.is_sorted and skips and all(map(_leaves_room_for_ties, races))

    def fit(self, scores: Sequence[Any], order: Order | None = None) -> Fit:
        """If no `order` is given, it takes the order that fits best. A row whose score is None is passed over."""
        rising = falling = parted = 0
        odds = 0.0
        for race in self.races:
            rows = [row for row in race if scores[row] is not None]
            for one, other in pairwise(rows):
                if scores[one] != scores[other]:
                    is_shared = self.numbers[one] == self.numbers[other]
                    parted += is_shared
                    rising += not is_shared and scores[one] < scores[other]
                    falling += not is_shared and scores[one] > scores[other]
            counts = Counter(scores[row] for row in rows).values()
            odds += math.lgamma(len(rows) + 1) - sum(math.lgamma(count + 1) for count in counts)
        order = order or ("asc" if rising > falling else "desc" if falling else None)
        along, against = (rising, falling) if order == "asc" else (falling, rising)
        return Fit(order, along, against + parted, round(math.exp(min(odds, 30))))


def _leaves_room_for_ties(places: Sequence[int]) -> bool:
    """Whether sorted places can be those of one race: after two seconds comes no third."""
    return all(place == before or place > at for at, (before, place) in enumerate(pairwise(places), 1))
