"""A board's log of submissions, as scripts return it. lua/history/log_entries.lua has its stored form."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from sys import intern
from typing import Any, NamedTuple

from leaderboard.model import times
from leaderboard.model.checks import encode
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.packing import LIST_OF_FOUR, pack, unpack
from leaderboard.model.results import NOTHING, Result, Submission, unfrozen
from leaderboard.model.rules import MEMBER_MARK, Rules

BASE, REMOVE = "base", "remove"
"""The modes of a player's starting point in a replay, and of their removal."""
LEAVE = "leave"
"""The mode that takes a member, with the score in `amount`, out of a team."""
TOGETHER = "together"
"""The detail that says how many entries one `update` wrote. Each of those entries has it."""
_MOMENT = re.compile("[0-9a-f]{12,13}")
_UnfrozenSubmission = unfrozen(Submission)


class Logged(NamedTuple):
    """An entry of a log. Entries sort in the order in which they count. Times are Unix microseconds."""

    at: int
    moment: int
    """When the server took the entry. It is unique within the log."""
    log: int
    """The log's number in the script that read it."""
    player: str
    amount: float
    mode: str
    details: Any
    """A mapping, or False. A base has its Record here, or None."""
    score: Any = False
    """The player's score after the entry. A base has its stamp here."""
    back: int = 0
    """How long before this entry the player's previous one came, or 0 if there is none."""
    into_write: int = 0
    """How long before this entry its write began."""
    void: int = 0

    @property
    def place(self) -> tuple[int, int]:
        """The sort key of the order in which entries count."""
        return self.at, self.moment

    @property
    def previous(self) -> int:
        """The moment of the player's entry before this one, or 0."""
        return self.back and self.moment - self.back

    @property
    def write(self) -> int:
        """When the entry's write began, which is the same for all the entries of one batch or match."""
        return self.moment - self.into_write

    @property
    def stamp(self) -> str | bool:
        """Under `first`, the sort key among equal scores of a player who reached their score with this entry."""
        if self.mode == BASE:
            return self.score or False
        return f"{self.at + self.detail('after', 0):014x}"

    def detail(self, name: str, default: Any = None) -> Any:
        return self.details.get(name, default) if self.details else default


def entries_in(packed: Sequence[Any], log: int) -> list[Logged]:
    """`packed` comes from lua/scripts/read_history.lua."""
    ids, values, void = packed
    entries, moments = [], map(int, ids.split("-0")[:-1])
    for moment, fields, is_void in zip(moments, unpack(encode(values)), void or repeat(0), strict=False):
        player, amount, score, mode, back, into_write, details = fields
        at = details.get("at", moment) if details else moment
        entry = at, moment, log, player, amount, intern(mode), details, score, back, into_write, is_void
        # As Logged._make does, without a call of Python code for each entry.
        entries.append(tuple.__new__(Logged, entry))
    return entries


def stream_id(moment: int) -> str:
    return f"{moment}-0"


def moment_of(stream_id: str) -> int:
    return int(stream_id[:-2])


class Base(NamedTuple):
    """A player's record after their entries up to some point. A replay starts from it."""

    at: int
    moment: int
    stamp: str | bool
    record: Any
    """As `records.to_kept` gives it."""

    @property
    def place(self) -> tuple[int, int]:
        """The place of the last entry that the record includes."""
        return self.at, self.moment

    @staticmethod
    def of(packed: str) -> "Base":
        return Base(*unpack(LIST_OF_FOUR + encode(packed)))

    def packed(self) -> bytes:
        return pack(list(self)).removeprefix(LIST_OF_FOUR)


class Secret(NamedTuple):
    """Which of a player's entries a freeze holds: those that came `since` a moment, or are `dated_from` a time."""

    since: int
    dated_from: int | None

    def covers(self, entry: Logged) -> bool:
        return entry.mode != REMOVE and (entry.moment >= self.since or entry.at >= (self.dated_from or entry.at + 1))

    def applied_to(self, entry: Logged, found: Submission, *, unfrozen: bool) -> Submission:
        found = replace(found, held=self.covers(entry))
        if found.held and not unfrozen:
            return replace(found, amount=None, score=None, values=NOTHING, data=NOTHING)
        # A backdated entry's score may include entries that arrived before it, and that a freeze has since taken off.
        may_tell = self.dated_from and entry.moment >= self.dated_from
        return replace(found, score=None) if may_tell and not unfrozen else found


