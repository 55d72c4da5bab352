"""Sends backdated scores. One that is earlier than another of its player's has that player's history replayed."""

from collections.abc import Mapping
from typing import Any

from leaderboard.model.errors import LateError, ReplayOutdatedError
from leaderboard.model.log import Logged
from leaderboard.operations.history import restating
from leaderboard.operations.history.logs import Logs, by_player
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script


async def send(
    board: BoardContext, layout: Layout, script: Script, request: Mapping[str, Any], step: Mapping[str, Any]
) -> Any:
    """The reply to `request`. `step` has the same scores as a step of a batch, and `layout` is their season's."""
    if layout.label:
        board = board.in_season(layout.label)
    try:
        return await board.run_under(layout, script.backdated, request)
    except LateError:
        logs = Logs(board, layout)

    async def attempt() -> Any:
        late = await board.run_under(layout, scripts.LATE_ROWS, step)
        more = {"restated": await _restated(logs, late["entries"]), "arrivals": late["arrivals"]}
        try:
            return await board.run_under(layout, script.backdated, {**request, **more, "lock": logs.lock.token})
        except LateError as error:
            raise ReplayOutdatedError(*error.args) from None

    return await restating.despite_writers(logs, attempt)


async def _restated(logs: Logs, rows: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    new = by_player(map(_entry, rows))
    histories = await restating.load(logs, new)
    for entries in new.values():
        for entry in entries:
            restating.check_after_base(logs, histories, entry)
    after = {player: histories.entries[player] + entries for player, entries in new.items()}
    restated = await restating.restated(logs, histories, after, shown_too=False)
    for row in rows:
        wanted = restated[row["player"]]
        wanted.setdefault("rows", {})[row["row"]] = row["standings"]
        wanted["row_count"] = len(wanted["rows"])
    return restated


def _entry(row: Mapping[str, Any]) -> Logged:
    """Among entries with the same time it comes last, even after any that has come since it was planned."""
    at, last = (row["details"] or {}).get("at", row["moment"]), 2**53 + row["row"]
    return Logged(at, last, row["standings"], row["player"], row["amount"], row["mode"], row["details"])
