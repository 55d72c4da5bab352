"""The limits on what callers pass in."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from numbers import Integral, Real
from reprlib import repr as brief
from typing import Any, TypeVar
from uuid import UUID

from leaderboard.model.errors import InvalidInputError, ScoreTooLargeError

MAX_SCORE = 2**53
MAX_ID_BYTES = 256
MAX_PROFILE_FIELDS = 256
MAX_PROFILE_BYTES = 1 << 20
MAX_DATA_BYTES = 4096
MAX_DATA_DEPTH = 32
MAX_AROUND = 1000
MAX_RETRY_FOR = 240.0
"""A board remembers a write for five minutes, so a later retry could count twice."""
SHARED_PROFILES = "ranktop:profile:"
PUBLIC_PROFILE_FIELDS = ("username", "avatar")
"""The only fields that spectators see, and that are read from an application's own hashes by default."""
RESERVED = ("ranktop:{", SHARED_PROFILES)
"""Keys that start with these are ranktop's own."""

T = TypeVar("T")
PlayerId = str | int | bytes | UUID
WriteId = str | int | UUID
Number = int | float | Decimal
Score = Number | timedelta
Length = Number | timedelta
"""Seconds, if it is a number."""
Values = Mapping[str, Score]
RoundName = str | int
Data = Mapping[str, Any]
"""A JSON object."""
ProfileFields = Mapping[str, str | int | UUID]
ProfileChoice = bool | Sequence[str]
"""Whether entries carry profiles, or the fields that they carry besides the username and the avatar."""


def encode(text: str) -> bytes:
    """Bytes for Redis. Members that are not UTF-8 survive the trip through `decode` and back."""
    return text.encode("utf-8", "surrogateescape")


def decode(data: bytes | str) -> str:
    return data if isinstance(data, str) else data.decode("utf-8", "surrogateescape")


def existing_id(value: object, what: str = "a player id") -> str:
    """An id to look up. Other programs' members may be empty or of any length."""
    if type(value) is str and value.isascii():
        return value
    if isinstance(value, Integral | UUID) and not isinstance(value, bool):
        return str(value)
    if not isinstance(value, str | bytes):
        raise InvalidInputError(f"{what} must be text, a whole number or a UUID, not {brief(value)}")
    try:
        return decode(value if isinstance(value, bytes) else encode(value))
    except UnicodeError:
        raise InvalidInputError(f"{what} is not valid Unicode: {brief(value)}") from None


def new_id(value: object, what: str = "a player id") -> str:
    """An id or name to store."""
    if type(value) is str and value.isascii() and 0 < len(value) <= MAX_ID_BYTES:
        return value
    text = existing_id(value, what)
    if not 0 < len(encode(text)) <= MAX_ID_BYTES:
        raise InvalidInputError(f"{what} must have 1 to {MAX_ID_BYTES} bytes: {brief(text)}")
    return text


def optional_id(value: object, what: str) -> str | None:
    return None if value is None else new_id(value, what)


def board_name(value: object) -> str:
    name = new_id(value, "a board's name")
    if name.startswith(RESERVED):
        raise InvalidInputError(f"names that start with {' or '.join(RESERVED)} are ranktop's own")
    return name


def score(value: object, what: str = "a score") -> int | float:
    """A finite number within ±2^53. A timedelta stands for its seconds."""
    if type(value) is int and -MAX_SCORE <= value <= MAX_SCORE:
        return value
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise InvalidInputError(f"{what} must be a number, not {brief(value)}")
    if (isinstance(value, Decimal) and value.is_nan()) or not abs(value) <= MAX_SCORE:  # type: ignore[operator]
        raise ScoreTooLargeError(f"{what} must be finite and within ±2^53 ({MAX_SCORE:,})")
    number = float(value)
    return int(number) if number.is_integer() else number


def bound(value: object) -> float:
    """One end of a range of scores, which may be infinite."""
    return value if isinstance(value, float) and math.isinf(value) else score(value)


def integer(value: object, what: str, least: int = 0, most: int = MAX_SCORE // 4) -> int:
    if type(value) is int and least <= value <= most:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InvalidInputError(f"{what} must be a whole number, not {brief(value)}")
    if not least <= int(value) <= most:
        raise InvalidInputError(f"{what} must be from {least} to {most:,}")
    return int(value)


def listed(values: Iterable[T], what: str) -> list[T]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InvalidInputError(f"{what} must be a list, not {brief(values)}")
    return list(values)


def choice(value: T, what: str, choices: tuple[str, ...]) -> T:
    if value not in choices:
        raise InvalidInputError(f"{what} must be one of {', '.join(choices)}, not {brief(value)}")
    return value


def values(given: object) -> dict[str, int | float]:
    """The numbers beside a score. A value of None is left out."""
    if type(given) is not dict and not isinstance(given, Mapping):
        raise InvalidInputError(f"values must be a mapping from names to numbers, not {brief(given)}")
    return {
        new_id(name, "a value's name"): (
            number if type(number) is int and abs(number) <= MAX_SCORE else score(number, f"the value {brief(name)}")
        )
        for name, number in given.items()
        if number is not None
    }


def data(given: object) -> str | None:
    """The data of a score as JSON text, or None if it is empty."""
    if not isinstance(given, Mapping):
        raise InvalidInputError(f"data must be a mapping, such as {{'replay': 'r7'}}, not {brief(given)}")
    try:
        text = json.dumps(dict(given), ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        size = len(text.encode())
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"data must hold only what JSON can: {error}") from None
    if size > MAX_DATA_BYTES:
        raise InvalidInputError(f"data may have at most {MAX_DATA_BYTES:,} bytes as JSON, and this has {size:,}")
    if text.count("[") + text.count("{") > MAX_DATA_DEPTH and _depth(json.loads(text)) > MAX_DATA_DEPTH:
        raise InvalidInputError(f"data may be nested at most {MAX_DATA_DEPTH} deep")
    return text if given else None


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while nested := [each for each in level if isinstance(each, dict | list)]:
        level = [item for each in nested for item in (each.values() if isinstance(each, dict) else each)]
        depth += 1
    return depth


def profile(fields: object) -> list[str]:
    """A profile as HSET takes it: field, value, field, value."""
    if not isinstance(fields, Mapping) or len(fields) > MAX_PROFILE_FIELDS:
        raise InvalidInputError(f"a profile must be a mapping of at most {MAX_PROFILE_FIELDS} fields")
    flat = []
    for name, value in fields.items():
        flat += [new_id(name, "a profile field's name"), existing_id(value, f"the profile field {brief(name)}")]
    if sum(len(encode(text)) for text in flat) > MAX_PROFILE_BYTES:
        raise InvalidInputError(f"a profile may have at most {MAX_PROFILE_BYTES:,} bytes")
    return flat
