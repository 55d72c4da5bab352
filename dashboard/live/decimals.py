"""Finds how many decimals a whole board's numbers have, so that every page of the board writes them alike."""

from dashboard.live.table_builder import TableBuilder
from leaderboard import AsyncLeaderboard, Snapshot

_MOST_ROWS, _MOST_CELLS = 1000, 10_000
_AGAIN_SECONDS = 30.0


async def read_sample(board: AsyncLeaderboard, snapshot: Snapshot) -> Snapshot:
    """The first rows of the board that `snapshot` is of: as many as take a few milliseconds."""
    cells = 1 + len(snapshot.values) + len(snapshot.rounds)
    return await board.snapshot(1, min(_MOST_ROWS, _MOST_CELLS // cells))


class Sampler:
    """Shows a table's builder the rows beyond the screen: at first, and now and then while the board changes."""

    def __init__(self, board: AsyncLeaderboard, tables: TableBuilder) -> None:
        self._board, self._tables = board, tables
        self._last: Snapshot | None = None
        self._read_at = 0.0

    async def look_beyond(self, snapshot: Snapshot, now: float) -> None:
        """Call it after the builder has observed `snapshot`."""
        if snapshot.size > len(snapshot.rows) and self._is_due(snapshot, now):
            self._last, self._read_at = snapshot, now
            self._tables.take_decimals(await read_sample(self._board, snapshot))

    def _is_due(self, snapshot: Snapshot, now: float) -> bool:
        last = self._last
        if last is None or (last.season, last.rules) != (snapshot.season, snapshot.rules):
            return True
        return now - self._read_at > _AGAIN_SECONDS and (last.updates, last.size) != (snapshot.updates, snapshot.size)
