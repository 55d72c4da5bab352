"""The immutable values that calls return. Later releases may add fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple, NoReturn

Profile = Mapping[str, str]


class _Nothing(dict[str, Any]):
    """An empty mapping that results can share. It is a dict so that it can be copied, pickled and sent as JSON."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a result cannot be changed")

    __setitem__ = __ior__ = setdefault = update = _refuse


NOTHING: Mapping[str, Any] = _Nothing()


def unfrozen(result: type[Any]) -> type[Any]:
    """A mutable class with the same slots as a result. Fill in an instance, and then set its `__class__` to
    `result`. That is four times as fast as the constructor of a frozen dataclass, which would take a
    fifth or more of the time of a page, a large undo or a score under asyncio."""
    return type(f"Unfrozen{result.__name__}", (), {"__slots__": result.__slots__})


def no_items() -> Any:
    return field(default_factory=lambda: NOTHING, hash=False)


@dataclass(frozen=True, slots=True)
class Entry:
    """A player's place.

    Attributes:
        percentile: The share of players who are not ahead: 100 for a leader.
        values: The numbers beside the score. A value that was never given is 0 under the mode "add", and else left out.
        rounds: The score of each round that the player has, in the board's order.
        dropped: The names of the rounds that do not count.
        data: The data that was sent with the score that stands.
        notes: Public text from a table that Python has ranked: any columns such as a club, `why` for what broke the
            player's tie with a neighbour, a team's `members`, and `unranked` for a guest.
    """

    # ranking.py and scoring/formats/stages.py fill these in one by one, so a new field needs a line in each.
    rank: int
    player: str
    score: float
    percentile: float
    profile: Profile | None = None
    values: Mapping[str, float] = no_items()
    rounds: Mapping[str, float] = no_items()
    dropped: tuple[str, ...] = ()
    data: Mapping[str, Any] = no_items()
    notes: Mapping[str, Any] = no_items()

    @property
    def place(self) -> int | None:
        """The rank, or None for a guest, who is listed last and has no place."""
        return None if self.notes.get("unranked") else self.rank

    @property
    def counted(self) -> int:
        """How many of the rounds count."""
        return len(self.rounds) - len(self.dropped)


@dataclass(frozen=True, slots=True)
class Friend:
    """Like an `Entry`, with a `rank` among the friends and a `board_rank` among all. Both are None without a score."""

    rank: int | None
    player: str
    score: float | None
    board_rank: int | None
    profile: Profile | None = None
    values: Mapping[str, float] = no_items()
    rounds: Mapping[str, float] = no_items()
    dropped: tuple[str, ...] = ()
    data: Mapping[str, Any] = no_items()
    notes: Mapping[str, Any] = no_items()


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    """A player's entry with its neighbours, best first. `start` is the position of the first, from 1.

    On a frozen board, `waiting` says how many scores the player has waiting.
    """

    start: int
    entries: tuple[Entry, ...]
    waiting: int = 0


@dataclass(frozen=True, slots=True)
class Result:
    """What one score did. `duplicate` marks the repeat of an id, which gives the first result again.

    `score` and `values` are the player's new ones; with rounds, they are the totals. `submission` is the score's id in
    the board's history. If a freeze has `held` the score, the other fields have only what the board shows.
    In a game that is played in cohorts, the ranks are those within the player's `cohort` of the `league`.
    """

    # operations/writing/submit.py fills these in one by one, so a new field needs a line there.
    player: str
    score: float | None
    rank: int | None
    previous_score: float | None
    previous_rank: int | None
    league: str | None
    season: str | None
    duplicate: bool
    values: Mapping[str, float] = no_items()
    submission: str | None = None
    held: bool = False
    cohort: int | None = None


@dataclass(frozen=True, slots=True)
class Submission:
    """One score in a board's history, or one side of a match.

    Attributes:
        id: What `void` takes.
        at: When it counts. `received` is when the server took it, which is later if it was backdated.
        amount: What was sent. For a match, the side's points; its goals are among the `values`.
        score: The player's score just after this submission. A later undo does not change it.
        void: Whether it has been taken back.
        held: Whether a freeze is holding it. Unless you passed `unfrozen`, it then has no amount, score, values or
            data. Any other submission's `score` is None too, if that score could include a held submission.
        member: Who scored it for the team `player`. A transfer is two submissions, of which the first has the mode
            "leave", and each has the other team as its `opponent`.
        change: On a rated board, how far the game moved the rating. As with `score`, a later undo does not change this.
    """

    id: str
    at: datetime
    player: str
    amount: float | None
    score: float | None
    void: bool
    mode: str
    received: datetime
    values: Mapping[str, float] = no_items()
    round: str | None = None
    data: Mapping[str, Any] = no_items()
    opponent: str | None = None
    league: str | None = None
    season: str | None = None
    held: bool = False
    member: str | None = None
    change: float | None = None


@dataclass(frozen=True, slots=True)
class Member:
    """One of a team's members. `counts` is False for a member outside the best N."""

    player: str
    score: float
    counts: bool


class Point(NamedTuple):
    """A point of a chart: the player had this `score` from the time `at`."""

    at: datetime
    score: float


@dataclass(frozen=True, slots=True)
class Batch:
    """Rows applied, and rows skipped because of a ban or `only_existing`.

    `duplicate` marks the repeat of an id whose rows were all done already. It gives the first counts again.
    """

    applied: int
    skipped: int
    duplicate: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Revision:
    """The players whom `revise` or `sync` has `changed`, and those whose changes a ban has `skipped`."""

    changed: frozenset[str]
    skipped: frozenset[str]


@dataclass(frozen=True, slots=True)
class Restored:
    """A board that `restore` has put in place. If its scores `had_expired` since the dump, they now have no expiry."""

    name: str
    size: int
    had_expired: bool = False


@dataclass(frozen=True, slots=True)
class Ranking:
    """Some rows of the standings, column by column."""

    ranks: Sequence[int]
    players: Sequence[str]
    scores: Sequence[float]


@dataclass(frozen=True, slots=True)
class Bucket:
    """A bar of a histogram: the `count` of scores from `low` to below `high`. The last one includes its `high`."""

    low: float
    high: float
    count: int


@dataclass(frozen=True, slots=True)
class Move:
    """A player who goes "up" or "down" at a season's end, from the `league` and any `cohort` that they played in."""

    player: str
    direction: Literal["up", "down"]
    league: str
    cohort: int | None = None


@dataclass(frozen=True, slots=True)
class Call:
    """What the hook `on_call` is told when a call has ended.

    Attributes:
        name: The method's name, such as "submit".
        board: The name of the board or game. None for a call of a server.
        started: When it began, in Unix seconds by this machine's clock.
        seconds: How long it took.
        retries: How often a command was sent again, because the server did not answer or was busy.
        error: What the call raised, if anything.
    """

    name: str
    board: str | None
    started: float
    seconds: float
    retries: int
    error: BaseException | None


@dataclass(frozen=True, slots=True)
class Erasure:
    """What `erase` did, or with `dry_run` would do.

    Attributes:
        boards: For each board that had the player, what is gone: "scores", "history", "ids", "ban" or "league".
        profiles: The keys of the profiles that were deleted.
        untouched: The keys that still have the player: sorted sets that match `boards` but are not ranktop's, an
            application's hashes that a board uses as profiles, and profiles that other boards need.
    """

    player: str
    boards: Mapping[str, tuple[str, ...]] = field(hash=False)
    profiles: tuple[str, ...]
    untouched: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Match:
    """A player found by a search."""

    player: str
    username: str | None
