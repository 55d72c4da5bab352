"""Reads the body of a POST into scores or matches."""

import json
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from reprlib import repr as brief
from typing import Any, ClassVar, Self

from starlette.requests import Request

from dashboard.web.payloads import Json
from leaderboard import (
    AsyncLeaderboard,
    InvalidInputError,
    LeaderboardError,
    MatchRow,
    Result,
    Row,
    Snapshot,
    UnavailableError,
)
from leaderboard.model import batches, checks, times
from leaderboard.model.needs import Needs, check_needs
from leaderboard.model.notation import json_number, json_numbers
from leaderboard.model.rules import checked_mode
from ranktop.web.errors import ApiError

MOST_BYTES = 1 << 20
MOST_ITEMS = 1000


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
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise ApiError(400, "invalid", f"the body is not JSON: {error}") from None


@dataclass(slots=True)
class Item:
    """One score or match. `fields` are the arguments of the library's call, with none that is null."""

    board: str
    fields: Json
    NOUN: ClassVar[str]
    REQUIRED: ClassVar[tuple[str, ...]]
    OPTIONAL: ClassVar[tuple[str, ...]]

    @classmethod
    def of(cls, given: object) -> Self:
        if type(given) is not dict:
            raise InvalidInputError(
                f"a {cls.NOUN} must be an object with {', '.join(cls.REQUIRED)}, not {brief(given)}"
            )
        known = cls.REQUIRED + cls.OPTIONAL
        for name in given:
            if name not in known:
                near = get_close_matches(name[:40], known, 1)
                cure = f"did you mean {near[0]!r}?" if near else f"it has {', '.join(known)}"
                raise InvalidInputError(f"a {cls.NOUN} has no field {brief(name)}; {cure}")
        fields = {name: value for name, value in given.items() if value is not None}
        for name in cls.REQUIRED:
            if name not in fields:
                raise InvalidInputError(f"the field {name!r} is missing")
        if type(board := fields.pop("board")) is not str:
            raise InvalidInputError(f"board must be text, not {brief(board)}")
        for name in ("only_existing", "correction"):
            if type(fields.get(name, False)) is not bool:
                raise InvalidInputError(f"{name} must be true or false")
        if type(fields.get("at", "")) not in (str, int, float):
            raise InvalidInputError("at must be a time such as '2027-01-31T17:00:00Z', or Unix seconds")
        return cls(board, fields)

    def check_against(self, board: Snapshot) -> None:
        """Raises what the call would for the fields and the rules alone, without making it."""
        checks.optional_id(self.fields.get("id"), "an id")
        row, rules = self._checked_row(), board.rules
        check_needs(self.board, rules, Needs.of_batch(row))
        if rules.rounds and row.first_that_needs_a_round():
            raise InvalidInputError(f"{self.board!r} has rounds, so the field 'round' is needed")
        if "league" in self.fields and self.fields["league"] not in rules.leagues:
            raise InvalidInputError(f"{self.board!r} has no league {brief(self.fields['league'])}")
        if "at" in self.fields:
            times.check_not_in_future(self.fields["at"], board.now, rules.tz)

    def _checked_row(self) -> batches.Columns:
        raise NotImplementedError

    def submit(self, board: AsyncLeaderboard) -> Awaitable[Json]:
        raise NotImplementedError

    @classmethod
    async def submit_each(cls, board: AsyncLeaderboard, items: Sequence["Item"]) -> list[Json | LeaderboardError]:
        """In order. It may stop at an UnavailableError."""
        outcomes: list[Json | LeaderboardError] = []
        for item in items:
            try:
                outcomes.append(await item.submit(board))
            except LeaderboardError as error:
                outcomes.append(error)
                if isinstance(error, UnavailableError):
                    break
        return outcomes


class Score(Item):
    __slots__ = ()
    NOUN, REQUIRED = "score", ("board", "player", "score")
    OPTIONAL = ("values", "round", "data", "at", "correction", "id", "mode", "only_existing", "league", "profile")

    def _checked_row(self) -> batches.Columns:
        if "mode" in self.fields:
            checked_mode(self.fields["mode"])
        checks.profile(self.fields.get("profile", {}))
        return batches.checked_score(Row(*map(self.fields.get, Row._fields)))  # type: ignore[arg-type]

    async def submit(self, board: AsyncLeaderboard) -> Json:
        return _result(await board.submit(**self.fields))

    @classmethod
    async def submit_each(cls, board: AsyncLeaderboard, items: Sequence[Item]) -> list[Json | LeaderboardError]:
        if len(items) == 1:
            # `submit` shares its round trip with other requests.
            return await super().submit_each(board, items)
        outcomes = await board.submit_each(item.fields for item in items)
        return [_result(each) if isinstance(each, Result) else each for each in outcomes]


class Match(Item):
    __slots__ = ()
    NOUN, REQUIRED = "match", ("board", "home", "home_score", "away", "away_score")
    OPTIONAL = ("round", "at", "correction", "id", "league")

    def _checked_row(self) -> batches.Columns:
        return batches.checked_match(MatchRow(*map(self.fields.get, MatchRow._fields)))  # type: ignore[arg-type]

    async def submit(self, board: AsyncLeaderboard) -> Json:
        home, away = await board.submit_match(**self.fields)
        return {"home": _result(home), "away": _result(away)}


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
