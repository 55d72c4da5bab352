"""What the page needs to find its way: the published boards with their leagues, and each one's seasons."""

import asyncio
from dataclasses import asdict
from typing import Any

from async_lru import alru_cache

from dashboard.live.frame import league_title
from dashboard.live.tab_titles import Named, tab_titles
from dashboard.web.payloads import label
from dashboard.web.published import NotPublishedError, Published, has_other_seasons
from leaderboard import HALL, LeaderboardError, UnavailableError

MOST_SEASONS = 200
_KEPT_SECONDS = 1.0
"""Answers are cached for this long, since a whole audience asks at once when a season turns."""


class Contents:
    def __init__(self, published: Published) -> None:
        self._published = published
        self.boards = alru_cache(1, ttl=_KEPT_SECONDS)(self._boards)
        self.seasons = alru_cache(64, ttl=_KEPT_SECONDS)(self._seasons)

    async def _boards(self) -> list[dict[str, Any]]:
        self._published.check_ready()
        boards = await asyncio.gather(*map(self._board, self._published.names))
        event, titles = tab_titles(tuple(named for named, _ in boards))
        shared = {"event": label(event)} if event else {}
        return [
            {"name": named.name, "title": label(title)} | shared | fields
            for (named, fields), title in zip(boards, titles, strict=True)
        ]

    async def _board(self, name: str) -> tuple[Named, dict[str, Any]]:
        try:
            _, snapshot = await self._published.read(name)
        except UnavailableError:
            raise
        except (LeaderboardError, NotPublishedError):
            return Named(name), {"has_cohorts": False, "leagues": []}
        has_cohorts, parts = bool(snapshot.rules.cohort), snapshot.parts_of(name)
        return Named.of(name, snapshot), {
            "has_cohorts": has_cohorts and snapshot.league != HALL and name == f"{snapshot.owner}/{snapshot.league}",
            "leagues": [
                {
                    "name": f"{name}/{each}",
                    "title": label(league_title(each)),
                    "has_cohorts": has_cohorts and each != HALL,
                }
                for each in parts
            ],
        }

    async def _seasons(self, name: str) -> list[dict[str, Any]]:
        board, snapshot = await self._published.read(name)
        seasons = await board.seasons() if has_other_seasons(name, snapshot) else []
        return [asdict(season) for season in seasons[:MOST_SEASONS]]
