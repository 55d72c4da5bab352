"""Replaces a board's scores, all or nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace as changed
from functools import partial
from typing import Any

from leaderboard.model import batches
from leaderboard.model.batches import Columns
from leaderboard.model.checks import RoundName
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.needs import Needs, check_needs, check_opponents_rule
from leaderboard.model.results import Batch
from leaderboard.model.rules import DEFAULTS, MEMBER_MARK, Mode, Rules
from leaderboard.operations.copying.staging import Staging
from leaderboard.operations.history import trimming
from leaderboard.operations.opponents import follow_ups
from leaderboard.operations.players import team_members
from leaderboard.operations.writing import batch, dates, fitting
from leaderboard.scoring.totals import whole_totals
from leaderboard.storage import features
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

_FEWEST_WORTH_SUMMING = 10_000


async def replace(
    board: BoardContext,
    pairs: Iterable[Any],
    mode: Mode | None,
    round_order: Sequence[RoundName] | None,
    only_if_empty: bool,
    allow_empty: bool,
    progress: Callable[[int], object] | None,
    correction: bool,
) -> Batch:
    batch.check_progress(progress)
    rows = batches.checked(pairs)
    order = batches.checked_round_order(round_order)
    options = {"mode": rows.checked_mode(mode), "round_order": order, "correction": bool(correction)}
    if not (rows.players or allow_empty):
        raise InvalidInputError(f"there are no rows; to empty {board.name!r}, pass allow_empty=True")
    layout = await board.locate()
    rules, needs = layout.rules, Needs.of_batch(rows)
    check_needs(layout.owner, rules, needs)
    if rows.players:
        check_opponents_rule(layout.owner, rules, needs, is_backdated=bool(rows.times))
    if rules.is_rated:
        rows = rows.without_fixtures()
    if layout.unstored == "declared" and not (rules.every or rules.leagues or rules == DEFAULTS):
        # The old scores must never show under the new rules, so the rules are stored at the changeover.
        board = board.undeclared()
    if needs.data and rules.every and rows.times:
        # Each season has its own changeover, so the rule `data` must be stored beforehand.
        await fitting.make_fit(board, needs)
        layout = await board.locate()
    if layout.unstored:
        layout = await board.locate_to_write()
    rules = layout.rules if layout.stored_rules else rules
    if needs.data and not rules.has_records:
        rules = changed(rules, data=True)
    owner = board.owner(layout)
    banned = await team_members.banned(owner) if rules.members else set()
    members = rows.details.get("member", [])
    if banned and members:
        marked = [MEMBER_MARK + each if each in banned else each for each in members]
        rows = changed(rows, details=rows.details | {"member": marked})
    parts = [(layout, rows)]
    if rows.times:
        rows = dates.put_in_order(board, changed(layout, rules=rules), rows)
        parts = [(season, rows.taken(within)) for season, within in dates.by_season(board, layout, rows.times)]
    skipped = await _replace_seasons(board, parts, rules, options, only_if_empty, progress)
    for member in banned ^ await team_members.banned(owner) if rules.members else ():
        await team_members.follow_ban(owner, member)
    skipped = min(skipped + sum(map(banned.__contains__, members)), len(rows.players))
    return Batch(len(rows.players) // rows.sides - skipped, skipped)


async def _replace_seasons(
    board: BoardContext,
    parts: Sequence[tuple[Layout, Columns]],
    rules: Rules,
    options: Mapping[str, object],
    only_if_empty: bool,
    progress: Callable[[int], object] | None,
) -> int:
    """Every season is staged before the first changes over. Returns the number of banned players' rows."""
    async with AsyncExitStack() as stack:
        stagings = []
        for layout, rows in parts:
            staging = Staging(board, layout, overwrite=not only_if_empty, rules=rules)
            stagings.append(await stack.enter_async_context(staging))
            await staging.check(latest=rows.times[-1] if rows.times else None)
        done, write = 0, None
        for staging, (_, rows) in zip(stagings, parts, strict=True):
            staging.write = write
            totals = _totals(rows, options["mode"] or rules.mode, rules)
            sent, how = (totals, {**options, "mode": "set"}) if totals else (rows, options)
            scale = len(rows.players) / max(1, len(sent.players))
            await staging.add(sent, how, progress and partial(_report, progress, done, scale))
            done, write = done + len(rows.players) // rows.sides, staging.write
        skipped = 0
        for staging, (layout, rows) in zip(stagings, parts, strict=True):
            async with staging.lock:
                if layout.league:
                    await staging.make_hall()
                # Once the season has ended, its moves may have been settled from the old standings.
                _, banned = await staging.change_over(
                    forgets_ids=not (only_if_empty or layout.league or layout.is_over),
                    decides_moves=bool(rules.promote) and not layout.is_over,
                )
            if banned:
                await follow_ups.finish(board, await board.in_season(layout.label).locate())
            # A match still counts for the side that is not banned, as it would if the ban had come after it.
            skipped += sum(map(set(banned).__contains__, rows.players)) if banned and not rows.are_matches else 0
    for layout, rows in parts if rules.history else ():
        await trimming.after_write(board, await board.in_season(layout.label).locate(), len(rows.players))
    return skipped


def _totals(rows: Columns, mode: object, rules: Rules) -> Columns | None:
    """Where whole numbers are added up, each player's sum is exact, and sums are several times as fast to store."""
    if mode != "add" or len(rows.players) < _FEWEST_WORTH_SUMMING or rows.sequence or rows.times:
        return None
    # The limits apply to each row, and a total may pass them.
    if rules.has_limits or not features.is_single_set(rules):
        return None
    totals = whole_totals(rows.players, rows.scores)
    return None if totals is None else Columns.by_score(list(totals), list(totals.values()))


def _report(progress: Callable[[int], object], before: int, scale: float, done: int) -> None:
    progress(before + round(done * scale))
