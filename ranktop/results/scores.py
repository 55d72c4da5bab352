"""Reads one score: a number in either notation, a time, or one of the ways of writing "no result"."""

import contextlib
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from leaderboard import checks

NO_RESULT, GAP = "no result", "a gap, not a time"
AMBIGUOUS = "could have a decimal mark or a thousands separator; pass --decimal . or --decimal ,"
_NO_RESULT = re.compile(
    r"[-–—−.?/x*]*|#?n[/.]?a\.?|null|\\n|<na>|nil|none|nan|dn[fsqcpe]|dnpq|dq|dsq|disq\w*|nc|nm|nr|nt|ns|ret(ired)?|wd|w/o"
    r"|withdrawn|abs(ent)?|ex|otl|tb[acd]|pending|missing|no (time|result|score|show)|did not \w+|not \w+",
    re.IGNORECASE,
)
_MARKS = (
    r"dn[fsqc]|dnpq|dq|dsq|dis|disq\w*|nc|ret|retired|rtd|wd|withdrawn|withdrew|otl|excluded|abandon\w*|mp|mispunch\w*"
    r"|no show|did not (?:finish|start|qualify)|not (?:classified|finished|started|ranked)"
    r"|aufg\w*|rit(?:irato)?|retirado"
)
# A mark may be followed by its reason or rule, as in "DQ (false start)" or "DQ TR17.3".
_UNFINISHED = re.compile(rf"\W*(?:{_MARKS})\.?(?:\s*[-(),:;*].*|\s+\S*\d\S*)?", re.IGNORECASE)
_LOOKALIKES = str.maketrans("０１２３４５６７８９．，：＋－−–", "0123456789.,:+---")
_LAPS = re.compile(r"(?!\d+l$)[+-]?\s*\d+\s*(?i:laps?|l)")
"""A bare 2l is more likely a slip for 21."""
_UNITS = re.compile(r"^([+-]?)\s*[$€£¥]\s*|\s*([$€£¥]|pts?\.?|points?)$", re.IGNORECASE)
_CLOCK = re.compile(
    r"(?:(\d+)(?::(?=[0-5]?\d:)| ?h ?))?(\d+)(?:[:'’′]|\.(?=\d\d,)) ?([0-5]\d)(?:([.,\"″]|'')(\d+))?(?:[\"″]|'')?",
    re.ASCII,
)
_SPELLED = re.compile(r"(?:(\d+) ?h ?)?(?:(\d+) ?m(?:in)? ?)?(\d+)(?:([.,])(\d+))? ?s(?:ec)?", re.ASCII | re.IGNORECASE)
_WHOLE_MINUTES = re.compile(r"\d+ ?h ?\d+ ?m(?:in)?", re.ASCII | re.IGNORECASE)
_DEBT = re.compile(r"(?=.*[$€£¥])([$€£¥]?) ?\(([^()+-]+)\) ?([$€£¥]?)")
"""An accountant's negative amount. Without its currency, a number in parentheses may be a discarded result."""
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}
_EVEN_PAR = ("e", "even")
UNREADABLE = "is not a number, a time or a known mark for no result"
_DATE = re.compile(r"\d{4}-\d\d-\d\d( .*)?")


