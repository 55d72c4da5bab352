"""The immutable values that calls return. Later releases may add fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple, NoReturn

from leaderboard.model.rules import HALL, Rules
from leaderboard.model.seasons import Season

Profile = Mapping[str, str]


class _Nothing(dict[str, Any]):
    """An empty mapping that results can share. It is a dict so that it can be copied, pickled and sent as JSON."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a result cannot be changed")

    __setitem__ = __ior__ = setdefault = update = _refuse


NOTHING: Mapping[str, Any] = _Nothing()


def unfrozen(result: type[Any]) -> type[Any]:
    """A mutable class with the same slots as a result. Fill in an instance, and then set its `__class__` to
    `result`. That is four times as fast as the constructor of a frozen dataclass."""
    return type(f"Unfrozen{result.__name__}", (), {"__slots__": result.__slots__})


def _mapping() -> Any:
    return field(default_factory=lambda: NOTHING, hash=False)


@dataclass(frozen=True, slots=True)
class Entry:
    """A player's place.

    Attributes:
        percentile: The share of players who are not ahead: 100 for a leader.
        values: The numbers beside the score. Unless the board's mode is "add", one that was never given is left out.
        rounds: The score of each round that the player has, in the board's order.
        dropped: The names of those rounds that do not count.
        data: What came with the score that stands.
    """

    # ranking.ranked fills these in one by one, so a new field needs a line there.
    rank: int
    player: str
    score: float
    percentile: float
    profile: Profile | None = None
    values: Mapping[str, float] = _mapping()
    rounds: Mapping[str, float] = _mapping()
    dropped: tuple[str, ...] = ()
    data: Mapping[str, Any] = _mapping()

    @property
    def counted(self) -> int:
        """How many of the rounds count."""
        return len(self.rounds) - len(self.dropped)


@dataclass(frozen=True, slots=True)
class Friend:
    """A player's `rank` within a list and `board_rank` among all, both None without a score. The rest is an Entry's."""

    rank: int | None
    player: str
    score: float | None
    board_rank: int | None
    profile: Profile | None = None
    values: Mapping[str, float] = _mapping()
    rounds: Mapping[str, float] = _mapping()
    dropped: tuple[str, ...] = ()
    data: Mapping[str, Any] = _mapping()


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

    `score` and `values` are the player's after it. With rounds, they are the totals. `submission` is the score's id in
    the board's history. If a freeze has `held` the score, the other fields have only what is on the board.
    In a game that is played in cohorts, the ranks are those within the player's `cohort` of the `league`.
    """

    # operations/submit.py fills these in one by one, so a new field needs a line there.
    player: str
    score: float | None
    rank: int | None
    previous_score: float | None
    previous_rank: int | None
    league: str | None
    season: str | None
    duplicate: bool
    values: Mapping[str, float] = _mapping()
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
        score: The player's score when it had been applied. A later undo does not change this.
        void: Whether it has been taken back.
        held: Whether a freeze is holding it. Unless you asked for it `unfrozen`, it then has no amount, score, values
            or data. The score of another is None too, if it could include a held one.
    """

    id: str
    at: datetime
    player: str
    amount: float | None
    score: float | None
    void: bool
    mode: str
    received: datetime
    values: Mapping[str, float] = _mapping()
    round: str | None = None
    data: Mapping[str, Any] = _mapping()
    opponent: str | None = None
    league: str | None = None
    season: str | None = None
    held: bool = False


class Point(NamedTuple):
    """A player's score from a time on."""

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
        name: The method's, such as "submit".
        board: The name of the board or game. None for a call of a server.
        started: When it began, in Unix seconds by this machine's clock. It took so many `seconds`.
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


@dataclass(frozen=True, slots=True)
class Summary:
    """A line of the list of boards. `time_left` runs to the expiry, the season's end or the board's."""

    name: str
    size: int
    time_left: float | None
    rules: Rules


