"""The names of a board's keys and channels. docs/storage.md lists them."""

import re
from urllib.parse import quote, unquote

OWNER_PATTERN = "ranktop:{*s"
"""Matches the keys that show a board to exist even while it has no scores: its rules and its bans."""

TEST_CLOCK_OFFSET = "ranktop:test-clock"
"""How many milliseconds a test clock is ahead of the server's. lua/base/test_clock.lua reads it."""
_METADATA = re.compile(r"ranktop:(\{[^}]*\}[^/:]*)(?:/([^/:]+))?:([^:]+)(?::(.*))?", re.DOTALL)
_COHORT = re.compile(r"(.+)/([^/]+)/([1-9][0-9]{0,8})", re.DOTALL)
_STANDINGS = re.compile(r"(\{[^}]*\}[^/:]*)(?:/([^/:]+))?(?::(.+))?", re.DOTALL)


def hash_tag(name: str) -> str | None:
    """What to put in braces to land in the cluster slot of the key `name`, if anything does."""
    if "}" not in name:
        return name
    tag, closed, _ = name.partition("{")[2].partition("}")
    return tag if closed and tag else None


def prefix(name: str) -> str:
    """The start of each key that belongs to `name`. No two names have the same prefix."""
    if "}" not in name:
        return f"{{{name}}}"
    return f"{{{hash_tag(name) or ''}}}{quote(name, safe='', errors='surrogateescape')}"


def _name_of(text: str) -> str:
    tag, _, quoted = text[1:].partition("}")
    return unquote(quoted, errors="surrogateescape") or tag


def standings(name: str, league: str | None, label: str | None) -> str:
    """The sorted set of a board, league or hall, in a season if it has them."""
    if league is None and label is None:
        return name
    return prefix(name) + (f"/{league}" if league else "") + (f":{label}" if label else "")


def parse_standings(key: str) -> tuple[str, str | None, str | None] | None:
    """The name, league and label that `standings` would turn into `key`."""
    found = _STANDINGS.fullmatch(key)
    if not found or not (found[2] or found[3]):
        return None
    parts = _name_of(found[1]), found[2], found[3]
    return parts if parts[0] and standings(*parts) == key else None


def possible_owners(name: str) -> list[tuple[str, str | None, str | None]]:
    """Each way to read `name` as another board's name, a league and a season's label."""
    as_key = parse_standings(name)
    game, _, league = name.rpartition("/")
    return [*([as_key] if as_key else []), *([(game, league, None)] if game and league else [])]


def parse_cohort(name: str) -> tuple[str, str, int] | None:
    """The game, league and number that a name such as arena/gold/7 could stand for."""
    found = _COHORT.fullmatch(name)
    return (found[1], found[2], int(found[3])) if found else None


def is_ambiguous(name: str) -> bool:
    """Whether `name` could stand for a league or a season of another board, as well as for a board of its own."""
    return bool(possible_owners(name))


def metadata(name: str, kind: str, league: str | None = None, label: str | None = None) -> str:
    """A key that holds something other than standings, such as the rules or the bans."""
    return f"ranktop:{prefix(name)}" + (f"/{league}" if league else "") + f":{kind}" + (f":{label}" if label else "")


def parse_metadata(key: str) -> tuple[str, str, str | None, str | None] | None:
    """The arguments that `metadata` would turn into `key`."""
    found = _METADATA.fullmatch(key)
    return (name, found[3], found[2], found[4]) if found and (name := _name_of(found[1])) else None


def owner_of(key: str) -> str | None:
    """The name whose rules or bans `key` holds."""
    name, kind, *_ = parse_metadata(key) or ("", "")
    return name if kind in ("rules", "bans") and metadata(name, kind) == key else None


def own_profiles(name: str) -> str:
    """A `profiles` prefix whose hashes belong to the board and are deleted with it."""
    return metadata(name, "profile") + ":"


def channel(db: int, board: str) -> str:
    return f"ranktop:events:{db}:{board}"
