"""The API's reads, other than the stream."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from msgspec import structs
from starlette.requests import Request
from starlette.responses import Response

from dashboard.live.cohorts import home_of
from dashboard.web.contents import Contents
from dashboard.web.finder import Finder, Found
from dashboard.web.latest_results import LatestResults
from dashboard.web.payloads import Json, board_fields
from dashboard.web.published import Published, Reading
from leaderboard import NOTHING, Entry, NotPermittedError, Profile, checks
from ranktop import standings_output
from ranktop.web import query
from ranktop.web.errors import ApiError
from ranktop.web.responses import json_response

_MOST_SEASONS_BACK = 8


class Reads:
    def __init__(self, published: Published, contents: Contents) -> None:
        self._published, self._contents, self._finder = published, contents, Finder(published)
        self._results = LatestResults(published)

    async def boards(self, _: Request) -> Response:
        return json_response({"boards": await self._contents.boards()})

    async def seasons(self, request: Request) -> Response:
        name = query.Board.of(request).board
        return json_response({"board": name, "seasons": await self._contents.seasons(name)})

    async def standings(self, request: Request) -> Response:
        asked = query.Standings.of(request)
        reading = await self._published.read(asked.board, asked.season, asked.start, asked.count)
        # Near the end of the board a snapshot starts earlier than asked, to keep a screen full. Drop those rows.
        entries = reading.snapshot.rows[asked.start - reading.snapshot.start :]
        return json_response(await _listing(reading, entries, reading.snapshot.waiting) | {"start": asked.start})

    async def neighbours(self, request: Request) -> Response:
        asked = query.Neighbours.of(request)
        reading = await self._around(asked, asked.n)
        snapshot = reading.snapshot
        return json_response(
            await _listing(reading, snapshot.around, snapshot.waiting) | {"start": snapshot.around_start}
        )

    async def player(self, request: Request) -> Response:
        asked = query.Place.of(request)
        try:
            reading = today = await self._around(asked, 0)
        except ApiError:
            if not (asked.latest and asked.season is None and (last := await self._in_a_past_season(asked))):
                raise
            reading, today = last, await self._published.read(asked.board, player=asked.player)
        snapshot = reading.snapshot
        listing, (entry,) = await _listing(reading, snapshot.around, snapshot.waiting), snapshot.around
        members = await reading.board.members(entry.player) if snapshot.rules.members else None
        return json_response(
            listing["rows"][0]
            | ({} if members is None else {"members": list(map(asdict, members))})
            | {"avatar": listing["avatars"].get(entry.player), "position": snapshot.around_start}
            | {"percentile": entry.percentile, "home": self._home(today)}
            | {"zone": snapshot.move_at(snapshot.around_start, entry.player)}
            | {name: listing[name] for name in ("board", "season", "size", "frozen")}
        )

    async def search(self, request: Request) -> Response:
        asked = query.Search.of(request)
        if not (text := asked.q.strip()):
            raise ApiError(400, "invalid", "there is nothing to search for")
        reading = await self._published.read(asked.board, asked.season)
        if not asked.everywhere:
            return json_response(await self._matches(await self._finder.find(reading, text)))
        here, *others = await self._finder.find_everywhere(reading, text)
        elsewhere = [await self._matches(each) for each in others if each.entries]
        return json_response(await self._matches(here) | {"elsewhere": elsewhere})

    async def results(self, request: Request) -> Response:
        asked = query.Results.of(request)
        return json_response(await self._results.of(asked.board, asked.season, asked.player))

    async def _matches(self, found: Found) -> Json:
        listing = await _listing(found.reading, found.entries, None)
        return listing | {"texts": await self._finder.texts(found), "complete": found.is_complete}

    async def _in_a_past_season(self, asked: query.Player) -> Reading | None:
        for season in (await self._contents.seasons(asked.board))[1 : 1 + _MOST_SEASONS_BACK]:
            with suppress(ApiError):
                return await self._around(structs.replace(asked, season=season["label"]), 0)
        return None

    async def _around(self, asked: query.Player, n: int) -> Reading:
        """The player and `n` rows on each side. In a game, they come from the player's own league or cohort."""
        name, season, player = asked.board, asked.season, asked.player
        reading = await self._published.read(name, season, player=player, n=n)
        if reading.snapshot.parts_of(name) and reading.snapshot.around:
            reading = await self._published.read(self._home(reading), season, player=player, n=n)
        if not reading.snapshot.around:
            # Whether the player is banned, has a profile or has only held scores is nobody else's business.
            raise ApiError(404, "no_such_player", f"{player!r} has no score on {name!r}")
        return reading

    def _home(self, reading: Reading) -> str:
        """The league or cohort that the snapshot's player is in, if that is published."""
        board, snapshot = reading
        league = home_of(snapshot)
        if not (snapshot.home and self._published.names.keys() & {snapshot.owner, league}):
            return board.name
        return f"{league}/{snapshot.home_cohort}" if snapshot.home_cohort else league


async def _listing(reading: Reading, entries: Sequence[Entry], waiting: Mapping[str, int] | None) -> Json:
    board, snapshot = reading
    profiles: Mapping[str, Profile] = {}
    with suppress(NotPermittedError):
        profiles = (
            await board.profiles([entry.player for entry in entries], checks.PUBLIC_PROFILE_FIELDS) if entries else {}
        )
    public = [replace(entry, profile=profiles.get(entry.player), data=NOTHING) for entry in entries]
    return board_fields(board.name, snapshot) | {
        "time_left": snapshot.time_left,
        "rows": standings_output.as_json(public, snapshot, waiting if snapshot.frozen else None),
        "avatars": {player: profile["avatar"] for player, profile in profiles.items() if "avatar" in profile},
    }
