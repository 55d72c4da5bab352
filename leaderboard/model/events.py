"""Change events, and the messages that carry them."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from leaderboard.model import checks

EVENT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Event:
    """One change to a board.

    `type` is one of these, and later releases may add more:

        score, undo, remove, ban, unban: It has the player's score and rank before and after.
        assign: It has the player.
        batch: It has a `count` of scores.
        held: It has a player and the `count` of their held scores. For several players, it has neither.
        expiry: It has `expires`.
        reset, rules, delete: It has no further fields.
        gap: Events were missed.

    On a board with values or rounds, `values` and `rounds` are the player's after the change, and `round` is the round
    of the score. `rounds` come best first, so any dropped rounds are at the end.
    Where leagues are played in cohorts, the ranks in a league's events are those within the player's `cohort`.
    """

    type: str
    board: str
    season: str | None = None
    player: str | None = None
    score: float | None = None
    rank: int | None = None
    previous_score: float | None = None
    previous_rank: int | None = None
    count: int | None = None
    expires: float | None = None
    values: Mapping[str, float] | None = field(default=None, hash=False)
    rounds: Mapping[str, float] | None = field(default=None, hash=False)
    round: str | None = None
    cohort: int | None = None


EVENT_FIELDS = tuple(each.name for each in fields(Event))
_NUMBER = int, float
_JSON_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("type", "board", "season", "player", "round"), (str,)),
    **dict.fromkeys(("rank", "previous_rank", "count", "cohort"), (int,)),
    **dict.fromkeys(("score", "previous_score"), (*_NUMBER, str)),
    **dict.fromkeys(("values", "rounds"), (dict,)),
    "expires": _NUMBER,
}


def parse(data: bytes | str) -> Event | None:
    """The event in a message, or None if it is something else. Any program can publish on a board's channel."""
    try:
        message = json.loads(checks.decode(data))
        if message["v"] != EVENT_VERSION:
            return None
        known = message.keys() & _JSON_TYPES
        return Event(**{name: _field(name, message[name]) for name in known if message[name] is not None})
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        return None


def _field(name: str, value: Any) -> Any:
    """Raises if the value is not what `Event` promises."""
    if (kind := type(value)) not in _JSON_TYPES[name]:
        raise TypeError
    if name in ("score", "previous_score"):
        value = float(value)
    elif kind is str:
        return value if value.isascii() else checks.existing_id(value)
    # isnan also raises for anything but a number that a float can hold.
    if any(map(math.isnan, value.values())) if kind is dict else math.isnan(value):
        raise ValueError
    return value


def message(board: str, season: str | None, kind: str) -> str:
    """The message of an event that has no further fields."""
    return f'{message_start(board, season)}","type":"{kind}"}}'


def message_start(board: str, season: str | None) -> str:
    """How every message of a board begins. It stops inside the quotes of the name, so that a league can be added."""
    return json.dumps({"v": EVENT_VERSION, "season": season, "board": board}, separators=(",", ":")).removesuffix('"}')
