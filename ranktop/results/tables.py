"""Reads one file into a table: its players, its scores, and the other columns that say what those mean."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice

from leaderboard import InvalidInputError, Rules
from leaderboard.model.checks import new_id
from leaderboard.model.notation import from_text_cell
from ranktop.results import FileError, first_few, headings, sources, summaries
from ranktop.results.columns import Header, Row, find_header
from ranktop.results.scores import GAP, NO_RESULT, ScoreColumn, could_be_score

AS_LISTED = "none"
"""The value of --time that applies the rows as they are listed."""


@dataclass(frozen=True)
class Choices:
    """The command's options for reading."""

    player: str | None = None
    score: str | None = None
    time: str | None = None
    where: Sequence[tuple[str, str]] = ()
    decimal: str | None = None
    dates: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    all_rows: bool = False
    replay: float | None = None


class Table:
    """One file's rows that have a score, held column by column. A row is an index into each of the columns."""

    def __init__(self, name: str, source: sources.Source, header: Header, choices: Choices) -> None:
        self.name, self.header, self.choices = name, header, choices
        self.unit, self._delimiter = source.unit, source.delimiter
        self.player_column = header.find("player", choices.player)
        self.score_column = header.find("score", choices.score)
        self.time_column = header.find("time", choices.time) if choices.time not in (None, AS_LISTED) else None
        if self.score_column == self.time_column and not choices.score:
            raise FileError(f"{header.title(self.score_column)} is the --time column; choose the scores with --score")
        if self.player_column == self.score_column:
            raise FileError(f"{header.title(self.player_column)} cannot be both the player and the score")

        self.players: list[str] = []
        self.scores = ScoreColumn(self.unit, choices.decimal)
        self.lines = array("q")
        self.cells: dict[int, list[str]] = {}
        """The text of the other columns that were worth keeping."""
        self.without_result: set[str] = set()
        """The players who have a row that gives no result."""
        self.skipped: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        """The lines that do not count, by the reason."""
        self.filtered = 0
        """How many rows --where left out."""
        self.conditions_met: set[tuple[str, str]] = set()
        self.notes = [f"players from {header.title(self.player_column)}, scores from {self.score_title}"]
        self._summaries: list[summaries.Candidate] = []

    @property
    def score_title(self) -> str:
        return self.header.title(self.score_column)

    def score_is(self, kind: headings.Kind) -> bool:
        """Whether the heading of the scores is of this kind."""
        return self.score_column in self.header.all_of(kind)

    def others(self, *kinds: headings.Kind) -> list[int]:
        """The columns with headings of these kinds, apart from the player and the score."""
        found = {column for kind in kinds for column in self.header.all_of(kind)}
        return sorted(found - {self.player_column, self.score_column})

    def where(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def name_lines(self, lines: Collection[int]) -> str:
        return f"{self.unit}{'s' * (len(lines) > 1)} {first_few(sorted(lines))}"

    def report(self) -> list[str]:
        """The notes for the user, each with the file's name."""
        skipped = [f"skipped {len(lines):,} ({why}): {self.name_lines(lines)}" for why, lines in self.skipped.items()]
        return [f"{self.name}: {note}" for note in (*self.notes, *skipped)]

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

    def settle_scores(self, rules: Rules) -> None:
        """Decides what depends on the whole column and on the rules: the decimal mark, gaps, and rows of totals."""
        gaps = self.scores.resolve(
            "." if self._delimiter in (",", None) else None,
            times=rules.display == "time",
            titled_time=self.score_is(headings.DURATION) and not self.score_is(headings.DIFFERENCE),
            lowest_wins=rules.order == "asc",
        )
        if self.scores.assumed and self._delimiter and not self.header.is_export:
            self.notes.append(self.scores.assumed)
        summaries.blank_out(self.scores.values, self._summaries)
        totals = {self.lines[row] for row, _, _ in self._summaries}
        self.leave_out(gaps, GAP)
        if totals:
            self.leave_out([row for row, line in enumerate(self.lines) if line in totals], "a total or average")

    def fill(self, titles: list[Row], rows: Iterator[Row], progress: Callable[[int], object]) -> None:
        """Takes the file's rows. `titles` are those above the header."""
        player, score = self.player_column, self.score_column
        for line, cells in titles:
            if len(cells) > max(player, score) and cells[score].strip() and could_be_score(cells[score]):
                self.skipped["above the header"].append(line)
        players, lines, kept = self.players, self.lines, list(self.cells.items())
        unit, delimiter, exported = self.unit, self._delimiter, self.header.is_export
        trusted = exported or self.choices.all_rows
        for line, cells in self._wanted(rows):
            name = cells[player]
            if delimiter:
                name = text if (text := from_text_cell(name)) is not name else name.strip()
            if reason := self.scores.add(cells[score], line):
                if reason != NO_RESULT or "".join(cells).strip():
                    self.skipped[reason].append(line)
                    self.without_result.add(name)
                continue
            if delimiter:
                if not exported and ("\n" in name or "\r" in name) and delimiter in name:
                    raise FileError(f"line {line} has a quotation mark that runs on into the next line")
            elif type(name) is sources.Nested:
                raise FileError(f"record {line}: the player is {name[:60]}, not a name or number")
            if len(name) < 20 and summaries.NAME.fullmatch(name) and not (trusted and name):
                self._summaries.append((len(players), f"{unit} {line}", name))
            try:
                players.append(name and new_id(name))
            except InvalidInputError as error:
                raise FileError(f"{unit} {line}: {error}") from None
            lines.append(line)
            if kept:
                for column, texts in kept:
                    texts.append(cells[column])
            if len(players) % 20_000 == 0:
                progress(len(players))

    def _wanted(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The rows that pass --where, each as wide as the header."""
        header, score = self.header, self.score_column
        allowed: defaultdict[int, dict[str, list[tuple[str, str]]]] = defaultdict(dict)
        for name, value in self.choices.where:
            allowed[header.find("where", name)].setdefault(value.strip().casefold(), []).append((name, value))
        width, heading = header.width, header.names[score] if header.names else None
        usual_width = None
        for line, cells in rows:
            usual_width = usual_width or len(cells)
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            elif len(cells) > width and (
                "".join(cells[width:]).strip() or (len(cells) != usual_width and score < width - 1)
            ):
                raise FileError(
                    f"{self.unit} {line} has {len(cells)} cells where {width} belong; "
                    f"a value with {self._delimiter or 'a comma'!r} in it needs quotation marks"
                )
            if cells[score] == heading and [cell.lstrip("\ufeff") for cell in cells] == header.names:
                continue  # Files that were joined repeat their header.
            if allowed:
                met = [values.get(cells[column].strip().casefold(), ()) for column, values in allowed.items()]
                self.conditions_met.update(*met)
                if not all(met):
                    self.filtered += 1
                    self.scores.observe(cells[score])
                    continue
            yield line, cells


def read(
    path: str, name: str, choices: Choices, kinds: Sequence[headings.Kind], progress: Callable[[int], object]
) -> Table | None:
    """The file's table, with the --time column and the columns of the given `kinds`. None if the file is empty."""
    with sources.opened(path, choices.encoding, choices.delimiter) as source:
        sample = list(islice(source.rows, sources.SAMPLE))
        if not sample:
            return None
        header = find_header(sample, choices.player, choices.score)
        table = Table(name, source, header, choices)
        table.cells = {column: [] for column in (*table.others(*kinds), table.time_column) if column is not None}
        if not header.names:
            table.notes.append(f"it has no header, so {source.unit} {sample[header.skip][0]} is a result")
        table.fill(sample[: header.skip - bool(header.names)], chain(sample[header.skip :], source.rows), progress)
    return table
