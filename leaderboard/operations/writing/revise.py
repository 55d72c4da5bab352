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
from leaderboard.model.records import Record
from leaderboard.model.results import Revision
from leaderboard.model.rule_checks import opponents_rule
from leaderboard.model.rules import HALL, Rules
from leaderboard.model.seasons import Season
from leaderboard.operations.history import reading
from leaderboard.operations.managing import freezing
from leaderboard.operations.reading import standings
from leaderboard.operations.steps import in_steps
from leaderboard.operations.writing import batch, dates
from leaderboard.scoring.revisions import revising, syncing
from leaderboard.scoring.revisions.cells import Cells, cells_of, difference, is_zero, record_of
from leaderboard.scoring.revisions.changes import Change, batches_of
from leaderboard.scoring.revisions.revising import Edit
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal

Seasons = Mapping[Season | None, Cells]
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
    old_cells, new_cells = _cells(board, layout, old), _cells(board, layout, new)
    edits = {
        season: found
        for season in {**old_cells, **new_cells}
        if (found := list(revising.edits(old_cells.get(season, {}), new_cells.get(season, {}), rules)))
    }
    if rules.mode != "add":
        changes = {
            season: [each for edit in found for each in revising.replacements(edit, rules)]
            for season, found in edits.items()
        }
        return await _send(board, layout, _batches(layout, changes, is_dated=is_dated), round_order, correction)
    takes_cells_off = any(edit.new is None for found in edits.values() for edit in found)
    if not takes_cells_off and (added := revising.added_rows(old, new)):
        # Rows that are simply new go as they are, so that a match stays a match and a date stays a date.
        rows = new.taken(added)
        if is_dated and rules.history:
            goes_as_it_is = not _may_be_overruled(edits, layout)
        else:
            added_cells = _cells(board, layout, rows)
            goes_as_it_is = all(
                revising.can_append(old_cells.get(season, {}), added_cells.get(season, {}), cells, rules)
                for season, cells in new_cells.items()
            )
        if goes_as_it_is:
            return await _send(board, layout, [rows], round_order, correction)
    changes = await _differences(board, layout, edits)
    return await _send(board, layout, _batches(layout, changes, is_dated=is_dated), round_order, correction)


def _may_be_overruled(edits: Edits, layout: Layout) -> bool:
    """Whether a replay could undo a backdated row: a round that `sync` has set, or a 0 that was retracted."""
    zeros = (not edit.old and edit.new and is_zero(edit.new) for found in edits.values() for edit in found)
    return bool(layout.rules.rounds or any(zeros))


async def _differences(board: BoardContext, layout: Layout, edits: Edits) -> dict[Season | None, list[Change]]:
    players = {season: list({edit.key.player for edit in found}) for season, found in edits.items()}
    changes: dict[Season | None, list[Change]] = {season: [] for season in edits}
    for season, present in (await _present(board, layout, players)).items():
        for edit in edits[season]:
            record = present.get(edit.key.player)
            held = record and (record.rounds.get(edit.key.round) if edit.key.round else record.score)
            if not (layout.rules.history and await _was_undone(_in(board, season), edit, held)):
                changes[season] += revising.differences(edit, layout.rules, is_on_board=held is not None)
    return changes


async def _was_undone(board: BoardContext, edit: Edit, held: float | None) -> bool:
    """Whether an undo has already subtracted the amount that the edit would subtract."""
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
    wanted: Seasons = {
        each.season: {} for each in named if each.is_kept and (each.is_over or each.season == each.current)
    }
    wanted = {**wanted, **_cells(board, layout, rows)} or {layout.season: {}}
    rules, is_dated, changes = layout.rules, bool(rows.times or named), dict[Season | None, Iterable[Change]]()
    for season, present in (await _present(board, layout, dict.fromkeys(wanted, players))).items():
        if rules.span or (is_dated and rules.mode == "add" and not rules.rounds):
            changes[season] = syncing.differences(present, wanted[season], players, rules)
        else:
            changes[season] = syncing.corrections(present, wanted[season], players, rounds, rules)
    revision = await _send(board, layout, _batches(layout, changes, is_dated=is_dated), round_order, correction)
    if rules.ties == "first" and not (rules.span or rules.leagues):
        for season, some in _by_season(board, layout, rows).items():
            await _order_ties(_in(board, season), rules, some, correction)
    return revision


