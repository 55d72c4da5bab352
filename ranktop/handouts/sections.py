"""What a handout is made of."""

from collections.abc import Sequence
from typing import NamedTuple

from leaderboard import Entry
from ranktop.standings_output import Board


class Section(NamedTuple):
    """One table: a section of a page, or a sheet of a workbook."""

    name: str
    board: Board
    entries: Sequence[Entry]
