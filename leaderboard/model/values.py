"""The numbers that a board keeps beside the score: their names, and which of them break ties."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from leaderboard.model import checks
from leaderboard.model.errors import InvalidInputError

MAX_VALUES = 16
MATCH_VALUES = ("played", "won", "drawn", "lost", "for", "against", "difference")
MATCH_TIEBREAK = ("difference", "for")
HEAD_TO_HEAD = "head-to-head"
ATTEMPTS, MEMBERS = "attempts", "members"
"""Each of these two rules keeps its count in a value of its own name."""
PLACE_COLUMNS = ("rank", "player", "score")
"""The first columns of all standings."""
RESERVED = (*PLACE_COLUMNS, "username", "data", "counted")
"""The columns of an export that are not values. No value may have one of these names."""


class Tiebreak(NamedTuple):
    name: str
    lowest_wins: bool


ORDER = Tiebreak(":", lowest_wins=True)
"""A hidden value that orders equal scores as Python has ranked them. No other value's name has a colon."""


def parse(rule: str) -> Tiebreak:
    """One item of the rule `tiebreak`, as it is stored."""
    return Tiebreak(rule.removesuffix(":asc"), rule.endswith(":asc"))


@lru_cache(maxsize=1024)
def tiebreaks(tiebreak: tuple[str, ...], has_matches: bool) -> tuple[Tiebreak, ...]:
    return tuple(map(parse, tiebreak or MATCH_TIEBREAK * has_matches))


@lru_cache(maxsize=1024)
def names(tiebreak: tuple[str, ...], show: tuple[str, ...], has_matches: bool) -> tuple[str, ...]:
    """Every value of a board, in the order of its columns."""
    return tuple(dict.fromkeys((*MATCH_VALUES * has_matches, *(parse(rule).name for rule in tiebreak), *show)))


def checked_rule(given: object, rule: str) -> tuple[str, ...]:
    """The rule `tiebreak` or `show`, as it is stored."""
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) > MAX_VALUES:
        raise InvalidInputError(f"{rule} must be a list of at most {MAX_VALUES} names")
    items = tuple(checks.new_id(item, "a value's name") for item in given)
    if rule == "tiebreak":
        items = tuple(item.removesuffix(":desc") for item in items)
    found = [parse(item).name if rule == "tiebreak" else item for item in items]
    for name in found:
        if not name or ":" in name:
            direction = "; only :asc or :desc may follow it" * (rule == "tiebreak")
            raise InvalidInputError(f"{name!r} in {rule} is not a name without a colon{direction}")
        if name in RESERVED:
            raise InvalidInputError(f"a value cannot be called {name!r}, which is a column of the standings already")
        if found.count(name) > 1:
            raise InvalidInputError(f"{rule} has {name!r} twice")
    return items
