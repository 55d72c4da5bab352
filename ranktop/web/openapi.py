"""The OpenAPI document. msgspec describes the requests, and the tests check real responses against the rest."""

from functools import cache
from importlib.metadata import version

import msgspec

from dashboard.web.finder import MOST_MATCHES
from dashboard.web.latest_results import MOST_RESULTS
from dashboard.web.payloads import Json
from ranktop.web import query
from ranktop.web.bodies import MOST_BYTES, MOST_ITEMS, Item, Match, Ranking, Score, Transfer
from ranktop.web.idempotency import LONGEST_KEY

_READ_ERRORS = {
    "400": "A parameter is missing or unusable.",
    "403": "The Host is not one that a server on loopback answers to.",
    "404": "No such board is published, or the player has no score on it.",
    "409": "The board cannot be read as it is stored.",
    "502": "The Redis server refused.",
    "503": "The Redis server is not answering, or a limit on viewers is reached.",
}
_WRITE_ERRORS = _READ_ERRORS | {
    "400": "The body is not JSON, a field is unusable, or the score is out of range.",
    "401": "The token is missing or wrong.",
    "403": "Writing is off, the player is banned, or the Host is refused.",
    "404": "No such board is published.",
    "409": "The board has ended, takes no scores or needs `ranktop repair`; no attempt is left; or the team is full.",
    "413": f"The body has over {MOST_BYTES:,} bytes, or the list over {MOST_ITEMS:,} items.",
    "422": "The Idempotency-Key came with another body before.",
    "503": "The Redis server is not answering. Under the code `uncertain`, the score may have counted.",
}


def _of(kinds: str, description: str = "", **more: object) -> Json:
    """`kinds` are JSON types, with spaces between them."""
    return {
        "type": kinds.split() if " " in kinds else kinds,
        **({"description": description} if description else {}),
        **more,
    }


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _list(items: Json, description: str = "", **more: object) -> Json:
    return _of("array", description, items=items, **more)


def _object(required: Json, optional: Json | None = None, kinds: str = "object", description: str = "") -> Json:
    return _of(kinds, description, required=list(required), properties=required | (optional or {}))


