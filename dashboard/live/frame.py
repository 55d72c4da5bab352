"""The immutable values that pass between the watcher and whatever draws its frames."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from dashboard.live.distribution import Distribution
from dashboard.live.race import Race
from dashboard.live.table import Table
from leaderboard import Entry, Snapshot, Submission, UnavailableError
from leaderboard.model.rules import HALL

Chart = Literal["race", "distribution"]


class Move(Enum):
    """A move that cannot be given as a number of places."""

    ENTERED = auto()
    """The player came onto the screen from an unknown rank."""


class View(NamedTuple):
    """What the user has asked to see."""

    board: str
    season: str | None = None
    start: int = 1
    rows: int = 25
    player: str | None = None
    neighbours: int = 2
    cohort: int | None = None
    """The cohort to show, where `board` is a league that has them."""
    chart: Chart | None = None
    bars: int = 40
    """The most that a distribution may have."""

    @property
    def source(self) -> tuple[str, str | None]:
        """The name of the board that the rows come from, and the season."""
        return f"{self.board}/{self.cohort}" if self.cohort else self.board, self.season


class Row(NamedTuple):
    rank: int
    player: str
    name: str
    avatar: str
    score: float
    move: int | Move = 0
    """Places gained over the last few seconds; negative for places lost."""
    changed: bool = False
    """Whether the score has just changed."""
    zone: int = 0
    """1 in the promotion zone, -1 in the relegation zone."""
    waiting: int = 0
    """How many of the player's scores a freeze holds."""


class ActivityLine(NamedTuple):
    """A line of the activity feed."""

    name: str
    points: str
    remark: str
    major: bool = False
    """True for an announcement, False for a routine score."""
    subject: str = ""
    """What `points` is of, such as a round or a value. Empty where it is the change of the score."""


class Pick(NamedTuple):
    """The picked player, with the rows around them."""

    player: str
    name: str
    details: tuple[tuple[str, str], ...]
    """Profile fields other than the username and avatar."""
    rows: tuple[Row, ...]
    """One for each of the snapshot's `around`."""
    ranks: tuple[int, ...]
    """The player's rank, once a second."""
    unknown: bool = False
    """True if the pause does not hold the player, who may still be on the board."""
    submissions: tuple[Submission, ...] = ()
    """The player's latest, newest first, where the board has a history."""


@dataclass(frozen=True, slots=True)
class Frame:
    view: View
    snapshot: Snapshot
    rows: tuple[Row, ...]
    """One for each of the snapshot's `rows`, which have the values and rounds."""
    table: Table
    pick: Pick | None
    activity: tuple[ActivityLine, ...]
    rate: float
    """Updates a second."""
    countdown_length: float | None
    """The seconds that the countdown started from, for its bar."""
    expired: bool
    """Whether the board expired while it was being watched."""
    incomplete: bool = False
    """True if the pause does not hold all the rows that the view asks for."""
    race: Race | None = None
    distribution: Distribution | None = None
    """Each is None unless the view asks for that chart, and until it has been read."""


class Status(NamedTuple):
    state: Literal["connecting", "live", "pausing", "paused", "reconnecting", "failed"]
    age: int = 0
    """Seconds since the data on screen was read."""
    problem: str = ""

    @classmethod
    def of_error(cls, error: Exception, age: float) -> "Status":
        is_unreachable = isinstance(error, TimeoutError | UnavailableError)
        return cls("reconnecting" if is_unreachable else "failed", int(age), str(error))


def picked_entry(snapshot: Snapshot, player: str | None) -> Entry | None:
    return next((entry for entry in snapshot.around if entry.player == player), None)


def counts_down_to_season_end(snapshot: Snapshot) -> bool:
    """False if the board has no seasons, or expires or ends before the season does."""
    if snapshot.season is None or counts_down_to_end(snapshot):
        return False
    return snapshot.ttl is None or snapshot.ttl >= snapshot.season.end - snapshot.now - 1


def counts_down_to_end(snapshot: Snapshot) -> bool:
    """Whether the board's end comes no later than the season's or the expiry, or has come."""
    ends, left = snapshot.rules.ends, snapshot.time_left
    return ends is not None and left is not None and ends.timestamp() - snapshot.now <= left


def countdown_seconds(frame: Frame) -> float | None:
    """None if nothing is counting down, as in a past season or after the board's end."""
    return None if frame.view.season or frame.snapshot.final else frame.snapshot.time_left


def countdown_caption(frame: Frame) -> str:
    snapshot = frame.snapshot
    if snapshot.season and frame.view.season:
        return f"Season {snapshot.season.label} is over"
    if counts_down_to_end(snapshot):
        return "Time is up" if snapshot.final else "Ends in"
    if snapshot.season and counts_down_to_season_end(snapshot):
        return f"Season {snapshot.season.label} ends in"
    return "Time left" if snapshot.ttl is None else "Expires in"


def urgent_seconds(frame: Frame) -> float:
    """The countdown's last tenth, taken as at least 10 seconds and at most 10 minutes."""
    return max(10, min(600, (frame.countdown_length or 0) / 10))


def state_of(frame: Frame) -> str:
    """What a viewer must know to read the standings rightly, if anything."""
    snapshot, span = frame.snapshot, frame.snapshot.rules.span
    words = [f"season {frame.view.season}"] if frame.view.season else []
    if span and span > 1:
        every = snapshot.rules.every
        periods = f"{span} {every}s" if every in ("day", "week", "month") else f"{span} periods"
        words.append(periods if frame.view.season else f"last {periods}")
    if snapshot.frozen:
        words.append("frozen" + f", {snapshot.players_waiting:,} waiting" * bool(snapshot.players_waiting))
    elif snapshot.final or frame.view.season:
        words.append("final")
    return ", ".join(words)


def time_kept(snapshot: Snapshot) -> float | None:
    """Seconds until the scores expire or `keep` drops their season. A season may have no TTL even under `keep`."""
    rules, limits = snapshot.rules, [] if snapshot.ttl is None else [snapshot.ttl]
    if snapshot.season and rules.keep is not None:
        limits.append(max(0.0, rules.shift(snapshot.season, rules.keep).end - snapshot.now))
    return min(limits, default=None)


def other_league(snapshot: Snapshot) -> str | None:
    """The picked player's league, if it is not the one on screen. None in the hall, which lists everyone."""
    return snapshot.home if snapshot.league not in (snapshot.home, HALL) else None


def league_title(league: str) -> str:
    return "Hall of fame" if league == HALL else league[:1].upper() + league[1:]
