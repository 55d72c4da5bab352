"""Finds the board or player that a mistyped name was meant for, at a cost that does not grow with the server."""

import asyncio
import re
import string
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice

from leaderboard import DEFAULTS, AsyncServer, Leaderboard, LeaderboardError

TOP_PLAYERS = 1000
"""How many players are read for comparison. Below them, only ids that are one typing slip away are looked up."""
SCAN_SECONDS = 0.5
"""How long to scan a server's keys. After that, only names that are one typing slip away are looked up."""
LOOKUP_SECONDS = 2
_MOST_SLIPS = 2000


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """The most similar other name. One that differs only in its numbers, as week2 does from week1, is no typo."""
    words = _without_numbers(name)
    others = {other.casefold(): other for other in candidates if _without_numbers(other) != words}
    return next((others[match] for match in get_close_matches(name.casefold(), others, 1, 0.75)), None)


def player_hint(board: Leaderboard, player: str) -> str:
    """The end of a sentence about an unknown player: the near match if there is one, or else a full stop."""
    known: list[str] = []
    # The command has done its work by now, so a failed look-up must not fail it.
    with suppress(LeaderboardError):
        known = [entry.player for entry in board.page(1, TOP_PLAYERS)]
        if len(known) == TOP_PLAYERS:
            known += [friend.player for friend in board.friends(_slips(player)) if friend.score is not None]
    return _hint(closest(player, known))


def new_board(url: str | None, name: str) -> str:
    """A sentence that says that the board is new, with the near match if there is one."""
    return f"{name!r} is a new board{_hint(closest(name, asyncio.run(_board_names(url, name))))}"


async def _board_names(url: str | None, near: str) -> list[str]:
    """It uses the asyncio client, whose calls can be given a time limit."""
    async with AsyncServer(url) as server:
        with suppress(TimeoutError, LeaderboardError):
            async with asyncio.timeout(SCAN_SECONDS):
                return await server.names()
        with suppress(TimeoutError, LeaderboardError):
            async with asyncio.timeout(LOOKUP_SECONDS):
                return [each.name for each in await server.boards(_slips(near)) if each.size or each.rules != DEFAULTS]
    return []


def _hint(match: str | None) -> str:
    return "." if match is None else f"; did you mean {match!r}?"


def _without_numbers(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _slips(name: str) -> list[str]:
    return [slip for slip in dict.fromkeys(islice(_one_slip_away(name), _MOST_SLIPS)) if slip and slip != name]


def _one_slip_away(name: str) -> Iterator[str]:
    """The name in another letter case, or with one character dropped, swapped, added or changed."""
    yield from (name.lower(), name.upper(), name.title(), name.capitalize())
    cuts = [(name[:at], name[at:]) for at in range(len(name) + 1)]
    for head, tail in cuts:
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:], head + tail[:1].swapcase() + tail[1:])
    for letter in string.ascii_lowercase + " -_":
        for head, tail in cuts:
            yield from (head + letter + tail, head + letter + tail[1:])
