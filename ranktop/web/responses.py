"""What responses share."""

import json
import re

from starlette.requests import Request
from starlette.responses import Response

NOT_CACHED = {"cache-control": "no-store", "x-content-type-options": "nosniff"}

# Starlette's JSONResponse would fail on an id that is not UTF-8, which other programs can write.
_as_json = json.JSONEncoder(allow_nan=False, check_circular=False).encode


def json_response(content: object, status: int = 200) -> Response:
    return Response(_as_json(content) + "\n", status, NOT_CACHED, "application/json")


def accepts_gzip(request: Request) -> bool:
    return re.search(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", request.headers.get("accept-encoding", "")) is not None
