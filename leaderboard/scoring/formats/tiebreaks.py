"""The tie-breaks that need more than a value of the player's own."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from leaderboard.model import values
from leaderboard.model.errors import InvalidInputError
from leaderboard.scoring.formats.parts import Field, Format, TiebreakStage, is_match

COUNTBACK = "countback"
PLACE = "place"
"""The value in which `points_by_place` leaves each result's place."""


class Criterion(NamedTuple):
    name: str
    keys: TiebreakStage
    is_value: bool = False


def by_key(players: Iterable[str], keys: Mapping[str, Any]) -> list[list[str]]:
    """The players in groups with equal keys, the greatest first. Each group keeps its order."""
    key = keys.__getitem__
    return [list(group) for _, group in groupby(sorted(players, key=key, reverse=True), key)]


def criteria(field: Field, format: Format) -> list[Criterion]:
    """The format's tie-breaks, in turn. A value wins over a built-in tie-break of the same name."""
    found = []
    for name, lowest_wins in map(values.parse, format.rules.tiebreak):
        is_worked_out = name in (*format.tiebreaks, COUNTBACK, values.HEAD_TO_HEAD)
        is_value = not is_worked_out or any(name in own.values for own in field.totals.values())
        if lowest_wins and not is_value and field.results:
            raise InvalidInputError(f"the tie-break {name} has its own direction, so it takes no :asc")
        if name in format.tiebreaks:
            found.append(Criterion(name, format.tiebreaks[name]))
        elif is_value:
            found.append(Criterion(name, partial(by_value, name, lowest_wins), is_value=True))
        elif name == COUNTBACK and not is_match(field.results):
            found.append(Criterion(name, countback))
        elif field.results:
            raise InvalidInputError(f"the tie-break {name} needs {'scores' if name == COUNTBACK else 'matches'}")
    return found + [Criterion("time", earlier)] * (format.rules.ties == "first")


def by_value(name: str, lowest_wins: bool, level: Sequence[str], field: Field) -> dict[str, float]:
    """A player who lacks the value ranks last, unless values add up from 0."""
    sign, omitted = -1 if lowest_wins else 1, 0 if field.rules.mode == "add" else None
    found = ((player, field.totals[player].values.get(name, omitted)) for player in level)
    return {player: -math.inf if value is None else sign * value for player, value in found}


def earlier(level: Sequence[str], field: Field) -> dict[str, float]:
    return {player: -field.totals[player].reached for player in level}


def countback(level: Sequence[str], field: Field) -> dict[str, list[float]]:
    """The better best round wins, then the next best, and so on. Where places gave points, it compares the places."""
    sign = 1 if field.rules.order == "desc" else -1

    def merits(player: str) -> Iterable[float]:
        own, rounds = field.results_of[player], field.totals[player].rounds
        if places := [-result.values[PLACE] for result in own if result.values and PLACE in result.values]:
            return places
        return (sign * score for score in (rounds.values() if rounds else (result.score for result in own)))

    return {player: sorted(merits(player), reverse=True) for player in level}
