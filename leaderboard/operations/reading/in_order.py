"""Reads all the scores of a plain board by position.

With 300,000 players, `rankings` takes a fifth of the CPU time of a scan and a sort, and `merge` three quarters, client
and server together.

Positions shift under writes, so such a reading counts only if nothing shows that the board changed meanwhile.
"""

from array import array
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import NamedTuple

from leaderboard.model import ranking
from leaderboard.model.packing import pack, unpack
from leaderboard.model.results import Ranking
from leaderboard.operations.copying import raw_keys
from leaderboard.operations.reading import scans
from leaderboard.operations.reading.scans import SCORES_IN_A_STEP
from leaderboard.operations.steps import in_steps
from leaderboard.storage.context import BoardContext


class Page(NamedTuple):
    packed_players: bytes
    """Packed, a million ids take a sixth of the memory."""
    scores: "array[float]"

    @property
    def players(self) -> list[str]:
        players: list[str] = unpack(self.packed_players)
        return players


Take = Callable[[list[bytes], list[float]], int]
"""Is given some players and their scores, and returns how many different players it has had."""


async def _read(
    board: BoardContext, take: Take, after_page: Callable[[], Awaitable[None]] | None = None, *, is_locked: bool = False
) -> bool:
    """Best first. Returns False, perhaps halfway, if the board has an index, is a cohort or changed meanwhile."""
    layout = await board.locate()
    if layout.rules.has_index or layout.cohort:
        return False
    key, command = layout.scores_key(layout.league or layout.standings[-1]), board.transport.command
    verb = b"ZREVRANGE" if layout.rules.order == "desc" else b"ZRANGE"
    writes, size = await raw_keys.last_writes(board, layout), await command(b"ZCARD", key, subject=board.name)
    unread, last_row, rows_read, players_read = list[list[bytes]](), None, 0, 0

    def take_in() -> None:
        nonlocal rows_read, players_read
        while unread:
            rows = unread.pop(0)
            rows_read, players_read = rows_read + len(rows) // 2, take(rows[::2], list(map(float, rows[1::2])))

    # Other programs leave no record of their writes. But a step begins with the last row of the one before, which
    # shows a shift; and where two moves make up for each other, someone comes twice.
    for start in range(0, size, SCORES_IN_A_STEP):
        board.transport.while_waiting(take_in)
        step = await command(verb, key, max(0, start - 1), start + SCORES_IN_A_STEP - 1, b"WITHSCORES")
        if not step or (last_row and step[:2] != last_row):
            return False
        take_in()
        unread.append(step[2:] if last_row else step)
        last_row = step[-2:]
        if after_page:
            await after_page()
    take_in()
    if not rows_read == players_read == size == await command(b"ZCARD", key):
        return False
    return is_locked or size <= SCORES_IN_A_STEP or await raw_keys.last_writes(board, layout) == writes


async def scores(
    board: BoardContext, after_page: Callable[[], Awaitable[None]], *, is_locked: bool
) -> dict[str, float]:
    """Each player's score, in no order. If the caller holds the lock, the only writes are the lock's renewals."""
    found: dict[str, float] = {}

    def take(players: list[bytes], numbers: list[float]) -> int:
        # MessagePack decodes them all in one call.
        found.update(zip(unpack(pack(players)), numbers, strict=True))
        return len(found)

    if await _read(board, take, after_page, is_locked=is_locked):
        return found
    found.clear()
    return await scans.scores(board, after_page)


async def _pages(board: BoardContext) -> list[Page] | None:
    pages, seen = list[Page](), set[int]()

    def take(players: list[bytes], numbers: list[float]) -> int:
        pages.append(Page(pack(players), array("d", numbers)))
        seen.update(map(hash, players))
        return len(seen)

    return pages if await _read(board, take) else None


async def rankings(board: BoardContext) -> AsyncIterator[Ranking]:
    board = await board.pinned()
    rules, pages = (await board.locate()).rules, await _pages(board)
    if pages is None and not rules.has_index:
        found = await scans.scores(board)
        steps = in_steps(ranking.best_first(found, rules.order), SCORES_IN_A_STEP)
        pages = [Page(pack(some), array("d", map(found.__getitem__, some))) for some in steps]
        del found
    for each in await _of_entries(board) if pages is None else _ranked(pages):
        yield each


def _ranked(pages: list[Page]) -> Iterator[Ranking]:
    """Gives the rows their ranks, with shared ties."""
    position, rank, last_score = 1, 1, None
    for page in pages:
        scores = page.scores.tolist()
        numbered = zip(range(position, position + len(scores)), scores, [last_score, *scores], strict=False)
        ranks = [rank if score == before else (rank := at) for at, score, before in numbered]
        yield Ranking(ranks, page.players, scores)
        position, last_score = position + len(scores), scores[-1]


async def _of_entries(board: BoardContext) -> Iterator[Ranking]:
    steps = in_steps(await scans.all_entries(board), SCORES_IN_A_STEP)
    return (Ranking([e.rank for e in some], [e.player for e in some], [e.score for e in some]) for some in steps)
