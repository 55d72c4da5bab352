"""A cache of players' usernames and avatars."""

import math
from collections.abc import Collection

from dashboard.live.frame import Frame, Move, Row
from leaderboard import AsyncServer, Entry, NotPermittedError, Profile, Snapshot, checks

REFRESH_SECONDS = 1.0
_MOST_KEPT = 2000


class Names:
    """Holds the profiles of one board or game at a time. A game's leagues, cohorts and seasons share them."""

    def __init__(self, server: AsyncServer) -> None:
        self._server, self._owner, self._prefix = server, "", ""
        self._known: dict[str, Profile] = {}
        self._in_use: set[str] = set()
        """The players who have been asked for since the last refresh."""
        self._refreshed_at = -math.inf

    def _switch_to(self, snapshot: Snapshot) -> None:
        if (self._owner, self._prefix) != (snapshot.owner, snapshot.rules.profiles):
            self._owner, self._prefix = snapshot.owner, snapshot.rules.profiles
            self._known, self._in_use = {}, set()

    async def load(self, snapshot: Snapshot, players: Collection[str]) -> None:
        """Read the profiles of those `players` who are not known yet. `snapshot` is of their board."""
        self._switch_to(snapshot)
        self._in_use.update(players)
        if unknown := [player for player in players if player not in self._known]:
            await self._read(unknown)

    def is_stale(self, now: float) -> bool:
        """A change of name sends no event, so the names in use must be read again and again."""
        return bool(self._in_use) and now - self._refreshed_at > REFRESH_SECONDS

    async def refresh(self, now: float) -> None:
        players, self._in_use, self._refreshed_at = self._in_use, set(), now
        if len(self._known) > _MOST_KEPT:
            for player in self._known.keys() - players:
                del self._known[player]
        await self._read(players)

    async def _read(self, players: Collection[str]) -> None:
        known = self._known  # Another board may take this one's place during the read.
        try:
            known.update(await self._server.board(self._owner).profiles(players, checks.PUBLIC_PROFILE_FIELDS))
        except NotPermittedError:
            known.update({player: {} for player in players})

    def remember(self, frame: Frame) -> None:
        """Cache the names that a frame shows, to save reading them."""
        self._switch_to(frame.snapshot)
        rows = (*frame.rows, *(frame.pick.rows if frame.pick else ()))
        self._known |= {row.player: {"username": row.name, "avatar": row.avatar} for row in rows}

    def name(self, player: str) -> str:
        return self._known.get(player, {}).get("username") or player

    def row(self, entry: Entry, zone: int, waiting: int, move: int | Move, changed: bool = False) -> Row:
        """The entry as a row, with the player's name and avatar."""
        player, profile = entry.player, self._known.get(entry.player, {})
        name, avatar = profile.get("username") or player, profile.get("avatar", "")
        return Row(entry.rank, player, name, avatar, entry.score, move, changed, zone, waiting, entry.place is None)
