"""Which keys a board uses in one season."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from leaderboard.model import events
from leaderboard.model.checks import encode
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.rules import DEFAULTS, HALL, Rules
from leaderboard.model.seasons import Repeating, Season
from leaderboard.model.views import NameSource, ViewOptions
from leaderboard.storage import formats, keys

LONGEST_STEP_BACK = 86_400
"""In seconds. A season stays closed when the clock steps back this far. After a longer step, it opens again."""
INDEX_KINDS = ("dense", "dense-notes", "first", "first-notes", "order-0", "order-1", "distinct-0", "distinct-1")
RECORD_KINDS = ("records", "rounds", "round-details", "team-members")
LOG_KEYS = {
    "LOG": "log",
    "LATEST": "log-latest",
    "BASES": "log-bases",
    "VOIDED": "log-void",
    "LOG_METADATA": "log-notes",
}
HELD_KEYS = {"HELD": "held", "WAITING": "waiting", "HELD_ROUNDS": "held-rounds"}
LOG_KINDS = tuple(LOG_KEYS.values())
ALL_KINDS = (*INDEX_KINDS, *RECORD_KINDS, *LOG_KINDS, *HELD_KEYS.values(), "cohorts")
"""Every side key that a sorted set can have."""


@dataclass(frozen=True)
class Layout:
    """What a client believes about a board. Every script checks that it still holds."""

    owner: str
    """The name that the rules are stored under: the game's for a league or hall, else the board's."""
    db: int
    stored_rules: str = ""
    """The rules as Redis holds them; empty if it holds none."""
    rules: Rules = DEFAULTS
    located_at: int = 0
    """The server's time, in Unix milliseconds, when the rules were read."""
    league: str | None = None
    """The league or hall that the caller named, if any."""
    season: Season | None = None
    current: Season | None = None
    chosen_by_label: bool = False
    """Whether `season` stays the same when the next one begins."""
    must_hold_scores: bool = False
    """Set where the name is ambiguous, and only its scores show it to be a board of its own."""
    latest_season: str = ""
    """The label of the latest season that any write had seen."""
    unstored: Literal["vanished", "declared"] | None = None
    """Where `rules` come from if Redis holds none. The next write stores them."""
    retirement_due: bool = False
    """Whether some season lacks the TTL that `keep` asks for."""
    shows_unkept: bool = False
    """Unless this is set, a season beyond `keep` is given empty keys, since its real keys may not have expired yet."""
    ignores_index: bool = False
    """Makes reads use the sorted set alone, where the index is out of step."""
    staged: frozenset[str | None] = frozenset()
    """The sorted sets, by league, for which a copy that is being built aside stands in."""
    staging: str = ""
    """A token in the keys of those copies, which tells them from the copies of another client."""
    cohort: int | None = None
    """The cohort of `league` that the caller named, if any."""
    names: NameSource | None = None
    """In a view, the only field that is read of any profile."""
    bound_scripts: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """The cache of `binding.bind`."""

    @staticmethod
    def of(
        owner: str, db: int, stored_rules: str, now_ms: int, latest_season: str = "", reached: float = 0
    ) -> "Layout":
        """A whole board or game, in the season that `now_ms` falls in.

        If the clock has stepped back, it stays in `latest_season`, or in the season at the Unix time `reached`.
        """
        rules = formats.load_rules(stored_rules, owner)
        schedule = rules.schedule()
        season = None
        if schedule:
            now, latest = now_ms / 1000, schedule.labelled(latest_season)
            # A board that has ended stays in its last season.
            last = (round(rules.ends.timestamp() * 1000) - 1) / 1000 if rules.ends else now
            origin = (
                rules.origin / 1000
                if isinstance(schedule, Repeating) or not rules.ends
                else min(rules.origin / 1000, last)
            )
            times = min(now, last), reached, origin, latest.start if latest else 0
            season = schedule.at(max(time for time in times if time < now + LONGEST_STEP_BACK))
        return Layout(owner, db, stored_rules, rules, now_ms, None, season, season, latest_season=latest_season)

    def in_season(self, wanted: int | str) -> "Layout":
        """The same board in the season with a label, or so many seasons from the current one."""
        schedule = self.rules.schedule()
        if schedule is None or self.current is None:
            raise InvalidInputError(f"{self.owner!r} has no seasons")
        label = wanted if isinstance(wanted, str) else self.rules.shift(self.current, wanted).label
        season = schedule.labelled(label)
        if season is None:
            raise InvalidInputError(f"{self.owner!r} has no season {wanted!r}; the current one is {self.current.label}")
        return replace(self, season=season, chosen_by_label=isinstance(wanted, str))

    def viewed(self, view: ViewOptions) -> "Layout":
        """For reads only. An index has the board's own order, so the other order goes by the sorted set alone."""
        rules = view.applied_to(self.rules)
        if view.hides_application_profiles and rules.has_application_profiles:
            rules = replace(rules, profiles=keys.own_profiles(self.owner))
        return replace(self, rules=rules, ignores_index=view.reverses(self.rules), names=view.names)

    @property
    def label(self) -> str | None:
        return self.season.label if self.season else None

    @property
    def shows_hall(self) -> bool:
        return bool(self.rules.leagues) and self.league in (None, HALL)

    @property
    def has_own_profiles(self) -> bool:
        """Whether the profiles belong to this board or game alone, and so go with it."""
        return self.rules.profiles == keys.own_profiles(self.owner)

    @property
    def is_over(self) -> bool:
        return self.season is not None and self.current is not None and self.season.start < self.current.start

    @property
    def is_last_season(self) -> bool:
        """Whether the board ends before the current season does."""
        return bool(self.current and self.rules.ends and self.rules.ends.timestamp() <= self.current.end)

    @property
    def is_frozen(self) -> bool:
        """As of when the rules were read."""
        return self.rules.is_frozen((self.located_at + 1) / 1000)

    @cached_property
    def windows(self) -> tuple["Layout", ...]:
        """This season and, under `span`, the later ones that cover its period."""
        return (self, *self._neighbours(1))

    @cached_property
    def overlapping(self) -> tuple["Layout", ...]:
        """The `windows`, and then the earlier periods that this season covers, the latest first."""
        return (*self.windows, *self._neighbours(-1))

    def _neighbours(self, step: int) -> Iterator["Layout"]:
        season = self.season
        for _ in range((self.rules.span or 1) - 1):
            assert season
            season = self.rules.shift(season, step)
            yield replace(self, season=season, chosen_by_label=True)

    @property
    def log_count(self) -> int:
        """How many logs a replay in this season may depend on. A hall counts, though it has only bases."""
        return len(self.standings) + 2 * ((self.rules.span or 1) - 1)

    @property
    def kept_after(self) -> int | str:
        """Seasons that ended by this time, in Unix milliseconds, are beyond `keep`."""
        if self.rules.keep is None or self.current is None:
            return "-inf"
        return round(self.rules.shift(self.current, -self.rules.keep).start * 1000)

    @property
    def kept_until(self) -> float | None:
        """When this season passes `keep`, in Unix seconds."""
        keep = self.rules.keep
        if keep is None or self.season is None or (self.is_last_season and self.season == self.current):
            return None
        return self.rules.shift(self.season, keep).end

    @property
    def expires_at(self) -> float | None:
        """When this season's keys may go. A period's log is needed for as long as any window that covers it is kept."""
        if self.rules.keep is None or not (self.season and self.rules.span and self.rules.history):
            return self.kept_until
        return self.rules.shift(self.season, self.rules.keep + self.rules.span - 1).end

    @cached_property
    def is_kept(self) -> bool:
        return not (self.is_over and self.season and round(self.season.end * 1000) <= float(self.kept_after))

    @cached_property
    def standings(self) -> tuple[str | None, ...]:
        """The league of each sorted set, in the order that scripts number them. A board has one, with no league."""
        return (*self.rules.leagues, HALL) if self.rules.leagues else (None,)

    def board_name(self, league: str | None) -> str:
        return f"{self.owner}/{league}" if league else self.owner

    def channel(self, league: str | None) -> bytes:
        return encode(keys.channel(self.db, self.board_name(league)))

    def events(self, kind: str) -> dict[bytes, str]:
        """The message of an event for each channel of the board. A game's own name has a channel too."""
        return {
            self.channel(league): events.message(self.board_name(league), self.label, kind)
            for league in dict.fromkeys((*self.standings, None))
        }

    def scores_key(self, league: str | None) -> bytes:
        if league in self.staged:
            return self._staged_key("scores", league)
        return encode(keys.standings(self.owner, league, self._key_label))

    def board_key(self, kind: str) -> bytes:
        """A metadata key that all seasons share."""
        return encode(keys.metadata(self.owner, kind))

    def season_key(self, kind: str, league: str | None = None) -> bytes:
        """A metadata key of this season."""
        return encode(keys.metadata(self.owner, kind, league, self._key_label))

    def side_key(self, kind: str, league: str | None) -> bytes:
        """A key that describes one sorted set."""
        if self.rules.span and kind in LOG_KINDS:
            return encode(keys.metadata(self.owner, kind, league, self.label))
        return (self._staged_key if league in self.staged else self.season_key)(kind, league)

    @cached_property
    def side_kinds(self) -> dict[str, str]:
        """The kind of each side key that the board's sorted sets have, by the name that scripts know it under."""
        rules, kinds = self.rules, {}
        if rules.has_index:
            kinds["INDEX"] = f"order-{rules.index_slot}" if rules.has_sort_keys else rules.ties
        if rules.ties == "dense" and rules.has_sort_keys:
            kinds["DISTINCT"] = f"distinct-{rules.index_slot}"
        elif rules.ties != "shared":
            kinds["INDEX_METADATA"] = f"{rules.ties}-notes"
        if rules.has_records:
            kinds["RECORDS"] = "records"
        if rules.rounds:
            kinds |= {"ROUNDS": "rounds", "DETAILS": "round-details"}
        if rules.members:
            kinds["DETAILS"] = "team-members"
        if rules.cohort:
            kinds["COHORTS"] = "cohorts"
        return kinds | (LOG_KEYS if rules.history else {}) | (HELD_KEYS if rules.has_freeze else {})

    def unused_keys(self, kinds: tuple[str, ...]) -> list[bytes]:
        """The side keys of these kinds that the rules have no use for."""
        unused = [kind for kind in kinds if kind not in self.side_kinds.values()]
        return [self.side_key(kind, league) for league in self.standings for kind in unused]

    def newcomers_key(self) -> bytes:
        return self._staged_key("members", None)

    def staged_keys(self) -> list[bytes]:
        kinds = "scores", *self.side_kinds.values()
        return [self.newcomers_key(), *(self._staged_key(kind, league) for league in self.staged for kind in kinds)]

    def _staged_key(self, kind: str, league: str | None) -> bytes:
        return encode(keys.metadata(self.owner, f"staging:{self.staging}-{kind}", league))

    @property
    def _key_label(self) -> str | None:
        return self.label if self.is_kept or self.shows_unkept else "unkept"

    def profile_key(self, player: str) -> bytes:
        return encode(self.rules.profiles + player + (self.names.suffix if self.names else ""))

    def is_season(self, key: str) -> bool:
        """Whether `key` holds standings of this board in any season."""
        owner, league, label = keys.parse_standings(key) or (None, None, None)
        schedule = self.rules.schedule()
        own = owner == self.owner and league in self.standings
        return bool(own and schedule and label and schedule.labelled(label))
