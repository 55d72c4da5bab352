"""What every format gives, and the limits that they share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, AnyStr, Literal, Self

from ranktop.results import FileError

MAX_BYTES = 2 << 30
MAX_LINE = 1 << 20
SAMPLE = 200
"""How many rows are looked at to find the delimiter, the header and which column is what."""
ROWS_IN_A_BLOCK = 1000
UNCALCULATED = "#FORMULA WITH NO SAVED VALUE"
"""The text of a workbook's cell whose formula was never calculated. Like an error, it is refused as a score."""

Row = tuple[int, list[str]]
Unit = Literal["line", "row", "record", "column"]
"""What messages call a row of delimited text, of a workbook, of JSON, and of a sheet that has been transposed."""


class Nested(str):
    """The text of a JSON object or list that stands where a single value should."""


class Exact(str):
    """A workbook's number or time, or a JSON number. It has a decimal point, whatever the text cells have."""


@dataclass(frozen=True)
class Grid:
    """Consecutive lines of equal width, stored by column to avoid a list for each row.

    With it, importing a log of a million rows takes 18% less CPU time.
    """

    first: int
    columns: list[list[str]]

    @property
    def lines(self) -> range:
        return range(self.first, self.first + len(self.columns[0]))

    def __iter__(self) -> Iterator[Row]:
        return (row for row in zip(self.lines, map(list, zip(*self.columns, strict=True)), strict=True) if any(row[1]))


Block = Grid | list[Row]


def column_of(block: Block, column: int) -> list[str]:
    return block.columns[column] if isinstance(block, Grid) else [cells[column] for _, cells in block]


def lines_of(block: Block) -> Sequence[int]:
    return block.lines if isinstance(block, Grid) else [line for line, _ in block]


def with_column(block: Block, added: list[str]) -> Block:
    """A copy of the block, with one more cell at the end of each row."""
    if isinstance(block, Grid):
        return Grid(block.first, [*block.columns, added])
    return [(line, [*cells, cell]) for (line, cells), cell in zip(block, added, strict=True)]


class Rows:
    """An iterator over rows, which can also give its remaining rows in blocks."""

    def __init__(self, parts: Iterable[Iterable[Row]]) -> None:
        self._parts, self._current = iter(parts), iter(list[Row]())

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Row:
        while (row := next(self._current, None)) is None:
            self._current = iter(next(self._parts))
        return row

    def put_back(self, rows: list[Row]) -> None:
        self._current = chain(rows, self._current)

    def blocks(self) -> Iterator[Block]:
        for part in chain([self._current], self._parts):
            if isinstance(part, Grid):
                yield part
            else:
                yield from in_blocks(part)


def in_blocks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    unread = iter(rows)
    while block := list(islice(unread, ROWS_IN_A_BLOCK)):
        yield block


@dataclass(frozen=True)
class Source:
    """One table of a file."""

    rows: Rows
    unit: Unit
    delimiter: str | None = None
    part: str = ""
    """The sheet's name, or the path of the JSON list."""
    inner_columns: frozenset[int] = frozenset()
    """The columns that hold a field of a nested JSON object."""
    is_unlikely: bool = False
    """Whether to prefer any other table of the file that also has players and scores."""


def check_size(size: int, what: str = "it is") -> None:
    if size > MAX_BYTES:
        raise FileError(f"{what} larger than the limit of {MAX_BYTES >> 30} GiB; split it")


def rest_of(file: IO[AnyStr]) -> AnyStr:
    """Reads in pieces, because `read(MAX_BYTES)` reserves that much memory for a file of any size."""
    pieces, size = [], 0
    while piece := file.read(1 << 20):
        check_size(size := size + len(piece))
        pieces.append(piece)
    return piece.join(pieces)


def locate(unit: Unit, line: int, column: int | None) -> str:
    """Where a cell is, as a spreadsheet shows it."""
    if unit == "record" or column is None:
        return f"{unit} {line}"
    if unit == "column":
        line, column = column + 1, line - 1
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"cell {letters}{line}" + f", line {line}" * (unit == "line")
