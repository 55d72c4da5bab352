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
from leaderboard.scans import ScanCalls, best_first
from leaderboard.steps import Steps, call
from leaderboard.writes import parked_key

AGGREGATES: dict[str, Callable[[Any, Any], Any]] = {"sum": operator.add, "min": min, "max": max}
_STEP = 500


def _exact(number: float) -> int | float:
    """Whole numbers as integers, so that a sum just past 2^53 is seen to be."""
    return int(number) if number.is_integer() else number


class MergeCalls(ScanCalls):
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
        boards = [self._source(source) for source in checks.listed(sources, "sources")]
        given = checks.listed([1] * len(boards) if weights is None else weights, "weights")
        factors = [checks.score(weight, "a weight") for weight in given]
        if not boards or len(factors) != len(boards):
            raise InvalidInputError("merge takes one or more sources, and either no weights or one for each")
        staging = f"staging:{os.urandom(8).hex()}"

        def extra(layout: Layout) -> tuple[bytes, ...]:
            return (*parked_key(layout), *(layout.side(staging + part) for part in ("", "-index", "-notes")))

        # A step with no rows meets any refusal before the sources are read.
        layout, size = yield from self._run("replace", {"rows": [], "replace": replace}, extra)
        totals: dict[str, int | float] = {}
        for board, factor in zip(boards, factors, strict=True):
            at, scores, _ = yield from board._scores()
            if not (scores or at.stored):
                raise InvalidInputError(f"there is no board named {board.name!r} to merge")
            for player, score in scores.items():
                weighted = _exact(score) * factor
                totals[player] = combine(totals[player], weighted) if player in totals else weighted
        if not all(abs(total) <= checks.MAX_SCORE for total in totals.values()):
            raise ScoreTooLargeError(
                "a merged score would be infinite or pass 2^53, beyond which numbers are not exact"
            )
        players = best_first(totals, layout.rules.order)
        for start in range(0, len(players), _STEP):
            rows = [value for player in players[start : start + _STEP] for value in (player, totals[player])]
            _, size = yield from self._run("replace", {"rows": rows, "replace": replace}, extra)
        return int((yield from self._run("replace", {"size": size, "replace": replace}, extra))[1])

    def _source(self, source: str | ScanCalls) -> ScanCalls:
        if not isinstance(source, ScanCalls):
            return self._sibling(source)
        if type(source._link) is not type(self._link):
            raise InvalidInputError("blocking and asyncio boards cannot be merged in one call")
        return source
