"""Reads results files as people save them. An ambiguous file is refused, naming the option that resolves it.

`reading.py` takes each file through the folders in this order: `formats/` turns it into rows of text, `layout/` finds
the header and the columns, `tables/` reads the cells, `checks/` looks for a wrong winner, and `dates/` orders the rows.
`writing/` then puts the rows on a board, under the rules from `rules.py`. Where the sums need the whole field,
`competitions/` turns the rows into finished tables instead.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from click import ClickException

_MOST_LISTED = 8

Progress = Callable[[int], object]
"""Is called with the number of rows that have been done so far."""


class FileError(ClickException):
    """A file cannot be read with certainty."""


class DoubtError(FileError):
    """The rows can be read, but leave open which columns count, or which rules a new board should get."""


@contextmanager
def in_file(name: str) -> Iterator[None]:
    """Puts the file's name before the message of a FileError."""
    try:
        yield
    except FileError as error:
        raise type(error)(f"{name}: {error.message}") from None


def first_few(items: Sequence[object], most: int = _MOST_LISTED) -> str:
    """The start of a list of players or line numbers, for a message."""
    return ", ".join(map(repr, items[:most])) + ", …" * (len(items) > most)
