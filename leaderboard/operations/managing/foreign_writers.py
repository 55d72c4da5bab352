"""Warns when a sorted set that other programs have written is given an index, which their next write would break."""

import logging
import shlex

from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

_log = logging.getLogger("leaderboard")


async def warn_of_index(board: BoardContext, old: Layout) -> None:
    if not old.rules.leagues and await _has_foreign_scores(board, old):
        _log.warning(
            "%r may be written by another program, and its new rules need a tie index, which such a write breaks; "
            "move every writer to ranktop and then run `ranktop repair %s`, or keep shared ties and no tie-breaks "
            "(see docs/adopting.md)",
            board.name,
            shlex.quote(board.name),
        )


async def _has_foreign_scores(board: BoardContext, layout: Layout) -> bool:
    """Whether ranktop has counted no update lately, or fewer in all than the set has players."""
    current, old = layout.board_key("writers"), layout.board_key("writers-old")
    size, updates, earlier_updates, has_rotated = await board.transport.pipeline(
        [(b"ZCARD", layout.scores_key(None)), (b"HGET", current, b"#"), (b"HGET", old, b"#"), (b"EXISTS", old)],
        ("WRONGTYPE",),
    )
    if has_rotated:
        return bool(size) and updates is None and earlier_updates is None
    return bool(size and size > int(updates or 0))
