"""Which keys a board uses in one season."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from leaderboard.model import events
from leaderboard.model.checks import encode
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.rules import DEFAULTS, HALL, Rules
from leaderboard.model.seasons import Season
from leaderboard.storage import formats, keys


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
    bound_scripts: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """The cache of `binding.bind`."""

    @staticmethod
    def of(owner: str, db: int, stored_rules: str, now_ms: int) -> "Layout":
        """A whole board or game, in the season that `now_ms` falls in."""
        rules = formats.load_rules(stored_rules, owner)
        schedule = rules.schedule()
        season = schedule.at(now_ms / 1000) if schedule else None
        return Layout(owner, db, stored_rules, rules, now_ms, season=season, current=season)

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

    @property
    def label(self) -> str | None:
        return self.season.label if self.season else None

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
        return encode(keys.standings(self.owner, league, self.label))

    def board_key(self, kind: str) -> bytes:
        """A metadata key that all seasons share."""
        return encode(keys.metadata(self.owner, kind))

    def season_key(self, kind: str, league: str | None = None) -> bytes:
        """A metadata key of this season."""
        return encode(keys.metadata(self.owner, kind, league, self.label))

    def index_key(self, league: str | None) -> bytes:
        return self.season_key(self.rules.ties, league)

    def index_metadata_key(self, league: str | None) -> bytes:
        return self.season_key(f"{self.rules.ties}-notes", league)

    def id_keys(self) -> tuple[bytes, bytes]:
        """The current and the old generation of callers' ids."""
        return self.board_key("ids"), self.board_key("ids-old")

    def profile_key(self, player: str) -> bytes:
        return encode(self.rules.profiles + player)

    def is_other_season(self, key: str) -> bool:
        """Whether `key` holds standings of this board in another season."""
        owner, league, label = keys.parse_standings(key) or (None, None, None)
        schedule = self.rules.schedule()
        own = owner == self.owner and league in self.standings
        return bool(own and schedule and label and label != self.label and schedule.labelled(label))