async def _order_ties(board: BoardContext, rules: Rules, rows: Columns, correction: bool) -> None:
    """Puts tied players in the order of their rows, though a correction arrived later than the other scores.

    The steps go from last to first, and overlap by one player.
    """
    request = {"quietly": True, "correction": correction, "latest": max(rows.times, default=None)}
    for players in syncing.out_of_order(await freezing.true_standings(board), rows, rules):
        for end in range(len(players), 1, 1 - _TIES_IN_A_STEP):
            some = players[max(0, end - _TIES_IN_A_STEP) : end]
            await board.run(scripts.ORDER_TIES, request | {"players": some})


def _in(board: BoardContext, season: Season | None) -> BoardContext:
    return board.in_season(season.label) if season else board


def _batches(layout: Layout, changes: Mapping[Season | None, Iterable[Change]], *, is_dated: bool) -> list[Columns]:
    ats = {season: _time_for(layout, season) if is_dated else None for season in changes}
    return batches_of([each._replace(at=ats[season]) for season in changes for each in changes[season]], layout.rules)


async def _checked_layout(board: BoardContext, rows: Columns) -> Layout:
    layout = await board.locate_to_write()
    rules = layout.rules
    check_needs(layout.owner, rules, Needs.of_batch(rows))
    if rules.looks_at_opponents:
        raise ConflictError(
            f"{layout.owner!r} has {opponents_rule(rules)}, so its results cannot be corrected in place; undo the "
            "wrong ones, or import them all again with --replace (in Python, void() or replace())"
        )
    if rules.attempts or rules.members:
        raise ConflictError(
            f"{layout.owner!r} has {'attempts' if rules.attempts else 'members'}, so its scores cannot be corrected in "
            "place; undo the wrong ones, or replace them all (in Python, void() or replace())"
        )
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


def _cells(board: BoardContext, layout: Layout, rows: Columns) -> Seasons:
    return {season: cells_of(some, layout.rules) for season, some in _by_season(board, layout, rows).items()}


def _by_season(board: BoardContext, layout: Layout, rows: Columns) -> Mapping[Season | None, Columns]:
    """Groups the rows by the season, or under `span` the period, that they count in."""
    if not rows.times:
        return {layout.season: rows} if rows.players else {}
    rows = dates.put_in_order(board, layout, replace(rows))
    return {each.season: rows.taken(within) for each, within in dates.by_season(board, layout, rows.times)}


def _time_for(layout: Layout, season: Season | None) -> datetime | None:
    """A correction must follow the scores that it corrects: at the last instant before an end, or None for now."""
    ends = [round(season.end * 1000) * 1000] if season else []
    ends += [times.microseconds(layout.rules.ends)] if layout.rules.ends else []
    return times.from_microseconds(min(ends) - 1) if ends and min(ends) <= layout.located_at * 1000 else None


async def _present(
    board: BoardContext, layout: Layout, players: Mapping[Season | None, Sequence[str]]
) -> Mapping[Season | None, Mapping[str, Record]]:
    """The records of the given players in each season.

    Under `span`, a period's own amount is what the last window to cover it has, less the later periods in that window.
    """
    rules = layout.rules
    if not (rules.span and players):
        return {season: await _records(_in(board, season), layout, some) for season, some in players.items()}
    everyone = list(set().union(*players.values()))
    period, first = layout.current, min(season.start for season in players if season)
    amounts: dict[Season | None, dict[str, Record]] = {}
    while period and period.start >= first:
        own = await _records(_in(board, rules.shift(period, rules.span - 1)), layout, everyone)
        for later in list(amounts.values())[::-1][: rules.span - 1]:
            own |= {player: difference(own[player], later[player]) for player in own.keys() & later.keys()}
        amounts[period], period = own, rules.shift(period, -1)
    return {season: amounts[season] for season in players}


async def _records(board: BoardContext, layout: Layout, players: Sequence[str]) -> dict[str, Record]:
    """The players' true records, with whatever a freeze holds."""
    if layout.rules.has_freeze:
        wanted = set(players)
        return {each.player: record_of(each) for each in await freezing.true_standings(board) if each.player in wanted}
    tables = [board.league(name) for name in layout.rules.leagues] if not layout.league else []
    found = [each for table in tables or [board] for each in await standings.friends(table, players, False)]
    return {each.player: record_of(each) for each in found if each.score is not None}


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
        groups = (group for rows in parts for group in in_steps(rows.players, rows.sides))
        passed_over = {player for group in groups if banned.intersection(group) for player in group}
    return Revision(frozenset(players - passed_over), frozenset(passed_over))