def _notation(decimal: str, grouping: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}([{grouping} '’_])(?:\d{{3}}\1)*\d{{3}}"
    # Indian grouping, as in 1,23,456, is written only with commas. 1.23.456 and 1'23'456 are lap times.
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if grouping == "," else ""
    return re.compile(
        rf"(?=[{decimal}]?\d)(?:{thousands}{indian}|\d*)(?:[{decimal}]\d*)?(?:[eE][+-]?\d{{1,3}})?", re.ASCII
    )


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}


class Meaning(NamedTuple):
    """The value if the decimal mark is a point, and if it is a comma. Each is None if the cell rules out its mark."""

    with_point: float | None
    with_comma: float | None
    is_time: bool = False
    has_plus: bool = False
    is_par: bool = False

    @property
    def mark(self) -> str | None:
        """The decimal mark that the cell shows, or None if it fits both."""
        return "," if self.with_point is None else "." if self.with_comma is None else None

    def under(self, mark: str) -> float | None:
        """`mark` is the decimal mark to assume if the cell fits both."""
        is_comma = self.with_point is None or (mark == "," and self.with_comma is not None)
        return self.with_comma if is_comma else self.with_point


def _number(text: str, mark: str) -> Decimal | None:
    if not _NOTATIONS[mark].fullmatch(text):
        return None
    return Decimal(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(mark, "."))


@lru_cache(maxsize=1 << 14)
def read_cell(cell: str) -> Meaning | str:
    """What a cell could mean, or why it has no score. A ValueError's message is written to follow the cell's text."""
    if len(cell) < 15 and (time := _CLOCK.fullmatch(cell)):
        # Few times come twice, so the cache does not help them. This makes a log of laps 1.7 times as fast.
        return _meaning(_seconds(time), "", is_time=True)
    text = " ".join(cell.translate(_LOOKALIKES).split())
    if _NO_RESULT.fullmatch(text) or (text[:1].isalpha() and says_unfinished(text)):
        return NO_RESULT
    if _LAPS.fullmatch(text):
        return GAP
    if text.lower() in _EVEN_PAR:
        return Meaning(0.0, 0.0, is_par=True)
    if debt := _DEBT.fullmatch(text[:100]):
        text = "-" + "".join(debt.groups())
    text = _UNITS.sub(r"\1", text)
    sign, digits = (text[0], text[1:].lstrip()) if text.startswith(("+", "-")) else ("", text)
    if re.fullmatch(r"\d[.,]\d{1,5}E\+(1[1-9]|[2-9]\d)", digits):
        raise ValueError("has lost digits in a spreadsheet; format the column as a plain number and save again")
    if re.fullmatch(r"\([\d.,]+\)|[\d.,]+-", digits):
        raise ValueError("could be negative or a discarded result; write it with a leading minus, or leave it empty")
    values: list[Decimal | None]
    if time := _CLOCK.fullmatch(digits) or _SPELLED.fullmatch(digits + "0s" * bool(_WHOLE_MINUTES.fullmatch(digits))):
        values = _seconds(time)
    elif mixed := re.fullmatch(r"([0-9]{0,15}) ?([½¼¾])", digits):
        values = [int(mixed[1] or 0) + Decimal(_FRACTIONS[mixed[2]])] * 2
    else:
        values = [_number(digits, mark) for mark in ".,"] if len(digits) < 400 else [None, None]
    if values == [None, None]:
        raise ValueError("is a date, and not a number or a time" if _DATE.fullmatch(digits) else UNREADABLE)
    if any(value and value > checks.MAX_SCORE for value in values):
        raise ValueError(f"is beyond the largest exact score, {checks.MAX_SCORE:,}")
    return _meaning(values, sign, is_time=bool(time))


def _seconds(time: re.Match[str]) -> list[Decimal | None]:
    """The time's value if the decimal mark is a point, and if it is a comma."""
    hours, minutes, seconds, mark, fraction = time.groups("")
    value = Decimal(f"{int(hours or 0) * 3600 + int(minutes or 0) * 60 + int(seconds)}.{fraction}")
    return [None if mark == "," else value, None if mark == "." else value]


def _meaning(values: list[Decimal | None], sign: str, *, is_time: bool) -> Meaning:
    with_point, with_comma = [None if value is None else float(-value if sign == "-" else value) for value in values]
    return Meaning(with_point, with_comma, is_time, sign == "+")


@lru_cache(maxsize=1 << 14)
def meaning_of(cell: str) -> Meaning | None:
    """None if the cell has no score, or is unreadable."""
    with contextlib.suppress(ValueError):
        if not isinstance(meaning := read_cell(cell), str):
            return meaning
    return None


def number_in(cell: str, decimal: str = ".") -> float | None:
    """The cell's value, or None if it has none. `decimal` is the mark to assume if the cell fits both."""
    return meaning.under(decimal) if (meaning := meaning_of(cell)) else None


def says_unfinished(cell: str) -> bool:
    # The pattern takes quadratic time on a long cell.
    return bool(_UNFINISHED.fullmatch(cell.strip()[:200]))


def has_no_result(cell: str) -> bool:
    """Whether the cell is empty, or has a mark such as DNF or +1 lap. It is false for an unreadable cell."""
    try:
        return isinstance(read_cell(cell), str)
    except ValueError:
        return False


def could_be_score(cell: str) -> bool:
    try:
        read_cell(cell)
    except ValueError:
        return cell.strip()[:1].isdigit()
    return True
