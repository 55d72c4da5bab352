"""The query parameters that each route takes, with their limits."""

from typing import Annotated, Self

from msgspec import Meta, Struct
from starlette.requests import Request

from dashboard.web.feed import PAGE_ROWS
from leaderboard import checks
from ranktop.web.validation import validated

_Name = Annotated[str, Meta(min_length=1, max_length=checks.MAX_ID_BYTES)]
_Start = Annotated[int, Meta(ge=1, le=2**32, description="The position of the first row.")]
_Switch = Annotated[int, Meta(ge=0, le=1)]
_BOARD = Meta(description="A published board or game, a league such as arena/gold, or a cohort such as arena/gold/7.")
_SEASON = Meta(description="A label such as 2027-W03, or -1 for the last season. The default is the current one.")


class Query(Struct):
    @classmethod
    def of(cls, request: Request) -> Self:
        """Parameters that are empty or unknown are ignored."""
        given = {name: text for name, text in request.query_params.items() if text and name in cls.__struct_fields__}
        return validated(given, cls, strict=False)


class Link(Query):
    board: Annotated[_Name | None, _BOARD] = None
    season: Annotated[_Name | None, _SEASON] = None


class Board(Query):
    board: Annotated[_Name, _BOARD]


class Season(Board, kw_only=True):
    season: Annotated[_Name | None, _SEASON] = None


class Standings(Season):
    start: _Start = 1
    count: Annotated[int, Meta(ge=0, le=1000, description="How many rows.")] = PAGE_ROWS


class Player(Season):
    player: Annotated[_Name, Meta(description="A player's id.")]


class Place(Player):
    latest: Annotated[_Switch, Meta(description="1 falls back on the last season in which the player scored.")] = 0


class Results(Season):
    player: Annotated[_Name | None, Meta(description="The id of a team, whose results are added as `own`.")] = None


class Neighbours(Player):
    n: Annotated[int, Meta(ge=0, le=100, description="How many on each side.")] = 2


class Search(Season):
    q: Annotated[str, Meta(min_length=1, max_length=64, description="A part of a name or an id.")]
    everywhere: Annotated[_Switch, Meta(description="1 adds `elsewhere`, from the other published boards.")] = 0


class Stream(Season):
    start: _Start = 1
    count: Annotated[int, Meta(ge=1, le=100, description="How many rows.")] = PAGE_ROWS
    player: Annotated[_Name | None, Meta(description="The id of a player to follow.")] = None
    race: Annotated[_Switch, Meta(description="1 adds `race` to a frame whenever the chart has changed.")] = 0
    reveal: Annotated[_Switch, Meta(description="1 stages a reveal in the first 1,000 rows, and in `scene`.")] = 0
    projector: Annotated[_Switch, Meta(description="1 adds `reveals`, and asks for ten frames a second.")] = 0
    poll: Annotated[_Switch, Meta(description="1 gives the latest frame as JSON, in place of a stream.")] = 0
