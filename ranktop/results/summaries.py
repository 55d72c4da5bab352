"""Tells rows of totals and averages from players."""

import math
import re
from collections.abc import MutableSequence

from ranktop.results import FileError

NAME = re.compile(
    r"((grand|sub) ?)?(totals?|sum|summe|gesamt|average|avg|mean)( (points|pts|scores?|time))?:?|", re.IGNORECASE
)
"""What such a row has where a player's name would be. It may have nothing."""

Suspect = tuple[int, str, str]
"""The row's index among the scores, where it is in the file, and its name."""


def blank_out(scores: MutableSequence[float], suspects: list[Suspect]) -> None:
    """Turn each suspect's score into NaN, if it is the sum or mean of its section or of the file. Else refuse."""
    stated = [scores[index] for index, _, _ in suspects]
    for index, _, _ in suspects:
        scores[index] = math.nan
    whole = section = _figures(scores) if suspects else ()
    since = 0
    for (index, where, name), value in zip(suspects, stated, strict=True):
        section, since = _figures(scores[since:index]) or section, index + 1
        # A sheet shows its totals rounded.
        slack = 0.5 if value.is_integer() else 0.051
        if any(abs(value - figure) <= slack for figure in ((*whole, *section) if name else (*whole[:1], *section[:1]))):
            continue
        if not name:
            raise FileError(f"{where} has a score but no player")
        raise FileError(
            f"{where}: {name!r} looks like a summary but does not match the other rows; "
            "delete the row, or pass --all-rows to take it for a player"
        )


def _figures(scores: MutableSequence[float]) -> tuple[float, ...]:
    real = [score for score in scores if not math.isnan(score)]
    return (math.fsum(real), math.fsum(real) / len(real)) if len(real) > 1 else ()
