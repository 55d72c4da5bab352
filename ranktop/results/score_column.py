"""Reads a column of scores, whose cells together show the decimal mark, and which of them are gaps."""

import math
import re
import shlex
from array import array
from collections.abc import Sequence

from leaderboard import plain_number, scoring
from ranktop.results import FileError
from ranktop.results.choices import Choices
from ranktop.results.formats.source import Exact, Unit, locate
from ranktop.results.scores import AMBIGUOUS, NO_RESULT, UNREADABLE, meaning_of, read_cell

_SAME_TIME = re.compile(r'\s*(?:[smz]\.? ?t\.?|"|,,|\'\')\s*', re.IGNORECASE)


class ScoreColumn:
    """One file's scores. Some cells can only be read once the whole column has been seen."""

    def __init__(self, unit: Unit, choices: Choices, column: int | None = None, title: str = "") -> None:
        """The `column` and its `title` are for messages."""
        self.values = array("d")
        self.has_times = False
        self.suffix = ""
        """A unit that is written after each score."""
        self.is_vouched_for = False
        """Whether the file's places vouch for the scores. A gap to the winner, or a ditto, then gives a time."""
        self.par_cell: str | None = None
        """For messages, the first cell that says E, for even par."""
        self._unit, self._column, self._title, self._decimal = unit, column, title, choices.decimal
        self._means_no_result = choices.means_no_result if choices.no_result else None
        self._marks_found: set[str] = set()
        self._ambiguous_cell: str | None = None
        self._with_comma: dict[int, float] = {}
        self.assumed: str | None = None
        """A note for the user, if the decimal mark had to be assumed."""
        self.has_times_elsewhere = self._unsigned_elsewhere = False
        """What the cells that were passed to `observe` have shown."""
        self._signed: list[int] = []
        """The indexes of the scores that have a plus sign, and so may be gaps."""

    def add_plain(self, cells: Sequence[str]) -> bool:
        """A fast path for `add`. Returns False, and adds nothing, unless every cell is a plain number."""
        text = "".join(cells)
        has_point = "." in self._marks_found or all(type(cell) is Exact for cell in cells if "." in cell)
        plain = b"0123456789-." if has_point else b"0123456789-"
        is_plain = text.isascii() and not text.encode().translate(None, plain) and max(map(len, cells)) <= 15
        if self._means_no_result or not is_plain:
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
        if self._means_no_result and self._means_no_result(cell):
            return NO_RESULT
        cell = cell.strip().removesuffix(self.suffix) if self.suffix else cell
        if self.is_vouched_for and self.has_times and _SAME_TIME.fullmatch(cell):
            self._signed += [len(self.values)] * (self._signed[-1:] == [len(self.values) - 1])
            self.values.append(self.values[-1])
            return None
        whole, point, fraction = cell.partition(".")
        plain = not point or ((type(cell) is Exact or "." in self._marks_found) and fraction.isdigit())
        if plain and whole.isdigit() and len(whole) < 16 and cell.isascii():
            self.values.append(float(cell))
            return None
        try:
            reading = read_cell(cell)
        except ValueError as error:
            is_word = str(error) == UNREADABLE and not any(map(str.isdigit, cell)) and not cell.startswith("#")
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
        if meaning := meaning_of(cell):
            self.has_times_elsewhere |= meaning.is_time
            self._unsigned_elsewhere |= not meaning.has_plus and (meaning.under(".") or 0) > 0
            if meaning.mark and type(cell) is not Exact:
                self._marks_found.add(meaning.mark)

    def learn_from(self, other: "ScoreColumn") -> None:
        """Take what other cells of the file show of its notation."""
        self._marks_found |= other._marks_found
        self.has_times_elsewhere |= other.has_times_elsewhere
        self._unsigned_elsewhere |= other._unsigned_elsewhere

    def resolve(
        self, mark: str | None, assumes_point: bool, *, times: bool, titled_time: bool, lowest_wins: bool
    ) -> list[int]:
        """Decide the ambiguous cells. Gaps become NaN, and their indexes are returned.

        `mark` is the decimal mark that the rest of the sheet shows, which counts if the column shows none.
        `assumes_point` is whether the format has a decimal point where no cell shows otherwise.
        `times` is whether the board shows its scores as times, and `titled_time` whether their heading names a time.
        """
        if self._ambiguous_cell:
            self._marks_found = self._marks_found or ({mark} if mark and not self.has_times else set())
            self._resolve_decimal(assumes_point, are_times=times or self.has_times)
        # Where the lowest wins, +0.745 below 96.012 is a gap. If all scores have signs, as in golf, it is a score.
        are_gaps = times or self.has_times or (titled_time and min(self.values, default=0) >= 0)
        if len(self._signed) == len(self.values):
            # --where may have left out the leader whom the gaps are behind.
            are_gaps |= self.has_times_elsewhere or (lowest_wins and self._unsigned_elsewhere)
        elif lowest_wins and self._signed:
            are_gaps |= sum(value > 0 for value in self.values) > sum(self.values[index] > 0 for index in self._signed)
        gaps = self._signed if are_gaps else []
        if self.is_vouched_for and gaps and gaps[0]:
            signed, leader = set(gaps), 0.0
            for index, value in enumerate(self.values):
                self.values[index] = scoring.add(leader, value) if index in signed else (leader := value)
            return []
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
            self.assumed = f"{self._ambiguous_cell} is read as {number}; if decimals follow a comma, pass --decimal ,"
        elif len(marks) != 1:
            raise FileError(f"{self._ambiguous_cell} {AMBIGUOUS}")
        elif marks == {","}:
            for index, value in self._with_comma.items():
                self.values[index] = value
