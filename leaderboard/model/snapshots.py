"""The results that describe a board as a whole, with its rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from leaderboard.model.results import Entry, no_items
from leaderboard.model.rules import HALL, Rules
from leaderboard.model.seasons import Season


class Health(NamedTuple):
    """A server at a glance, or the sums of a cluster's primaries. A figure that the server withholds is None.

    Attributes:
        latency: The seconds that one round trip took.
        version: Such as "Redis 7.0.15".
        memory: The bytes in use.
        memory_limit: In bytes. It is also None if there is no limit.
        primaries: 0 if the server is itself a replica.
        unsafe_policy: The eviction policy, if it lets a full server delete any key.
    """

    latency: float
    version: str | None = None
    memory: int | None = None
    memory_limit: int | None = None
    commands_a_second: int | None = None
    primaries: int = 1
    replicas: int | None = None
    unsafe_policy: str | None = None


class StoredKey(NamedTuple):
    """One of a board's keys. `length` counts members, fields or entries. `memory` is Redis's estimate, in bytes."""

    name: str
    type: str
    length: int | None
    memory: int | None
    ttl: float | None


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
        key: The sorted set's key, which differs from the name on a board with seasons.
        now: The server's time, in Unix seconds.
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
    sample: Mapping[str, float] = no_items()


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
            In a past season, each counts the players who moved and are still on the board. `move_at` tells who.
        now: The time, in Unix seconds.
        ttl: The sorted set's own TTL, if it has one.
        updates: A count of ranktop's writes, for working out a rate. It starts again every few minutes.
        has_rules: False if the board was never given rules. `rules` are then the defaults.
        out_of_step: Whether the tie index needs `repair`. The rows are then in the set's own order, with shared ranks.
        movers: In a cohort, or once a past season has been changed, who goes or went up (1) and down (-1).
        rounds: The names of the rounds that any player has, in the order in which they first came.
        waiting: On a frozen board, the number of held scores of each player in this snapshot who has any.
        players_waiting: How many players have scores waiting, whether they are on the board yet or not.
        held_rounds: On a frozen board, the `rounds` and also the rounds that have only held scores.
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
    waiting: Mapping[str, int] = no_items()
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
        """If `name` is this game itself, its leagues from the highest down and then its hall. Otherwise empty."""
        return (*reversed(self.rules.leagues), HALL) if self.rules.leagues and self.owner == name else ()

    @property
    def time_left(self) -> float | None:
        """Seconds until the season ends, the board ends or the scores expire, whichever comes first."""
        return time_left(self.season, self.rules, self.now, self.ttl)


def time_left(season: Season | None, rules: Rules, now: float, ttl: float | None) -> float | None:
    left = [] if ttl is None else [ttl]
    if season:
        left.append(max(0.0, season.end - now))
    if rules.ends:
        left.append(max(0.0, rules.ends.timestamp() - now))
    return min(left, default=None)
