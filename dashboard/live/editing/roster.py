"""Who is on a board, in which order, and which rounds they have."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from leaderboard import AsyncLeaderboard, Entry, InvalidInputError, Snapshot

MOST_LISTED = 1000
_SEARCH_SECONDS = 2.0
_MOST_UNFROZEN = 20_000
"""Finding the held rounds takes a read of the whole board. On a larger board than this, that would stall typing."""


class Roster(NamedTuple):
    """The whole board, or if it is larger than MOST_LISTED, that many players from the top of the screen on."""

    names: dict[str, str]
    """By id, in the order of the table. Players who have only held scores come last."""
    entries: dict[str, Entry]
    """After `with_all_rounds` the entries include the scores that a freeze holds, and so must never be shown."""
    snapshot: Snapshot
    unplayed: Collection[tuple[str, str | None]] = ()
    """Each player and round whose 0 is no result, but only put the player on the board."""

    @property
    def rounds(self) -> tuple[str, ...]:
        return rounds_of(self.snapshot)

    @property
    def is_whole(self) -> bool:
        return self.snapshot.size <= MOST_LISTED

    def find(self, text: str) -> str | None:
        """The player with that id or name, in any letter case."""
        exact = [player for player, name in self.names.items() if text in (player, name)]
        alike = exact or [p for p, name in self.names.items() if text.casefold() in (p.casefold(), name.casefold())]
        if len(alike) > 1 and text not in alike:
            raise InvalidInputError(f"{len(alike)} players are called {text}; type the id, such as {alike[0]}")
        return text if text in alike else next(iter(alike), None)

    def who_has(self, round_name: str) -> set[str]:
        """The players who have a score in the round. A round in which every score is 0 has not begun, and has none."""
        scores = {
            player: entry.rounds[round_name] for player, entry in self.entries.items() if round_name in entry.rounds
        }
        played = {player for player in scores if (player, round_name) not in self.unplayed}
        return played if any(scores.values()) else set()


def rounds_of(snapshot: Snapshot) -> tuple[str, ...]:
    return snapshot.held_rounds or snapshot.rounds


async def read_roster(board: AsyncLeaderboard, shown: Snapshot, *, is_paused: bool) -> Roster:
    listed = await board.snapshot(1 if shown.size <= MOST_LISTED else shown.start, MOST_LISTED)
    entries = {entry.player: entry for entry in listed.rows}
    players = [*(entry.player for entry in shown.rows if is_paused and entry.player in entries), *entries]
    if listed.players_waiting:
        players += reversed(await board.waiting())
    profiles = await board.profiles(dict.fromkeys(players), ["username"])
    return Roster({player: profile.get("username", player) for player, profile in profiles.items()}, entries, listed)


async def with_all_rounds(board: AsyncLeaderboard, roster: Roster) -> Roster:
    """Adds what `who_has` needs: the rounds that a freeze holds, and the zeros that are no scores."""
    entries, listed = roster.entries, roster.snapshot
    if listed.players_waiting and listed.rules.rounds and listed.size <= _MOST_UNFROZEN:
        entries = {entry.player: entry for entry in await board.standings(unfrozen=True)}
    has_zeros = any(0 in entry.rounds.values() for entry in entries.values())
    may_have_joins = has_zeros and listed.rules.history and listed.rules.mode != "add"
    return roster._replace(entries=entries, unplayed=await _unplayed(board) if may_have_joins else ())


async def _unplayed(board: AsyncLeaderboard) -> set[tuple[str, str | None]]:
    """A player joins by adding 0, whereas a score of 0 is sent in the board's own mode."""
    standing = [each for each in await board.history(count=MOST_LISTED, unfrozen=True) if not each.void]
    played = {(each.player, each.round) for each in standing if each.amount or each.mode != "add"}
    return {(each.player, each.round) for each in standing} - played


async def find_anywhere(board: AsyncLeaderboard, roster: Roster, text: str) -> str | None:
    """Like `Roster.find`, on a board of any size. The search finds an exact id first, and has a time limit."""
    if (found := roster.find(text)) is not None or roster.is_whole:
        return found
    with suppress(TimeoutError):
        async with asyncio.timeout(_SEARCH_SECONDS):
            async for match in board.search(text):
                if text.casefold() in (match.player.casefold(), (match.username or "").casefold()):
                    return match.player
    return None
