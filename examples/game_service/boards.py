"""The game's boards. Their rules are declared here, and stored by the first score."""

from typing import Literal

from leaderboard import AsyncGame, AsyncLeaderboard, AsyncServer

Period = Literal["day", "week", "ever"]

TOURNAMENTS = "tournament:*"
OTHERS = ["points:*", "guilds", "ladder", TOURNAMENTS]
"""Matches the name of each board but the arena."""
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
TOURNAMENT = {"mode": "best", "ties": "first", "attempts": 3, "min_score": 0, "max_score": 1000}


def ranking(server: AsyncServer, scope: str, period: Period) -> AsyncLeaderboard:
    """`scope` is "global", or such as "country:PT"."""
    return server.board(f"points:{scope}:{period}", rules=PERIODS[period] | FOLLOWED.get((scope, period), {}))


def arena(server: AsyncServer) -> AsyncGame:
    return server.game("arena", rules=ARENA)


def guilds(server: AsyncServer) -> AsyncLeaderboard:
    """Each week, a guild has the points of its best ten members."""
    return server.board("guilds", rules={"members": 10, **PERIODS["week"]})


def ladder(server: AsyncServer) -> AsyncLeaderboard:
    return server.board("ladder", rules={"scoring": "openskill"})


def tournament(server: AsyncServer, name: str) -> AsyncLeaderboard:
    return server.board(f"tournament:{name}", rules=TOURNAMENT)


def rankings(server: AsyncServer, country: str, guild: str | None) -> list[AsyncLeaderboard]:
    found = [ranking(server, scope, period) for scope in ("global", f"country:{country}") for period in PERIODS]
    return [*found, guilds(server)] if guild else found
