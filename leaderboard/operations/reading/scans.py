"""Reads of a whole board with ZSCAN, which meets every player even while scores change."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, NamedTuple

from leaderboard.model.records import Record, of_rows
from leaderboard.model.results import Entry
from leaderboard.operations.reading import standings
from leaderboard.scoring import boards
from leaderboard.scoring.hall import hall_rules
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
    """Each player's time of arrival. `stamps` and `details` are empty unless they were asked for and are kept."""
    details: str | bool


class Unranked(NamedTuple):
    """A sorted set's players, in no order."""

    layout: Layout
    records: dict[str, Record]
    stamps: dict[str, Any]
    round_names: list[str]

    def entries(self) -> list[Entry]:
        layout = self.layout
        rules = hall_rules(layout.rules) if layout.shows_hall else layout.rules
        return boards.ranked(self.records, rules, self.stamps, self.round_names, by_score_alone=layout.ignores_index)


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
    return (await collect(board, after_page)).entries()


async def collect(board: BoardContext, after_page: Callable[[], Awaitable[None]] | None = None) -> Unranked:
    found = None
    async for page in pages(board, whole=True):
        if found and found.layout.rules.ties != page.layout.rules.ties:
            # The board was converted meanwhile, so some players would lack their stamps.
            return await collect(board, after_page)
        page_records, round_names = of_rows(list(map(float, page.scores)), page.details)
        found = Unranked(page.layout, found.records if found else {}, found.stamps if found else {}, round_names)
        found.records.update(zip(page.players, page_records, strict=True))
        found.stamps.update(zip(page.players, page.stamps, strict=False))
        if after_page:
            await after_page()
    assert found
    return found
