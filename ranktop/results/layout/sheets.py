"""One table of a file: its header, its reading, and the rows that pass --where."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import chain, islice, pairwise

from ranktop.results import FileError, headings, summaries
from ranktop.results.choices import Choices
from ranktop.results.formats.source import SAMPLE, Block, Grid, Row, Rows, Source
from ranktop.results.layout import guessing, transposed
from ranktop.results.layout.conditions import Filter
from ranktop.results.layout.header import Header, find_header
from ranktop.results.layout.places import place_in
from ranktop.results.score_column import ScoreColumn

_MOST_READ_AHEAD = 100_000
_SECTION = "section"
"""Options can name the titles between the rows as if they were a column."""


class Sheet:
    def __init__(self, name: str, source: Source, sample: list[Row], choices: Choices) -> None:
        """`sample` are the rows that have been taken from the source."""
        header = find_header(sample, *((None, None) if choices.transpose else choices.main_columns))
        self.titles = sample[: header.titles]
        """The rows above the header."""
        below = sample[header.skip :]
        if choices.transpose or (source.unit != "record" and transposed.looks_so(header, below, choices)):
            source = transposed.turned(header, source, below)
            names, below = next(source.rows)[1], list(islice(source.rows, SAMPLE))
            header = replace(header, names=names, width=len(names))
        self.has_sections = any(_is_title(one) and other == header.names for (_, one), (_, other) in pairwise(below))
        """Whether the header comes again under another title."""
        if header.names and any(
            headings.key(name) == _SECTION and not header.has(name) for name in (choices.split or "", *choices.labels)
        ):
            source = replace(source, rows=Rows([_with_sections(header, self.titles, chain(below, source.rows))]))
            header = replace(header, names=[*header.names, _SECTION], width=header.width + 1)
            below = list(islice(source.rows, SAMPLE))
        labels = frozenset(n for name in choices.labels for n in header.named(name))
        self.header = header = replace(header, inner=source.inner_columns, labels=labels)
        self.name, self.unit, self.delimiter, self.part = name, source.unit, source.delimiter, source.part
        self.filter = Filter(header, self.unit, choices, below)
        if choices.prefers_rounds or choices.where:
            # Rounds take the place of a total only if they add up to it in every row.
            below += islice(source.rows, _MOST_READ_AHEAD)
            choices = replace(choices, prefers_rounds=choices.prefers_rounds and len(below) < _MOST_READ_AHEAD)
        self.stated = choices
        """The options, before the reading has added to them."""
        rows = self._evidence(below)
        self.sample = list(islice(rows, SAMPLE)) or [(line, self._widened(cells)) for line, cells in below[:SAMPLE]]
        """The first rows that count, each at least as wide as the header."""
        self.reading = guessing.guess(header, self.unit, chain(self.sample, rows), choices, self.filter.columns)
        self.choices = self.reading.choices
        self.group = " ".join(each.value for each in choices.where if each.comparison == "=")
        """What the rows are of, such as one event of a sports day."""
        self.is_beside_times = False
        """Whether another group of the file has times."""
        self.filtered = 0
        """How many rows --where left out."""
        self.notation = ScoreColumn(self.unit, choices)
        """What the scores of the rows that were left out show of the file's notation."""
        self.notes = [] if header.names else [f"it has no header, so {self.unit} {below[0][0]} is a result"]
        self.notes += self.reading.notes
        self.unread = source.rows
        self.unread.put_back(below)

    def _evidence(self, rows: Sequence[Row]) -> Iterator[Row]:
        """The rows that pass --where, without titles, repeated headers and totals."""
        for line, cells in rows:
            filled = [text for cell in cells if (text := cell.strip())]
            if len(filled) > 1 and cells != self.header.names and not any(map(summaries.NAME.fullmatch, filled[:2])):
                with suppress(FileError):
                    if self.filter.passes(line, cells := self._widened(cells)):
                        yield line, cells

    def _widened(self, cells: list[str]) -> list[str]:
        return cells + [""] * (self.header.width - len(cells))

    def of_group(self, name: str, rows: Sequence[Row]) -> "Sheet":
        """A copy for one group of rows. It has the same columns, but its places are judged from those rows alone."""
        sheet, sample = copy(self), list(islice(self._evidence(rows), SAMPLE))
        sheet.group, sheet.sample, ours = name, sample, self.reading
        sheet.is_beside_times = self.notation.has_times_elsewhere
        sheet.reading = replace(ours, places=None)
        may_have_places = ours.places or any(place_in(cell) == 1 for _, cells in sample[:1] for cell in cells)
        if may_have_places and not ours.choices.match:
            own = guessing.guess(self.header, self.unit, sample, replace(self.stated, prefers_rounds=False), ())
            if own.score in (ours.score, None) or ours.choices.score:
                sheet.reading = replace(ours, places=own.places, numbers=own.numbers, texts=own.texts)
        return sheet

    @property
    def hash_of_places(self) -> int:
        """It changes only when the file's own places do, whether they are typed or come from a formula."""
        columns = [self.reading.places.column, *self.reading.players] if self.reading.places else []
        return hash(frozenset(tuple(cells[n] for n in columns) for _, cells in self.sample if columns))

    @property
    def is_json(self) -> bool:
        return self.unit == "record"

    @property
    def title(self) -> str | None:
        """A text that stands alone in the first row, above the header."""
        texts = [" ".join(cell.split()) for _, cells in self.titles[:1] for cell in cells if cell.strip()]
        return texts[0] if len(texts) == 1 else None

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
        """Fills up a short row. A long row is refused, unless it is a workbook's, or `is_usual` and ends in blanks."""
        (line, cells), width = row, self.header.width
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif self.unit != "row" and ("".join(cells[width:]).strip() or not is_usual):
            raise FileError(
                f"{self.unit} {line} has {len(cells)} cells where {width} belong; "
                f"a value with {self.delimiter or 'a comma'!r} in it needs quotation marks"
            )


def _is_title(cells: Sequence[str]) -> bool:
    return sum(bool(cell.strip()) for cell in cells) == 1 and not "".join(cells[2:]).strip()


def _with_sections(header: Header, titles: Sequence[Row], rows: Iterable[Row]) -> Iterator[Row]:
    """A row with a single cell is the title of the rows below it."""
    title = ""
    for line, cells in chain(titles, rows):
        if _is_title(cells):
            title = "".join(cells)
        elif cells != header.names and (line, cells) not in titles:
            yield line, [*(cells + [""] * header.width)[: header.width], title, *cells[header.width :]]
