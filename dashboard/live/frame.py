"""The immutable values that pass between the feed and the widgets."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from leaderboard import Snapshot
from leaderboard.rules import HALL

ENTERED = 1 << 60
"""The `move` of a player who came onto the screen from an unknown rank."""


class View(NamedTuple):
    """What the user has asked to see."""

    board: str
    season: str | None = None
    start: int = 1
    rows: int = 25
    player: str | None = None
    neighbours: int = 2


class Row(NamedTuple):
    rank: int
    player: str
    name: str
    avatar: str
    score: float
    move: int = 0
    """Places gained over the last seconds."""
    changed: bool = False
    zone: int = 0
    """1 in the promotion zone, -1 in the relegation zone."""


class Note(NamedTuple):
    """A line of the activity feed."""

    name: str
    points: str
    remark: str
    major: bool = False


class Pick(NamedTuple):
    player: str
    name: str
    details: tuple[tuple[str, str], ...]
    """Profile fields other than the username and avatar."""
    rows: tuple[Row, ...]
    ranks: tuple[int, ...]
    """The player's rank, once a second."""


@dataclass(frozen=True, slots=True)
class Frame:
    view: View
    snapshot: Snapshot
    rows: tuple[Row, ...]
    pick: Pick | None
    notes: tuple[Note, ...]
    rate: float
    span: float | None
    """The whole length of the countdown, for its bar."""
    expired: bool
    """Whether the board was seen to run out."""


class Status(NamedTuple):
    state: Literal["connecting", "live", "paused", "reconnecting", "failed"]
    age: int = 0
    """Seconds since the data on screen was read."""
    problem: str = ""


def counts_down_to_season_end(seen: Snapshot) -> bool:
    """As opposed to an expiry that comes before it."""
    return seen.season is not None and (seen.ttl is None or seen.ttl >= seen.season.end - seen.now - 1)


def other_league(seen: Snapshot) -> str | None:
    """The picked player's league, if it is not the one on screen. The hall has everyone."""
    return seen.home if seen.league not in (seen.home, HALL) else None


def league_title(league: str) -> str:
    return "Hall of fame" if league == HALL else league[:1].upper() + league[1:]
