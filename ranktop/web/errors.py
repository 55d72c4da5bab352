"""Each failure as a status, a code for programs and a message for people."""

import logging
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from dashboard.web.feeds import FullError
from dashboard.web.finder import BusyError
from dashboard.web.published import NotPublishedError
from leaderboard import (
    BannedError,
    ConflictError,
    InvalidInputError,
    LeaderboardError,
    NewerFormatError,
    NoAttemptsLeftError,
    NotPermittedError,
    OutOfRangeError,
    OutOfStepError,
    TeamFullError,
    UnavailableError,
    WrongTypeError,
)
from ranktop.web.responses import json_response

logger = logging.getLogger(__name__)

_KINDS: list[tuple[type[Exception], int, str, str | None]] = [
    # The last field replaces the error's own message where that may name the Redis server, its user or its keys.
    (NotPublishedError, 404, "no_such_board", None),
    (FullError, 503, "full", None),
    (BusyError, 429, "busy", None),
    (OutOfRangeError, 400, "out_of_range", None),
    (InvalidInputError, 400, "invalid", None),
    (BannedError, 403, "banned", None),
    (NoAttemptsLeftError, 409, "no_attempts_left", None),
    (TeamFullError, 409, "team_full", None),
    (ConflictError, 409, "conflict", None),
    (OutOfStepError, 409, "needs_repair", None),
    (UnavailableError, 503, "unavailable", "the Redis server is not answering"),
    (WrongTypeError, 409, "wrong_type", "the board's key is not a sorted set"),
    (NewerFormatError, 409, "newer_format", "a later release of ranktop stored the board"),
    (NotPermittedError, 502, "redis_refused", "the Redis server does not permit this"),
    (LeaderboardError, 502, "redis_refused", "the Redis server refused"),
]


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str, **more: Any) -> None:
        super().__init__(message)
        self.status, self.fields = status, {"error": code, "message": message, **more}

    @classmethod
    def of(cls, error: Exception, *, is_trusted: bool = False) -> "ApiError":
        """`is_trusted` is for a caller who has the token."""
        if isinstance(error, ApiError):
            return error
        if isinstance(error, HTTPException):
            hint = "; /openapi.json lists what there is"
            return cls(error.status_code, error.detail.lower().replace(" ", "_"), error.detail.lower() + hint)
        _, status, code, discreet = next(kind for kind in _KINDS if isinstance(error, kind[0]))
        if isinstance(error, UnavailableError) and error.uncertain:
            code = "uncertain"
        return cls(status, code, discreet if discreet and not is_trusted else str(error))

    def response(self) -> Response:
        response = json_response(self.fields, self.status)
        if self.status in (429, 503):
            response.headers["retry-after"] = "2"
        if self.status == 401:
            response.headers["www-authenticate"] = "Bearer"
        return response


async def _respond(_: Request, error: Exception) -> Response:
    response = ApiError.of(error).response()
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    if isinstance(error, LeaderboardError) and response.status_code >= 500:
        logger.warning("%s", error)
    return response


HANDLERS = dict.fromkeys([ApiError, HTTPException, *(kind[0] for kind in _KINDS)], _respond)
