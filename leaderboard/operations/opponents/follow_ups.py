"""The work that follows when a player leaves a board, comes back or is renamed, and that takes further calls.

A table with head-to-head is ranked again, and a rename reaches the history. The script that makes the first change
notes in the history's metadata that a follow-up is due. If its client dies, the next client to need the work does it.
"""

import json
from collections.abc import Iterable
from functools import partial

from leaderboard.model.records import Record, to_stored
from leaderboard.model.values import ORDER
from leaderboard.operations.lock import Lock, with_lock
from leaderboard.operations.opponents import known_leagues
from leaderboard.operations.players import traces
from leaderboard.operations.reading import scans
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import Slot
from leaderboard.storage.layout import Layout

_ROWS_IN_A_STEP = 500

Labels = Iterable[str | None]


def rename_note(old: str, new: str, last_moment: int) -> str:
    """For `request.follow_up`. Any later entries of the old id are a new player's."""
    return json.dumps([old, new, last_moment])


async def finish(board: BoardContext, layout: Layout, labels: Labels | None = None, lock: Lock | None = None) -> bool:
    """Does the follow-ups that are due, and returns whether there were any. Boards without opponents have none.

    `labels` are the seasons, by default the layout's own. If the caller passes no `lock`, this takes the lock itself.
    """
    if not (layout.rules.looks_at_opponents and layout.rules.history):
        return False
    due = await _due(board, layout, [layout.label] if labels is None else labels)
    for label in due:
        work = partial(_finish_season, board, layout, label)
        await (work(lock) if lock else with_lock(board.owner(layout), work))
    return bool(due)


async def _due(board: BoardContext, layout: Layout, labels: Labels) -> dict[str | None, bytes]:
    """The follow-up note of each season that has one."""
    keys = {label: Slot("log-notes", None, label).key(layout.owner) for label in labels}
    notes = await board.transport.pipeline([(b"HGET", key, b"follow-up") for key in keys.values()])
    return {label: note for label, note in zip(keys, notes, strict=True) if note}


async def _finish_season(board: BoardContext, layout: Layout, label: str | None, lock: Lock) -> None:
    if layout.rules.head_to_head:
        # Most of the reading comes first, so that writers wait only for the rest.
        season = layout.in_season(label) if label else layout
        await known_leagues.of(board.connection.known_records, season).catch_up(
            board.owner(layout, label), season, lock
        )
    await lock.take()
    # Whoever held the lock may have done the work.
    for note in (await _due(board, layout, [label])).values():
        if renamed := json.loads(note):
            old, new, last_moment = renamed
            task = traces.Task("log", Slot(traces.LATEST, None, label))
            await traces.scrub(board.owner(layout), [task], old, new, lock, until_moment=last_moment)
        await close(board, layout, [label], lock)


async def close(board: BoardContext, layout: Layout, labels: Labels, lock: Lock, without: str | None = None) -> None:
    """Ranks each season again, and notes that no follow-up is due. Every rename must have reached the history.

    `without` is a team that is being erased, and is still in the history.
    """
    for label in labels if layout.rules.looks_at_opponents and layout.rules.history else ():
        await lock.take()
        owner, season = board.owner(layout, label), layout.in_season(label) if label else layout
        rows = await _ranked_again(owner, season, lock, without) if layout.rules.head_to_head else []
        for start in range(0, len(rows) or 1, _ROWS_IN_A_STEP):
            end = start + _ROWS_IN_A_STEP
            request = {"rows": rows[start:end], "ends_follow_up": end >= len(rows), "quietly": True, "lock": lock.token}
            await owner.run_under(season, scripts.FOLLOW_UP, request)


async def _ranked_again(board: BoardContext, layout: Layout, lock: Lock, without: str | None) -> list[object]:
    """The rows that must change."""
    known = known_leagues.of(board.connection.known_records, layout)
    await known.catch_up(board, layout, lock)
    shown = (await scans.collect(board, lock.renew)).records
    with known.guard:
        totals = known.league.totals
        ranked = known.league.ranked_after(totals, totals.keys() - shown.keys())
        # A banned team's record loses its note, which may name a team that is being erased.
        banned = known.bans - {without}
        changed = [team for team, new in ranked.items() if new and (team in banned or _differs(shown.get(team), new))]
    return [{"player": team, "record": to_stored(ranked[team], layout.rules)} for team in changed]


def _differs(shown: Record | None, new: Record) -> bool:
    return shown is not None and (shown.data, shown.values.get(ORDER.name)) != (new.data, new.values[ORDER.name])
