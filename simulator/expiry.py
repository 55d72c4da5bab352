"""Gives each season of the simulator's own games a Redis TTL, so that the dashboard has one to show."""

import contextlib
import time

from leaderboard import LeaderboardError, Server, own_profiles

_RETRY_SECONDS = 1.0


class SeasonExpiry:
    """The TTL runs to the time at which `keep` drops the season anyway, so no score goes sooner because of it."""

    def __init__(self, server: Server, name: str) -> None:
        self._game = server.game(name)
        self._due = float("-inf")

    def renew(self) -> None:
        """Set the TTL if a new season has begun. Within a season, this sends nothing to the server."""
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _RETRY_SECONDS
            # The workers report a server that is down, or a game that is gone.
            with contextlib.suppress(LeaderboardError):
                self._due = time.monotonic() + self._set_expiry()

    def _set_expiry(self) -> float:
        """Returns the seconds until the next season."""
        snapshot = self._game.info()
        rules, season = snapshot.rules, snapshot.season
        made_here = rules.simulated and rules.leagues and rules.profiles == own_profiles(self._game.name)
        if not made_here or season is None or rules.keep is None:
            return float("inf")
        # An expiry that the user has set stays.
        if snapshot.ttl is None:
            self._game.season(season).set_expiry(rules.shift(season, rules.keep).end - snapshot.now)
        return season.end - snapshot.now
