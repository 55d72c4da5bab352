"""The immutable values that pass between the watcher and whatever draws its frames."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from dashboard.live.distribution import Distribution
from dashboard.live.race import Race
from dashboard.live.table import Table
from leaderboard import HALL, Entry, Snapshot, Submission, UnavailableError

if TYPE_CHECKING:
    from dashboard.live.latest_results import Latest

Chart = Literal["race", "distribution", "results"]
Source = tuple[str, str | None]
"""A board's name, and the label of a past season or None."""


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
    """The most bars that a distribution may have."""

    @property
    def source(self) -> Source:
        """Where the rows come from."""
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
    is_guest: bool = False

    @property
    def place(self) -> int | None:
        return None if self.is_guest else self.rank


Pairs = list[tuple[Row, Entry]]
"""Rows, each with the entry that has its values and rounds."""


class ActivityLine(NamedTuple):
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
    details: tuple[tuple[str, str], ...] = ()
    """Profile fields other than the username and avatar."""
    rows: tuple[Row, ...] = ()
    """One for each of the snapshot's `around`."""
    ranks: tuple[int, ...] = ()
    """The player's rank, once a second."""
    unknown: bool = False
    """True if the pause does not hold the player, who may still be on the board."""
    submissions: tuple[Submission, ...] = ()
    """The player's latest submissions, newest first, where the board has a history."""
    notes: Mapping[str, Any] | None = None
    """On a board with members, the team's members, in the form that a finished table's notes have."""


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
    latest: "Latest | None" = None
    """Each of these three charts is None until the view has asked for it and it has been read."""

    @property
    def pairs(self) -> Pairs:
        return list(zip(self.rows, self.snapshot.rows, strict=True))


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


def state_of(frame: Frame) -> str:
    """Such as "frozen, 3 waiting" or "season 4, final". Empty for ordinary live standings."""
    snapshot, span = frame.snapshot, frame.snapshot.rules.span
    words = [f"season {frame.view.season}"] if frame.view.season else []
    if span and span > 1:
        every = snapshot.rules.every
        periods = f"{span} {every}s" if every in ("day", "week", "month") else f"{span} periods"
        words.append(periods if frame.view.season else f"last {periods}")
    if snapshot.frozen:
        words += ["time is up"] * snapshot.final
        words.append("frozen" + f", {snapshot.players_waiting:,} waiting" * bool(snapshot.players_waiting))
    elif snapshot.final or frame.view.season:
        words.append("final")
    return ", ".join(words)


def other_league(snapshot: Snapshot) -> str | None:
    """The picked player's league, if it is not the one on screen. None in the hall, which lists everyone."""
    return snapshot.home if snapshot.league not in (snapshot.home, HALL) else None


def league_title(league: str) -> str:
    return "Hall of fame" if league == HALL else league[:1].upper() + league[1:]
