"""Finds players by a part of their id or username."""

import re
from collections.abc import AsyncIterator

from leaderboard.model import checks, patterns
from leaderboard.model.results import Match
from leaderboard.operations.players import profiles
from leaderboard.operations.reading import scans
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.transport.scan import scan


async def pages(board: BoardContext, text: str) -> AsyncIterator[list[Match]]:
    """An exact id first, then matches on the id, then those on the username. Each player comes once."""
    text = checks.new_id(text, "the text to find")
    wanted = text.lower()
    layout, (exact, _, _) = await board.run(scripts.PLACES, {"players": [text]})
    prefix = layout.rules.profiles
    reported: set[str] = set()

    async def with_usernames(players: list[str]) -> list[Match]:
        players = [player for player in dict.fromkeys(players) if player not in reported]
        found = await profiles.read(board, layout, players, ["username"])
        return [Match(player, profile.get("username")) for player, profile in zip(players, found, strict=True)]

    def report(matches: list[Match]) -> list[Match]:
        reported.update(match.player for match in matches)
        return matches

    yield report(await with_usernames([text] if exact else []))
    async for page in scans.pages(board, _any_case_pattern(text)):
        yield report(await with_usernames([player for player in page.players if wanted in player.lower()]))
    if layout.names:
        # An application may have far more hashes than this board has players.
        async for page in scans.pages(board):
            yield report(
                [each for each in await with_usernames(page.players) if wanted in (each.username or "").lower()]
            )
        return
    async for profile_keys in scan(board.transport, patterns.literal(prefix) + "*", "hash"):
        candidates = await with_usernames([key.removeprefix(prefix) for key in profile_keys])
        matches = [match for match in candidates if wanted in (match.username or "").lower()]
        if matches:
            # Boards share profiles, so some of these players may have no score here.
            _, (rows, _, _) = await board.run(scripts.PLACES, {"players": [match.player for match in matches]})
            scorers = set(rows[::2])
            matches = [match for match in matches if match.player in scorers]
        yield report(matches)


def _any_case_pattern(text: str) -> str:
    """Lets through every id with `text` in it, and some others. Redis compares bytes, so it uses only ASCII."""
    ascii_run = max(re.split(r"[^\x00-\x7f]", text), key=len)
    either_case = (f"[{c.lower()}{c.upper()}]" if c.isalpha() else patterns.literal(c) for c in ascii_run)
    return f"*{''.join(either_case)}*"
