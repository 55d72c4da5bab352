"""The parameters that addresses take, with their limits. The OpenAPI document is written from these too."""

from typing import NamedTuple

from starlette.requests import Request

from dashboard.web.feed import PAGE_ROWS
from leaderboard.model.checks import MAX_ID_BYTES
from ranktop.web.errors import ApiError


class Text(NamedTuple):
    name: str
    description: str
    longest: int = MAX_ID_BYTES

    def optional(self, request: Request) -> str | None:
        given = request.query_params.get(self.name) or None
        if given and len(given) > self.longest:
            raise ApiError(400, "invalid", f"{self.name} may have at most {self.longest} characters")
        return given

    def required(self, request: Request) -> str:
        if (given := self.optional(request)) is None:
            raise ApiError(400, "invalid", f"the parameter {self.name} is missing")
        return given


class Integer(NamedTuple):
    name: str
    description: str
    default: int
    least: int
    most: int

    def of(self, request: Request) -> int:
        if (given := request.query_params.get(self.name)) is None:
            return self.default
        if not (given.isdecimal() and len(given) < 20 and self.least <= int(given) <= self.most):
            raise ApiError(400, "invalid", f"{self.name} must be a whole number from {self.least} to {self.most:,}")
        return int(given)


BOARD = Text("board", "A published board or game, a league such as arena/gold, or a cohort such as arena/gold/7.")
SEASON = Text("season", "A label such as 2027-W03, or -1 for the last season. The default is the current one.")
PLAYER = Text("player", "A player's id.")
SEARCH = Text("q", "A part of a name or an id.", 64)
START = Integer("start", "The position of the first row.", 1, 1, 2**32)
COUNT = Integer("count", "How many rows.", PAGE_ROWS, 0, 1000)
STREAM_COUNT = COUNT._replace(least=1, most=100)
NEIGHBOURS = Integer("n", "How many on each side.", 2, 0, 100)
RACE = Integer("race", "1 adds `race` to a frame whenever the chart has changed.", 0, 0, 1)
REVEAL = Integer("reveal", "1 gives the first 1,000 rows, and stages a reveal in them and in `scene`.", 0, 0, 1)
