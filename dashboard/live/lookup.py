"""Finds players and ranks on a board, even while its tie index is out of step."""

from collections.abc import AsyncGenerator, AsyncIterator

from leaderboard import AsyncLeaderboard, Match, NotPermittedError, OutOfStepError

_PAGE = 1000


async def position_of_rank(board: AsyncLeaderboard, rank: int, *, out_of_step: bool) -> int:
    """`out_of_step` says that the screen shows the set's own order, where a rank is the position of its first row."""
    try:
        return rank if out_of_step else await board.position_of_rank(rank)
    except OutOfStepError:
        return rank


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
    snapshot, wanted, start = await board.snapshot(count=0, player=text, n=0), text.lower(), 1
    entries = snapshot.around
    while True:
        players = [entry.player for entry in entries]
        try:
            profiles = await board.profiles(players, ["username"])
        except NotPermittedError:
            profiles = {}
        for player in players:
            username = profiles.get(player, {}).get("username")
            if wanted in player.lower() or wanted in (username or "").lower():
                yield Match(player, username)
        if start > snapshot.size:
            return
        snapshot = await board.snapshot(start, _PAGE)
        entries, start = snapshot.rows, start + _PAGE