_TEXT, _WHOLE, _FLAG = _of("string"), _of("integer"), _of("boolean")
_LABEL = _of("string null")
_SCORE = _of("number string", 'A time is in seconds. Only another program\'s infinite score is text: "inf" or "-inf".')
_NUMBERS = _of("object", additionalProperties=_SCORE)
_SECONDS_LEFT = _of("number null", "Seconds until the season or the board ends, or the scores expire.")
_ZONE = _of("integer", "1 in the promotion zone, and -1 in the relegation zone.")
_PLACE = {"rank": _WHOLE, "player": _of("string", "The id."), "score": _SCORE}
_RECORD = {
    "values": _NUMBERS,
    "rounds": _NUMBERS,
    "dropped": _list(_TEXT, "The rounds that do not count."),
    "waiting": _of("integer", "How many of the player's scores a freeze holds."),
    "notes": _of("object", "Columns of text by name, `why`, a team's `members` and `more`, and a guest's `unranked`."),
}
_BOARD = {
    "board": _TEXT,
    "title": _TEXT,
    "league": _LABEL,
    "cohort": _of("integer null"),
    "cohorts": _of("integer", "How many the league has."),
    "season": _LABEL,
    "size": _of("integer", "The number of players."),
    "frozen": _FLAG,
    "final": _of("boolean", "Whether the board's end has come."),
    "time_left": _SECONDS_LEFT,
}
_LISTING = _BOARD | {"rows": _list(_ref("Row")), "avatars": _of("object", "By id.", additionalProperties=_TEXT)}
_MATCHES = _LISTING | {
    "texts": _of("object", "By id, the scores as people read them.", additionalProperties=_TEXT),
    "complete": _of("boolean", "False if there may be others."),
}
_SIDE = _object({"player": _TEXT, "name": _TEXT, "score": _SCORE})
_TAB = {"name": _TEXT, "title": _TEXT, "has_cohorts": _FLAG}
_FRAME = _BOARD | {
    "subtitle": _of("string", "The league and cohort in words."),
    "caption": _of("string", "How the board is scored, in words. Empty unless it has a caption."),
    "state": _of("string", "Such as 'frozen, 3 waiting'."),
    "countdown": _object(
        {"caption": _TEXT, "length": _of("number null"), "urgent": _of("number")}, None, "object null"
    ),
    "player_heading": _TEXT,
    "columns": _list(
        _object(
            {"kind": {"enum": ["score", "value", "round"]}, "heading": _TEXT, "title": _TEXT, "importance": _WHOLE},
            {"essential": _of("boolean", "True for P, W, D, L and GD in a league table.")},
        )
    ),
    "start": _WHOLE,
    "rows": _list(_ref("FrameRow")),
    "notice": _LABEL,
    "has_results": _of("boolean", "Whether /api/results may have matches of this board."),
    "news": _of("string null", "Who won the season that has just ended."),
    "scene": _object(
        {
            "act": {"enum": ["uncovered", "placed", "next", "finale"]},
            "text": _TEXT,
            "focus": _WHOLE,
            "lit": _list(_TEXT),
        },
        kinds="object null",
    ),
    "stale": _of("boolean", "True while the Redis server is not answering."),
    "outdated": _of("boolean", "True while `show` has refused the latest save of its file."),
    "age": _of("number", "Seconds since the rows were read."),
}
_FRAME_EXTRAS = {
    "reveals": _list(_object({"board": _TEXT, "step": _WHOLE}), "The boards with a reveal, the one to show first."),
    "standby": _FRAME["scene"],
    "follow": _object(
        {"player": _TEXT, "position": _of("integer null"), "rows": _list(_ref("FrameRow"))},
        {"why": _TEXT, "members": _list(_object({"name": _TEXT, "text": _TEXT, "counts": _FLAG})), "more": _WHOLE},
        description="With `player`: their row and its two neighbours, or no rows if they have no score here.",
    ),
    "race": _object(
        {
            "start": _of(
                "integer", "In Unix milliseconds, or in rounds if there are any. So are `end` and the points."
            ),
            "end": _WHOLE,
            "rounds": _list(_TEXT),
            "lowest_wins": _FLAG,
            "ticks": _list(_of("array", "A score and its text.")),
            "traces": _list(
                _object({"rank": _WHOLE, "player": _TEXT, "name": _TEXT, "text": _TEXT, "points": _list(_list(_SCORE))})
            ),
        }
    ),
}
_ERROR = {"error": _of("string", "A code."), "message": _of("string", "The cause.")}
_SCHEMAS = {
    "Row": _object(_PLACE, {"username": _LABEL} | _RECORD),
    "Standings": _object(_LISTING | {"start": _WHOLE}),
    "Matches": _object(_MATCHES, {"elsewhere": _list(_object(_MATCHES), "One for each other board with a match.")}),
    "Results": _object({"board": _TEXT, "results": _list(_ref("Played"))}, {"own": _list(_ref("Played"))}),
    "Played": _object({"home": _SIDE, "away": _SIDE, "round": _LABEL, "kind": {"enum": [None, "overtime", "forfeit"]}}),
    "Player": _object(
        _PLACE
        | {name: _BOARD[name] for name in ("board", "season", "size", "frozen")}
        | {"avatar": _LABEL, "position": _WHOLE, "percentile": _of("number"), "zone": _ZONE}
        | {"home": _of("string", "The player's own league or cohort if that is published, and otherwise `board`.")},
        {"username": _LABEL}
        | _RECORD
        | {"members": _list(_object({"player": _TEXT, "score": _of("number"), "counts": _of("boolean")}))},
    ),
    "Boards": _object({"boards": _list(_object(_TAB | {"leagues": _list(_object(_TAB))}, {"event": _TEXT}))}),
    "Seasons": _object(
        {"board": _TEXT, "seasons": _list(_object({"label": _TEXT, "start": _of("number"), "end": _of("number")}))}
    ),
    "Link": _object({"url": _TEXT, "is_local": _of("boolean", "Whether only the server's computer can open it.")}),
    "FrameRow": _object(
        _PLACE | {"name": _TEXT, "text": _of("string", "The score as people read it.")},
        _RECORD
        | {
            "avatar": _of("string", "Only one that is an emoji."),
            "move": _of("integer string", 'Places gained in the last five seconds, or "entered".'),
            "zone": _ZONE,
            "cells": _list(_TEXT, "One for each column, where the board has values or rounds."),
            "unranked": _of("boolean", "True for a guest. A frame's `notes` have only the columns of text."),
            "gap": _of("string", "From the followed player."),
        },
    ),
    "Frame": _object(_FRAME, _FRAME_EXTRAS),
    "Result": _object(
        {"player": _TEXT}
        | dict.fromkeys(("score", "previous_score"), _of("number string null"))
        | dict.fromkeys(("rank", "previous_rank", "cohort"), _of("integer null"))
        | dict.fromkeys(("league", "season"), _LABEL)
        | {
            "values": _NUMBERS,
            "submission": _of("string null", "Its id in the board's history."),
            "duplicate": _of("boolean", "True for a repeat, which gives the first result again."),
            "held": _of("boolean", "True if a freeze holds it. The other fields then have only what is on the board."),
        }
    ),
    "MatchResult": _object({"home": _ref("Result"), "away": _ref("Result")}),
    "RankingResult": _object({"results": _list(_ref("Result"))}),
    "TransferResult": _object({"moved": _of("boolean", "False if the member has no score in the old team.")}),
    "Error": _object(
        _ERROR,
        {
            "item": _of("integer", "Which item of a list it is about, from 0."),
            "results": _list(_of("object"), "Each item's result or error, once a list has been sent to Redis."),
        },
    ),
}


