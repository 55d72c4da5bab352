"""Change events, and the messages that carry them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from leaderboard.model import checks

EVENT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Event:
    """One change to a board.

    `type` is score, undo, remove, ban or unban, with the player's score and rank before and after; assign, with the
    player; batch, with a `count` of scores; held, with a player and the `count` that they have waiting, or for several
    players with neither; expiry, with `expires`; reset, rules or delete; or gap, where events were missed.
    Later releases may add types. Where the board has them, `values` and `rounds` are the player's afterwards, and
    `round` is the one that a score was for. `rounds` come best first, so any that are dropped are at the end.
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


def parse(data: bytes | str) -> Event | None:
    """The event in a message, or None if it is something else."""
    try:
        message = json.loads(checks.decode(data))
        for name in ("score", "previous_score"):
            message[name] = None if message.get(name) is None else float(message[name])
        named = isinstance(message["type"], str) and isinstance(message["board"], str)
        return Event(*map(message.get, EVENT_FIELDS)) if named and message["v"] == EVENT_VERSION else None
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def message(board: str, season: str | None, kind: str) -> str:
    """The message of an event that has no further fields."""
    return f'{message_start(board, season)}","type":"{kind}"}}'


def message_start(board: str, season: str | None) -> str:
    """How every message of a board begins. It stops inside the quotes of the name, so that a league can be added."""
    return json.dumps({"v": EVENT_VERSION, "season": season, "board": board}, separators=(",", ":")).removesuffix('"}')
