"""A file in which several columns make up each row's score, as rounds or judges' marks do."""

import math
from array import array
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace

from leaderboard import MAX_ROUNDS, Rules, scoring
from ranktop.results import FileError, Progress, first_few, headings
from ranktop.results.formats.source import Block, column_of, locate
from ranktop.results.layout.sheets import Sheet
from ranktop.results.layout.totals import is_sum
from ranktop.results.rules import Plan
from ranktop.results.scores import has_no_result, number_in
from ranktop.results.tables.number_columns import NumberColumns
from ranktop.results.tables.table import Table

_REST = "Other"


class SeveralColumns(Table):
    has_score_column = False
    part: str
    contents: str
    """For messages: what one such column is, and what the columns hold."""

    def __init__(self, sheet: Sheet, value_columns: Iterable[int]) -> None:
        self._value_columns = set(value_columns)
        super().__init__(sheet)

    def _find_parts(self, option: str, wanted: Sequence[str]) -> tuple[int, int]:
        """Sets `parts` to the columns that --`option` names. Returns the columns for `_find_columns`."""
        header, player = self.header, self._find_player()
        found = (
            self._matching(option, w, player) if header.is_pattern(w) else [header.find(option, w)] for w in wanted
        )
        self.parts = list(dict.fromkeys(column for columns in found for column in columns))
        self.keep(self.parts)
        # `Table` refuses a column that is both the player and the score.
        return player, player if player in self.parts else self.parts[0]

    def _describe_columns(self) -> str:
        parts = first_few(list(map(self.header.heading, self.parts)))
        return f"players from {self._player_title}, {self.contents} from {parts}"

    def _matching(self, option: str, pattern: str, player: int) -> list[int]:
        """A pattern passes over the columns that have another use, and over totals and places."""
        header, choices = self.header, self.choices
        named = [*self.sheet.filter.columns]
        named += [header.find("split", choices.split)] if choices.split else []
        matching = [column for column in header.matching(pattern) if column not in (player, *named, *self.cells)]
        derived = set(header.all_of(headings.SUMMARY, headings.PLACE))
        found = [column for column in matching if column not in derived and column not in self._value_columns]
        if not found:
            there = (
                f"they are {first_few(header.names)}"
                if header.names
                else "there is no header; give the columns' numbers"
            )
            raise FileError(f"no heading fits --{option} {pattern!r}; {there}")
        if passed := derived.intersection(matching) - self._value_columns:
            self.notes.append(f"not taken for a {self.part}: {', '.join(map(header.title, sorted(passed)))}")
        return found

    def _score_cells(self, block: Block) -> list[str]:
        def is_result(cell: str) -> bool:
            """An unreadable cell counts as one, so that its error is reported."""
            return bool(cell) and not (has_no_result(cell) or self.choices.means_no_result(cell))

        rows = zip(*(column_of(block, column) for column in self.parts), strict=True)
        return ["0" if any(map(is_result, cells)) else "" for cells in rows]

    def fill(self, blocks: Iterable[Block], progress: Progress) -> None:
        super().fill(blocks, progress)
        self._numbers = NumberColumns.of(self, self.parts)

    @property
    def has_times(self) -> bool:
        return self._numbers.has_times


def has_rounds(sheet: Sheet) -> bool:
    """Whether the options, or the reading, name several columns of scores."""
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
        if self.are_times(rules) and rules.order == "asc" and not self.choices.all_rows:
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
    """Adds the rounds in the same order as a board does, the best first, so that the sums are identical."""
    return scoring.total(sorted(rounds, reverse=True))


def _rest(total: float, rounds: Sequence[float | None]) -> float | None:
    """None if the rounds make up the total."""
    scores = [score for score in rounds if score is not None]
    rest = scoring.add(total, -_total(scores))
    return None if scores and not rest else rest


class JudgesTable(SeveralColumns):
    """Each row's score is the mean of its marks, without the --trim highest and lowest."""

    part, contents = "judge", "marks"

    def _find_columns(self) -> tuple[int, int]:
        columns, trim = self._find_parts("judges", self.choices.judges), self.choices.trim or 0
        if len(self.parts) <= 2 * trim:
            raise FileError(f"--trim {trim} would drop all the marks of {len(self.parts)} judges")
        return columns

    @property
    def score_heading(self) -> str:
        return "judges' average"

    def _resolve(self, rules: Rules) -> list[int]:
        trim = self.choices.trim or 0
        rows = [[mark for mark in row if mark is not None] for row in zip(*self._numbers.resolve(None), strict=True)]
        means = (scoring.trimmed_mean(marks, trim) if len(marks) > 2 * trim else 0 for marks in rows)
        self.scores.values = array("d", means)
        if short := [
            line for line, marks in zip(self.lines, rows, strict=True) if 2 * trim < len(marks) < len(self.parts)
        ]:
            self.notes.append(f"a mark is missing, so the others count alone, on {self.name_lines(short)}")
        self._too_few = {line for line, marks in zip(self.lines, rows, strict=True) if len(marks) <= 2 * trim}
        return []

    def resolve_scores(self, rules: Rules) -> None:
        super().resolve_scores(rules)
        self.leave_out([row for row, line in enumerate(self.lines) if line in self._too_few], "too few marks to trim")
