"""Making one board from others, with ZUNIONSTORE's weights and aggregates.

The union is worked out here, since ZUNIONSTORE would stall the server for seconds and cannot cross slots.
"""

import operator
import os
from collections.abc import Callable, Sequence
from typing import Any

from leaderboard import checks
from leaderboard.checks import Number
from leaderboard.errors import InvalidInputError, ScoreTooLargeError
from leaderboard.layout import Layout
from leaderboard.lifecycle import LifecycleCalls
from leaderboard.scans import ScanCalls, best_first
from leaderboard.steps import Steps, call
from leaderboard.writes import parked_key

AGGREGATES: dict[str, Callable[[Any, Any], Any]] = {"sum": operator.add, "min": min, "max": max}
_STEP = 1000


def _exact(number: float) -> int | float:
    """Whole numbers as integers, so that a sum just past 2^53 is seen to be."""
    return int(number) if number.is_integer() else number


def _as_score(total: int | float) -> float:
    if not abs(total) <= checks.MAX_SCORE:
        raise ScoreTooLargeError("a merged score would be infinite or pass 2^53, beyond which numbers are not exact")
    return float(total if isinstance(total, int) or abs(total) >= 1e14 else f"{round(total, 9):.15g}")


class MergeCalls(ScanCalls, LifecycleCalls):
    @call
    def merge(
        self,
        sources: Sequence[str | ScanCalls],
        *,
        weights: Sequence[Number] | None = None,
        aggregate: str = "sum",
        replace: bool = False,
    ) -> Steps[int]:
        """Make this board the union of others, given as names or as boards or seasons. Gives its new size."""
        combine = AGGREGATES[checks.choice(aggregate, "aggregate", tuple(AGGREGATES))]
        if isinstance(sources, str) or not sources or (weights is not None and len(weights) != len(sources)):
            raise InvalidInputError("merge takes a list of sources, and either no weights or one for each")
        factors = [checks.score(weight, "a weight") for weight in weights or [1] * len(sources)]
        staging = f"staging:{os.urandom(8).hex()}"

        def extra(layout: Layout) -> tuple[bytes, ...]:
            return (*parked_key(layout), layout.side(staging))

        # A step with no rows meets any refusal before the sources are read.
        layout, size = yield from self._run("replace", {"rows": [], "replace": replace}, extra)
        exact: dict[str, int | float] = {}
        for source, factor in zip(sources, factors, strict=True):
            board = self._source(source)
            at, scores, _ = yield from board._scores()
            if not (scores or at.stored):
                raise InvalidInputError(f"there is no board named {board.name!r} to merge")
            for player, score in scores.items():
                weighted = _exact(score) * factor
                exact[player] = combine(exact[player], weighted) if player in exact else weighted
        totals = {player: _as_score(total) for player, total in exact.items()}
        players = best_first(totals, layout.rules.order)
        for start in range(0, len(players), _STEP):
            rows = [value for player in players[start : start + _STEP] for value in (repr(totals[player]), player)]
            _, size = yield from self._run("replace", {"rows": rows, "replace": replace}, extra)
        yield from self._run("replace", {"size": size, "replace": replace}, extra)
        yield from self._reindex()
        return int(size)

    def _source(self, source: str | ScanCalls) -> ScanCalls:
        if not isinstance(source, ScanCalls):
            return self._sibling(source)
        if type(source._link) is not type(self._link):
            raise InvalidInputError("blocking and asyncio boards cannot be merged in one call")
        return source
