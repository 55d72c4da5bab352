"""Reads the body of a POST into scores or matches."""

import json
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from reprlib import repr as brief
from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins
from starlette.requests import Request

from dashboard.web.payloads import Json
from leaderboard import (
    AsyncLeaderboard,
    InvalidInputError,
    LeaderboardError,
    MatchRow,
    Mode,
    Needs,
    OutOfRangeError,
    Result,
    Row,
    Snapshot,
    UnavailableError,
    batches,
    check_needs,
    check_opponents_rule,
    check_takes_rankings,
    checks,
    json_number,
    json_numbers,
    times,
)
from ranktop.web.errors import ApiError

MOST_BYTES = 1 << 20
MOST_ITEMS = 1000

_Player = Annotated[str | int, Meta(description="1 to 256 bytes.")]
# As a float, 2^53 + 1 would be rounded into the range that the library accepts.
_Number = Annotated[int | float, Meta(description="Within ±2^53. A time is in seconds.")]


async def read_json(request: Request) -> Any:
    too_large = int(request.headers.get("content-length", 0)) > MOST_BYTES
    body, more = bytearray(), True
    while more and not too_large:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise ApiError(400, "invalid", "the body was cut short")
        body += message["body"]
        more, too_large = message["more_body"], len(body) > MOST_BYTES
    if too_large:
        raise ApiError(413, "too_large", f"a body may have at most {MOST_BYTES:,} bytes")
    try:
        # msgspec's parser refuses a byte order mark, and the escapes that stand for an id which is not UTF-8.
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise ApiError(400, "invalid", f"the body is not JSON: {error}") from None


class Item(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One write to a board. The library checks the limits on each field's value."""

    board: str
    id: Annotated[str | int | None, Meta(description="Makes a repeat for this player harmless for a day.")] = None

    def arguments(self) -> Json:
        """The keyword arguments of the library's call. Fields that are null are left out."""
        arguments: Json = to_builtins(self)
        del arguments["board"]
        return arguments

    def check_against(self, board: Snapshot) -> None:
        """Raises any error that the item's fields and the board's rules would cause, without writing."""
        checks.optional_id(self.id, "an id")

    def submit(self, board: AsyncLeaderboard) -> Awaitable[Json]:
        raise NotImplementedError

    @classmethod
    async def submit_each(cls, board: AsyncLeaderboard, items: Sequence["Item"]) -> list[Json | LeaderboardError]:
        """Submits the items in order. After an UnavailableError, the remaining items may get no outcome."""
        outcomes: list[Json | LeaderboardError] = []
        for item in items:
            try:
                outcomes.append(await item.submit(board))
            except LeaderboardError as error:
                outcomes.append(error)
                if isinstance(error, UnavailableError):
                    break
        return outcomes


class Entered(Item, kw_only=True):
    """What a score and a match share."""

    round: str | int | None = None
    at: Annotated[str | int | float | None, Meta(description="Backdates it: an ISO 8601 time, or Unix seconds.")] = None
    correction: Annotated[bool | None, Meta(description="Lets `at` reach a season that a job has claimed.")] = None
    league: Annotated[str | None, Meta(description="In a game, takes it in place of the player's own league.")] = None

    def check_against(self, board: Snapshot) -> None:
        super().check_against(board)
        row, rules = self._checked_row(), board.rules
        # A score that is out of range is well formed, so the board refuses only that item of a list.
        with suppress(OutOfRangeError):
            check_needs(self.board, rules, Needs.of_batch(row))
        check_opponents_rule(self.board, rules, Needs.of_batch(row), is_backdated=self.at is not None)
        if rules.rounds and row.first_that_needs_a_round():
            raise InvalidInputError(f"{self.board!r} has rounds, so the field 'round' is needed")
        if self.league is not None and self.league not in rules.leagues:
            raise InvalidInputError(f"{self.board!r} has no league {brief(self.league)}")
        if self.at is not None:
            times.check_not_in_future(self.at, board.now, rules.tz)

    def _checked_row(self) -> batches.Columns:
        raise NotImplementedError


class Score(Entered):
    player: _Player
    score: _Number
    member: Annotated[str | int | None, Meta(description="Who has scored, where `player` is a team.")] = None
    values: Annotated[dict[str, int | float | None] | None, Meta(description="Tie-breaks and other values.")] = None
    data: Annotated[Json | None, Meta(description="Up to 4,096 bytes, which this API never gives out.")] = None
    mode: Annotated[Mode | None, Meta(description="In place of the board's own.")] = None
    only_existing: Annotated[bool | None, Meta(description="Passes over a player who has no score yet.")] = None
    profile: Annotated[dict[str, str | int] | None, Meta(description="The page shows `username` and `avatar`.")] = None

    def _checked_row(self) -> batches.Columns:
        checks.profile(self.profile or {})
        row = Row(self.player, self.score, self.values, self.round, self.data, self.at, self.member)  # type: ignore[arg-type]
        return batches.checked_score(row)

    async def submit(self, board: AsyncLeaderboard) -> Json:
        return _result(await board.submit(**self.arguments()))

    @classmethod
    async def submit_each(cls, board: AsyncLeaderboard, items: Sequence[Item]) -> list[Json | LeaderboardError]:
        if len(items) == 1:
            # `submit` shares its round trip with other requests.
            return await super().submit_each(board, items)
        outcomes = await board.submit_each(item.arguments() for item in items)
        return [_result(each) if isinstance(each, Result) else each for each in outcomes]


class Match(Entered):
    home: _Player
    home_score: _Number
    away: _Player
    away_score: _Number

    def _checked_row(self) -> batches.Columns:
        match = MatchRow(self.home, self.home_score, self.away, self.away_score, self.round, self.at)
        return batches.checked_match(match)

    async def submit(self, board: AsyncLeaderboard) -> Json:
        home, away = await board.submit_match(**self.arguments())
        return {"home": _result(home), "away": _result(away)}


class Ranking(Item):
    sides: Annotated[list[list[_Player]], Meta(description="The players of each side, best side first.")]
    places: Annotated[list[int] | None, Meta(description="Each side's place, where some are level.")] = None

    def check_against(self, board: Snapshot) -> None:
        super().check_against(board)
        batches.checked_ranking(self.sides, self.places)
        check_takes_rankings(self.board, board.rules)

    async def submit(self, board: AsyncLeaderboard) -> Json:
        return {"results": list(map(_result, await board.submit_ranking(**self.arguments())))}


class Transfer(Item):
    member: _Player
    old: Annotated[str | int, Meta(description="The team that the member leaves.")]
    new: Annotated[str | int | None, Meta(description="The team that they join with their score, or null.")]

    def check_against(self, board: Snapshot) -> None:
        for each in (self.member, self.old, self.new, self.id):
            checks.optional_id(each, "an id")

    async def submit(self, board: AsyncLeaderboard) -> Json:
        return {"moved": await board.transfer(self.member, self.old, self.new, id=self.id)}


KINDS: dict[str, type[Item]] = {"scores": Score, "matches": Match, "rankings": Ranking, "transfers": Transfer}
"""The kind of item that each path under /api/ takes."""


def _result(result: Result) -> Json:
    return {
        "player": result.player,
        "score": None if result.score is None else json_number(result.score),
        "rank": result.rank,
        "previous_score": None if result.previous_score is None else json_number(result.previous_score),
        "previous_rank": result.previous_rank,
        "league": result.league,
        "season": result.season,
        "duplicate": result.duplicate,
        "values": json_numbers(result.values),
        "submission": result.submission,
        "held": result.held,
        "cohort": result.cohort,
    }
