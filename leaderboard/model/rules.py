"""A board's rules."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import Enum
from functools import lru_cache
from typing import Final, Literal, get_args

from leaderboard.model import checks, scoring_rule, seasons, values
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.seasons import Schedule, Season
from leaderboard.model.values import Tiebreak

Order = Literal["desc", "asc"]
Mode = Literal["add", "set", "best"]
Ties = Literal["shared", "dense", "first"]
Display = Literal["number", "time", "rounded"]
ViewDisplay = Literal["number", "time", "rounded", "date"]
HallRule = Literal["sum", "best"]
Missing = Literal["skip", "keep"]
Aggregate = Literal["sum", "min", "max"]
Rounds = Literal["all"] | int
Members = Literal["all", "average"] | int
History = str | int
"""Which submissions are kept: "all", the latest N, or those within a length of time such as "30d"."""

CHOICES: dict[str, tuple[str, ...]] = {
    "order": get_args(Order),
    "mode": get_args(Mode),
    "ties": get_args(Ties),
    "display": get_args(Display),
    "hall": get_args(HallRule),
}
HALL = "hall"
MAX_ROUNDS = 1000
MAX_MEMBERS = 1000
MEMBER_MARK = "\udcffmember:"
"""A prefix for a member's id, which keeps their bans and write ids apart from a team's.

