"""What a handout is made of."""

from collections.abc import Sequence
from typing import NamedTuple

from leaderboard import HALL, Entry, without_controls
from ranktop.results.captions import caption
from ranktop.standings_output import Board


class Section(NamedTuple):
    """One table: a section of a page, or a sheet of a workbook."""

    name: str
    board: Board
    entries: Sequence[Entry]

    @property
    def caption(self) -> str:
        """The board's own, or else its rules in words. The rules of a hall or a finished table do not give its sums."""
        rules = self.board.rules
        return without_controls(
            rules.caption or ("" if rules.finished or self.board.league == HALL else caption(rules))
        )
