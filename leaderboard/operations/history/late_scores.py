"""A backdated score that is earlier than another of its player's has that player's history replayed."""

from collections.abc import Mapping, Sequence
from typing import Any

from leaderboard.model.log import Logged
from leaderboard.model.records import from_stored
from leaderboard.operations.history import replays
from leaderboard.operations.history.logs import Logs, by_player
from leaderboard.operations.history.whole_logs import WholeLogs
from leaderboard.scoring import folding


async def restated(logs: Logs, whole_logs: WholeLogs, rows: Mapping[int, Sequence[Any]]) -> dict[str, dict[str, Any]]:
    """`restated` of lua/history/late_scores.lua. `rows` has the entry that it gave for each late row."""
    entries = {row: _entry(row, *fields) for row, fields in rows.items()}
    new = by_player(entries.values())
    histories = await replays.load(logs, new, whole_logs)
    for own in new.values():
        replays.check_after_base(logs, histories, own)
    after = {player: histories.entries[player] + own for player, own in new.items()}
    found = replays.restated(logs, histories, after, shown_too=False)
    for player, replay in found.items() if logs.rules.attempts or logs.rules.members else ():
        folding.check(player, from_stored(replay["sets"][0]["record"]), logs.rules)
    for row, entry in entries.items():
        replay = found[entry.player]
        replay.setdefault("rows", {})[row] = entry.log
        replay["row_count"] = len(replay["rows"])
    return found


def _entry(row: int, log: int, moment: int, player: str, amount: float, mode: str, details: Any) -> Logged:
    """Among entries with the same time it comes last, even after any that has come since it was planned."""
    return Logged((details or {}).get("at", moment), 2**53 + row, log, player, amount, mode, details)
