"""Finds the tie-breaks under which rows with equal scores take the places that a file gives them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product, starmap
from operator import eq, ge
from typing import Any

Pair = tuple[int, int]


class Ties:
    def __init__(self, level: Sequence[Pair], places: Sequence[Any]) -> None:
        """`level` are the rows with equal scores that are neighbours in `places`, the better placed first."""
        self._places = places
        self.values: Mapping[str, Sequence[Any]] = {}
        """The columns that may break the ties. The caller sets them, once it knows that there are any to break."""
        self.shared = [(one, other) for one, other in level if places[one] == places[other]]
        self.parted = [(one, other) for one, other in level if places[one] != places[other]]

    @property
    def are_dense(self) -> bool:
        return not {self._places[row] + 1 for row, _ in self.shared}.isdisjoint(self._places)

    def _merits(self, tiebreaks: Sequence[str], pairs: Sequence[Pair]) -> Iterator[tuple[Any, Any]]:
        columns = [(self.values[name.removesuffix(":asc")], -1 if name.endswith(":asc") else 1) for name in tiebreaks]

        def merit(row: int) -> list[float]:
            return [-math.inf if column[row] is None else sign * column[row] for column, sign in columns]

        return ((merit(one), merit(other)) for one, other in pairs)

    def undecided_by(self, tiebreaks: Sequence[str]) -> int:
        """How many of the parted pairs the tie-breaks leave level."""
        return sum(starmap(eq, self._merits(tiebreaks, self.parted))) if tiebreaks else len(self.parted)

    def follow(self, tiebreaks: Sequence[str]) -> bool:
        """Whether the tie-breaks part no pair that shares a place, and reverse no other."""
        shared, parted = self._merits(tiebreaks, self.shared), self._merits(tiebreaks, self.parted)
        return all(starmap(eq, shared)) and all(starmap(ge, parted))

    def tiebreaks(self) -> list[str]:
        """Picks values, the earliest first, until no further value decides any more of the parted pairs."""
        found: list[str] = []
        while undecided := self.undecided_by(found):
            candidates = ([*found, name + direction] for name, direction in product(self.values, ("", ":asc")))
            fitting = (each for each in candidates if self.follow(each) and self.undecided_by(each) < undecided)
            if not (longer := next(fitting, None)):
                break
            found = longer
        return found
