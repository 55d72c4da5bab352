"""The usernames and avatars of the players on screen."""

from collections.abc import Iterable

from dashboard.live.frame import Row
from leaderboard import AsyncLeaderboard, NotPermittedError, Rules
from leaderboard.model.checks import PUBLIC_PROFILE_FIELDS
from leaderboard.model.results import Profile

REFRESH_SECONDS = 1.0
_MOST_KEPT = 2000


class Names:
    def __init__(self, refresh_seconds: float = REFRESH_SECONDS) -> None:
        self._refresh_seconds = refresh_seconds
        self._known: dict[str, Profile] = {}
        self._refreshed = float("-inf")
        self.details: dict[str, tuple[tuple[str, str], ...]] = {}

    async def load(
        self, board: AsyncLeaderboard, rules: Rules, players: Iterable[str], picked: str | None, now: float
    ) -> None:
        """Fetch unknown players' profiles now, and all of them at each refresh, since a rename sends no event."""
        stale = now - self._refreshed > self._refresh_seconds
        wanted = [player for player in players if stale or player not in self._known]
        if stale:
            self._refreshed = now
            if len(self._known) > _MOST_KEPT:
                self._known.clear()
        try:
            if wanted:
                self._known |= await board.profiles(wanted, PUBLIC_PROFILE_FIELDS)
            # An application's own hashes may hold secrets, so other fields are read only from ranktop's.
            if picked is not None and (stale or picked not in self.details) and not rules.has_application_profiles:
                self.details = {picked: ()}
                fields = await board.profile(picked)
                self.details = {
                    picked: tuple(sorted(pair for pair in fields.items() if pair[0] not in PUBLIC_PROFILE_FIELDS))
                }
        except NotPermittedError:
            self._known |= {player: {} for player in wanted}

    def remember(self, rows: Iterable[Row]) -> None:
        self._known |= {row.player: {"username": row.name, "avatar": row.avatar} for row in rows}

    def name(self, player: str) -> str:
        return self._known.get(player, {}).get("username") or player

    def avatar(self, player: str) -> str:
        return self._known.get(player, {}).get("avatar", "")
