"""Reads a column of scores: numbers in either notation, times, and the ways of writing "no result"."""

import contextlib
import math
import re
import shlex
from array import array
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from leaderboard.model.checks import MAX_SCORE
from leaderboard.model.notation import plain_number
from ranktop.results import FileError
from ranktop.results.choices import Choices
from ranktop.results.formats.source import Exact, Unit, locate

NO_RESULT, GAP = "no result", "a gap, not a time"
AMBIGUOUS = "could have a decimal mark or a thousands separator; pass --decimal . or --decimal ,"
_NO_RESULT = re.compile(
    r"[-–—−.?/x*]*|#?n[/.]?a\.?|null|\\n|<na>|nil|none|nan|dn[fsqcpe]|dnpq|dq|dsq|disq\w*|nc|nm|nr|nt|ns|ret(ired)?|wd|w/o"
    r"|withdrawn|abs(ent)?|ex|otl|tb[acd]|pending|missing|no (time|result|score|show)|did not \w+|not \w+",
    re.IGNORECASE,
)
_LOOKALIKES = str.maketrans("０１２３４５６７８９．，：＋－−–", "0123456789.,:+---")
_LAPS = re.compile(r"[+-]?\s*\d+\s*(laps?|l)", re.IGNORECASE)
_UNITS = re.compile(r"^([+-]?)\s*[$€£¥]\s*|\s*([$€£¥]|pts?\.?|points?)$", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+)[:']([0-5]\d)(?:([.,\"])(\d+))?", re.ASCII)
_SPELLED = re.compile(r"(?:(\d+) ?h ?)?(?:(\d+) ?m(?:in)? ?)?(\d+)(?:([.,])(\d+))? ?s(?:ec)?", re.ASCII | re.IGNORECASE)
_WHOLE_MINUTES = re.compile(r"\d+ ?h ?\d+ ?m(?:in)?", re.ASCII | re.IGNORECASE)
_DEBT = re.compile(r"(?=.*[$€£¥])([$€£¥]?) ?\(([^()+-]+)\) ?([$€£¥]?)")
"""An accountant's negative amount. Without its currency, a number in parentheses may be a discarded result."""
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}
_EVEN_PAR = ("e", "even")
_UNREADABLE = "is not a number, a time or a known mark for no result"
_DATE = re.compile(r"\d{4}-\d\d-\d\d( .*)?")


