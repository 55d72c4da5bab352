"""Recognises rows of totals and averages, so that they are not imported as players."""

import math
import re
from collections.abc import MutableSequence
from itertools import filterfalse

from ranktop.results import DoubtError

_WORDS = ("total", "totals", "sum", "summe", "gesamt", "average", "avg", "mean")
_FULL_MARKS = ("out of", "max possible", "maximum", "max points", "max score", "points possible", "full marks")
NAME = re.compile(
    rf"((grand|sub) ?)?({'|'.join(_WORDS)})( (points|pts|scores?|time))?:?|({'|'.join(_FULL_MARKS)}):?|", re.IGNORECASE
)
"""Matches the player cell of such a row, which may be empty."""

Candidate = tuple[int, str, str]
"""The row's index among the scores, where it is in the file, and its name."""


def may_be_among(names: list[str], joined: str) -> bool:
    """Whether any name is a summary's. A substring search of the `joined` names rules most lists out quickly."""
    folded = joined.casefold()
    return any(word in folded for word in (*_WORDS, *_FULL_MARKS)) and any(map(NAME.fullmatch, names))


def check_and_blank(
    scores: MutableSequence[float], candidates: list[Candidate], where_named: str, *, may_lack_names: bool
) -> None:
    """Set each candidate's score to NaN.

    Raises DoubtError unless each is the sum or mean of its section or the file, or full marks that nobody has passed.
    A row with no name may also be a 0 from a formula that was filled down.
    `where_named` is the --where condition that leaves out the rows with no name.
    """
    if not candidates:
        return
    stated = [scores[index] for index, _, _ in candidates]
    for index, _, _ in candidates:
        scores[index] = math.nan
    whole = section = _sum_and_mean(scores)
    since, highest = 0, max(filterfalse(math.isnan, scores), default=-math.inf)
    for (index, where, name), value in zip(candidates, stated, strict=True):
        section, since = _sum_and_mean(scores[since:index]) or section, index + 1
        if name.casefold().removesuffix(":") in _FULL_MARKS and not highest > value:
            continue
        # A spreadsheet shows its totals rounded.
        slack = 0.5 if value.is_integer() else 0.051
        figures = (*whole, *section) if name else (*whole[:1], *section[:1]) * may_lack_names
        if not (name or value) or any(abs(value - figure) <= slack for figure in figures):
            continue
        if not name:
            raise DoubtError(f"{where} has a score but no player; name the player, or pass --where {where_named}")
        raise DoubtError(
            f"{where}: {name!r} looks like a summary but does not match the other rows; "
            "delete the row, or pass --all-rows to take it for a player"
        )


def _sum_and_mean(scores: MutableSequence[float]) -> tuple[float, ...]:
    real = [score for score in scores if not math.isnan(score)]
    return (math.fsum(real), math.fsum(real) / len(real)) if len(real) > 1 else ()
