"""Making one board from others, with ZUNIONSTORE's weights and aggregates.

The union is worked out here, since ZUNIONSTORE would stall the server for seconds and cannot cross slots.
"""

import operator
import os
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from leaderboard import checks
from leaderboard.checks import Number
from leaderboard.errors import InvalidInputError
from leaderboard.layout import Layout
from leaderboard.lifecycle import LifecycleCalls
from leaderboard.scans import ScanCalls, best_first
from leaderboard.steps import Steps, call
from leaderboard.writes import parked_key

AGGREGATES: dict[str, Callable[[Any, Any], Any]] = {"sum": operator.add, "min": min, "max": max}
_STEP = 500


def _on_paper(number: float) -> int | Decimal:
    return int(number) if float(number).is_integer() else Decimal(repr(checks.score(number)))


def _as_score(total: int | Decimal) -> float:
    return round(float(checks.score(total, "a merged score")), 9)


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
        factors = [_on_paper(checks.score(weight, "a weight")) for weight in weights or [1] * len(sources)]
        staging = f"staging:{os.urandom(8).hex()}"

        def extra(layout: Layout) -> tuple[bytes, ...]:
            return (*parked_key(layout), layout.side(staging))

        # A step with no rows meets any refusal before the sources are read.
        layout, size = yield from self._run("replace", {"rows": [], "replace": replace}, extra)
        exact: dict[str, int | Decimal] = {}
        for source, factor in zip(sources, factors, strict=True):
            board = self._source(source)
            at, scores, _ = yield from board._scores()
            if not (scores or at.stored):
                raise InvalidInputError(f"there is no board named {board.name!r} to merge")
            for player, score in scores.items():
                weighted = _on_paper(score) * factor
                exact[player] = combine(exact[player], weighted) if player in exact else weighted
        totals = {player: _as_score(total) for player, total in exact.items()}
        players = best_first(totals, layout.rules.order)
        for start in range(0, len(players), _STEP):
            rows = [value for player in players[start : start + _STEP] for value in (player, repr(totals[player]))]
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
