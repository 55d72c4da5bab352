"""A file that has a column for each round."""

import math
from array import array
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from leaderboard import MAX_ROUNDS, Rules, scoring
from ranktop.results import FileError, first_few, headings
from ranktop.results.checks.finishers import are_times
from ranktop.results.formats.source import locate
from ranktop.results.layout.sheets import Sheet
from ranktop.results.layout.totals import is_sum
from ranktop.results.rules import Plan
from ranktop.results.scores import number_in
from ranktop.results.tables.several_columns import SeveralColumns

_REST = "Other"


def fits(sheet: Sheet) -> bool:
    wanted = sheet.choices.score
    return len(wanted) > 1 or any(map(sheet.header.is_pattern, wanted))


class RoundsTable(SeveralColumns):
    """Each row's score is the sum of its rounds. On a board that has rounds, that sum only checks the file."""

    part, contents = "round", "rounds"

    def _find_columns(self) -> tuple[int, int]:
        if self.round_column is not None:
            raise FileError("--round names the round of each row, so it goes with one --score column")
        header, columns = self.header, self._find_parts("score", self.choices.score)
        names = [header.heading(column) for column in self.parts]
        if len(names) > MAX_ROUNDS:
            raise FileError(f"{len(names):,} columns are rounds, and a board may have {MAX_ROUNDS:,}")
        if unusable := [name for name in names if not name or names.count(name) > 1]:
            raise FileError(f"each round needs a heading of its own, and {unusable[0]!r} is empty or is there twice")
        for column in set(self.parts).intersection(header.all_of(headings.PENALTY)):
            self.notes.append(f"{header.title(column)} is added to the score; if it only breaks ties, use --tiebreak")
        totals = [n for n in header.all_of(headings.TOTAL) if n not in (*self.parts, *self._value_columns)]
        is_checked = any(map(header.is_pattern, self.choices.score)) and not (self.choices.joker or self.choices.points)
        self._total_column = totals[0] if len(totals) == 1 and is_checked else None
        self.keep([self._total_column])
        return columns

    @property
    def score_title(self) -> str:
        return "the total" if self.reading.total is None else self.header.title(self.reading.total)

    def _resolve(self, rules: Rules) -> list[int]:
        columns = self._numbers.resolve(rules)
        if are_times(self, rules) and rules.order == "asc" and not self.choices.all_rows:
            columns = [[time if time and time > 0 else None for time in column] for column in columns]
        self.rounds = dict(zip(map(self.header.heading, self.parts), columns, strict=True))
        results = [[score for score in row if score is not None] for row in zip(*columns, strict=True)]
        self.scores.values = array("d", map(math.fsum if rules.rounds else _total, results))
        if rules.rounds == "all" and self._total_column is not None:
            self._check_totals(self._total_column)
        unread = [
            line
            for column, numbers in zip(self.parts, columns, strict=True)
            for line, cell, number in zip(self.lines, self.cells[column], numbers, strict=True)
            if number is None and cell.strip()
        ]
        if unread:
            self.notes.append(f"a round has no result, and does not count, on {self.name_lines(set(unread))}")
        return [row for row, scores in enumerate(results) if not scores]

    def _check_totals(self, column: int) -> None:
        """A pattern may have caught a column that is no round, such as a table's number or a subtotal."""
        stated = [(row, cell) for row, cell in enumerate(self.cells[column]) if number_in(cell)]
        if not (misfits := [row for row, cell in stated if not is_sum(cell, self.scores.values[row])]):
            return
        where, title = locate(self.unit, self.lines[misfits[0]], column), self.header.title(column)
        rounds = first_few(list(self.rounds))
        if 2 * len(misfits) > len(stated):
            raise FileError(
                f"{where}: {title} is not the sum of {rounds}, nor is it in most rows; "
                f"name each round with a --score of its own, or pass --score {title}"
            )
        self.notes.append(f"{where}: {title} is not the sum of the rounds, which count in its place")


def earlier_rounds(sheet: Sheet, plan: Plan) -> list[str]:
    """The headings of the board's rounds, if a followed file now gives totals to a board that adds up rounds."""
    choices, header = sheet.choices, sheet.header
    totals = header.obvious("score")
    if not choices.is_followed or plan.is_new or plan.rules.rounds != "all":
        return []
    if choices.score or choices.round or len(totals) != 1:
        return []
    known = {*plan.round_names, *choices.earlier.scores} - {_REST}
    return [name for n, name in enumerate(header.names) if name.strip() in known and n not in totals]


class TotalsTable(RoundsTable):
    """The file's total stands, as after a joker. The difference from the sum of the rounds is a further round."""

    def __init__(self, sheet: Sheet, rounds: Sequence[str]) -> None:
        sheet = copy(sheet)
        sheet.choices = replace(sheet.choices, score=[*rounds, str(sheet.header.find("score", None) + 1)])
        super().__init__(sheet, ())

    def _describe_columns(self) -> str:
        total = self.header.title(self.parts[-1])
        return f"{total} counts, and what the rounds lack of it is shown as the round {_REST!r}"

    def _resolve(self, rules: Rules) -> list[int]:
        super()._resolve(rules)
        *columns, totals = self.rounds.values()
        self.rounds.popitem()
        self.rounds[_REST] = [_rest(total or 0, row) for total, *row in zip(totals, *columns, strict=True)]
        self.scores.values = array("d", (total or 0 for total in totals))
        return [row for row, total in enumerate(totals) if total is None]


def _total(rounds: Sequence[float]) -> float:
    """As a board with rounds adds them: the best first."""
    return scoring.total(sorted(rounds, reverse=True))


def _rest(total: float, rounds: Sequence[float | None]) -> float | None:
    """None if the rounds make up the total."""
    scores = [score for score in rounds if score is not None]
    rest = scoring.add(total, -_total(scores))
    return None if scores and not rest else rest
