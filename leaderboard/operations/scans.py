"""Reads of a whole board with ZSCAN, which meets every player even while scores change."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from leaderboard.model import ranking
from leaderboard.model.results import Entry
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout


class ScanPage(NamedTuple):
    layout: Layout
    players: list[str]
    scores: list[str]
    stamps: list[str]
    """Each player's time of arrival, if that was asked for and the tie rule keeps it."""


async def pages(board: BoardContext, pattern: str = "*", *, stamped: bool = False) -> AsyncIterator[ScanPage]:
    """The players whose ids match `pattern`, in no order. A player may come twice. There is always one page."""
    board, cursor = await board.pinned(), "0"
    while True:
        request = {"cursor": cursor, "pattern": pattern, "stamped": stamped}
        layout, (cursor, rows, stamps) = await board.run(scripts.SCAN, request)
        yield ScanPage(layout, rows[::2], rows[1::2], stamps)
        if cursor == "0":
            return


async def all_scores(board: BoardContext, *, stamped: bool = False) -> tuple[Layout, dict[str, float], dict[str, str]]:
    """The layout, each player's score, and each player's stamp."""
    scores: dict[str, float] = {}
    stamps: dict[str, str] = {}
    async for page in pages(board, stamped=stamped):
        scores.update(zip(page.players, map(float, page.scores), strict=True))
        stamps.update(zip(page.players, page.stamps, strict=False))
    return page.layout, scores, stamps


async def all_entries(board: BoardContext) -> list[Entry]:
    layout, scores, stamps = await all_scores(board, stamped=True)
    players = ranking.best_first(scores, layout.rules.order, stamps)
    return ranking.ranked_among_themselves(players, scores, layout.rules.ties)
