"""The routes of the scorekeeper's page. Only that page uses them, and they are not part of the documented API."""

import hashlib
import hmac
from collections.abc import Callable
from typing import NamedTuple

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from dashboard.live.editing.conventions import Permission
from dashboard.live.editing.scorekeeping import Edit, Scorekeeping
from dashboard.web.published import NotPublishedError, Published
from leaderboard import LeaderboardError
from ranktop.web.bodies import read_json
from ranktop.web.errors import ApiError
from ranktop.web.responses import NOT_CACHED, json_response
from ranktop.web.static_files import StaticFiles
from ranktop.web.validation import validated

PAGE = "scorekeeper"


class Scorekeepers(NamedTuple):
    board: str
    permission: Permission
    secret: Callable[[], str | None]
    """Called at each request, since the host can replace the secret. None lets nobody in."""

    def routes(self, published: Published, files: StaticFiles) -> list[Route]:
        scorekeeping = Scorekeeping(self.permission, published.server.board(self.board))

        async def page(request: Request) -> Response:
            return files.pages[PAGE].response(request)

        async def state(request: Request) -> Response:
            self._check_secret(request)
            response = json_response({"state": await scorekeeping.state()})
            tag = response.headers["etag"] = f'"{hashlib.sha256(response.body).hexdigest()[:16]}"'
            is_known = request.headers.get("if-none-match", "").removeprefix("W/") == tag
            return Response(status_code=304, headers=NOT_CACHED) if is_known else response

        async def enter(request: Request) -> Response:
            self._check_secret(request)
            edit = validated(await read_json(request), Edit)
            if edit.board != self.board:
                raise NotPublishedError(edit.board)
            submission = await scorekeeping.enter(edit)
            try:
                return json_response({"submission": submission, "state": await scorekeeping.state()})
            except LeaderboardError as error:
                # The page would take any other status for a refusal, though the edit has counted.
                raise ApiError(503, "uncertain", str(ApiError.of(error))) from None

        compressed = [Middleware(GZipMiddleware, compresslevel=3)]
        return [
            Route(f"/{PAGE}", page),
            Route(f"/api/{PAGE}/state", state, middleware=compressed),
            Route(f"/api/{PAGE}/edits", enter, methods=["POST"], middleware=compressed),
        ]

    def _check_secret(self, request: Request) -> None:
        given, secret = request.headers.get("authorization", "").encode("latin-1"), self.secret()
        if not (secret and hmac.compare_digest(given, f"Bearer {secret}".encode())):
            raise ApiError(401, "unauthorized", "this link does not work; ask the host for the scorekeepers' code")