def _json(description: str, schema: Json) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _errors(described: dict[str, str]) -> Json:
    return {status: _json(description, _ref("Error")) for status, description in described.items()}


def _schema(kind: type[msgspec.Struct]) -> Json:
    components: dict[str, Json] = msgspec.json.schema_components([kind])[1]
    return components[kind.__name__]


def _get(name: str, kind: type[query.Query], answer: str, summary: str) -> Json:
    schema = _schema(kind)
    parameters = [
        {
            "name": field,
            "in": "query",
            "description": each["description"],
            "required": field in schema["required"],
            "schema": each,
        }
        for field, each in schema["properties"].items()
    ]
    responses = {"200": _json(answer, _ref(answer)), **_errors(_READ_ERRORS)}
    operation = {"operationId": name, "summary": summary, "parameters": parameters, "responses": responses}
    return {f"/api/{name}": {"get": operation}}


def _post(name: str, kind: type[Item], answer: str) -> Json:
    item, noun = _schema(kind), kind.__name__.lower()
    key = _of("string", minLength=1, maxLength=LONGEST_KEY)
    operation = {
        "operationId": name,
        "summary": f"Apply one {noun}, or a list of them",
        "security": [{"token": []}],
        "parameters": [
            {
                "name": "Idempotency-Key",
                "in": "header",
                "description": "A repeat within a day counts once.",
                "schema": key,
            }
        ],
        "requestBody": {
            "required": True,
            **_json(f"A {noun} or a list", {"oneOf": [item, _list(item, maxItems=MOST_ITEMS)]}),
        },
        "responses": {
            "200": _json("Each has counted.", {"oneOf": [_ref(answer), _list(_ref(answer))]}),
            **_errors(_WRITE_ERRORS),
        },
    }
    return {f"/api/{name}": {"post": operation}}


@cache
def document() -> Json:
    paths = {
        **_get("standings", query.Standings, "Standings", "A page of the standings. For a game, of its hall of fame"),
        **_get("player", query.Place, "Player", "A player's place. For a game, in their own league or cohort"),
        **_get("neighbours", query.Neighbours, "Standings", "The rows around a player"),
        **_get("search", query.Search, "Matches", f"Up to {MOST_MATCHES} players, by parts of their name or id"),
        **_get("results", query.Results, "Results", f"The latest {MOST_RESULTS} matches of a league, newest first"),
        **_get("stream", query.Stream, "Frame", "Server-sent events, each a whole frame, up to five a second"),
        **_get("boards", query.Query, "Boards", "The published boards, with their leagues"),
        **_get("seasons", query.Board, "Seasons", "The current season and the kept ones, newest first"),
        **_get("link", query.Link, "Link", "The page's address for spectators, which /qr.svg draws"),
        **_post("scores", Score, "Result"),
        **_post("matches", Match, "MatchResult"),
        **_post("rankings", Ranking, "RankingResult"),
        **_post("transfers", Transfer, "TransferResult"),
    }
    event = _of("string", contentMediaType="application/json", contentSchema=_ref("Frame"))
    paths["/api/stream"]["get"]["responses"]["200"] = {
        "description": "The data of each event is a Frame. One comes at least every four seconds. `poll` gives one.",
        "content": {"text/event-stream": {"schema": event}, "application/json": {"schema": _ref("Frame")}},
    }
    paths["/api/search"]["get"]["responses"] |= _errors({"429": "Too many searches of large boards are running."})
    healthy = {"200": _json("Redis answers.", _object({"status": {"const": "ok"}})), **_errors({"503": "It does not."})}
    measured = {"200": {"description": "Prometheus's text format.", "content": {"text/plain": {"schema": _TEXT}}}}
    for name, summary, responses in (("health", "Whether Redis answers", healthy), ("metrics", "Metrics", measured)):
        paths[f"/{name}"] = {"get": {"operationId": name, "summary": summary, "parameters": [], "responses": responses}}
    token = {"type": "http", "scheme": "bearer", "description": "The server's RANKTOP_TOKEN."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "ranktop", "version": version("ranktop"), "description": "Later releases may add fields."},
        "servers": [{"url": "."}],
        "paths": paths,
        "components": {"schemas": _SCHEMAS, "securitySchemes": {"token": token}},
    }