In a record or a log, the prefix marks a banned member.
"""
MAX_COHORT = 1000
COHORT_ROWS_IN_A_STEP = 3000
"""About how many players a script can rank in a few milliseconds."""
_FORMAT_2, _FORMAT_3 = {"format": 2}, {"format": 3}


class Unchanged(Enum):
    """The default of each rule in `create`, where None already means "restore the default"."""

    UNCHANGED = "unchanged"

    def __repr__(self) -> str:
        return self.name


UNCHANGED: Final = Unchanged.UNCHANGED


@dataclass(frozen=True, slots=True)
class Rules:
    """A board's rules. `Leaderboard.create` says what each means."""

    # A rule that format 1 lacks names the first format that has it.
    order: Order = "desc"
    mode: Mode = "add"
    ties: Ties = "shared"
    display: ViewDisplay = "number"
    """Only a view gives "date"."""
    every: str | None = None
    tz: str = "UTC"
    keep: int | None = None
    profiles: str = checks.SHARED_PROFILES
    cap: int | None = None
    leagues: tuple[str, ...] = ()
    promote: int | None = None
    hall: HallRule = "sum"
    weights: tuple[float, ...] = ()
    simulated: bool = False
    """Whether the simulator made the board, and so may write to it without --force."""
    origin: int = 0
    """When the schedule began, in Unix milliseconds."""
    tiebreak: tuple[str, ...] = field(default=(), metadata=_FORMAT_2)
    show: tuple[str, ...] = field(default=(), metadata=_FORMAT_2)
    rounds: Rounds | None = field(default=None, metadata=_FORMAT_2)
    matches: tuple[float, ...] = field(default=(), metadata=_FORMAT_2)
    data: bool = field(default=False, metadata=_FORMAT_2)
    """Whether scores have been given data. A board that has values or rounds takes data without this."""
    index_slot: int = field(default=0, metadata=_FORMAT_2, compare=False, repr=False)
    """Which of two keys holds the index of sort keys. A conversion builds the new index in the other key."""
    history: History | None = field(default=None, metadata=_FORMAT_2)
    span: int | None = field(default=None, metadata=_FORMAT_2)
    ends: datetime | None = field(default=None, metadata=_FORMAT_2)
    frozen: bool = field(default=False, metadata=_FORMAT_2)
    """Whether every new score is held. `freeze` sets this or `freeze_at`, and `create` sets neither."""
    freeze_at: datetime | None = field(default=None, metadata=_FORMAT_2)
    """Scores from this time on are held."""
    title: str | None = field(default=None, metadata=_FORMAT_2)
    cohort: int | None = field(default=None, metadata=_FORMAT_2)
    headings: tuple[str, ...] = field(default=(), metadata=_FORMAT_3)
    caption: str | None = field(default=None, metadata=_FORMAT_3)
    scoring: str | None = field(default=None, metadata=_FORMAT_3)
    min_score: float | None = field(default=None, metadata=_FORMAT_3)
    max_score: float | None = field(default=None, metadata=_FORMAT_3)
    attempts: int | None = field(default=None, metadata=_FORMAT_3)
    members: Members | None = field(default=None, metadata=_FORMAT_3)
    head_to_head: bool = field(default=False, metadata=_FORMAT_3)
    """Whether "head-to-head" in `tiebreak` is the rule. On a board of format 2 it names a value like any other."""
    finished: Literal["table", "contest"] | None = field(default=None, metadata=_FORMAT_3)
    """The board holds finished rows, and takes no scores. `publish` sets this and the next three fields."""
    notes: tuple[str, ...] = field(default=(), metadata=_FORMAT_3)
    """The names of the notes that are columns of text, such as Club."""
    round_names: tuple[str, ...] = field(default=(), metadata=_FORMAT_3)
    tables: tuple[str, ...] = field(default=(), metadata=_FORMAT_3)
    """The boards that have the other tables of the same event."""

    @property
    def values(self) -> tuple[str, ...]:
        """The names of the values, in the order of their columns."""
        show = scoring_rule.values_of(self.scoring) + self.show if self.scoring else self.show
        if self.attempts or self.members:
            show = (*show, values.ATTEMPTS if self.attempts else values.MEMBERS)
        names = values.names(self.tiebreak, show, bool(self.matches))
        return tuple(name for name in names if name != values.HEAD_TO_HEAD) if self.head_to_head else names

    @property
    def is_rated(self) -> bool:
        """Whether the score is an Elo or an OpenSkill rating."""
        return bool(self.scoring and scoring_rule.values_of(self.scoring))

    @property
    def takes_matches(self) -> bool:
        return bool(self.matches) or self.is_rated

    @property
    def looks_at_opponents(self) -> bool:
        """Whether a player's record depends on those of others. operations/opponents/ keeps such a board."""
        return self.head_to_head or self.is_rated

    @property
    def has_notes(self) -> bool:
        """Whether Python has ranked the players. Their records then hold that order, and notes in place of data."""
        return bool(self.finished or self.head_to_head)

    @property
    def stored_values(self) -> tuple[str, ...]:
        """`values`, and on a board with notes the hidden value that orders equal scores."""
        return (*self.values, values.ORDER.name) if self.has_notes else self.values

    @property
    def tiebreaks(self) -> tuple[Tiebreak, ...]:
        """The stored values that decide equal scores, in turn."""
        return (values.ORDER,) if self.has_notes else values.tiebreaks(self.tiebreak, bool(self.matches))

    @property
    def has_records(self) -> bool:
        """Whether the board keeps more than a score for each player."""
        return bool(self.tiebreak or self.show or self.matches or self.data or self.finished or self.folds_in_python)

    @property
    def folds_in_python(self) -> bool:
        """Whether scoring/ works out each new record, to be swapped in. Lua folds only running totals."""
        return bool(self.rounds or self.head_to_head or self.scoring or self.attempts or self.members)

    @property
    def has_limits(self) -> bool:
        return self.min_score is not None or self.max_score is not None

    @property
    def has_parts(self) -> bool:
        """Whether a record's score is worked out from several scores: those of its rounds, or of its members."""
        return bool(self.rounds or self.members)

    @property
    def short_ranks_last(self) -> bool:
        """Where the lowest sum wins, nobody may gain by lacking a round or a member."""
        return self.order == "asc" and self.has_parts

    @property
    def has_sort_keys(self) -> bool:
        """Whether the order depends on more than the scores and the tie rule."""
        return bool(self.tiebreak or self.matches or self.finished or self.short_ranks_last)

    @property
    def has_index(self) -> bool:
        return self.ties != "shared" or self.has_sort_keys

    @property
    def history_count(self) -> int | None:
        """How many submissions each log keeps, if the history is limited by count."""
        return self.history if isinstance(self.history, int) else None

    @property
    def history_age(self) -> float | None:
        """For how many seconds submissions are kept, if the history is limited by age."""
        return seasons.parse_length(self.history) if isinstance(self.history, str) and self.history != "all" else None

    @property
    def has_freeze(self) -> bool:
        """Whether the board is frozen, or is going to be."""
        return self.frozen or self.freeze_at is not None

    def is_frozen(self, now: float) -> bool:
        return self.frozen or (self.freeze_at is not None and self.freeze_at.timestamp() <= now)

    @property
    def has_application_profiles(self) -> bool:
        """Whether the profiles are an application's own hashes, which may hold secrets, and not ranktop's."""
        return not self.profiles.startswith(checks.RESERVED)

    @property
    def index_definition(self) -> object:
        """The rules that the index depends on, among those that may change while the board holds scores."""
        # The mode decides whether a tie-break that was never given is 0 or ranks last.
        return self.ties, self.tiebreaks, bool(self.tiebreaks) and self.mode == "add"

    def within_cohort_step(self, count: int) -> int:
        """`count`, or fewer if that many cohorts would take a script too long to rank."""
        return min(count, max(2, COHORT_ROWS_IN_A_STEP // self.cohort // 2 * 2)) if self.cohort else count

    def schedule(self) -> Schedule | None:
        return None if self.every is None else seasons.schedule(self.every, self.tz, self.origin)

    def season_at(self, now: float) -> Season | None:
        """The season at the time `now`. A board that has ended stays in its last season."""
        schedule = self.schedule()
        last = (round(self.ends.timestamp() * 1000) - 1) / 1000 if self.ends else now
        return schedule.at(min(now, last)) if schedule else None

    def shift(self, start: Season, steps: int) -> Season:
        """The season `steps` seasons after `start`, or before it if `steps` is negative."""
        return _shift(self, start, steps)


DEFAULTS = Rules()
SETTABLE = {rule.name for rule in fields(Rules)} - {
    *("origin", "index_slot", "frozen", "freeze_at", "head_to_head"),
    *("finished", "notes", "round_names", "tables"),
}


def checked_mode(mode: Mode | None) -> Mode | None:
    return None if mode is None else checks.choice(mode, "mode", CHOICES["mode"])


# A long walk through a cron schedule takes a while, and clients keep asking for the same one.
@lru_cache(maxsize=256)
def _shift(rules: Rules, start: Season, steps: int) -> Season:
    schedule = rules.schedule()
    try:
        found = schedule.shift(start, steps) if schedule else None
    except (OverflowError, ValueError, StopIteration):
        found = None
    if found is None or abs(found.start - start.start) > 2 * seasons.MAX_SECONDS:
        raise InvalidInputError(f"{abs(steps):,} such seasons span more than 200 years")
    return found
