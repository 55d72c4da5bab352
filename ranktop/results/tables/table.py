"""Reads one file into a table: its players, its scores, and the other columns that bear on the scores."""

import shlex
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import compress, repeat
from typing import Any

from leaderboard import InvalidInputError, Order, Rules, checks, from_text_cell
from ranktop.results import FileError, Progress, first_few, headings, summaries
from ranktop.results.choices import AS_LISTED, ColumnsUsed
from ranktop.results.formats.source import UNCALCULATED, Block, Exact, Nested, column_of, lines_of, locate, with_column
from ranktop.results.layout.columns import Numbers
from ranktop.results.layout.places import place_in
from ranktop.results.layout.sheets import Sheet
from ranktop.results.score_column import ScoreColumn
from ranktop.results.scores import GAP, NO_RESULT, could_be_score, meaning_of


class Table:
    """One file's rows that have a score, held column by column. A row is an index into each of the columns."""

    has_score_column = True
    """If not, `_score_cells` gives a placeholder of 0 for each row that has a result."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.name, self.unit = sheet, sheet.name, sheet.unit
        self.header, self.choices = header, choices = sheet.header, sheet.choices
        self.reading = sheet.reading
        self.time_column = header.find("time", choices.time) if choices.time not in (None, AS_LISTED) else None
        self.round_column = header.find("round", choices.round) if choices.round else None
        self.name_columns = [header.find("name", wanted) for wanted in choices.name]
        self.cells: dict[int, list[str]] = {}
        """The text of the columns that `keep` was given."""
        self.labels = {wanted: header.find(option, wanted) for wanted, option in choices.labels.items()}
        """The columns of teams, categories and other text, under the names that the options give them."""
        self.keep([self.time_column, self.round_column, *self.name_columns, *self.labels.values()])
        self.notes = list(sheet.notes)
        self.player_column, self.score_column = self._find_columns()
        if self.score_column == self.time_column and not choices.score:
            raise FileError(f"{header.title(self.score_column)} is the --time column; choose the scores with --score")
        if self.player_column in (self.score_column, self.round_column):
            role = "score" if self.player_column == self.score_column else "round"
            raise FileError(f"{header.title(self.player_column)} cannot be both the player and the {role}")
        if self.player_column in self.labels.values():
            raise FileError(f"{header.title(self.player_column)} has the players; name another column with --player")
        self.notes.insert(0, self._describe_columns())

        self.players: list[str] = []
        # --no-result 0 must not apply to the placeholders.
        notation = choices if self.has_score_column else replace(choices, no_result=())
        self.scores = ScoreColumn(self.unit, notation, self.score_column)
        self.scores.is_vouched_for = bool(self.reading.places and self.reading.places.is_proven)
        self.scores.suffix = self.reading.unit
        self.lines = array("q")
        self.is_one_of_several = False
        self.values: dict[str, Numbers] = {}
        self.rounds: dict[str, Numbers] = {}
        """Where each round has a column of its own, each round's scores."""
        self.without_result: set[str] = set()
        """The players who have a row that gives no result."""
        self.skipped: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        """The lines that do not count, by the reason."""
        self._summaries: list[summaries.Candidate] = []

    def _find_columns(self) -> tuple[int, int]:
        """The columns of the player and the score."""
        player, score = self._find_player(), self.reading.score
        return player, self.header.find("score", self.choices.main_columns[1]) if score is None else score

    def _find_player(self) -> int:
        header = self.header
        if self.reading.players:
            return self.reading.players[0]
        if self.choices.player:
            return header.find("player", self.choices.player)
        if not self.name_columns:
            obvious = header.obvious("player")
            raise header.doubt("player", None, sorted({*obvious, *header.all_of(headings.PERSON)}) if obvious else [])
        numbers = header.all_of(headings.START_NUMBER) or header.all_of(headings.ANY_NUMBER)
        column = numbers[0] if len(numbers) == 1 else header.find("player", None)
        if column in self.name_columns:
            raise FileError("--name shows a name beside an id; choose the column of ids with --player")
        return column

    def _describe_columns(self) -> str:
        return f"players from {self._player_title}, scores from {self.score_title}"

    @property
    def _player_title(self) -> str:
        return " and ".join(map(self.header.title, self.reading.players or [self.player_column]))

    def keep(self, columns: Iterable[int | None]) -> None:
        """Has `fill` keep the text of these columns."""
        self.cells |= {column: [] for column in columns if column is not None}

    @property
    def has_times(self) -> bool:
        return self.scores.has_times

    @property
    def has_repeats(self) -> bool:
        """Whether any player has several rows."""
        return len(set(self.players)) < len(self.players)

    @property
    def columns_used(self) -> ColumnsUsed:
        names = self.header.names
        players = [names[column] for column in self.reading.players or [self.player_column] if names]
        scores = [names[self.score_column]] if names else []
        used = frozenset([self.sheet.part]), frozenset(players), frozenset([*scores, *self.choices.score])
        return ColumnsUsed(*used, places=frozenset([self.sheet.hash_of_places]))

    @property
    def proven_order(self) -> Order | None:
        """Which way wins, if the scores reproduce the file's own places."""
        return self.reading.places.order if self.reading.places and self.reading.places.is_proven else None

    @property
    def score_title(self) -> str:
        return self.header.title(self.score_column)

    @property
    def score_heading(self) -> str:
        """What the caption calls the score. Empty unless it is one column of a file with a header."""
        has_one = self.header.names and type(self) is Table
        return self.header.heading(self.score_column) if has_one else ""

    def score_is(self, *kinds: headings.Kind) -> bool:
        """Whether the heading of the scores is of any of these kinds."""
        return not {self.score_column, self.reading.total}.isdisjoint(self.header.all_of(*kinds))

    def are_times(self, rules: Rules) -> bool:
        """Whether the cells, the board or the heading show the scores to be times."""
        return self.has_times or rules.display == "time" or self.score_is(headings.DURATION)

    def others(self, *kinds: headings.Kind) -> list[int]:
        """The columns with headings of these kinds, apart from the player and the score."""
        return [n for n in self.header.all_of(*kinds) if n not in (self.player_column, self.score_column)]

    @property
    def player_headings(self) -> tuple[str, ...]:
        """What the file calls its players and, if it has one column for them, their names."""
        if not self.header.names or self.header.is_export or len(self.reading.players) > 1:
            return ()
        names = [self.header.heading(self.name_columns[0]) if len(self.name_columns) == 1 else "Name"]
        found = self.header.heading(self.player_column), *names[: len(self.name_columns)]
        return tuple(text[:60] for text in found) if all(found) else ()

    def where(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def option(self, column: int) -> str:
        """The column's name as it is typed after an option, for messages."""
        return shlex.quote(self.header.option(column))

    def name_lines(self, lines: Collection[int]) -> str:
        return f"{self.unit}{'s' * (len(lines) > 1)} {first_few(sorted(lines))}"

    def report(self) -> list[str]:
        """The notes for the user."""
        skipped = [f"skipped {len(lines):,} ({why}): {self.name_lines(lines)}" for why, lines in self.skipped.items()]
        return [*self.notes, *skipped]

    def leave_out(self, rows: Collection[int], reason: str) -> None:
        """Removes rows, and records why. The rows after them move up."""
        if not rows:
            return
        kept = bytearray([True]) * len(self.players)
        for row in rows:
            kept[row] = False
            self.skipped[reason].append(self.lines[row])
            self.without_result.add(self.players[row])
        self.players = list(compress(self.players, kept))
        self.scores.values = array("d", compress(self.scores.values, kept))
        self.lines = array("q", compress(self.lines, kept))
        self.cells = {column: list(compress(cells, kept)) for column, cells in self.cells.items()}
        self.values = {name: list(compress(numbers, kept)) for name, numbers in self.values.items()}
        self.rounds = {name: list(compress(numbers, kept)) for name, numbers in self.rounds.items()}

    def resolve_scores(self, rules: Rules) -> None:
        """Decides what depends on the whole column and on the rules: the decimal mark, gaps, and rows of totals."""
        if self.unit == "row" and self.without_result and not (self.players or self.rounds or self.choices.score):
            self.notes.append(
                "if the scores are formulas, save the workbook from a spreadsheet program, to calculate them"
            )
        gaps = self._resolve(rules)
        nameless = shlex.quote(f"{self.header.option(self.player_column)}!=")
        summaries.check_and_blank(self.scores.values, self._summaries, nameless, may_lack_names=not self.sheet.is_json)
        totals = {*self.reading.summaries, *(self.lines[row] for row, _, _ in self._summaries)}
        self.leave_out(gaps, GAP)
        if totals:
            self.leave_out([row for row, line in enumerate(self.lines) if line in totals], "a total or average")

    def _resolve(self, rules: Rules) -> list[int]:
        """Resolves the scores, and returns the rows that turn out to be gaps."""
        return self.resolve_column(self.scores, self.score_column, rules)

    def resolve_column(self, scores: ScoreColumn, column: int, rules: Rules | None) -> list[int]:
        """As `ScoreColumn.resolve`. The `rules` are for scores, and None for other numbers."""
        delimiter, header = self.sheet.delimiter, self.header
        is_duration = column in header.all_of(headings.DURATION) and column not in header.all_of(headings.DIFFERENCE)
        scores.learn_from(self.sheet.notation)
        is_faults = column in header.all_of(headings.PENALTY)
        if scores.par_cell and (scores.has_times or is_duration or is_faults):
            raise FileError(f"{scores.par_cell} may mean eliminated, or even par; pass --no-result E, or write 0")
        gaps = scores.resolve(
            # Where the places vouch for the order under either mark, semicolons mean decimal commas.
            self.reading.decimal or ("," if delimiter == ";" and self.scores.is_vouched_for else None),
            delimiter in (",", None),
            times=bool(rules and rules.display == "time"),
            titled_time=is_duration,
            lowest_wins=bool(rules and rules.order == "asc"),
        )
        if scores.assumed and not self.sheet.is_json and not header.is_export:
            self.notes.append(scores.assumed)
        return gaps

    def data(self) -> Iterable[dict[str, Any] | None]:
        """Each row's data. Only an export has any."""
        return repeat(None)

    def text_of(self, cell: str) -> str:
        """An id or a name, as `fill` reads a player's."""
        if self.sheet.delimiter:
            return text if (text := from_text_cell(cell)) is not cell else cell.strip()
        if type(cell) is Exact:
            return str(cell)
        return cell if self.sheet.is_json or self.header.is_export else cell.strip()

    def _score_cells(self, block: Block) -> list[str] | None:
        """Cells to read in place of the column of scores, if any. An empty cell marks a row with no result."""
        if self.reading.places and self.reading.places.column == self.score_column:
            return [str(place_in(cell) or "") for cell in column_of(block, self.score_column)]
        return None

    def fill(self, blocks: Iterable[Block], progress: Progress) -> None:
        player, score = self.player_column, self.score_column
        for line, cells in self.sheet.titles:
            if len(cells) > max(player, score) and cells[score].strip() and could_be_score(cells[score]):
                self.skipped["above the header"].append(line)
        for block in blocks:
            made = self._score_cells(block)
            rows, score = (block, self.score_column) if made is None else (with_column(block, made), -1)
            if len(self.reading.players) > 1:
                rows = [(line, self._with_full_name(cells)) for line, cells in rows]
            if rows and not self._add_plain_rows(rows, score):
                for line, cells in rows:
                    self._add_row(line, cells, score)
            progress(len(self.players))

    def _with_full_name(self, cells: list[str]) -> list[str]:
        cells, (first, surname) = [*cells], self.reading.players
        cells[first] = f"{cells[first].strip()} {cells[surname].strip()}".strip()
        return cells

    def _add_plain_rows(self, block: Block, score: int) -> bool:
        """A fast path for `_add_row`. Returns False, and adds nothing, unless every id and score is plain."""
        names = column_of(block, self.player_column)
        if not (_are_plain_ids(names) and self.scores.add_plain(column_of(block, score))):
            return False
        # An id that is an `Exact` number becomes a plain str.
        self.players += names if self.unit == "line" else map(str, names)
        self.lines.fromlist(list(lines_of(block)))
        for column, texts in self.cells.items():
            texts += column_of(block, column)
        return True

    def _is_unplaced_word(self, cells: list[str], score: int) -> bool:
        """Beside the file's places, a word in a row that has no place means no result, in whatever language."""
        places = self.reading.places
        if not places or meaning_of(cells[score]) or place_in(cells[places.column]):
            return False
        return not (any(map(str.isdigit, cells[score])) and cells[self.player_column].strip())

    def _add_row(self, line: int, cells: list[str], score: int) -> None:
        name, delimiter, exported = self.text_of(cells[self.player_column]), self.sheet.delimiter, self.header.is_export
        if reason := NO_RESULT if self._is_unplaced_word(cells, score) else self.scores.add(cells[score], line):
            if reason != NO_RESULT or "".join(cells).strip():
                self.skipped[reason].append(line)
                self.without_result.add(name)
            return
        if delimiter and not exported and ("\n" in name or "\r" in name) and delimiter in name:
            raise FileError(f"line {line} has a quotation mark that runs on into the next line")
        if type(name) is Nested:
            inner = f"{self.header.names[self.player_column]}.name" if self.header.names else "2"
            raise FileError(
                f"record {line}: the player is {name[:60]}, not a name or number; "
                f"name its field, as in --player {inner}"
            )
        if name == UNCALCULATED:
            raise FileError(
                f"{locate(self.unit, line, self.player_column)}: the player is a formula with no saved value"
            )
        is_trusted = name and (exported or self.choices.all_rows or self.choices.match)
        if len(name) < 20 and summaries.NAME.fullmatch(name) and not is_trusted:
            self._summaries.append((len(self.players), locate(self.unit, line, self.player_column), name))
        try:
            self.players.append(name and checks.new_id(str(name)))
        except InvalidInputError as error:
            raise FileError(f"{locate(self.unit, line, self.player_column)}: {error}") from None
        self.lines.append(line)
        for column, texts in self.cells.items():
            texts.append(cells[column])


def _are_plain_ids(names: list[str]) -> bool:
    """Whether each is an id just as it stands, and none is that of a total."""
    text = "\n".join(names)
    is_ascii = text.isascii()
    return (
        all(names)
        and max(map(len, names)) * (1 if is_ascii else 4) <= checks.MAX_ID_BYTES
        and text.count("\n") == len(names) - 1
        and "\r" not in text
        and UNCALCULATED not in text
        and not any(text.startswith(start) or f"\n{start}" in text for start in "'[{" if start in text)
        and (is_ascii or text.replace("\n", "").isprintable())
        and list(map(str.strip, names)) == names
        and not summaries.may_be_among(names, text)
    )
