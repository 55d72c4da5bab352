"""Brings a board into line with rows that have changed, and writes only what differs."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from leaderboard.model import batches, checks, times
from leaderboard.model.batches import Columns
from leaderboard.model.checks import PlayerId, RoundName
from leaderboard.model.errors import ConflictError
from leaderboard.model.needs import Needs, check_needs
from leaderboard.model.results import Entry, Friend, Revision
from leaderboard.model.revisions import cells, comparing, reconciling, ties
from leaderboard.model.revisions.cells import Cell, Grid, Key
from leaderboard.model.revisions.changes import Change, batches_of
from leaderboard.model.revisions.comparing import Edit
from leaderboard.model.rules import HALL
from leaderboard.model.seasons import Season
from leaderboard.operations import batch, dates, freezing, standings
from leaderboard.operations.history import reading
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal

Grids = Mapping[Season | None, Grid]
Edits = Mapping[Season | None, Sequence[Edit]]

_TIES_IN_A_STEP = 100


async def revise(
    board: BoardContext,
    before: Iterable[Any],
    after: Iterable[Any],
    round_order: Sequence[RoundName] | None,
    correction: bool,
) -> Revision:
    old, new = batches.checked(before), batches.checked(after)
    layout = await _checked_layout(board, new)
    rules, is_dated = layout.rules, bool(old.times or new.times)
    old_grids, new_grids = _grids(board, layout, old), _grids(board, layout, new)
    edits = {
        season: found
        for season in {**old_grids, **new_grids}
        if (found := list(comparing.edits(old_grids.get(season, {}), new_grids.get(season, {}), rules)))
    }
    if rules.mode != "add":
        changes = {
            season: [each for edit in found for each in comparing.replacements(edit, rules)]
            for season, found in edits.items()
        }
    elif not (is_dated and _may_be_overruled(edits, layout)) and (added := comparing.added_rows(old, new, rules)):
        # Rows that are simply new go as they are, so that a match stays a match and a date stays a date.
        return await _send(board, layout, [new.taken(added)], round_order, correction)
    else:
        changes = await _additions(board, layout, edits)
    return await _send(board, layout, _batches(layout, changes, is_dated=is_dated), round_order, correction)


def _may_be_overruled(edits: Edits, layout: Layout) -> bool:
    """Whether a replay could undo a backdated row: a round that `sync` has set, or a 0 that was retracted."""
    zeros = (not edit.old and edit.new and cells.is_zero(edit.new) for found in edits.values() for edit in found)
    return bool(layout.rules.history and (layout.rules.rounds or any(zeros)))


async def _additions(board: BoardContext, layout: Layout, edits: Edits) -> dict[Season | None, list[Change]]:
    players = list({edit.key.player for found in edits.values() for edit in found})
    periods = await _amounts_by_period(board, layout, edits, players) if layout.rules.span and edits else {}
    changes: dict[Season | None, list[Change]] = {}
    for season, found in edits.items():
        if layout.rules.span:
            held = {Key(player, None): cell.score for player, cell in periods[season].items()}
        else:
            present = await _present(board, layout, season, list({edit.key.player for edit in found}))
            held = {Key(player, None): entry.score or 0 for player, entry in present.items()}
            held |= {Key(player, name): score for player in present for name, score in present[player].rounds.items()}
        table = board.in_season(season.label) if season else board
        changes[season] = [
            each
            for edit in found
            if not (layout.rules.history and await _was_undone(table, edit, held.get(edit.key)))
            for each in comparing.additions(edit, held.get(edit.key), layout.rules)
        ]
    return changes


async def _was_undone(board: BoardContext, edit: Edit, held: float | None) -> bool:
    """Whether an undo has taken off just what the edit does, which must not be subtracted again."""
    if not (edit.old and edit.new and held == edit.new.score < edit.old.score):
        return False
    latest = await reading.history(board, edit.key.player, 1000, None, True)
    undone = [each.amount or 0 for each in latest if each.void]
    return any(math.isclose(amount, edit.old.score - edit.new.score) for amount in (*undone, sum(undone)))


async def sync(
    board: BoardContext,
    pairs: Iterable[Any],
    chosen: Iterable[PlayerId] | None,
    round_order: Sequence[RoundName] | None,
    seasons: Iterable[str],
    correction: bool,
) -> Revision:
    rows = batches.checked(pairs)
    players = list(
        dict.fromkeys(rows.players if chosen is None else map(checks.existing_id, checks.listed(chosen, "players")))
    )
    rounds = {*filter(None, rows.details.get("rounds", ())), *(batches.checked_round_order(round_order) or ())}
    layout = await _checked_layout(board, rows)
    named = [layout.in_season(checks.new_id(label, "a season's label")) for label in checks.listed(seasons, "seasons")]
    grids: Grids = {each.season: {} for each in named if each.is_kept and (each.is_over or each.season == each.current)}
    grids = {**grids, **_grids(board, layout, rows)} or {layout.season: {}}
    rules, is_dated, changes = layout.rules, bool(rows.times or named), dict[Season | None, Iterable[Change]]()
    periods = await _amounts_by_period(board, layout, grids, players) if rules.span else {}
    for season, grid in grids.items():
        present = {} if rules.span else await _present(board, layout, season, players)
        if rules.span or (is_dated and rules.mode == "add" and not rules.rounds):
            held = periods[season] if rules.span else {player: cells.cell_of(each) for player, each in present.items()}
            changes[season] = reconciling.differences(held, grid, players, rules)
        else:
            changes[season] = reconciling.corrections(present, grid, players, rounds, rules)
    revision = await _send(board, layout, _batches(layout, changes, is_dated=is_dated), round_order, correction)
    if rules.ties == "first" and not (rules.span or rules.leagues):
        for season, some in _by_season(board, layout, rows).items():
            await _order_ties(board, layout.in_season(season.label) if season else layout, some, correction)
    return revision


async def _order_ties(board: BoardContext, layout: Layout, rows: Columns, correction: bool) -> None:
    """A correction arrives now, but counts from the place of its row. The steps go from last to first, and overlap."""
    board = board.in_season(layout.label) if layout.label else board
    request = {"quietly": True, "correction": correction, "latest": max(rows.times, default=None)}
    for players in ties.out_of_order(await freezing.true_standings(board), rows, layout.rules):
        for end in range(len(players), 1, 1 - _TIES_IN_A_STEP):
            some = players[max(0, end - _TIES_IN_A_STEP) : end]
            await board.run(scripts.ORDER_TIES, request | {"players": some})


def _batches(layout: Layout, changes: Mapping[Season | None, Iterable[Change]], *, is_dated: bool) -> list[Columns]:
    ats = {season: _time_for(layout, season) if is_dated else None for season in changes}
    return batches_of([each._replace(at=ats[season]) for season in changes for each in changes[season]], layout.rules)


async def _checked_layout(board: BoardContext, rows: Columns) -> Layout:
    layout = await board.locate_to_write()
    rules = layout.rules
    check_needs(layout.owner, rules, Needs.of_batch(rows))
    if layout.league == HALL:
        raise refusal("HALL", board.name)
    if rules.rounds and rows.first_that_needs_a_round():
        raise refusal("NO_ROUND", board.name)
    if rules.span and (rules.mode != "add" or rules.rounds):
        raise ConflictError(
            f"the rolling windows of {layout.owner!r} overlap, so its rows can be corrected only under the mode 'add', "
            "and with no rounds"
        )
    return layout


def _grids(board: BoardContext, layout: Layout, rows: Columns) -> Grids:
    return {season: cells.grid_of(some, layout.rules) for season, some in _by_season(board, layout, rows).items()}


def _by_season(board: BoardContext, layout: Layout, rows: Columns) -> Mapping[Season | None, Columns]:
    """By the season, or under `span` the period, that the rows count in."""
    if not rows.times:
        return {layout.season: rows} if rows.players else {}
    rows = dates.put_in_order(board, layout, replace(rows))
    return {each.season: rows.taken(within) for each, within in dates.by_season(board, layout, rows.times)}


def _time_for(layout: Layout, season: Season | None) -> datetime | None:
    """A correction must come after all that it corrects. That is now, or the last instant of a time that is over."""
    ends = [round(season.end * 1000) * 1000] if season else []
    ends += [times.microseconds(layout.rules.ends)] if layout.rules.ends else []
    return times.from_microseconds(min(ends) - 1) if ends and min(ends) <= layout.located_at * 1000 else None


async def _present(
    board: BoardContext, layout: Layout, season: Season | None, players: Sequence[str]
) -> Mapping[str, Entry | Friend]:
    """The players' true entries, with whatever a freeze holds."""
    board = board.in_season(season.label) if season else board
    if layout.rules.has_freeze:
        return {entry.player: entry for entry in await freezing.true_standings(board)}
    tables = [board.league(name) for name in layout.rules.leagues] if not layout.league else []
    found = [each for table in tables or [board] for each in await standings.friends(table, players, False)]
    return {each.player: each for each in found if each.score is not None}


