"""Finds the player whose name a spectator is typing."""

import asyncio
from collections.abc import Collection
from contextlib import aclosing, suppress
from typing import NamedTuple

from async_lru import alru_cache

from dashboard.live import lookup
from dashboard.live.directory import MOST_LISTED, Directory, pages_for, read_directory
from dashboard.live.table import number_text
from dashboard.web.published import NotPublishedError, Published, Reading
from leaderboard import Entry, LeaderboardError, Match

MOST_MATCHES = 20
MOST_SCANS, SCAN_SECONDS = 2, 3.0
_DIRECTORY_SECONDS = 3.0
"""For this long, all who search a board share one read of its names."""


class BusyError(Exception):
    pass


class Found(NamedTuple):
    reading: Reading
    entries: list[Entry]
    matches: set[Match]
    """The same players with their names, since one bib can be two people on two boards."""
    is_complete: bool
    """False if there may be other matches."""


class Finder:
    def __init__(self, published: Published) -> None:
        self._published, self._server, self._scans = published, published.server, asyncio.Semaphore(MOST_SCANS)
        self._directory = alru_cache(256, ttl=_DIRECTORY_SECONDS)(self._read_directory)

    async def find(self, reading: Reading, text: str, *, without: Collection[Match] = ()) -> Found:
        """Whole names come first, then those that start with `text`. Raises BusyError."""
        board, snapshot = reading
        if snapshot.size <= MOST_LISTED:
            directory = await self._directory(*_source(reading), pages_for(snapshot.size))
            matches, is_complete = directory.find(text), True
        else:
            matches, is_complete = await self._scan(reading, text)
        matches = [each for each in matches if each not in without]
        places = await board.neighbourhoods([each.player for each in matches[:MOST_MATCHES]], 0)
        entries = [each.entries[0] for each in places.values()]
        listed = {each for each in matches if each.player in places}
        return Found(reading, entries, listed, is_complete and len(matches) <= MOST_MATCHES)

    async def find_everywhere(self, reading: Reading, text: str) -> list[Found]:
        """Searches the board of `reading`, and then the other published boards. A player is listed only once."""
        found = [await self.find(reading, text)]
        listed = set(found[0].matches)
        try:
            async with asyncio.timeout(SCAN_SECONDS):
                for name in [each for each in self._published.names if each != reading.board.name]:
                    if len(listed) >= MOST_MATCHES:
                        break
                    with suppress(LeaderboardError, NotPublishedError):
                        other = await self._published.read(name)
                        # A large board takes a second or more, so it is searched only if nothing has been found.
                        if other.snapshot.size <= MOST_LISTED or not listed:
                            found.append(await self.find(other, text, without=listed))
                            listed |= found[-1].matches
                else:
                    return found
        except (TimeoutError, BusyError):
            pass
        return [found[0]._replace(is_complete=False), *found[1:]]

    async def texts(self, found: Found) -> dict[str, str]:
        """The scores by id, as the board's table writes them."""
        board, snapshot = found.reading
        decimals = (await self._published.samples.of(board.name, snapshot)).table.decimals if found.entries else 0
        return {entry.player: number_text(entry.score, snapshot.rules.display, decimals) for entry in found.entries}

    async def _read_directory(self, name: str, season: str | None, pages: int) -> Directory:
        return await read_directory(self._server, self._server.board(name).season(season or 0), pages)

    async def _scan(self, reading: Reading, text: str) -> tuple[list[Match], bool]:
        if self._scans.locked():
            raise BusyError("too many searches are running; try again in a moment")
        matches: list[Match] = []
        with suppress(TimeoutError):
            async with (
                self._scans,
                asyncio.timeout(SCAN_SECONDS),
                aclosing(lookup.search(reading.board, text)) as found,
            ):
                async for match in found:
                    matches.append(Match(match.player, match.username or match.player))
                    if len(matches) > MOST_MATCHES:
                        break
                return matches, True
        return matches, False


def _source(reading: Reading) -> tuple[str, str | None]:
    season = reading.snapshot.season
    return reading.board.name, season.label if season else None
