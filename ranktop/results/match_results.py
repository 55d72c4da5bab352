"""Reads the result of a match, such as 2-1."""

import re
from functools import lru_cache

from ranktop.results.scores import NO_RESULT, read_cell

_GOALS = r"(\d{1,15}(?:[.,]\d{1,3}|½)?|½)"
_AFTERWARDS = r"(?:a\.?e\.?t\.?|n\.?v\.?|ot|so|ft|\(.*\))"
"""Says how the match got there, as in 2-1 aet, 2-1 (1-0) or 1-1 (4-3 pens)."""
_RESULT = re.compile(rf"{_GOALS} ?[-‐‑‒–—−:] ?{_GOALS}(?:,? ?{_AFTERWARDS})*", re.IGNORECASE | re.ASCII)
_LIST = re.compile(rf'\["?{_GOALS}"?, ?"?{_GOALS}"?\]', re.ASCII)
_UNPLAYED = re.compile(
    r"vs?\.?|[-–p_?a] ?[-–:] ?[-–p_?a]|:|pp|ppd|postp(oned)?\.?|cancell?ed|abandoned|void|bye|\[(null, ?null)?\]",
    re.IGNORECASE,
)
_DATE_OR_TIME = re.compile(r"\d+[-./ ]+[^\W\d]{3,}.*|[^\W\d]{3,}[-./ ]+\d+|\d+([-./:])\d+\1\d+.*")


def _number(goals: str) -> float:
    return float(goals.removesuffix("½").replace(",", ".") or 0) + 0.5 * goals.endswith("½")


@lru_cache(maxsize=1 << 12)
def read_result(cell: str) -> tuple[float, float] | None:
    """Each side's goals, or None if the match was not played. A ValueError's message is written to follow the cell."""
    text = " ".join(cell.split())
    if len(text) < 100 and (found := _RESULT.fullmatch(text) or _LIST.fullmatch(text)):
        return _number(found[1]), _number(found[2])
    if _is_unplayed(text):
        return None
    if _DATE_OR_TIME.fullmatch(text[:100]):
        raise ValueError(
            "is a date or a time, as a spreadsheet makes of 2-1; format the column as text and type it again, "
            "or give each side's goals a column"
        )
    raise ValueError("is not a result such as 2-1 or 2:1")


def read_goals(cell: str) -> float | None:
    """As `read_result`, for one side's goals."""
    text = cell.strip()
    if re.fullmatch(_GOALS, text, re.ASCII):
        return _number(text)
    if _is_unplayed(text) or text.upper() in ("P", "A"):
        return None
    raise ValueError("is not a number of goals")


def _is_unplayed(text: str) -> bool:
    try:
        return bool(_UNPLAYED.fullmatch(text)) or read_cell(text) == NO_RESULT
    except ValueError:
        return False
