"""Makes one board from others, with ZUNIONSTORE's weights and aggregates.

The union is worked out here, since ZUNIONSTORE would stall the server for seconds and cannot cross slots.
"""

import operator
import os
from collections.abc import Callable, Sequence
from typing import Any

from leaderboard.model import checks, ranking
from leaderboard.model.checks import Number
from leaderboard.model.errors import InvalidInputError, ScoreTooLargeError
from leaderboard.model.rules import Aggregate
from leaderboard.operations import scans
from leaderboard.storage import scripts
from leaderboard.storage.binding import BoundScript, bind_with_staging
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script

_AGGREGATES: dict[str, Callable[[Any, Any], Any]] = {"sum": operator.add, "min": min, "max": max}
_ROWS_IN_A_STEP = 500


async def merge(
    board: BoardContext,
    sources: Sequence[BoardContext],
    weights: Sequence[Number] | None,
    aggregate: Aggregate,
    replace: bool,
) -> int:
    combine = _AGGREGATES[checks.choice(aggregate, "aggregate", tuple(_AGGREGATES))]
    given = checks.listed([1] * len(sources) if weights is None else weights, "weights")
    factors = [checks.score(weight, "a weight") for weight in given]
    if not sources or len(factors) != len(sources):
        raise InvalidInputError("merge takes one or more sources, and either no weights or one for each")
    staging = os.urandom(8).hex()

    async def run(script: Script, **request: object) -> tuple[Layout, int]:
        async def prepare(layout: Layout, script: Script) -> tuple[BoundScript, object]:
            return bind_with_staging(layout, script, staging), request | {"replace": bool(replace)}

        return await board.run_prepared(script, prepare)

    # If the board is going to refuse, a step with no rows finds that out before the sources are read.
    layout, size = await run(scripts.STAGE, players=[], scores=[])
    totals = await _union(sources, factors, combine)
    players = ranking.best_first(totals, layout.rules.order)
    for start in range(0, len(players), _ROWS_IN_A_STEP):
        step = players[start : start + _ROWS_IN_A_STEP]
        _, size = await run(scripts.STAGE, players=step, scores=[totals[player] for player in step])
    _, size = await run(scripts.CHANGE_OVER, size=size)
    return size


async def _union(
    sources: Sequence[BoardContext], factors: Sequence[float], combine: Callable[[Any, Any], Any]
) -> dict[str, float]:
    totals: dict[str, float] = {}
    for source, factor in zip(sources, factors, strict=True):
        layout, scores, _ = await scans.all_scores(source)
        if not (scores or layout.stored_rules):
            raise InvalidInputError(f"there is no board named {source.name!r} to merge")
        for player, score in scores.items():
            # Whole numbers are added as integers, because floats cannot tell 2^53 + 1 from 2^53.
            weighted = (int(score) if score.is_integer() else score) * factor
            totals[player] = combine(totals[player], weighted) if player in totals else weighted
    if not all(abs(total) <= checks.MAX_SCORE for total in totals.values()):
        raise ScoreTooLargeError("a merged score would be infinite or pass 2^53, beyond which numbers are not exact")
    return totals