@dataclass(frozen=True, slots=True)
class Probe:
    """A `Summary` with enough more to follow a board's changes. For a game, it describes the hall.

    Attributes:
        key: That of the sorted set, which for a board with seasons is not its name.
        now: The server's time, since 1970.
        updates: A count of ranktop's writes, as in a `Snapshot`.
        leader: The first player and their score. `username` is that player's.
        median: The player in the middle and their score. It changes when another player passes them.
        sample: The scores of some players, who are mostly the same from call to call.
    """

    name: str
    size: int
    time_left: float | None
    rules: Rules
    key: str
    now: float
    updates: int
    leader: tuple[str, float] | None
    username: str | None
    median: tuple[str, float] | None
    sample: Mapping[str, float] = _mapping()


@dataclass(frozen=True, slots=True)
class Snapshot:
    """One instant of a board. Times are seconds, by the server's clock.

    Attributes:
        owner: The game's name for a league or hall, else the board's.
        league: The league that the rows are from, or "hall". None outside a game.
        exists: Whether the board has scores, rules, bans or an expiry.
        start: The position of the first of `rows`, from 1.
        around: The chosen player's entry with its neighbours. `around_start` is the position of the first.
        home: In a game, the league to find the chosen player in.
        banned: Whether the chosen player is banned.
        promoted: How many at the top would go up if the season ended now. `relegated` is how many would go down.
            In a past season, how many of those who did are still on the board. `move_at` says who they are.
        now: The time, since 1970.
        ttl: The sorted set's own TTL, if it has one.
        updates: A count of ranktop's writes, for working out a rate. It starts again every few minutes.
        has_rules: False where `rules` are the defaults only because the board was never given any.
        out_of_step: Whether the tie index needs `repair`. The rows are then in the set's own order, with shared ranks.
        movers: In a cohort, or once a past season has been changed, who goes or went up (1) and down (-1).
        rounds: The names of the rounds that any player has, in the order in which they first came.
        waiting: On a frozen board, how many scores each of the players above has waiting, if any.
        players_waiting: How many players have scores waiting, whether they are on the board yet or not.
        held_rounds: On a frozen board, the `rounds` with those that have only held scores.
        cohort: The number of the cohort that the rows are from, if they are not those of a whole league.
        cohorts: How many cohorts the league has. `home_cohort` is the chosen player's, in the league `home`.
    """

    owner: str
    league: str | None
    rules: Rules
    exists: bool
    size: int
    start: int
    rows: tuple[Entry, ...]
    leader: Entry | None
    around: tuple[Entry, ...]
    around_start: int
    home: str | None
    banned: bool
    promoted: int
    relegated: int
    season: Season | None
    now: float
    ttl: float | None
    updates: int
    has_rules: bool = False
    out_of_step: bool = False
    movers: Mapping[str, int] | None = None
    rounds: tuple[str, ...] = ()
    waiting: Mapping[str, int] = _mapping()
    players_waiting: int = 0
    held_rounds: tuple[str, ...] = ()
    cohort: int | None = None
    cohorts: int = 0
    home_cohort: int | None = None

    @property
    def frozen(self) -> bool:
        return self.rules.is_frozen(self.now)

    @property
    def final(self) -> bool:
        """Whether the board's end has come."""
        return self.rules.ends is not None and self.rules.ends.timestamp() <= self.now

    @property
    def values(self) -> tuple[str, ...]:
        """The names of the values that the rows have. A hall of fame has none."""
        return () if self.league == HALL else self.rules.values

    def move_at(self, position: int, player: str) -> int:
        """1 if the player at `position`, from 1, goes or went up a league; -1 for down; else 0."""
        if self.movers is not None:
            return self.movers.get(player, 0)
        return 1 if position <= self.promoted else -1 if position > self.size - self.relegated else 0

    def parts_of(self, name: str) -> tuple[str, ...]:
        """If `name` is this game itself, its leagues from the highest down and then its hall. Else nothing."""
        return (*reversed(self.rules.leagues), HALL) if self.rules.leagues and self.owner == name else ()

    @property
    def time_left(self) -> float | None:
        """Seconds until the season ends, the board ends or the scores expire, whichever comes first."""
        return time_left(self.season, self.rules, self.now, self.ttl)


def time_left(season: Season | None, rules: Rules, now: float, ttl: float | None) -> float | None:
    ends = [] if season is None else [season.end]
    ends += [] if rules.ends is None else [rules.ends.timestamp()]
    return min([max(0.0, end - now) for end in ends] + ([] if ttl is None else [ttl]), default=None)
