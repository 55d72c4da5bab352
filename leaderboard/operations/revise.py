"""Brings a board into line with rows that have changed, and writes only what differs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from leaderboard.model import batches, checks, revisions, times
from leaderboard.model.batches import Columns
from leaderboard.model.checks import PlayerId, RoundName, WriteId
from leaderboard.model.errors import ConflictError
from leaderboard.model.needs import Needs, check_needs
from leaderboard.model.results import Entry, Friend
from leaderboard.model.revisions import Cell, Change, Grid, Key
from leaderboard.model.rules import HALL
from leaderboard.model.seasons import Season
from leaderboard.operations import batch, dates, freezing, standings
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal

Grids = Mapping[Season | None, Grid]


async def revise(
    board: BoardContext,
    before: Iterable[Any],
    after: Iterable[Any],
    round_order: Sequence[RoundName] | None,
    id: WriteId | None,
) -> int:
    old, new = batches.checked(before), batches.checked(after)
    layout = await _checked_layout(board, new)
    rules, is_dated = layout.rules, bool(old.times or new.times)
    old_grids, new_grids = _grids(board, layout, old), _grids(board, layout, new)
    changes = [
        (change, _time_for(layout, season) if is_dated else None)
        for season in {**old_grids, **new_grids}
        for change in revisions.changes(old_grids.get(season, {}), new_grids.get(season, {}), rules)
    ]
    # Rows that are simply new go as they are, so that a match stays a match and a date stays a date.
    are_new_cells = not is_dated and not any(change.key in old_grids.get(layout.season, {}) for change, _ in changes)
    if (rules.mode == "add" or (changes and are_new_cells and rules.matches)) and (
        added := revisions.added_rows(old, new)
    ):
        return await _send(board, new.taken(added), round_order, id)
    return await _send(board, revisions.as_columns(changes, rules), round_order, id)


async def sync(
    board: BoardContext, pairs: Iterable[Any], also: Iterable[PlayerId], round_order: Sequence[RoundName] | None
) -> int:
    rows = batches.checked(pairs)
    players = list(dict.fromkeys([*rows.players, *map(checks.existing_id, checks.listed(also, "players"))]))
    rounds = [*filter(None, rows.details.get("rounds", ())), *(batches.checked_round_order(round_order) or ())]
    layout = await _checked_layout(board, rows)
    rules, grids = layout.rules, _grids(board, layout, rows) or {layout.season: {}}
    periods = await _amounts_by_period(board, layout, grids, players) if rules.span else {}
    changes: list[tuple[Change, object]] = []
    for season, grid in grids.items():
        if rules.span:
            found = _differences(periods[season], grid, players, layout)
        else:
            present = await _present(board, layout, season, players)
            found = revisions.corrections(present, grid, players, rounds, rules)
        changes += ((change, _time_for(layout, season) if rows.times else None) for change in found)
    return await _send(board, revisions.as_columns(changes, rules), round_order, None)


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
    """By the season, or under `span` the period, that the rows count in."""
    if not rows.times:
        return {layout.season: revisions.grid_of(rows, layout.rules)} if rows.players else {}
    rows = dates.put_in_order(board, layout, replace(rows))
    seasons = dates.by_season(board, layout, rows.times)
    return {each.season: revisions.grid_of(rows.taken(within), layout.rules) for each, within in seasons}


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
    board: BoardContext, layout: Layout, grids: Grids, players: Sequence[str]
) -> Mapping[Season | None, Mapping[str, Cell]]:
    """What each period has of its own, from the first of `grids` on.

    That is what the last window to cover it has, less the later periods in that window.
    """
    rules, period, first = layout.rules, layout.current, min(season.start for season in grids if season)
    amounts: dict[Season | None, dict[str, Cell]] = {}
    later: list[dict[str, Cell]] = []
    while period and rules.span and period.start >= first:
        window = await _present(board, layout, rules.shift(period, rules.span - 1), players)
        own = amounts[period] = {}
        for player, entry in window.items():
            cell = revisions.cell_of(entry)
            own[player] = revisions.total([cell] if cell else [], [each[player] for each in later if player in each])
        later, period = [own, *later][: rules.span - 1], rules.shift(period, -1)
    return amounts


def _differences(present: Mapping[str, Cell], grid: Grid, players: Sequence[str], layout: Layout) -> Iterable[Change]:
    """A window takes only additions, since setting it would set the later ones too."""
    for player in players:
        key, old = Key(player, None), present.get(player)
        new = revisions.total(grid[key]) if key in grid else None
        difference = revisions.total([new] if new else [], [old] if old else [])
        if not revisions.is_zero(difference) or (new and not old):
            yield from revisions.by_difference(key, old, new, layout.rules)


async def _send(board: BoardContext, rows: Columns, order: Sequence[RoundName] | None, id: WriteId | None) -> int:
    """Returns the number of players that it is about."""
    if rows.players:
        await batch.submit_many(board, rows, id, False, None, False, None, order, False, None, None)
    return len(set(rows.players))
