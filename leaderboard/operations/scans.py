"""Reads of a whole board with ZSCAN, which meets every player even while scores change."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import NamedTuple

from leaderboard.model.results import Entry
from leaderboard.model.rules import Rules
from leaderboard.model.unordered import Unordered
from leaderboard.operations import standings
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

SCORES_IN_A_STEP = 4000
"""For rows that are nothing but a player and a score."""


class ScanPage(NamedTuple):
    layout: Layout
    players: list[str]
    scores: list[str]
    stamps: list[str]
    """Each player's time of arrival. This and the next two are empty unless they were asked for and are kept."""
    sort_keys: list[str]
    details: str | bool


async def pages(board: BoardContext, pattern: str = "*", *, whole: bool = False) -> AsyncIterator[ScanPage]:
    """The players whose ids match `pattern`, in no order. A player may come twice. There is always one page."""
    board, cursor = await board.pinned(), "0"
    rules = (await board.known_layout()).rules
    has_more = whole and (rules.has_index or rules.has_records)
    count = await standings.rows_in_a_step(board) if has_more else SCORES_IN_A_STEP
    while True:
        request = {"cursor": cursor, "pattern": pattern, "whole": whole, "count": count}
        layout, (cursor, rows, *more) = await board.run(scripts.SCAN, request)
        yield ScanPage(layout, rows[::2], rows[1::2], *more)
        if cursor == "0":
            return


async def scores(board: BoardContext, after_page: Callable[[], Awaitable[None]] | None = None) -> dict[str, float]:
    found: dict[str, float] = {}
    async for page in pages(board):
        found.update(zip(page.players, map(float, page.scores), strict=True))
        if after_page:
            await after_page()
    return found


async def all_entries(board: BoardContext, after_page: Callable[[], Awaitable[None]] | None = None) -> list[Entry]:
    rows, rules = await collect(board, after_page)
    return rows.entries(rules)


async def collect(
    board: BoardContext, after_page: Callable[[], Awaitable[None]] | None = None
) -> tuple[Unordered, Rules]:
    rows, rules = Unordered(), None
    async for page in pages(board, whole=True):
        if rules and rules.index_definition != page.layout.rules.index_definition:
            # The board was converted meanwhile, and keys of two kinds cannot be compared.
            return await collect(board, after_page)
        rules = page.layout.rules
        rows.add(page.players, page.scores, page.stamps, page.sort_keys, page.details)
        if after_page:
            await after_page()
    assert rules
    return rows, rules
