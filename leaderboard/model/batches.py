"""Checks a whole batch before any of it is sent."""

import hashlib
from array import array
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from leaderboard.model import checks
from leaderboard.model.errors import InvalidInputError

_CHUNK_ROWS = 10_000


def checked(pairs: Iterable[Any]) -> tuple[list[str], list[int | float]]:
    """The batch as a list of players and a list of scores."""
    try:
        rows = iter(pairs.items() if isinstance(pairs, Mapping) else pairs)
    except TypeError:
        raise InvalidInputError("a batch must be an iterable of (player, score) pairs") from None
    players: list[str] = []
    scores: list[int | float] = []
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        ids, numbers = _checked_in_bulk(chunk) or _checked_row_by_row(chunk, len(players))
        players += ids
        scores += numbers
    return players, scores


def digest(players: list[str], scores: list[int | float]) -> str:
    """Tells a true repeat of a batch from other rows under the same id."""
    found = hashlib.sha256(array("d", scores))
    found.update(array("H", map(len, players)))
    found.update(checks.encode("".join(players)))
    return found.hexdigest()[:32]


def _checked_in_bulk(chunk: list[Any]) -> tuple[list[str], list[int | float]] | None:
    """Checks ordinary rows several times faster than row by row. Returns None if any row needs a closer look."""
    try:
        ids, numbers = [player for player, _ in chunk], [score for _, score in chunk]
        joined = "".join(ids)
        longest = max(map(len, ids)) * (1 if joined.isascii() else 4)
        joined.encode()
    except (TypeError, ValueError):
        return None
    kinds = set(map(type, numbers))
    if not (kinds <= {int, float} and all(ids) and longest <= checks.MAX_ID_BYTES):
        return None
    # min() and max() can miss a NaN, but it makes the sum NaN, which fails its comparison.
    in_range = -checks.MAX_SCORE <= min(numbers) <= max(numbers) <= checks.MAX_SCORE
    return (ids, numbers) if in_range and (float not in kinds or abs(sum(numbers)) >= 0) else None


def _checked_row_by_row(chunk: list[Any], before: int) -> tuple[list[str], list[int | float]]:
    ids, numbers = [], []
    for number, row in enumerate(chunk, before + 1):
        try:
            player, score = row
            ids.append(checks.new_id(player))
            numbers.append(checks.score(score))
        except InvalidInputError as error:
            raise type(error)(f"row {number}: {error}") from None
        except (TypeError, ValueError):
            raise InvalidInputError(f"row {number} is not a (player, score) pair") from None
    return ids, numbers
