"""Finds the player whose name a spectator is typing."""

import asyncio
import unicodedata
from contextlib import aclosing, suppress
from typing import NamedTuple

from async_lru import alru_cache

from dashboard.live import lookup
from dashboard.live.names import Names
from dashboard.web.published import Reading
from leaderboard import AsyncServer, Entry

MOST_MATCHES = 20
MOST_LISTED = 20_000
"""The names of a board up to this size are read once for all who search it. A larger one is searched in Redis."""
MOST_SCANS, SCAN_SECONDS = 2, 3.0
_LIST_SECONDS, _PAGE = 3.0, 1000


class BusyError(Exception):
    pass


class Found(NamedTuple):
    entries: list[Entry]
    is_complete: bool
    """False if there may be other matches."""


def folded(text: str) -> str:
    """Without case or accents, which are slow to type on a phone."""
    if text.isascii():
        return text.lower()
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


class Finder:
    def __init__(self, server: AsyncServer) -> None:
        self._server, self._scans = server, asyncio.Semaphore(MOST_SCANS)
        self._listed = alru_cache(16, ttl=_LIST_SECONDS)(self._list)

    async def find(self, reading: Reading, text: str) -> Found:
        """Whole names come first, then those that start with `text`. Raises BusyError."""
        board, snapshot = reading
        if snapshot.size <= MOST_LISTED:
            listed = await self._listed(board.name, snapshot.season.label if snapshot.season else None)
            players, is_complete = _best_matches(listed, folded(text)), True
        else:
            players, is_complete = await self._scan(reading, text)
        places = await board.neighbourhoods(players[:MOST_MATCHES], 0)
        return Found([each.entries[0] for each in places.values()], is_complete and len(players) <= MOST_MATCHES)

    async def _list(self, name: str, season: str | None) -> dict[str, tuple[str, str]]:
        """Each player's folded id and name, best first."""
        board = self._server.board(name).season(season or 0)
        listed: dict[str, tuple[str, str]] = {}
        names = Names(self._server)
        for start in range(1, MOST_LISTED + 1, _PAGE):
            page = await board.snapshot(start, _PAGE)
            players = [entry.player for entry in page.rows]
            await names.load(page, players)
            listed |= {player: (folded(player), folded(names.name(player))) for player in players}
            if start + _PAGE > page.size:
                break
        return listed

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


def _best_matches(listed: dict[str, tuple[str, str]], wanted: str) -> list[str]:
    def closeness(player: str) -> tuple[bool, bool]:
        return wanted not in listed[player], not listed[player][1].startswith(wanted)

    return sorted((player for player, (id, name) in listed.items() if wanted in id or wanted in name), key=closeness)
