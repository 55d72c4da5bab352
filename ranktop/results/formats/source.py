"""What every format gives, and the limits that they share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ranktop.results import FileError

MAX_BYTES = 2 << 30
MAX_LINE = 1 << 20
SAMPLE = 200
"""How many rows are looked at to find the delimiter and the header."""

Row = tuple[int, list[str]]
Unit = Literal["line", "row", "record"]
"""What messages call a row of delimited text, of a workbook and of JSON."""


class Nested(str):
    """The text of a JSON object or list that stands where a single value should."""


class Exact(str):
    """A workbook's number or time. It has a decimal point, whatever the notation of the cells that are text."""


@dataclass(frozen=True)
class Source:
    """One table of a file."""

    rows: Iterator[Row]
    unit: Unit
    delimiter: str | None = None
    part: str = ""
    """The sheet's name, or the path of the JSON list."""
    inner_columns: frozenset[int] = frozenset()
    """Those that hold a field of a nested JSON object."""
    is_unlikely: bool = False
    """Whether it yields to another table of the file that fits as well."""


def check_size(size: int, what: str = "it is") -> None:
    if size > MAX_BYTES:
        raise FileError(f"{what} larger than the limit of {MAX_BYTES >> 30} GiB; split it")


def locate(unit: Unit, line: int, column: int | None) -> str:
    """Where a cell is, as a spreadsheet shows it."""
    if unit == "record" or column is None:
        return f"{unit} {line}"
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"cell {letters}{line}" + f", line {line}" * (unit == "line")
