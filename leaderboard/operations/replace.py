"""Replaces a board's scores, all or nothing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace as changed
from typing import Any

from leaderboard.model import batches
from leaderboard.model.checks import RoundName
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.needs import Needs, check_needs
from leaderboard.model.results import Batch
from leaderboard.model.rules import DEFAULTS, Mode
from leaderboard.operations import batch
from leaderboard.operations.staging import Staging
from leaderboard.storage.context import BoardContext


async def replace(
    board: BoardContext,
    pairs: Iterable[Any],
    mode: Mode | None,
    round_order: Sequence[RoundName] | None,
    only_if_empty: bool,
    allow_empty: bool,
    progress: Callable[[int], object] | None,
) -> Batch:
    batch.check_progress(progress)
    rows = batches.checked(pairs)
    options = {"mode": rows.checked_mode(mode), "round_order": batches.checked_round_order(round_order)}
    if not (rows.players or allow_empty):
        raise InvalidInputError(f"there are no rows; to empty {board.name!r}, pass allow_empty=True")
    layout = await board.locate()
    rules, needs = layout.rules, Needs.of_batch(rows)
    check_needs(layout.owner, rules, needs)
    if layout.unstored == "declared" and not (rules.every or rules.leagues or rules == DEFAULTS):
        # The old scores must never show under the new rules, so those are stored at the changeover.
        board = board.undeclared()
    if layout.unstored:
        layout = await board.locate_to_write()
    rules = layout.rules if layout.stored_rules else rules
    if needs.data and not rules.has_records:
        rules = changed(rules, data=True)
    async with Staging(board, layout, overwrite=not only_if_empty, rules=rules) as staging:
        await staging.check()
        await staging.add(rows, options, progress)
        if layout.league:
            await staging.make_hall()
        # Once the season has ended, its moves may have been settled from the old standings.
        _, banned = await staging.change_over(
            forgets_ids=not (only_if_empty or layout.league), decides_moves=bool(rules.promote)
        )
    # A match still counts for the side that is not banned, as it would if the ban had come after it.
    skipped = sum(map(set(banned).__contains__, rows.players)) if banned and not rows.are_matches else 0
    return Batch(len(rows.players) // rows.sides - skipped, skipped)
