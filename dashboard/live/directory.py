"""A board's names, read once. Searches of them need no further reads, and give the closest matches first."""

import math
from collections.abc import Mapping

from dashboard.live.names import Names
from dashboard.live.reads import concurrently
from leaderboard import AsyncLeaderboard, AsyncServer, Match, Wanted, folded

MOST_LISTED = 20_000
"""The names of a board up to this size are read into a directory. A larger board is searched in Redis."""
_PAGE_ROWS = 1000


class Directory:
    def __init__(self, names: Mapping[str, str], *, is_complete: bool = True) -> None:
        """`names` are by id, best player first."""
        self._names, self.is_complete = names, is_complete
        self._folded = {player: (folded(player), folded(name)) for player, name in names.items()}

    def find(self, text: str) -> list[Match]:
        """An exact id comes first, then whole ids and names, and then the names that start with `text`."""
        wanted = Wanted(text)
        words, phrase = sorted(wanted.words), " ".join(wanted.words)

        def closeness(player: str) -> tuple[bool, ...]:
            id, name = self._folded[player]
            is_whole = id == phrase or sorted(name.split()) == words
            return player != text, not is_whole, not name.startswith(phrase), phrase not in name

        players = (
            player for player, texts in self._folded.items() if player == text or any(map(wanted.is_in_folded, texts))
        )
        return [Match(player, self._names[player]) for player in sorted(players, key=closeness)]


def pages_for(size: int) -> int:
    return max(1, math.ceil(size / _PAGE_ROWS))


async def read_directory(server: AsyncServer, board: AsyncLeaderboard, pages: int) -> Directory:
    """The directory is incomplete if the board outgrows `pages`, or a player moves to a page that was already read."""
    names, sizes = Names(server), []

    async def read_page(number: int) -> dict[str, str]:
        page = await board.snapshot(1 + number * _PAGE_ROWS, _PAGE_ROWS)
        players = [entry.player for entry in page.rows]
        sizes.append(page.size)
        await names.load(page, players)
        return {player: names.name(player) for player in players}

    found = {player: name async for page in concurrently(read_page, range(pages)) for player, name in page.items()}
    return Directory(found, is_complete=len(found) >= max(sizes))
