"""The game's boards. Their rules are declared here, and stored by the first score."""

from typing import Literal

from leaderboard import AsyncGame, AsyncLeaderboard, AsyncServer

Period = Literal["day", "week", "ever"]

RANKINGS = "points:*"
"""Matches the name of each board that `ranking` gives."""
ZONE = "Europe/Lisbon"
PERIODS: dict[Period, dict[str, object]] = {
    "day": {"every": "day", "tz": ZONE, "keep": 7},
    "week": {"every": "week", "tz": ZONE, "keep": 8},
    "ever": {},
}
# The announcer reads this board's history.
FOLLOWED = {("global", "week"): {"history": "all"}}
# A payout that is late by more than `keep` seasons is lost, so this leaves it eight weeks.
ARENA = {"leagues": ["bronze", "silver", "gold"], "cohort": 30, "promote": 5, "ties": "first", **PERIODS["week"]}


def ranking(server: AsyncServer, scope: str, period: Period) -> AsyncLeaderboard:
    """`scope` is "global", or such as "country:PT" or "guild:owls"."""
    return server.board(f"points:{scope}:{period}", rules=PERIODS[period] | FOLLOWED.get((scope, period), {}))


def arena(server: AsyncServer) -> AsyncGame:
    return server.game("arena", rules=ARENA)


def rankings(server: AsyncServer, country: str, guild: str | None) -> list[AsyncLeaderboard]:
    scopes = ["global", f"country:{country}", *([f"guild:{guild}"] if guild else [])]
    return [ranking(server, scope, period) for scope in scopes for period in PERIODS]