def _notation(decimal: str, grouping: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}([{grouping} '’_])(?:\d{{3}}\1)*\d{{3}}"
    # Indian grouping, as in 1,23,456, is written only with commas. 1.23.456 and 1'23'456 are lap times.
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if grouping == "," else ""
    return re.compile(
        rf"(?=[{decimal}]?\d)(?:{thousands}{indian}|\d*)(?:[{decimal}]\d*)?(?:[eE][+-]?\d{{1,3}})?", re.ASCII
    )


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}


class Reading(NamedTuple):
    with_point: float | None
    with_comma: float | None
    is_time: bool = False
    has_plus: bool = False
    is_par: bool = False


def _number(text: str, mark: str) -> Decimal | None:
    if not _NOTATIONS[mark].fullmatch(text):
        return None
    return Decimal(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(mark, "."))


@lru_cache(maxsize=1 << 14)
def read_cell(cell: str) -> Reading | str:
    """What a cell could mean, or why it has no score. A ValueError's message is written to follow the cell's text."""
    text = " ".join(cell.translate(_LOOKALIKES).split())
    if _NO_RESULT.fullmatch(text):
        return NO_RESULT
    if _LAPS.fullmatch(text):
        return GAP
    if text.lower() in _EVEN_PAR:
        return Reading(0.0, 0.0, is_par=True)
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
        hours, minutes, seconds, mark, fraction = time.groups("")
        value = Decimal(f"{int(hours or 0) * 3600 + int(minutes or 0) * 60 + int(seconds)}.{fraction}")
        values = [None if mark == "," else value, None if mark == "." else value]
    elif mixed := re.fullmatch(r"([0-9]{0,15}) ?([½¼¾])", digits):
        values = [int(mixed[1] or 0) + Decimal(_FRACTIONS[mixed[2]])] * 2
    else:
        values = [_number(digits, mark) for mark in ".,"] if len(digits) < 400 else [None, None]
    if values == [None, None]:
        raise ValueError("is a date, and not a number or a time" if _DATE.fullmatch(digits) else _UNREADABLE)
    if any(value and value > MAX_SCORE for value in values):
        raise ValueError(f"is beyond the largest exact score, {MAX_SCORE:,}")
    with_point, with_comma = (None if value is None else float(-value if sign == "-" else value) for value in values)
    return Reading(with_point, with_comma, bool(time), sign == "+")


@lru_cache(maxsize=1 << 14)
def number_in(cell: str, decimal: str = ".") -> float | None:
    """The cell's value, or None if it has none. `decimal` is the mark to assume if the cell fits both."""
    with contextlib.suppress(ValueError):
        if not isinstance(reading := read_cell(cell), str):
            is_comma = reading.with_point is None or (decimal == "," and reading.with_comma is not None)
            return reading.with_comma if is_comma else reading.with_point
    return None


def has_no_result(cell: str) -> bool:
    """Whether the cell is empty or says so. An unreadable one does not."""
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


class ScoreColumn:
    """One file's scores. Some cells can only be read once the whole column has been seen."""

    def __init__(self, unit: Unit, choices: Choices, column: int | None = None, title: str = "") -> None:
        """The `column` and its `title` are for messages."""
        self.values = array("d")
        self.has_times = False
        self.par_cell: str | None = None
        """The first that says E, for even par."""
        self._unit, self._column, self._title, self._decimal = unit, column, title, choices.decimal
        self._no_result = {word.strip().casefold() for word in choices.no_result}
        self._marks_found: set[str] = set()
        self._ambiguous_cell: str | None = None
        self._with_comma: dict[int, float] = {}
        self.assumed: str | None = None
        """A note for the user, if the decimal mark had to be assumed."""
        self._times_elsewhere = self._unsigned_elsewhere = False
        self._signed: list[int] = []

    def add_plain(self, cells: Sequence[str]) -> bool:
        """Appends them all at once, unless any needs a closer look. Returns whether it did."""
        text = "".join(cells)
        has_point = "." in self._marks_found or all(type(cell) is Exact for cell in cells if "." in cell)
        plain = b"0123456789-." if has_point else b"0123456789-"
        if self._no_result or not text.isascii() or text.encode().translate(None, plain) or max(map(len, cells)) > 15:
            return False
        try:
            numbers = list(map(float, cells))
        except ValueError:
            return False
        # Adding 0 turns -0 into 0.
        self.values.fromlist([number + 0 for number in numbers] if "-0" in text else numbers)
        return True

    def add(self, cell: str, line: int) -> str | None:
        """Append the cell's score, or return the reason why it has none."""
        if self._no_result and cell.strip().casefold() in self._no_result:
            return NO_RESULT
        whole, point, fraction = cell.partition(".")
        plain = not point or ((type(cell) is Exact or "." in self._marks_found) and fraction.isdigit())
        if plain and whole.isdigit() and len(whole) < 16 and cell.isascii():
            self.values.append(float(cell))
            return None
        try:
            reading = read_cell(cell)
        except ValueError as error:
            is_word = str(error) == _UNREADABLE and not any(map(str.isdigit, cell)) and not cell.startswith("#")
            offer = f"; if it is such a mark, pass --no-result {shlex.quote(cell.strip()[:60])}" * is_word
            raise FileError(f"{self._where(cell, line)} {error}{offer}") from None
        if isinstance(reading, str):
            return reading
        with_point, with_comma, is_time, has_plus, is_par = reading
        if type(cell) is Exact:
            with_comma = with_point
        if is_par:
            self.par_cell = self.par_cell or self._where(cell, line)
        self.has_times |= is_time
        if has_plus:
            self._signed.append(len(self.values))
        if with_point is None or with_comma is None:
            mark = "," if with_point is None else "."
            if self._decimal not in (None, mark):
                raise FileError(f"{self._where(cell, line)} does not fit --decimal {self._decimal}")
            self._marks_found.add(mark)
        elif with_point != with_comma:
            self._ambiguous_cell = self._ambiguous_cell or self._where(cell, line)
            self._with_comma[len(self.values)] = with_comma
        self.values.append(with_comma or 0.0 if with_point is None else with_point)
        return None

    def _where(self, cell: str, line: int) -> str:
        title = f"{self._title}, " * bool(self._title)
        return f"{title}{locate(self._unit, line, self._column)}: {cell.strip()[:60]!r}"

    def observe(self, cell: str) -> None:
        """Learn the file's notation from a cell that --where left out. Such a cell says nothing about the rules."""
        with contextlib.suppress(ValueError):
            if not isinstance(reading := read_cell(cell), str):
                self._times_elsewhere |= reading.is_time
                self._unsigned_elsewhere |= not reading.has_plus and (reading.with_point or reading.with_comma or 0) > 0
                if None in reading[:2] and type(cell) is not Exact:
                    self._marks_found.add("," if reading.with_point is None else ".")

    def learn_from(self, other: "ScoreColumn") -> None:
        """Take what other cells of the file show of its notation."""
        self._marks_found |= other._marks_found
        self._times_elsewhere |= other._times_elsewhere
        self._unsigned_elsewhere |= other._unsigned_elsewhere

    def resolve(self, assumes_point: bool, *, times: bool, titled_time: bool, lowest_wins: bool) -> list[int]:
        """Decide the ambiguous cells. Gaps become NaN, and their indexes are returned.

        `assumes_point` is whether the format has a decimal point where no cell shows otherwise.
        `times` is whether the board shows its scores as times, and `titled_time` whether their heading names a time.
        """
        if self._ambiguous_cell:
            self._resolve_decimal(assumes_point, are_times=times or self.has_times)
        # Where the lowest wins, +0.745 below 96.012 is a gap. If all scores have signs, as in golf, it is a score.
        are_gaps = times or self.has_times or (titled_time and min(self.values, default=0) >= 0)
        if len(self._signed) == len(self.values):
            # --where may have left out the very row that they are behind.
            are_gaps |= self._times_elsewhere or (lowest_wins and self._unsigned_elsewhere)
        elif lowest_wins and self._signed:
            are_gaps |= sum(value > 0 for value in self.values) > sum(self.values[index] > 0 for index in self._signed)
        gaps = self._signed if are_gaps else []
        for index in gaps:
            self.values[index] = math.nan
        return gaps

    def _resolve_decimal(self, assumes_point: bool, *, are_times: bool) -> None:
        marks = {self._decimal} if self._decimal else self._marks_found
        if not marks and are_times:
            # Times have no thousands separators, so each cell's mark is a decimal mark.
            for index, value in self._with_comma.items():
                self.values[index] = min(self.values[index], value, key=abs)
        elif not marks and assumes_point:
            number = plain_number(self.values[next(iter(self._with_comma))])
            self.assumed = (
                f"{self._ambiguous_cell} is read with a decimal point, as {number}; if that is wrong, pass --decimal ,"
            )
        elif len(marks) != 1:
            raise FileError(f"{self._ambiguous_cell} {AMBIGUOUS}")
        elif marks == {","}:
            for index, value in self._with_comma.items():
                self.values[index] = value