@dataclass(slots=True)
class LogState:
    """What lua/scripts/read_history.lua knows of one log. The mappings have only the players asked about."""

    length: int
    begins: int
    """Standings before this time cannot be worked out."""
    floor: int
    """Nothing before this time counts in the set, because the set was reset or replaced then."""
    replaced: int
    """The moment of the replacement, if that overwrote anything."""
    trimmed_write: int
    """The start of the latest write that has lost an entry to a trim."""
    swept: bool
    """Whether past seasons' logs that were too old to keep have been dropped since this season began."""
    kept_from: int
    """Entries before this moment are beyond the rule `history`, and only wait for a trim."""
    latest: dict[str, int]
    """The moment of each player's last entry."""
    bases: dict[str, Base]
    late: dict[str, int]
    """The time of each player's earliest late entry: one that arrived after an entry with a later time."""
    secrets: dict[str, Secret]
    edition: object = None
    """Changes when entries are rewritten or deleted. It and the two counts are read only with the players' versions."""
    void_count: int = 0
    player_count: int = 0

    @classmethod
    def of(cls, reply: Mapping[str, Any], players: Sequence[str], oldest: int) -> "LogState":
        """`oldest` is the moment before which entries are too old to be kept."""

        def found(field: str) -> list[tuple[str, Any]]:
            return [(player, each) for player, each in zip(players, reply[field], strict=True) if each]

        return cls(
            reply["length"],
            begins=int(reply["begins"] or 0),
            floor=int(reply["floor"] or 0),
            replaced=int(reply["replaced"] or 0),
            trimmed_write=int(reply["trimmed"] or 0),
            swept=bool(reply["swept"]),
            kept_from=max(oldest, moment_of(reply["kept_from"]) if reply["kept_from"] else 0),
            latest=dict(found("latest")),
            bases={player: Base.of(each) for player, each in found("bases")},
            late={player: int(each) for player, each in found("late")},
            secrets={player: Secret(each["since"], each.get("from")) for player, each in found("secrets")},
            **{name: reply[name] for name in ("edition", "void_count", "player_count") if name in reply},
        )

    def add_players(self, other: "LogState") -> None:
        self.begins, self.kept_from = other.begins, other.kept_from
        self.latest |= other.latest
        self.bases |= other.bases
        self.late |= other.late
        self.secrets |= other.secrets


class Address(NamedTuple):
    """Where a submission is. As text, this is its id."""

    season: str | None
    league: str | None
    moment: int

    def __str__(self) -> str:
        return f"{id_start(self.season, self.league)}{self.moment:x}"


def id_start(season: str | None, league: str | None) -> str:
    return (f"{season}/" if season else "") + (f"{league}/" if league else "")


def parse_id(given: object, rules: Rules) -> Address:
    text = given.id if isinstance(given, Submission) else given.submission if isinstance(given, Result) else given
    *place, moment = text.split("/") if isinstance(text, str) else [""]
    if len(place) == bool(rules.every) + bool(rules.leagues) and _MOMENT.fullmatch(moment):
        league = place[-1] if rules.leagues else None
        if league is None or league in rules.leagues:
            return Address(place[0] if rules.every else None, league, int(moment, 16))
    raise InvalidInputError(f"{text!r:.80} is not the id of a submission to this board; its history lists them")


def submission(entry: Logged, season: str | None, league: str | None) -> Submission:
    found, details = _UnfrozenSubmission(), entry.details or NOTHING
    found.id = f"{id_start(season, league)}{entry.moment:x}"
    found.received = times.from_microseconds(entry.moment)
    found.at = found.received if entry.at == entry.moment else times.from_microseconds(entry.at)
    found.player, found.opponent = entry.player, details.get("opponent")
    found.member = (member := details.get("member")) and member.removeprefix(MEMBER_MARK)
    found.amount = float(entry.amount)
    found.score = None if entry.score is False else float(entry.score)
    found.void, found.held = bool(entry.void), False
    found.mode = entry.mode
    found.values = details.get("values") or NOTHING
    found.round = details.get("round") or None
    found.data = json.loads(details["data"]) if details.get("data") else NOTHING
    found.league, found.season = league, season
    found.change = float(details["change"]) if "change" in details else None
    found.__class__ = Submission
    return found  # type: ignore[no-any-return]
