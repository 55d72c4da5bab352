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
        self._totals: dict[str, Any] = {}
        self._calculated: set[str] = set()
        """The players whose total is not simply one of their scores."""
        self._magnitude: float | None = 0
        """While every number has been whole and small enough for floats, the most that a total could be."""
        self._tracks_missing = tracks_missing
        self._in_every_source: set[str] = set()

    def add(self, scores: Mapping[str, float], weight: int | float) -> None:
        if not all(map(math.isfinite, scores.values())):
            raise ScoreTooLargeError(_TOO_LARGE)
        if scores and self._tracks_missing:
            self._in_every_source = scores.keys() & (self._in_every_source if self._totals else scores)
        totals, factor = self._totals, _exact(float(weight))
        if self._magnitude is not None:
            self._magnitude += abs(weight) * max(map(abs, scores.values()), default=0)
            is_exact = type(factor) is int and self._magnitude < checks.MAX_SCORE
            if is_exact and all(map(float.is_integer, map(float, scores.values()))):
                self._add_whole(scores, weight)
                return
            self._magnitude = None
            totals.update(zip(totals, map(int, totals.values()), strict=True))
        # The caller's own decimal context may be a coarse one.
        with localcontext(Context(prec=40)):
            for player, score in scores.items():
                given = _exact(score)
                total = given * factor
                earlier = totals.get(player)
                totals[player] = total = total if earlier is None else self._combine(earlier, total)
                if type(total) is Decimal and total != earlier and total != given:
                    self._calculated.add(player)

    def _add_whole(self, scores: Mapping[str, float], weight: int | float) -> None:
        """The same for whole numbers that floats hold exactly, which need neither decimals nor rounding."""
        totals, combine = self._totals, self._combine
        # Adding 0 turns -0 into 0.
        weighted = scores if weight == 1 else {player: score * weight + 0 for player, score in scores.items()}
        if not totals:
            totals.update(weighted)
            return
        for player, amount in weighted.items():
            earlier = totals.get(player)
            totals[player] = amount if earlier is None else combine(earlier, amount)

    def missing(self) -> set[str]:
        """The players whom some source lacks, if those are tracked. Empty sources are ignored."""
        return self._totals.keys() - self._in_every_source if self._tracks_missing else set()

    def totals(self) -> dict[str, int | float]:
        """A total that was calculated keeps 15 significant digits, as a board's own sums do."""
        if self._magnitude is not None:
            return dict(self._totals)
        if self._totals and max(max(self._totals.values()), -min(self._totals.values())) > checks.MAX_SCORE:
            raise ScoreTooLargeError(_TOO_LARGE)
        totals = {player: total if type(total) is int else float(total) for player, total in self._totals.items()}
        for player in self._calculated:
            if abs(totals[player]) < 1e14:
                totals[player] = float(f"{totals[player]:.15g}")
        return totals


def _exact(number: float) -> int | Decimal:
    return int(number) if number.is_integer() else Decimal(repr(number))
