"""Every key that a board keeps, named in a way that holds under any board's name and on any server."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from leaderboard.model import patterns
from leaderboard.model.checks import encode
from leaderboard.storage import keys
from leaderboard.storage.layout import ALL_KINDS, Layout

SCORES, STAGED = "scores", "staging"
_OF_THE_BOARD = (
    "bans",
    "seasons",
    "calendar",
    "members",
    "moves",
    "pending",
    "stayed",
    "claims",
    "claimed",
    "ids",
    "ids-old",
)
_OF_A_SEASON = ("deadline", "parked", "arrivals", "moved")
_NOT_HASHES = {
    "zset": (SCORES, "seasons", "claimed", "dense", "first", "order-0", "order-1", "distinct-0", "distinct-1"),
    "set": ("bans", "log-void", "replaced"),
    "stream": ("log",),
    "string": ("deadline", "held-rounds"),
}
_TYPES = {kind: name for name, kinds in _NOT_HASHES.items() for kind in kinds}


class Slot(NamedTuple):
    kind: str
    league: str | None = None
    season: str | None = None

    @property
    def type(self) -> str:
        return _TYPES.get(self.kind, "hash")

    def key(self, owner: str) -> bytes:
        if self.kind == SCORES:
            return encode(keys.standings(owner, self.league, self.season))
        return encode(keys.metadata(owner, self.kind, self.league, self.season))


def slots(layout: Layout, labels: Iterable[str | None], *, unused_too: bool = False) -> Iterator[Slot]:
    """The keys that the board may have in these seasons, without locks and writers' records."""
    yield from map(Slot, _OF_THE_BOARD)
    kinds = SCORES, *(ALL_KINDS if unused_too else layout.side_kinds.values())
    for label in labels:
        yield from (Slot(kind, league, label) for league in layout.standings for kind in kinds)
        yield from (Slot(kind, None, label) for kind in _OF_A_SEASON)


def is_label(layout: Layout, label: str | None) -> bool:
    schedule = layout.rules.schedule()
    return label is None if schedule is None else label is not None and schedule.labelled(label) is not None


def pattern(owner: str) -> str:
    """Matches the keys of every season and the board's own profiles, and perhaps some others."""
    return f"*{patterns.literal(keys.prefix(owner))}[/:]*"


def label_in(owner: str, key: str) -> str | None:
    """The part of the key where a season's label would be, or None if the key is not the board's."""
    if parts := keys.parse_standings(key):
        return parts[2] if parts[0] == owner else None
    found = parse(key)
    return found[1].season if found and found[0] == owner else None


def parse(key: str) -> tuple[str, Slot] | None:
    """The owner and the slot of a metadata key. For a profile or a staged key, `season` is the rest of its name."""
    if not (found := keys.parse_metadata(key)):
        return None
    owner, kind, league, rest = found
    return owner, Slot(kind, league, rest)