async def _amounts_by_period(
    board: BoardContext, layout: Layout, seasons: Iterable[Season | None], players: Sequence[str]
) -> Mapping[Season | None, Mapping[str, Cell]]:
    """What each period has of its own, from the first of the `seasons` on.

    That is what the last window to cover it has, less the later periods in that window.
    """
    rules, period, first = layout.rules, layout.current, min(season.start for season in seasons if season)
    amounts: dict[Season | None, dict[str, Cell]] = {}
    later: list[dict[str, Cell]] = []
    while period and rules.span and period.start >= first:
        window = await _present(board, layout, rules.shift(period, rules.span - 1), players)
        own = amounts[period] = {}
        for player, entry in window.items():
            cell = cells.cell_of(entry)
            own[player] = cells.total([cell] if cell else [], [each[player] for each in later if player in each])
        later, period = [own, *later][: rules.span - 1], rules.shift(period, -1)
    return amounts


async def _send(
    board: BoardContext,
    layout: Layout,
    parts: Sequence[Columns],
    round_order: Sequence[RoundName] | None,
    correction: bool,
) -> Revision:
    skipped = 0
    for rows in parts:
        done = await batch.submit_many(board, rows, round_order=round_order, correction=correction)
        skipped += done.skipped
    players = {player for rows in parts for player in rows.players}
    passed_over: set[str] = set()
    if skipped:
        banned = set(map(checks.decode, await board.transport.command(b"SMEMBERS", layout.board_key("bans"))))
        # A ban skips both sides of a match.
        groups = (
            rows.players[at : at + rows.sides] for rows in parts for at in range(0, len(rows.players), rows.sides)
        )
        passed_over = {player for group in groups if banned.intersection(group) for player in group}
    return Revision(frozenset(players - passed_over), frozenset(passed_over))
