"""Finds the player whose name a spectator is typing."""

import asyncio
from contextlib import aclosing, suppress
from typing import NamedTuple

from async_lru import alru_cache

from dashboard.live import lookup
from dashboard.live.directory import MOST_LISTED, Directory, pages_for, read_directory
from dashboard.web.published import Reading
from leaderboard import AsyncServer, Entry

MOST_MATCHES = 20
MOST_SCANS, SCAN_SECONDS = 2, 3.0
_DIRECTORY_SECONDS = 3.0
"""For this long, all who search a board share one read of its names."""


class BusyError(Exception):
    pass


class Found(NamedTuple):
    entries: list[Entry]
    is_complete: bool
    """False if there may be other matches."""


class Finder:
    def __init__(self, server: AsyncServer) -> None:
        self._server, self._scans = server, asyncio.Semaphore(MOST_SCANS)
        self._directory = alru_cache(16, ttl=_DIRECTORY_SECONDS)(self._read_directory)

    async def find(self, reading: Reading, text: str) -> Found:
        """Whole names come first, then those that start with `text`. Raises BusyError."""
        board, snapshot = reading
        if snapshot.size <= MOST_LISTED:
            season = snapshot.season.label if snapshot.season else None
            directory = await self._directory(board.name, season, pages_for(snapshot.size))
            players, is_complete = [match.player for match in directory.find(text)], True
        else:
            players, is_complete = await self._scan(reading, text)
        places = await board.neighbourhoods(players[:MOST_MATCHES], 0)
        return Found([each.entries[0] for each in places.values()], is_complete and len(players) <= MOST_MATCHES)

    async def _read_directory(self, name: str, season: str | None, pages: int) -> Directory:
        return await read_directory(self._server, self._server.board(name).season(season or 0), pages)

    async def _scan(self, reading: Reading, text: str) -> tuple[list[str], bool]:
        if self._scans.locked():
            raise BusyError("too many searches are running; try again in a moment")
        players: list[str] = []
        with suppress(TimeoutError):
            async with (
                self._scans,
                asyncio.timeout(SCAN_SECONDS),
                aclosing(lookup.search(reading.board, text)) as found,
            ):
                async for match in found:
                    players.append(match.player)
                    if len(players) > MOST_MATCHES:
                        break
                return players, True
        return players, False
