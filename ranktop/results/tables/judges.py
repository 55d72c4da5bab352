"""A file that has a column for each judge's mark."""

from array import array

from leaderboard import Rules, scoring
from ranktop.results import FileError
from ranktop.results.tables.several_columns import SeveralColumns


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
