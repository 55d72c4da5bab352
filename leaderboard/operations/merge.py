"""Makes one board from others, with ZUNIONSTORE's weights and aggregates.

The union is worked out here, since ZUNIONSTORE would stall the server for seconds and cannot cross slots.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from leaderboard.model import checks, ranking
from leaderboard.model.batches import Columns
from leaderboard.model.checks import Number
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.rules import DEFAULTS, Aggregate, Missing, Rules
from leaderboard.model.union import Union
from leaderboard.operations import scans, standings
from leaderboard.operations.lock import Lock
from leaderboard.operations.staging import Staging
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout


async def merge(
    board: BoardContext,
    sources: Sequence[BoardContext],
    weights: Sequence[Number] | None,
    aggregate: Aggregate,
    missing: Missing | None,
    overwrite: bool,
) -> int:
    checks.choice(aggregate, "aggregate", get_args(Aggregate))
    if missing is not None:
        checks.choice(missing, "missing", get_args(Missing))
    given = checks.listed([1] * len(sources) if weights is None else weights, "weights")
    factors = [checks.score(weight, "a weight") for weight in given]
    if not sources or len(factors) != len(sources):
        raise InvalidInputError("merge takes one or more sources, and either no weights or one for each")
    layout = await board.locate_to_write()
    layouts = [await _located(source) for source in sources]
    rules = layout.rules if layout.stored_rules else _inherited_rules(board.name, layouts)
    is_in_doubt = missing is None and aggregate == "sum" and rules.order == "asc"
    union = Union(aggregate, tracks_missing=is_in_doubt or missing == "skip")
    async with Staging(board, layout, overwrite=bool(overwrite), rules=rules) as staging:
        await staging.check(scripts.STAGE_BOARD)
        is_own_source = any((each.owner, each.label) == (layout.owner, layout.label) for each in layouts)
        if is_own_source:
            # Otherwise a score that came after the board was read would be lost.
            await staging.lock.take()
        for source, found, factor in zip(sources, layouts, factors, strict=True):
            union.add(await _scores(source, found, staging.lock), factor)
            await staging.lock.renew()
        totals, absent = union.totals(), union.missing()
        if absent and is_in_doubt:
            raise InvalidInputError(
                f"the lowest total wins, and some players, such as {min(absent)!r}, are missing from a source; pass "
                "--missing skip to leave them out, or --missing keep to count what they have (in Python, missing=...)"
            )
        for player in absent:
            del totals[player]
        await staging.lock.renew()
        if overwrite and not totals:
            raise ConflictError(f"the sources give no scores, so the merge would only empty {board.name!r}")
        players = ranking.best_first(totals, rules.order)
        await staging.lock.renew()
        await staging.add(Columns(players, [totals[player] for player in players]), {"mode": "set"})
        size, _ = await staging.change_over(merges=is_own_source)
    return size


async def _located(source: BoardContext) -> Layout:
    layout = await source.locate()
    if not (layout.stored_rules or layout.unstored or await standings.size(source)):
        raise InvalidInputError(f"there is no board named {source.name!r} to merge")
    return layout


def _inherited_rules(name: str, sources: Sequence[Layout]) -> Rules:
    """A board that has no rules takes the order, the display and the profiles that its sources share."""
    found = {rule: {getattr(each.rules, rule) for each in sources} for rule in ("order", "display", "profiles")}
    if len(found["order"]) > 1:
        raise InvalidInputError(
            f"the highest wins on some of the sources and the lowest on others; create {name!r} with its order first"
        )
    return replace(DEFAULTS, **{rule: values.pop() for rule, values in found.items() if len(values) == 1})


async def _scores(source: BoardContext, layout: Layout, lock: Lock) -> dict[str, float]:
    scores: dict[str, float] = {}
    async for page in scans.pages(source if layout.label is None else source.in_season(layout.label)):
        scores.update(zip(page.players, map(float, page.scores), strict=True))
        await lock.renew()
    return scores
