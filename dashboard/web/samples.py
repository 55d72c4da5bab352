"""Measures a board's first rows, so that all its pages write their numbers with the same decimals."""

from async_lru import alru_cache

from dashboard.live.table_builder import TableBuilder
from leaderboard import AsyncServer, Rules, Snapshot

_MOST_ROWS, _MOST_CELLS = 1000, 10_000
_KEPT_SECONDS = 30.0


class Samples:
    def __init__(self, server: AsyncServer) -> None:
        self._server, self._measured = server, alru_cache(1024, ttl=_KEPT_SECONDS)(self._measure)

    async def of(self, name: str, snapshot: Snapshot) -> TableBuilder:
        """`snapshot` is of any page of the board. All pages and searches share one read of a few milliseconds."""
        rows = min(_MOST_ROWS, _MOST_CELLS // (1 + len(snapshot.values) + len(snapshot.rounds)))
        return await self._measured(name, snapshot.season.label if snapshot.season else None, snapshot.rules, rows)

    async def _measure(self, name: str, season: str | None, _: Rules, rows: int) -> TableBuilder:
        """The rules are part of the cache's key."""
        sample = TableBuilder()
        sample.observe(await self._server.board(name).season(season or 0).snapshot(1, rows))
        return sample
