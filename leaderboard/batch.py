"""Checks a whole batch before any of it is sent."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from leaderboard import checks
from leaderboard.errors import InvalidInputError

_PIECE = 10_000


def checked(pairs: Iterable[Any]) -> tuple[list[str], list[int | float]]:
    """The batch as a list of players and a list of scores."""
    try:
        rows = iter(pairs.items() if isinstance(pairs, dict) else pairs)
    except TypeError:
        raise InvalidInputError("a batch must be an iterable of (player, score) pairs") from None
    players: list[str] = []
    scores: list[int | float] = []
    while piece := list(islice(rows, _PIECE)):
        ids, numbers = _plainly_valid(piece) or _one_by_one(piece, len(players))
        players += ids
        scores += numbers
    return players, scores


def _plainly_valid(piece: list[Any]) -> tuple[list[str], list[int | float]] | None:
    """The usual batch passes with a few loops in C, several times faster than row by row."""
    try:
        ids, numbers = [player for player, _ in piece], [score for _, score in piece]
        joined = "".join(ids)
        longest = max(map(len, ids)) * (1 if joined.isascii() else 4)
        joined.encode()
    except (TypeError, ValueError):
        return None
    kinds = set(map(type, numbers))
    if not (kinds <= {int, float} and all(ids) and longest <= checks.MAX_ID_BYTES):
        return None
    # A NaN fails the comparison as well.
    in_range = -checks.MAX_SCORE <= min(numbers) <= max(numbers) <= checks.MAX_SCORE
    return (ids, numbers) if in_range and (float not in kinds or abs(sum(numbers)) >= 0) else None


def _one_by_one(piece: list[Any], before: int) -> tuple[list[str], list[int | float]]:
    ids, numbers = [], []
    for number, row in enumerate(piece, before + 1):
        try:
            player, score = row
            ids.append(checks.new_id(player))
            numbers.append(checks.score(score))
        except InvalidInputError as error:
            raise type(error)(f"row {number}: {error}") from None
        except (TypeError, ValueError):
            raise InvalidInputError(f"row {number} is not a (player, score) pair") from None
    return ids, numbers
