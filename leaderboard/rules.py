"""A board's rules, what may change, and their stored form."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import lru_cache
from typing import Any, TypedDict

from leaderboard import checks, keys, season
from leaderboard.errors import InvalidInputError, LeaderboardError, NewerFormatError

FORMAT = 1
HALL = "hall"
MAX_LEAGUES = 64
CHOICES = {
    "order": ("desc", "asc"),
    "mode": ("add", "set", "best"),
    "ties": ("shared", "dense", "first"),
    "display": ("number", "time"),
    "hall": ("sum", "best"),
}
_COUNTS = {"keep": (0, 10_000), "cap": (1, 2**32), "promote": (1, 1000)}
# These decide which keys hold the scores and what the stored ones mean.
_STRUCTURE = ("every", "tz", "keep", "leagues", "promote", "hall", "weights")


class RuleChanges(TypedDict, total=False):
    """What `create` takes. A rule that is left out keeps its value, and None restores the default."""

    order: str | None
    mode: str | None
    ties: str | None
    display: str | None
    every: str | None
    tz: str | None
    keep: int | None
    profiles: str | None
    cap: int | None
    leagues: Sequence[str] | None
    promote: int | None
    hall: str | None
    weights: Sequence[float] | Mapping[str, float] | None
    simulated: bool


@dataclass(frozen=True, slots=True)
class Rules:
    order: str = "desc"
    mode: str = "add"
    ties: str = "shared"
    display: str = "number"
    every: str | None = None
    tz: str = "UTC"
    keep: int | None = None
    profiles: str = keys.PROFILES
    cap: int | None = None
    leagues: tuple[str, ...] = ()
    promote: int | None = None
    hall: str = "sum"
    weights: tuple[float, ...] = ()
    simulated: bool = False
    """Whether the simulator made the board, and so may write to it unasked."""
    origin: int = 0
    """When the schedule began, in Unix milliseconds."""

    def schedule(self) -> season.Schedule | None:
        return None if self.every is None else season.schedule(self.every, self.tz, self.origin)

    def shift(self, start: season.Season, steps: int) -> season.Season:
        """The season so many after `start`, or before it."""
        return _shift(self, start, steps)

    def dump(self) -> str:
        """The stored form: the format's version, and each rule that is not at its default."""
        stated = {name: value for name, value in asdict(self).items() if value != getattr(DEFAULTS, name)}
        return json.dumps({"format": FORMAT, **stated}, separators=(",", ":"))

    @staticmethod
    def load(text: str, name: str) -> "Rules":
        if not text:
            return DEFAULTS
        try:
            stored = json.loads(text)
            if (version := stored.pop("format")) > FORMAT:
                raise NewerFormatError(
                    f"{name!r} is stored in format {version} and this ranktop reads {FORMAT}; upgrade ranktop"
                )
            return Rules(**stored | {rule: tuple(stored.get(rule, ())) for rule in ("leagues", "weights")})
        except (ValueError, KeyError, TypeError, AttributeError):
            raise LeaderboardError(f"the rules of {name!r} in {keys.side(name, 'rules')!r} are damaged") from None

    def changed(self, changes: RuleChanges, now_ms: int) -> "Rules":
        stated: dict[str, Any] = dict(changes)
        if unknown := stated.keys() - RuleChanges.__annotations__.keys():
            raise InvalidInputError(f"there is no rule named {min(unknown)!r}")
        stated = {rule: getattr(DEFAULTS, rule) if value is None else value for rule, value in stated.items()}
        stated["leagues"] = _leagues(stated.get("leagues", self.leagues))
        kept = {
            name: weight for name, weight in zip(self.leagues, self.weights, strict=False) if name in stated["leagues"]
        }
        stated["weights"] = _weights(stated.get("weights", kept), stated["leagues"])
        if stated.get("every", self.every) != self.every:
            stated["origin"] = now_ms if stated["every"] else 0
        rules = replace(self, **stated)
        rules._check()
        if rules.keep and (schedule := rules.schedule()):
            for steps in (rules.keep, -rules.keep):
                rules.shift(schedule.at(now_ms / 1000), steps)
        return rules

    def fixed_by_scores(self, new: "Rules") -> str | None:
        """The first rule that differs in `new` and cannot change under existing scores."""
        fixed = (*_STRUCTURE, "order") if self.leagues or self.ties == "first" else _STRUCTURE
        differing = (field.name for field in fields(self) if getattr(self, field.name) != getattr(new, field.name))
        return next((rule for rule in differing if rule in fixed), None)

    def _check(self) -> None:
        for rule, choices in CHOICES.items():
            checks.choice(getattr(self, rule), rule, choices)
        for rule, (least, most) in _COUNTS.items():
            if getattr(self, rule) is not None:
                checks.whole(getattr(self, rule), rule, least, most)
        for rule in ("profiles", "tz", "every"):
            value = getattr(self, rule)
            if value is not None and not (isinstance(value, str) and 0 < len(value) <= 1024):
                raise InvalidInputError(f"{rule} must be text of 1 to 1,024 characters")
        season.time_zone(self.tz)
        if self.schedule() is None and (self.keep is not None or self.promote):
            raise InvalidInputError("keep and promote need seasons; set every as well")
        if self.promote and len(self.leagues) < 2:
            raise InvalidInputError("promote needs at least two leagues")
        if self.cap and self.leagues:
            raise InvalidInputError("a game cannot have a cap")


DEFAULTS = Rules()


# A long walk through a cron schedule takes a while, and clients keep asking for the same.
@lru_cache(maxsize=256)
def _shift(rules: Rules, start: season.Season, steps: int) -> season.Season:
    schedule = rules.schedule()
    try:
        found = schedule.shift(start, steps) if schedule else None
    except (OverflowError, ValueError, StopIteration):
        found = None
    if found is None or abs(found.start - start.start) > 2 * season.MAX_SECONDS:
        raise InvalidInputError(f"{abs(steps):,} such seasons span more than 200 years")
    return found


def _leagues(given: object) -> tuple[str, ...]:
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) > MAX_LEAGUES:
        raise InvalidInputError(f"leagues must be a list of at most {MAX_LEAGUES} names")
    names = tuple(checks.new_id(name, "a league's name") for name in given)
    if len(set(names)) < len(names) or HALL in names or any("/" in name or ":" in name for name in names):
        raise InvalidInputError(f"leagues need different names, without / or :, and none may be {HALL!r}")
    return names


def _weights(given: object, leagues: tuple[str, ...]) -> tuple[float, ...]:
    if isinstance(given, Mapping) and given.keys() <= set(leagues):
        given = [given.get(league, 1) for league in leagues]
    if not isinstance(given, Sequence) or len(given) not in (0, len(leagues)):
        raise InvalidInputError("weights must give one number for each league")
    weights = tuple(checks.score(weight, "a weight") for weight in given)
    return weights if set(weights) - {1} else ()
