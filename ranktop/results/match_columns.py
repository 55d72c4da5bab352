"""A file that has a match on each row."""

from collections.abc import Iterator

from leaderboard import InvalidInputError
from leaderboard.model.checks import new_id
from ranktop.results import FileError
from ranktop.results.formats.source import Block, Nested, locate
from ranktop.results.match_results import read_goals, read_result
from ranktop.results.tables import Table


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
            is_played = self._goals([cells[column] for column in self._result_columns], line) is not None
            if is_played:
                self._check_sides(cells[self.player_column], cells[self._away_column], line)
            marked.append((line, [*cells, "0" * is_played]))
        return marked, -1

    def _goals(self, cells: list[str], line: int) -> tuple[float, float] | None:
        cell, column = cells[0], self._result_columns[0]
        if cell.strip().casefold() in map(str.casefold, self.choices.no_result):
            return None
        try:
            if len(cells) == 1:
                return read_result(cell)
            home = read_goals(cell)
            cell, column = cells[1], self._result_columns[1]
            away = read_goals(cell)
        except ValueError as error:
            order = "; --match takes HOME,FOR,AGAINST,AWAY" * (len(cells) > 1)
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
            new_id(away)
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
