"""A file that has a match on each row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import repeat

from leaderboard import InvalidInputError, MatchKind, MatchRow, checks
from ranktop.results import FileError, Progress, headings, summaries
from ranktop.results.formats.source import Block, Grid, Nested, column_of, lines_of, locate
from ranktop.results.layout.sides import names_winners
from ranktop.results.match_results import Outcome, is_walkover, read_goals, read_outcome
from ranktop.results.scores import AMBIGUOUS, has_no_result
from ranktop.results.tables.table import Table

_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-3]):[0-5]\d")
_BYE = re.compile(r"\(?(?:\w+[- ]point )?(?:bye|spielfrei|freilos|exempt)\)?", re.IGNORECASE)
_NOBODY = re.compile(rf"[-–—]*|{_BYE.pattern}", re.IGNORECASE)
_YET_UNKNOWN = re.compile(r"(?:winner|loser|runner[- ]?up)\b.*", re.IGNORECASE)
_IN_REGULATION = re.compile(r"no?|0|false|ft|rt|reg\w*", re.IGNORECASE)
_BYES = {"1": 1, "+": 1, "0": 0, "½": 0.5, "1/2": 0.5, "0.5": 0.5, "0,5": 0.5}


class MatchTable(Table):
    """Its players are the home sides, and its scores are all 0."""

    has_score_column = False

    def _find_columns(self) -> tuple[int, int]:
        columns = [self.header.find("match", wanted) for wanted in self.choices.match or ()]
        if len(set(columns)) < len(columns):
            raise FileError("--match names one column twice")
        home, *self._result_columns, self._away_column = columns
        self._home_wins = not self._result_columns or home in self.header.all_of(headings.WINNER)
        sample = ([cells[column] for _, cells in self.sheet.sample] for column in columns)
        self._names_winners = len(columns) == 3 and names_winners(*sample)
        if self._names_winners and columns[1] in self.header.all_of(headings.LOSER):
            raise FileError("--match takes a column of winners between the sides, and not one of losers")
        self._outcomes: dict[int, Outcome] = {}
        """The outcome on each line."""
        self._sides = lru_cache(maxsize=None, typed=True)(self._side)
        self._results = lru_cache(maxsize=None, typed=True)(self._result)
        self.fixtures: list[MatchRow] = []
        self._unscored_byes: list[int] = []
        self._overtime_columns = self.header.all_of(headings.OVERTIME) if self.choices.overtime else []
        self.keep([*columns[1:], *self._overtime_columns])
        return home, columns[1]

    def _describe_columns(self) -> str:
        sides = " and ".join(map(self.header.title, (self.player_column, self._away_column)))
        results = " and ".join(map(self.header.title, self._result_columns))
        return f"sides from {sides}" + f", results from {results}" * bool(results)

    @property
    def player_headings(self) -> tuple[str, ...]:
        return ("Player" if self.is_chess or self._home_wins or self.choices.is_rated else "Team",)

    @cached_property
    def is_chess(self) -> bool:
        is_white = self.player_column in self.header.all_of(headings.WHITE)
        is_headed = is_white and self._away_column in self.header.all_of(headings.BLACK)
        return is_headed or any(outcome.is_chess for outcome in set(self._outcomes.values()))

    @property
    def has_single_games(self) -> bool:
        return all(outcome.home + outcome.away <= 1 for outcome in set(self._outcomes.values()))

    def lines_unlike_one_game(self) -> list[int]:
        return [line for line, outcome in self._outcomes.items() if outcome.home + outcome.away not in (0, 1)]

    def _score_cells(self, block: Block) -> list[str]:
        columns = [column_of(block, column) for column in self._result_columns]
        results = zip(*columns, strict=True) if columns else repeat(())
        homes, aways = column_of(block, self.player_column), column_of(block, self._away_column)
        rounds = repeat("") if self.round_column is None else column_of(block, self.round_column)
        marks = list(map(self._take, lines_of(block), homes, aways, results, rounds))
        for row in [row for row, mark in enumerate(marks) if mark and not self._sides(homes[row])]:
            # The side that has the bye goes first.
            homes[row], aways[row] = aways[row], homes[row]
            if not isinstance(block, Grid):
                block[row][1][self.player_column], block[row][1][self._away_column] = homes[row], aways[row]
        return marks

    def _take(self, line: int, home: str, away: str, cells: Sequence[str], round: str) -> str:
        """Notes the row's outcome or fixture. Returns its score cell, which is empty unless the match was played."""
        written = home, away
        try:
            home, away = self._sides(home), self._sides(away)
            if self._names_winners:
                cells = [self._as_result(home, cells[0], away)]
            outcome = self._results(*cells) if home and away else self._bye(home, away, cells)
        except ValueError as error:
            message, column = (*error.args, None)[:2]
            raise FileError(f"{locate(self.unit, line, column)}{':' * (column is not None)} {message}") from None
        if not outcome:
            if bool(home) != bool(away) and any(_BYE.fullmatch(cell.strip()) for cell in (*written, *cells)):
                self._unscored_byes.append(line)
            if home != away and not any(map(_is_placeholder, (home, away))):
                self.fixtures.append(MatchRow(home, 0, away, 0, self.text_of(round) or None, kind="fixture"))
            return ""
        if home == away:
            raise FileError(f"{self.unit} {line} has {home!r} on both sides")
        self._outcomes[line] = outcome
        return "0"

    def _as_result(self, home: str, cell: str, away: str) -> str:
        """A cell that names the winner, written as a result."""
        results = {"draw": "0.5-0.5", "tie": "0.5-0.5", home.casefold(): "1-0", away.casefold(): "0-1", "": ""}
        result = results.get(self.text_of(cell).strip().casefold(), cell)
        try:
            self._results(result)
        except ValueError:
            message = f"{cell.strip()[:60]!r} is neither {home!r} nor {away!r}; write one of those, or Draw"
            raise ValueError(message, self._result_columns[0]) from None
        return result

    def _side(self, cell: str) -> str:
        """The side's id, or "" for nobody."""
        if type(cell) is Nested:
            raise ValueError(f"has {cell[:60]} for a side, which is not a name or number")
        try:
            return "" if _NOBODY.fullmatch(text := self.text_of(cell)) else checks.new_id(str(text))
        except InvalidInputError as error:
            raise ValueError(f"has an unusable side: {error}") from None

    def _result(self, *cells: str) -> Outcome | None:
        """None if the match was not played. A ValueError has the message and the column."""
        if cells and self.choices.means_no_result(cells[0]):
            return None
        if self._home_wins and not any(cell.strip() and not is_walkover(cell) for cell in cells):
            return Outcome(1, 0, "forfeit" if any(map(is_walkover, cells)) else None)
        cell, column = cells[0], self._result_columns[0]
        try:
            if len(cells) == 1:
                return self._checked(read_outcome(cell))
            home = read_goals(cell, self.choices.decimal)
            cell, column = cells[1], self._result_columns[1]
            away = read_goals(cell, self.choices.decimal)
            if home is not None and away is not None:
                return self._checked(Outcome(home, away, is_chess="½" in "".join(cells)))
        except ValueError as error:
            order = "; --match takes HOME,FOR,AGAINST,AWAY" * (len(cells) > 1 and str(error) != AMBIGUOUS)
            raise ValueError(f"{cell.strip()[:60]!r} {error}{order}", column) from None
        if home is None and away is None:
            return None
        raise ValueError("has goals for only one side")

    def _checked(self, outcome: Outcome | None) -> Outcome | None:
        if outcome and outcome.home == outcome.away and (self._home_wins or self.choices.overtime):
            raise ValueError("is level, and this match must have a winner; write the final score, such as 3-2 (SO)")
        if outcome and self._home_wins and outcome.home < outcome.away:
            return outcome._replace(home=outcome.away, away=outcome.home)
        return outcome

    def _bye(self, home: str, away: str, cells: Sequence[str]) -> Outcome | None:
        """For a row that lacks a side. The side that is there comes first in the outcome."""
        filled = [cell.strip() for cell in cells if cell.strip()]
        if not filled or (home and summaries.NAME.fullmatch(home)):
            return None
        if (home or away) and len(filled) == 1 and filled[0] in _BYES:
            return Outcome(_BYES[filled[0]], 1 - _BYES[filled[0]], "bye")
        if (outcome := self._results(*cells)) and not (home or away):
            raise ValueError("has a result but no sides")
        if outcome and not home:
            outcome = outcome._replace(home=outcome.away, away=outcome.home)
        if outcome and outcome[:2] == (0.5, 0):
            outcome = outcome._replace(away=0.5)
        return outcome._replace(kind="bye") if outcome else None

    def fill(self, blocks: Iterable[Block], progress: Progress) -> None:
        super().fill(blocks, progress)
        if len(self._result_columns) == 1:
            self._check_no_times_of_day(self._result_columns[0])
        for column in self._overtime_columns:
            for line, cell in zip(self.lines, self.cells[column], strict=True):
                if not (self._outcomes[line].kind or has_no_result(cell) or _IN_REGULATION.fullmatch(cell.strip())):
                    self._outcomes[line] = self._outcomes[line]._replace(kind="overtime")
        if self.choices.is_rated:
            self.leave_out([n for n, line in enumerate(self.lines) if self.kind_of(self._outcomes[line])], "not rated")
            self._outcomes, self.fixtures = {line: self._outcomes[line] for line in self.lines}, []
        if byes := [line for line, outcome in self._outcomes.items() if outcome.kind == "bye"]:
            self.notes.append(f"a bye, with no opponent, on {self.name_lines(byes)}")
        if self._unscored_byes and not self.choices.is_rated:
            self.notes.append(
                f"a bye with no result scores nothing, on {self.name_lines(self._unscored_byes)}; "
                "to give it points, write 1 as its result for a win, or ½ for a draw"
            )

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

    def kind_of(self, outcome: Outcome) -> MatchKind | None:
        """The outcome's kind, if it changes the table. Outside chess and ratings, a walkover counts as its score."""
        if outcome.kind == "overtime":
            return "overtime" if self.choices.overtime else None
        if self.is_chess and outcome.home == outcome.away == 0:
            return "forfeit"
        return outcome.kind if outcome.kind == "bye" or self.is_chess or self.choices.is_rated else None

    def first_line_with_a_kind(self) -> int | None:
        """The line of the first match that only a finished table can take, such as a bye."""
        unusual = {outcome for outcome in set(self._outcomes.values()) if self.kind_of(outcome)}
        return next((line for line, outcome in self._outcomes.items() if outcome in unusual), None) if unusual else None

    def matches(self, rounds: Sequence[str | None]) -> Iterator[MatchRow]:
        kinds = {outcome: self.kind_of(outcome) for outcome in set(self._outcomes.values())}
        outcomes = map(self._outcomes.__getitem__, self.lines)
        aways = map(self._sides, self.cells[self._away_column])
        for home, away, outcome, name in zip(self.players, aways, outcomes, rounds, strict=True):
            # As MatchRow._make does, without a call of Python code for each row.
            yield tuple.__new__(MatchRow, (home, outcome[0], away, outcome[1], name, None, kinds[outcome]))


@lru_cache(maxsize=4096)
def _is_placeholder(side: str) -> bool:
    """Such as TBD, or Winner of match 3."""
    return has_no_result(side) or bool(_YET_UNKNOWN.fullmatch(side))
