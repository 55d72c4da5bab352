"""The latest results of the published boards. All who ask within a second share one read."""

from async_lru import alru_cache

from dashboard.live.matches import read_matches
from dashboard.live.names import Names
from dashboard.web.payloads import Json, result_fields
from dashboard.web.published import Published

MOST_RESULTS = 5
_KEPT_SECONDS = 1.0
"""static/results.js waits longer than this after a change."""


class LatestResults:
    def __init__(self, published: Published) -> None:
        self._published = published
        self._by_team = alru_cache(512, ttl=_KEPT_SECONDS)(self._read)

    async def of(self, name: str, season: str | None, player: str | None) -> Json:
        by_team = await self._by_team(name, season)
        return {"board": name, "results": by_team[None]} | ({"own": by_team.get(player, [])} if player else {})

    async def _read(self, name: str, season: str | None) -> dict[str | None, list[Json]]:
        """The whole board's results are under None."""
        board, snapshot = await self._published.read(name, season)
        matches, names = await read_matches(board, snapshot), Names(self._published.server)
        await names.load(snapshot, {str(team) for each in matches for team in (each.home, each.away)})
        by_team: dict[str | None, list[Json]] = {None: []}
        for match in matches:
            fields = result_fields(match, names.name)
            for team in (None, str(match.home), str(match.away)):
                if len(listed := by_team.setdefault(team, [])) < MOST_RESULTS:
                    listed.append(fields)
        return by_team
