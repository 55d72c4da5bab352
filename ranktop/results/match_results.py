"""Reads the result of a match, such as 2-1, ½-½ or 11-7 9-11 11-5."""

import re
from functools import lru_cache
from typing import NamedTuple

from leaderboard import MatchKind
from ranktop.results.formats.source import Exact
from ranktop.results.scores import AMBIGUOUS, NO_RESULT, meaning_of, read_cell

_GOALS = r"(\d{1,15}(?:[.,]\d\d?|½)?|½)"
"""Three digits after the mark could be thousands."""
_DASH = "[-‐‑‒–—−:]"
_OVERTIME = r"a\.?e\.?t\.?|n\.?[vp]\.?|\d?ot|so"
_WALKOVER = r"w/o|w\.o\.|wo|walk ?over|ff|forfeit(?:ed)?"
_AFTERWARDS = rf"(?:{_OVERTIME}|{_WALKOVER}|ft|\((?:[^()]|\([^()]*\))*\))"
"""How the match was decided, as in 2-1 aet, 2-1 (1-0) or 1-1 (4-3 pens)."""
_RESULT = re.compile(rf"{_GOALS} ?{_DASH} ?{_GOALS}(?:,? ?{_AFTERWARDS})*", re.IGNORECASE | re.ASCII)
_SET = re.compile(rf"(\d{{1,3}}){_DASH}(\d{{1,3}})(?: ?\([\d-]+\))?", re.ASCII)
_SETS = re.compile(rf"{_SET.pattern}(?:[,; ]+{_SET.pattern})+", re.ASCII)
_FORFEITS = {"+-": (1, 0), "+--": (1, 0), "-+": (0, 1), "--+": (0, 1), "1f0f": (1, 0), "0f1f": (0, 1)}
_JSON_GOALS = r'"?(\d{1,15}(?:\.\d+|½)?|½)"?'
_LIST = re.compile(rf"\[{_JSON_GOALS}, ?{_JSON_GOALS}\]", re.ASCII)
_UNPLAYED = re.compile(
    r"vs?\.?|[-–p_?a] ?[-–:] ?[-–p_?a]|:|pp|ppd|postp(oned)?\.?|cancell?ed|abandoned|void|bye|\[(null, ?null)?\]",
    re.IGNORECASE,
)
_DATE_OR_TIME = re.compile(r"\d+[-./ ]+[^\W\d]{3,}.*|[^\W\d]{3,}[-./ ]+\d+|\d+([-./:])\d+\1\d+.*")


def _number(goals: str) -> float:
    return float(goals.removesuffix("½").replace(",", ".") or 0) + 0.5 * goals.endswith("½")


class Outcome(NamedTuple):
    home: float
    away: float
    kind: MatchKind | None = None
    is_chess: bool = False
    """Whether only chess writes a result in this way."""


def is_walkover(cell: str) -> bool:
    """Whether the cell has only a word for a walkover, and no score."""
    return bool(re.fullmatch(_WALKOVER, cell.strip(), re.IGNORECASE))


@lru_cache(maxsize=1 << 12)
def read_outcome(cell: str) -> Outcome | None:
    """None if the match was not played. A ValueError's message is written to follow the cell."""
    text = re.sub(r"(?<![\d/])1/2(?![\d/])", "½", " ".join(cell.split()))
    if len(text) < 100 and (found := _RESULT.fullmatch(text) or _LIST.fullmatch(text)):
        return Outcome(_number(found[1]), _number(found[2]), _kind(text[found.end(2) :]), "½" in text)
    if len(text) < 100 and _SETS.fullmatch(text):
        margins = [int(home) - int(away) for home, away in _SET.findall(text)]
        if 0 in margins:
            raise ValueError("has a set that nobody won")
        return Outcome(sum(margin > 0 for margin in margins), sum(margin < 0 for margin in margins))
    if forfeit := _FORFEITS.get(re.sub(r"[ /:]|(?<=f)-", "", re.sub("[–—−]", "-", text[:20].lower()))):
        return Outcome(*forfeit, "forfeit", is_chess=True)
    if is_walkover(text):
        raise ValueError("does not say who won; write it as 3-0 w/o, or pass --no-result W/O to leave it out")
    if _is_unplayed(text):
        return None
    if _DATE_OR_TIME.fullmatch(text[:100]):
        raise ValueError(
            "is a date or a time, as a spreadsheet makes of 2-1; format the column as text and type it again, "
            "or give each side's goals a column"
        )
    raise ValueError("is not a result such as 2-1 or 2:1")


def _kind(afterwards: str) -> MatchKind | None:
    if re.search(rf"\b(?:{_WALKOVER})(?!\w)", afterwards, re.IGNORECASE):
        return "forfeit"
    return "overtime" if re.search(rf"\b(?:{_OVERTIME})(?!\w)", afterwards, re.IGNORECASE) else None


def read_goals(cell: str, decimal: str | None = None) -> float | None:
    """One side's goals, or None if the match was not played. `decimal` is the decimal mark, if it is known."""
    text = cell.strip()
    if text.isdecimal() and len(text) < 16:
        return float(text)
    if _is_unplayed(text) or text.upper() in ("P", "A"):
        return None
    meaning = meaning_of(text)
    if not meaning or meaning.is_time or meaning.is_par or meaning.has_plus or (meaning.under(".") or 0) < 0:
        raise ValueError("is not a number of goals")
    with_point, with_comma = meaning.under("."), meaning.under(",")
    if with_point != with_comma and not decimal and type(cell) is not Exact:
        raise ValueError(AMBIGUOUS)
    return with_comma if decimal == "," and type(cell) is not Exact else with_point


def _is_unplayed(text: str) -> bool:
    try:
        return bool(_UNPLAYED.fullmatch(text)) or read_cell(text) == NO_RESULT
    except ValueError:
        return False
