"""Finds players and ranks on a board, even while its tie index is out of step."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator

from dashboard.live.directory import MOST_LISTED, Directory, pages_for, read_directory
from leaderboard import AsyncLeaderboard, AsyncServer, Match, NotPermittedError, OutOfStepError, Wanted

_PAGE = 1000
_MOST_ROUND_SCORES = 200_000
"""A directory is read with the players' rounds, and reading more round scores than this would stall the screen."""


async def position_of_rank(board: AsyncLeaderboard, rank: int, *, out_of_step: bool) -> int:
    """`out_of_step` says that the screen shows the set's own order, where a rank is the position of its first row."""
    try:
        return rank if out_of_step else await board.position_of_rank(rank)
    except OutOfStepError:
        return rank


class PlayerSearch:
    """The searches of one dialog. If the board is small enough, its names are read once."""

    def __init__(self, server: AsyncServer, board: AsyncLeaderboard) -> None:
        self._server, self._board = server, board
        self._directory: Directory | None = None
        self._is_prepared, self._lock = False, asyncio.Lock()

    async def prepare(self) -> None:
        """Call it as the dialog opens, so that the names are read while the user types."""
        async with self._lock:
            if not self._is_prepared:
                snapshot = await self._board.info()
                if snapshot.size <= MOST_LISTED and snapshot.size * len(snapshot.rounds) <= _MOST_ROUND_SCORES:
                    self._directory = await read_directory(self._server, self._board, pages_for(snapshot.size))
                self._is_prepared = True

    async def matches(self, text: str) -> AsyncIterator[Match]:
        """Also searches Redis if the directory is incomplete or has no match, since a player may have joined."""
        await self.prepare()
        listed = self._directory.find(text) if self._directory else []
        for match in listed:
            yield match
        if not (listed and self._directory and self._directory.is_complete):
            players = {match.player for match in listed}
            async for match in search(self._board, text):
                if match.player not in players:
                    yield match


async def search(board: AsyncLeaderboard, text: str) -> AsyncGenerator[Match, None]:
    found: set[str] = set()
    try:
        async for match in board.search(text):
            found.add(match.player)
            yield match
    except OutOfStepError:
        async for match in _search_snapshots(board, text):
            if match.player not in found:
                found.add(match.player)
                yield match


async def _search_snapshots(board: AsyncLeaderboard, text: str) -> AsyncIterator[Match]:
    """Snapshots need no tie index. An exact id comes first, and a player may come twice."""
    snapshot, wanted, start = await board.snapshot(count=0, player=text, n=0), Wanted(text), 1
    entries = snapshot.around
    while True:
        players = [entry.player for entry in entries]
        try:
            profiles = await board.profiles(players, ["username"])
        except NotPermittedError:
            profiles = {}
        for player in players:
            username = profiles.get(player, {}).get("username")
            if wanted.is_in(player) or wanted.is_in(username or ""):
                yield Match(player, username)
        if start > snapshot.size:
            return
        snapshot = await board.snapshot(start, _PAGE)
        entries, start = snapshot.rows, start + _PAGE
