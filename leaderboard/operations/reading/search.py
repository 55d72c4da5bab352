"""Finds players by parts of their id or username."""

from collections import deque
from collections.abc import AsyncIterator, Iterator
from itertools import repeat

from leaderboard.model import checks, patterns
from leaderboard.model.results import Match
from leaderboard.model.search_words import Wanted
from leaderboard.operations.players import profiles
from leaderboard.operations.reading import scans
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.transport.scan import scan


async def pages(board: BoardContext, text: str) -> AsyncIterator[list[Match]]:
    """An exact id comes first, and each player once. Ids and usernames take turns, so both give early matches."""
    text = checks.new_id(text, "the text to find")
    wanted = Wanted(text)
    layout, (exact, _, _) = await board.run(scripts.PLACES, {"players": [text]})
    prefix = layout.rules.profiles
    reported: set[str] = set()

    async def usernames(players: list[str]) -> Iterator[tuple[str, str | None]]:
        players = [player for player in dict.fromkeys(players) if player not in reported]
        return zip(players, await profiles.usernames(board.transport, zip(repeat(layout), players)), strict=True)

    async def with_usernames(players: list[str]) -> list[Match]:
        return [Match(*each) for each in await usernames(players)]

    async def by_username(players: list[str]) -> list[Match]:
        return [Match(player, name) for player, name in await usernames(players) if name and wanted.is_in(name)]

    def report(matches: list[Match]) -> list[Match]:
        reported.update(match.player for match in matches)
        return matches

    async def in_ids() -> AsyncIterator[list[Match]]:
        async for page in scans.pages(board, wanted.pattern()):
            yield await with_usernames([player for player in page.players if wanted.is_in(player)])

    async def in_applications_names() -> AsyncIterator[list[Match]]:
        """An application may have far more hashes than this board has players."""
        async for page in scans.pages(board):
            yield await by_username(page.players)

    async def in_profiles() -> AsyncIterator[list[Match]]:
        async for profile_keys in scan(board.transport, patterns.literal(prefix) + "*", "hash"):
            if matches := await by_username([key.removeprefix(prefix) for key in profile_keys]):
                # Boards share profiles, so some of these players may have no score here.
                _, (rows, _, _) = await board.run(scripts.PLACES, {"players": [match.player for match in matches]})
                scorers = set(rows[::2])
                matches = [match for match in matches if match.player in scorers]
            yield matches

    yield report(await with_usernames([text] if exact else []))
    searches = deque([in_ids(), in_applications_names() if layout.names else in_profiles()])
    while searches:
        if (matches := await anext(searches[0], None)) is None:
            searches.popleft()
        else:
            searches.rotate()
            yield report(matches)
