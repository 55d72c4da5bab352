"""A file that has a match on each row."""

import re
from collections.abc import Callable, Iterable, Iterator

from leaderboard import InvalidInputError, checks
from ranktop.results import FileError, summaries
from ranktop.results.formats.source import Block, Nested, locate
from ranktop.results.match_results import read_goals, read_result
from ranktop.results.scores import AMBIGUOUS
from ranktop.results.tables.table import Table

_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-3]):[0-5]\d")


class MatchTable(Table):
    """Its players are the home sides, and its scores are all 0."""

    def _find_columns(self) -> tuple[int, int]:
        columns = [self.header.find("match", wanted) for wanted in self.choices.match or ()]
        if len(set(columns)) < len(columns):
            raise FileError("--match names one column twice")
        home, *self._result_columns, self._away_column = columns
        self.keep(columns[1:])
        return home, self._result_columns[0]

    def _describe_columns(self) -> str:
        sides = " and ".join(map(self.header.title, (self.player_column, self._away_column)))
        return f"sides from {sides}, results from {' and '.join(map(self.header.title, self._result_columns))}"

    def _with_score_cell(self, block: Block) -> tuple[Block, int]:
        marked = []
        for line, cells in block:
            home, away = cells[self.player_column], cells[self._away_column]
            is_total = home and not away and summaries.NAME.fullmatch(home.strip())
            is_played = not is_total and self._goals([cells[n] for n in self._result_columns], line) is not None
            if is_played:
                self._check_sides(home, away, line)
            marked.append((line, [*cells, "0" * is_played]))
        return marked, -1

    def fill(self, blocks: Iterable[Block], progress: Callable[[int], object]) -> None:
        super().fill(blocks, progress)
        if len(self._result_columns) == 1:
            self._check_no_times_of_day(self._result_columns[0])

    def _check_no_times_of_day(self, column: int) -> None:
        """A list of fixtures may have the kick-off time where the result will be. 19:45 is also a handball result."""
        cells = self.cells[column]
        results = {cell: cell.strip() for cell in dict.fromkeys(cells)}
        has_dashes = not all(":" in text for text in results.values())
        for cell, text in results.items():
            if _TIME_OF_DAY.fullmatch(text) and (has_dashes or text.endswith(":00")):
                raise FileError(
                    f"{locate(self.unit, self.lines[cells.index(cell)], column)}: {text!r} looks like a time of day; "
                    f"if the match is yet to be played, pass --no-result {text}, and otherwise write it with a dash"
                )

    def _goals(self, cells: list[str], line: int) -> tuple[float, float] | None:
        cell, column = cells[0], self._result_columns[0]
        if cell.strip().casefold() in map(str.casefold, self.choices.no_result):
            return None
        try:
            if len(cells) == 1:
                return read_result(cell)
            home = read_goals(cell, self.choices.decimal)
            cell, column = cells[1], self._result_columns[1]
            away = read_goals(cell, self.choices.decimal)
        except ValueError as error:
            order = "; --match takes HOME,FOR,AGAINST,AWAY" * (len(cells) > 1 and str(error) != AMBIGUOUS)
            raise FileError(f"{locate(self.unit, line, column)}: {cell.strip()[:60]!r} {error}{order}") from None
        if home is None and away is None:
            return None
        if home is None or away is None:
            raise FileError(f"{self.unit} {line} has goals for only one side")
        return home, away

    def _check_sides(self, home: str, away: str, line: int) -> None:
        if type(away) is Nested:
            raise FileError(f"record {line}: the away side is {away[:60]}, not a name or number")
        home, away = self.text_of(home), self.text_of(away)
        if not (home and away):
            raise FileError(f"{self.unit} {line} has a result but lacks a side")
        if home == away:
            raise FileError(f"{self.unit} {line} has {home!r} on both sides")
        try:
            checks.new_id(away)
        except InvalidInputError as error:
            raise FileError(f"{self.unit} {line}: {error}") from None

    def matches(self) -> Iterator[tuple[str, float, str, float]]:
        results = zip(*(self.cells[column] for column in self._result_columns), strict=True)
        for home, away, cells, line in zip(
            self.players, self.cells[self._away_column], results, self.lines, strict=True
        ):
            goals = self._goals(list(cells), line)
            assert goals
            yield home, goals[0], self.text_of(away), goals[1]
