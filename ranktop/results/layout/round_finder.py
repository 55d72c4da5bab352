"""Finds the columns that are rounds: those that a total is the sum of, or those that are numbered."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ranktop.results import DoubtError, first_few, headings, summaries
from ranktop.results.formats.source import Row, Unit, locate
from ranktop.results.layout.header import Header
from ranktop.results.scores import has_no_result, number_in

_NUMBERED = re.compile(r"(?:round|rd?|runde|week|wk|day|game|stage|race|leg|hole|task|q|question)\.? ?#?\d+\b.*|\d\d?")
_MOST_PASSED_OVER = 4
"""How many columns of other numbers, such as a table's, may stand before the rounds."""


class RoundFinder:
    def __init__(self, header: Header, unit: Unit, rows: Sequence[Row], who: Sequence[int]) -> None:
        """`who` are the columns that name the player."""
        self._header, self._unit, self._who = header, unit, who
        filled = ((line, cells + [""] * (header.width - len(cells))) for line, cells in rows)
        self._rows = [row for row in filled if not summaries.NAME.fullmatch(row[1][who[0]].strip())]
        self.notes: list[str] = []

    def find(self, kinds: Mapping[int, str], totals: Sequence[int]) -> list[int]:
        """`kinds` says what each free column holds. `totals` are the columns whose headings name a score."""
        header = self._header
        numbered = {n for n in header.all_of(_NUMBERED) if kinds.get(n, "other") != "other" and n not in self._who}
        summed = header.all_of(headings.SUMMARY)
        numbers = [n for n in kinds if (kinds[n] in ("number", "empty") or n in numbered) and n not in summed]
        alone = sorted(numbered) if all(kinds[column] == "empty" for column in {*numbers} - numbered) else []
        if not header.names or len(totals) > 1:
            return []
        found = self._parts_of(totals[0], numbers, sorted(numbered), alone) if totals else alone
        names, counts = [header.names[column] for column in found], Counter(header.names)
        return found if len(found) > 1 and all(name.strip() and counts[name] == 1 for name in names) else []

    def beside_a_joker(self, kinds: Mapping[int, str], totals: Sequence[int]) -> list[int]:
        """As `find`, where a total may count one round twice. The rounds follow the player's column."""
        header = self._header
        numbers = [n for n in kinds if kinds[n] in ("number", "empty") and n not in header.all_of(headings.SUMMARY)]
        if len(numbered := sorted(set(header.all_of(_NUMBERED)).intersection(numbers))) > 1:
            return numbered
        before = [column for column in numbers if max(self._who) < column < min(totals, default=header.width)]
        stated = [cells for _, cells in self._rows if totals and number_in(cells[totals[0]])]

        def fits(cells: list[str], parts: Sequence[int], mark: str) -> bool:
            scores = [number_in(cells[column], mark) or 0 for column in parts]
            return any(is_sum(cells[totals[0]], math.fsum(scores) + doubled) for doubled in (0, *scores))

        for parts in (before[start:] for start in range(_MOST_PASSED_OVER + 1)):
            if len(parts) > 1 and 3 * sum(any(fits(c, parts, m) for m in ".,") for c in stated) >= 2 * len(stated):
                return parts
        raise DoubtError("--joker needs rounds; name their columns with --score, or each row's with --round")

    def _parts_of(self, total: int, numbers: list[int], numbered: list[int], alone: list[int]) -> list[int]:
        header, before = self._header, [column for column in numbers if column < total]
        players = {tuple(cells[column] for column in self._who) for _, cells in self._rows}
        if len(players) < len(self._rows):
            return []  # It is a log, whose totals add up.
        times = set(header.all_of(headings.DURATION))
        options = [
            parts
            for parts in (numbers, *(before[start:] for start in range(_MOST_PASSED_OVER + 1)), numbered)
            # A lone "Half time" is a subtotal, and would be taken for a time.
            if len(parts) > 1 and len(times.intersection(parts)) in (0, len(parts))
        ]
        for parts in options:
            if not any(self._misfits(parts, total)):
                return parts
        title = header.title(total)
        if self._unit == "row" and len(before) > 1 and not any(number_in(cells[total]) for _, cells in self._rows):
            # A workbook that a program wrote has formulas, but not their results.
            if alone:
                return alone
            raise DoubtError(
                f"{title} has nothing but 0, as if its formulas had never been calculated; save it from a spreadsheet "
                f"program, name the rounds with --score, or pass --score {title}"
            )
        parts = next((each for each in options if self._mostly_fit(each, total)), [])
        if not (parts and (misfit := next(self._misfits(parts, total), None))):
            return []
        line, cells = misfit
        if any(number_in(cells[column]) is None and not has_no_result(cells[column]) for column in parts):
            return parts  # Reading the rounds names the cell that is mistyped.
        names = first_few([header.names[column] for column in parts])
        finding = f"{locate(self._unit, line, total)}: {title} is not the sum of {names}"
        # It may be a joker or a penalty, so the file's own total stands.
        self.notes.append(f"{finding}, as it is in most rows; the totals count as they are")
        return []

    def _misfits(self, parts: Sequence[int], total: int) -> Iterator[Row]:
        """A formula's sum passes over a mistyped cell, as this does."""
        for line, cells in self._rows:
            sums = (math.fsum(number_in(cells[column], mark) or 0 for column in parts) for mark in ".,")
            if not any(is_sum(cells[total], each) for each in sums):
                yield line, cells

    def _mostly_fit(self, parts: Sequence[int], total: int) -> bool:
        """Whether at least two rows add up for each that does not. A total of 0 is no evidence."""
        most = sum(bool(number_in(cells[total])) for _, cells in self._rows) // 3
        return len(list(islice(self._misfits(parts, total), most + 1))) <= most


def is_sum(total: str, of_rounds: float) -> bool:
    """Under either decimal mark."""
    return any(math.isclose(number_in(total, mark) or 0, of_rounds, abs_tol=1e-6) for mark in ".,")
