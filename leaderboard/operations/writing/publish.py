"""Makes a board show a table that Python has worked out, by storing the rows that differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from leaderboard.model import rule_checks
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.records import Record, from_kept, to_kept, to_stored
from leaderboard.model.rules import Rules
from leaderboard.model.tables import Table
from leaderboard.operations.lock import Lock, with_lock
from leaderboard.operations.managing import freezing
from leaderboard.operations.managing.rule_amendments import amend
from leaderboard.operations.reading import scans
from leaderboard.operations.steps import in_steps
from leaderboard.scoring import finished
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

_ROWS_IN_A_STEP = 500
_MOST_WITH_OWN_EVENTS = 20

Records = Mapping[str, Record]


async def publish(board: BoardContext, table: Table, waiting: Mapping[str, int] | None) -> int:
    if not (isinstance(table, Table) and table.rules.finished):
        raise InvalidInputError("publish takes a table from scoring.table")
    rule_checks.check(table.rules)
    wanted = finished.records_of(table.entries, table.rules)

    async def attempt(lock: Lock) -> int:
        await lock.take()
        layout = await _under_rules(board, table.rules, lock)
        shown = (await scans.collect(board, lock.renew)).records
        holds = await freezing.holds_of(board, layout, with_records=True)
        held = {each.player: (from_kept(each.record), each.waiting) for each in holds}
        rows = list(_differences(shown, held, wanted, waiting, layout))
        await _put(board, layout, rows, lock)
        return len(rows)

    return await with_lock(board, attempt)


async def _under_rules(board: BoardContext, rules: Rules, lock: Lock) -> Layout:
    layout = await board.locate()
    old = layout.rules
    if not old.finished and (
        old.every or old.leagues or old.history or await board.transport.command("EXISTS", layout.scores_key(None))
    ):
        raise ConflictError(f"{layout.owner!r} is in use for scores; delete it first, or publish under another name")
    new = replace(rules, title=rules.title or old.title, frozen=old.frozen, freeze_at=old.freeze_at)
    rule_checks.check_freeze(new)
    if old.finished and (old.order, old.ties) != (new.order, new.ties):
        if layout.is_frozen:
            raise ConflictError(f"{layout.owner!r} is frozen, and this table has another order; reveal it first")
        # The index depends on `order` and `ties`, so the board is emptied before either changes.
        players = (await scans.collect(board, lock.renew)).records
        await _put(board, layout, [{"player": player, "record": False} for player in players], lock)
    if new != old:
        await amend(board, layout, new, lock.token)
    return await board.locate()


def _differences(
    shown: Records,
    held: Mapping[str, tuple[Record | None, int]],
    wanted: Records,
    waiting: Mapping[str, int] | None,
    layout: Layout,
) -> Iterator[dict[str, Any]]:
    """The rows for lua/scripts/put.lua. A hold always has the wanted record, which shows when the freeze ends."""
    rules, holds_rows = layout.rules, layout.is_frozen and waiting is None
    for player in {**wanted, **shown, **held, **(waiting or {})}:
        old, new, row = shown.get(player), wanted.get(player), dict[str, Any]()
        if old != new and not holds_rows:
            old, row["record"] = new, to_stored(new, rules)
        count = int(old != new) if waiting is None else waiting.get(player, 0)
        if rules.has_freeze and (count or player in held) and held.get(player) != (new, count):
            before = old.score if old else False
            row["hold"] = {"record": to_kept(new, rules), "count": count, "before": before, "stamp": False, "since": 0}
        if row:
            yield row | {"player": player}


async def _put(board: BoardContext, layout: Layout, rows: Sequence[Mapping[str, Any]], lock: Lock) -> None:
    request = {"quietly": len(rows) > _MOST_WITH_OWN_EVENTS, "lock": lock.token}
    for some in in_steps(rows, _ROWS_IN_A_STEP):
        await board.run_under(layout, scripts.PUT, request | {"rows": some})
