"""Opens a file, finds its table and header, and hands on the rows that pass --where."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import IntEnum
from itertools import islice

from ranktop.results import DoubtError, FileError, first_few
from ranktop.results.choices import Choices
from ranktop.results.formats import opening
from ranktop.results.formats.source import SAMPLE, Block, Grid, Row, Source
from ranktop.results.layout import guessing
from ranktop.results.layout.conditions import Filter
from ranktop.results.layout.header import find_header
from ranktop.results.score_column import ScoreColumn

_MOST_CHECKED_TOTALS = 100_000


class Fit(IntEnum):
    """What shows a sheet to have players and scores."""

    NONE = 0
    BY_CELLS = 1
    BY_HEADINGS = 2


class Sheet:
    def __init__(self, name: str, source: Source, sample: list[Row], choices: Choices) -> None:
        """`sample` are the rows that have been taken from the source."""
        header = replace(find_header(sample, *choices.main_columns), inner=source.inner_columns)
        below = sample[header.skip :]
        if choices.prefers_rounds:
            # Rounds take the place of a total only if they add up to it in every row.
            below += islice(source.rows, _MOST_CHECKED_TOTALS)
            choices = replace(choices, prefers_rounds=len(below) < _MOST_CHECKED_TOTALS)
        self.name, self.unit, self.delimiter, self.part = name, source.unit, source.delimiter, source.part
        self.filter = Filter(header, self.unit, choices, below[:SAMPLE])
        self.header, self.choices, doubts = guessing.guess(header, self.unit, below, choices, self.filter.columns)
        self.titles = sample[: header.skip - bool(header.names)]
        """The rows above the header."""
        self.filtered = 0
        """How many rows --where left out."""
        self.notation = ScoreColumn(self.unit, choices)
        """What the scores of the rows that were left out show of the file's notation."""
        self.notes = [] if header.names else [f"it has no header, so {self.unit} {below[0][0]} is a result"]
        self.notes += doubts
        self.notes += guessing.about_failed_attempts(
            header, below[:SAMPLE], [*self.filter.columns, *self.header.labels]
        )
        self.notes += guessing.about_unused_tiebreaks(header, self.choices)
        self.unread = source.rows
        self.unread.put_back(below)

    @property
    def is_json(self) -> bool:
        return self.unit == "record"

    @property
    def title(self) -> str | None:
        """A text that stands alone in the first row, above the header."""
        texts = [" ".join(cell.split()) for _, cells in self.titles[:1] for cell in cells if cell.strip()]
        return texts[0] if len(texts) == 1 else None

    def fit(self) -> Fit:
        header, choices = self.header, self.choices
        if choices.match:
            return Fit.BY_HEADINGS if all(map(header.has, choices.match)) else Fit.NONE
        player, score = choices.main_columns
        by_heading = {
            "player": header.candidates("player", player) or any(map(header.has, choices.name)),
            "score": header.candidates("score", score) or (score and header.matching(score)),
        }
        if all(by_heading.values()):
            return Fit.BY_HEADINGS
        return Fit.BY_CELLS if all(by_heading[role] or role in header.guessed for role in by_heading) else Fit.NONE

    def blocks(self, score: int) -> Iterator[Block]:
        """The rows that pass --where, each at least as wide as the header. `score` is a column of scores."""
        header, usual_width = self.header, 0
        for block in self.unread.blocks():
            if isinstance(block, Grid):
                widths, scores = {len(block.columns)}, block.columns[min(score, len(block.columns) - 1)]
            else:
                widths, scores = {len(cells) for _, cells in block}, [c[score] for _, c in block if len(c) > score]
            usual_width = usual_width or next((len(cells) for _, cells in block), 0)
            has_header = header.names and header.names[score] in scores
            is_ready = widths == {header.width} and not (has_header or self.choices.where)
            if checked := block if is_ready else list(self._checked(block, score, usual_width)):
                yield checked

    def _checked(self, block: Block, score: int, usual_width: int) -> Iterator[Row]:
        header, is_filtered = self.header, bool(self.choices.where)
        width, heading = header.width, header.names[score] if header.names else None
        for row in block:
            line, cells = row
            if len(cells) != width:
                self._pad(row, is_usual=len(cells) == usual_width or score == width - 1)
            if cells[score] == heading and [cell.lstrip("\ufeff") for cell in cells] == header.names:
                continue  # Files that were joined repeat their header.
            if is_filtered and not self.filter.passes(line, cells):
                self.filtered += 1
                self.notation.observe(cells[score])
                continue
            yield row

    def _pad(self, row: Row, *, is_usual: bool) -> None:
        """Fills up a short row. A long one is refused, unless the rest is empty and `is_usual`, or is a workbook's."""
        (line, cells), width = row, self.header.width
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif self.unit != "row" and ("".join(cells[width:]).strip() or not is_usual):
            raise FileError(
                f"{self.unit} {line} has {len(cells)} cells where {width} belong; "
                f"a value with {self.delimiter or 'a comma'!r} in it needs quotation marks"
            )


@contextmanager
def opened(path: str, name: str, choices: Choices) -> Iterator[Sheet | None]:
    """None if the file is empty."""
    with opening.opened(path, choices) as sources:
        filled = [(source, sample) for source in sources if (sample := list(islice(source.rows, SAMPLE)))]
        if len(filled) > 1:
            yield _obvious(name, filled, choices)
        else:
            yield Sheet(name, *filled[0], choices) if filled else None


def _obvious(name: str, tables: Sequence[tuple[Source, list[Row]]], choices: Choices) -> Sheet:
    """The one sheet of a workbook, or list of a JSON document, that has players and scores."""
    sheets = []
    for source, sample in tables:
        try:
            sheets.append(Sheet(name, source, sample, choices))
        except FileError as error:
            if source.part in choices.earlier.parts or isinstance(error, DoubtError):
                raise
    best = max((sheet.fit() for sheet in sheets), default=Fit.NONE)
    fitting = [sheet for sheet in sheets if best and sheet.fit() == best]
    unlikely = {source.part for source, _ in tables if source.is_unlikely}
    fitting = [sheet for sheet in fitting if sheet.part not in unlikely] or fitting
    fitting = [sheet for sheet in sheets if sheet.part in choices.earlier.parts and sheet.fit()][:1] or fitting
    kind, option = ("list", "--rows") if tables[0][0].unit == "record" else ("sheet", "--sheet")
    if len(fitting) != 1:
        parts = [sheet.part for sheet in fitting] or [source.part for source, _ in tables]
        which = "could be the results" if fitting else "are there, and none has obvious players and scores"
        raise DoubtError(f"several {kind}s {which} ({first_few(parts)}); choose one with {option}")
    fitting[0].notes.append(f"the results are in the {kind} {fitting[0].part!r}; {option} chooses another")
    return fitting[0]
