"""The arithmetic of a merge. It is done in decimal, so that 0.1 + 0.2 ties with 0.3."""

import math
import operator
from collections.abc import Callable, Mapping
from decimal import Context, Decimal, localcontext
from typing import Any

from leaderboard.model import checks
from leaderboard.model.errors import ScoreTooLargeError
from leaderboard.model.rules import Aggregate

_AGGREGATES: dict[str, Callable[[Any, Any], Any]] = {"sum": operator.add, "min": min, "max": max}
_TOO_LARGE = "a merged score would be infinite or pass 2^53, beyond which numbers are not exact"


class Union:
    def __init__(self, aggregate: Aggregate, *, tracks_missing: bool) -> None:
        self._combine = _AGGREGATES[aggregate]
        self._totals: dict[str, int | Decimal] = {}
        self._calculated: set[str] = set()
        """The players whose total is not simply one of their scores."""
        self._are_whole = True
        self._tracks_missing = tracks_missing
        self._in_every_source: set[str] = set()

    def add(self, scores: Mapping[str, float], weight: int | float) -> None:
        if not all(map(math.isfinite, scores.values())):
            raise ScoreTooLargeError(_TOO_LARGE)
        if scores and self._tracks_missing:
            self._in_every_source = scores.keys() & (self._in_every_source if self._totals else scores)
        totals, factor = self._totals, _exact(float(weight))
        self._are_whole &= type(factor) is int and all(map(float.is_integer, map(float, scores.values())))
        if self._are_whole:
            self._add_whole(scores, int(factor))
            return
        # The caller's own decimal context may be a coarse one.
        with localcontext(Context(prec=40)):
            for player, score in scores.items():
                given = _exact(score)
                total = given * factor
                earlier = totals.get(player)
                totals[player] = total = total if earlier is None else self._combine(earlier, total)
                if type(total) is Decimal and total != earlier and total != given:
                    self._calculated.add(player)

    def _add_whole(self, scores: Mapping[str, float], factor: int) -> None:
        """The same for whole numbers, which need neither decimals nor rounding."""
        totals, combine, amounts = self._totals, self._combine, [int(score) * factor for score in scores.values()]
        if totals:
            pairs = zip(map(totals.get, scores), amounts, strict=True)
            amounts = [amount if earlier is None else combine(earlier, amount) for earlier, amount in pairs]
        totals.update(zip(scores, amounts, strict=True))

    def missing(self) -> set[str]:
        """If they are tracked, the players whom some source lacks. An empty source lacks nobody in particular."""
        return self._totals.keys() - self._in_every_source if self._tracks_missing else set()

    def totals(self) -> dict[str, int | float]:
        """A total that was calculated keeps 15 significant digits, as a board's own sums do."""
        if self._totals and max(max(self._totals.values()), -min(self._totals.values())) > checks.MAX_SCORE:
            raise ScoreTooLargeError(_TOO_LARGE)
        if self._are_whole:
            return dict(self._totals)  # type: ignore[arg-type]
        totals = {player: total if type(total) is int else float(total) for player, total in self._totals.items()}
        for player in self._calculated:
            if abs(totals[player]) < 1e14:
                totals[player] = float(f"{totals[player]:.15g}")
        return totals


def _exact(number: float) -> int | Decimal:
    return int(number) if number.is_integer() else Decimal(repr(number))
