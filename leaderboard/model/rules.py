"""A board's rules, and how they may change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime, timedelta, timezone
from enum import Enum
from functools import lru_cache
from typing import Any, Final, Literal, get_args
from zoneinfo import ZoneInfo

from leaderboard.model import checks, rule_checks, seasons, times, values
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.rule_checks import HALL as HALL
from leaderboard.model.rule_checks import MAX_COHORT as MAX_COHORT
from leaderboard.model.rule_checks import MAX_ROUNDS as MAX_ROUNDS
from leaderboard.model.seasons import Schedule, Season
from leaderboard.model.values import Tiebreak

Order = Literal["desc", "asc"]
Mode = Literal["add", "set", "best"]
Ties = Literal["shared", "dense", "first"]
Display = Literal["number", "time"]
ViewDisplay = Literal["number", "time", "date"]
HallRule = Literal["sum", "best"]
Missing = Literal["skip", "keep"]
Aggregate = Literal["sum", "min", "max"]
Rounds = Literal["all"] | int
History = str | int
"""Which submissions are kept: "all", so many, or those of a length such as "30d"."""

CHOICES: dict[str, tuple[str, ...]] = {
    "order": get_args(Order),
    "mode": get_args(Mode),
    "ties": get_args(Ties),
    "display": get_args(Display),
    "hall": get_args(HallRule),
}
# These decide which keys hold the scores and what the stored ones mean.
_STRUCTURE = ("every", "tz", "leagues", "hall", "weights", "rounds", "matches", "span")
COHORT_ROWS_IN_A_STEP = 3000
"""About as many players as a script ranks in a few milliseconds."""
_FORMAT_2 = {"format": 2}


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
    """Which of two keys holds the index of sort keys. A conversion builds the next one in the other."""
    history: History | None = field(default=None, metadata=_FORMAT_2)
    span: int | None = field(default=None, metadata=_FORMAT_2)
    ends: datetime | None = field(default=None, metadata=_FORMAT_2)
    frozen: bool = field(default=False, metadata=_FORMAT_2)
    """Whether every new score is held. `freeze` sets this or the next, and `create` cannot."""
    freeze_at: datetime | None = field(default=None, metadata=_FORMAT_2)
    """Scores from this time on are held."""
    title: str | None = field(default=None, metadata=_FORMAT_2)
    cohort: int | None = field(default=None, metadata=_FORMAT_2)

    @property
    def values(self) -> tuple[str, ...]:
        """The names of the values, in the order of their columns."""
        return values.names(self.tiebreak, self.show, bool(self.matches))

    @property
    def tiebreaks(self) -> tuple[Tiebreak, ...]:
        """The values that decide equal scores, in turn."""
        return values.tiebreaks(self.tiebreak, bool(self.matches))

    @property
    def has_records(self) -> bool:
        """Whether the board keeps more than a score for each player."""
        return bool(self.tiebreak or self.show or self.rounds or self.matches or self.data)

    @property
    def folds_in_python(self) -> bool:
        """Whether scoring/folding.py works out each new record, to be swapped in. Lua folds only running totals."""
        return bool(self.rounds)

    @property
    def has_sort_keys(self) -> bool:
        """Whether the order depends on more than the scores and the tie rule."""
        return bool(self.tiebreak or self.matches or (self.rounds and self.order == "asc"))

    @property
    def has_index(self) -> bool:
        return self.ties != "shared" or self.has_sort_keys

    @property
    def history_count(self) -> int | None:
        """How many submissions each log keeps, if that is what bounds it."""
        return self.history if isinstance(self.history, int) else None

    @property
    def history_age(self) -> float | None:
        """For how many seconds submissions are kept, if that is what bounds the history."""
        return seasons.parse_length(self.history) if isinstance(self.history, str) and self.history != "all" else None

    @property
    def has_freeze(self) -> bool:
        """Whether the board is frozen, or is going to be."""
        return self.frozen or self.freeze_at is not None

    def is_frozen(self, now: float) -> bool:
        return self.frozen or (self.freeze_at is not None and self.freeze_at.timestamp() <= now)

    def with_freeze(self, start: datetime | None) -> "Rules":
        """These rules with a freeze from `start`, or of every score."""
        rules = replace(self, frozen=start is None, freeze_at=start)
        rule_checks.check_freeze(rules)
        return rules

    @property
    def has_application_profiles(self) -> bool:
        """Whether the profiles are an application's own hashes, which may hold secrets, and not ranktop's."""
        return not self.profiles.startswith(checks.RESERVED)

    @property
    def index_definition(self) -> object:
        """All that the contents of the index depend on and that can change under scores."""
        # The mode decides whether a tie-break that was never given is 0 or ranks last.
        return self.ties, self.tiebreaks, bool(self.tiebreaks) and self.mode == "add"

    def within_cohort_step(self, count: int) -> int:
        """`count`, or fewer if that many cohorts would take a script too long to rank."""
        return min(count, max(2, COHORT_ROWS_IN_A_STEP // self.cohort // 2 * 2)) if self.cohort else count

    def schedule(self) -> Schedule | None:
        return None if self.every is None else seasons.schedule(self.every, self.tz, self.origin)

    def shift(self, start: Season, steps: int) -> Season:
        """The season so many after `start`, or before it."""
        return _shift(self, start, steps)

    def changed(self, changes: Mapping[str, object], now_ms: int) -> "Rules":
        """These rules with some of them changed, and checked as a whole. None restores a rule's default."""
        if unknown := changes.keys() - SETTABLE:
            raise InvalidInputError(f"there is no rule named {min(unknown)!r}")
        stated: dict[str, Any] = {
            rule: getattr(DEFAULTS, rule) if value is None else value
            for rule, value in changes.items()
            if value is not UNCHANGED
        }
        stated["leagues"] = rule_checks.leagues(stated.get("leagues", self.leagues))
        kept = {
            name: weight for name, weight in zip(self.leagues, self.weights, strict=False) if name in stated["leagues"]
        }
        stated["weights"] = rule_checks.weights(stated.get("weights", kept), stated["leagues"])
        for rule in stated.keys() & {"tiebreak", "show"}:
            stated[rule] = values.checked_rule(stated[rule], rule)
        if "matches" in stated:
            stated["matches"] = rule_checks.match_points(stated["matches"])
        if isinstance(stated.get("tz"), ZoneInfo | timezone):
            stated["tz"] = str(stated["tz"])
        if isinstance(stated.get("every"), timedelta):
            stated["every"] = self._every(stated["every"])
        if isinstance(stated.get("history"), timedelta):
            stated["history"] = seasons.format_length(stated["history"])
        if stated.get("ends") is not None:
            stated["ends"] = times.resolve(stated["ends"], now_ms, stated.get("tz", self.tz), "end")
        if stated.get("every", self.every) != self.every:
            stated["origin"] = now_ms if stated["every"] else 0
        rules = replace(self, **stated)
        is_new_game = rules.leagues and not self.leagues
        if is_new_game and changes.get("hall") in (None, UNCHANGED) and (rules.mode == "set" or rules.order == "asc"):
            # Two ratings or two lap times, from a player who has changed leagues, must not be added up.
            rules = replace(rules, hall="best")
        for rule, choices in CHOICES.items():
            checks.choice(getattr(rules, rule), rule, choices)
        rule_checks.check(rules)
        if not (self.has_sort_keys and rules.has_sort_keys):
            rules = replace(rules, index_slot=0)
        elif rules.index_definition != self.index_definition:
            rules = replace(rules, index_slot=1 - self.index_slot)
        # The first release allowed these two. They are refused only when new, so that its boards can still be changed.
        if rules.tz != self.tz:
            seasons.check_zone_name(rules.tz)
        if rules.cap and rules.mode == "add" and not (self.cap and self.mode == "add"):
            raise InvalidInputError(
                "cap needs mode 'best' or 'set': under 'add', a player who is off the board would lose their total"
            )
        if rules.keep and (schedule := rules.schedule()):
            for steps in (rules.keep, -rules.keep):
                rules.shift(schedule.at(now_ms / 1000), steps)
        return rules

    def fixed_by_scores(self, new: "Rules") -> str | None:
        """The first rule that differs in `new` and cannot change under existing scores."""
        holds_order = self.leagues or self.ties == "first" or self.rounds or self.has_sort_keys
        fixed = (*_STRUCTURE, "order") if holds_order else _STRUCTURE
        if bool(self.cohort) != bool(new.cohort):
            return "cohort"
        if isinstance(self.rounds, int):
            # Tie-breaks have chosen among equal rounds already. One that no round has yet would have chosen none.
            if tuple(each for each in new.tiebreaks if each.name in self.values) != self.tiebreaks:
                return "tiebreak"
            if self.tiebreaks and (self.mode == "add") != (new.mode == "add"):
                return "mode"
        if self.leagues and tuple(name for name in new.leagues if name in self.leagues) == self.leagues:
            # Leagues may be added anywhere, with weights of their own.
            weights = dict(zip(new.leagues, new.weights, strict=False))
            kept = rule_checks.weights([weights.get(name, 1) for name in self.leagues], self.leagues)
            new = replace(new, leagues=self.leagues, weights=kept)
        differing = (rule.name for rule in fields(self) if getattr(self, rule.name) != getattr(new, rule.name))
        # Values can be added, and can start or stop breaking ties. But what is stored must not be lost.
        lost = "values" if set(self.values) - set(new.values) else "data" if self.data and not new.has_records else None
        return next((rule for rule in differing if rule in fixed), lost)

    def _every(self, length: timedelta) -> str:
        """The same length keeps its present spelling, because a new one would start the schedule afresh."""
        text = seasons.format_length(length)
        if self.every and seasons.is_length(self.every):
            present = seasons.format_length(timedelta(seconds=seasons.parse_length(self.every)))
            return self.every if present == text else text
        return text


DEFAULTS = Rules()
SETTABLE = {rule.name for rule in fields(Rules)} - {"origin", "index_slot", "frozen", "freeze_at"}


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
