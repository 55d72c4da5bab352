"""The command's options for reading."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

AS_LISTED = "none"
"""The value of --time that applies the rows as they are listed."""


class Condition(NamedTuple):
    """One --where option."""

    column: str
    comparison: str
    value: str

    def __str__(self) -> str:
        return "".join(self)


class ColumnsUsed(NamedTuple):
    """What files were read from: the sheets, and the headings of the players and of the scores or rounds."""

    parts: frozenset[str] = frozenset()
    players: frozenset[str] = frozenset()
    scores: frozenset[str] = frozenset()

    def joined(self, other: "ColumnsUsed") -> "ColumnsUsed":
        return ColumnsUsed(*map(frozenset.union, self, other))


@dataclass(frozen=True)
class Choices:
    player: str | None = None
    score: Sequence[str] = ()
    round: str | None = None
    match: Sequence[str] | None = None
    """The columns of the home side, the result and the away side. The result may take two."""
    name: Sequence[str] = ()
    split: str | None = None
    time: str | None = None
    where: Sequence[Condition] = ()
    decimal: str | None = None
    dates: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    all_rows: bool = False
    replay: float | None = None
    sheet: str | None = None
    rows: str | None = None
    no_result: Sequence[str] = ()

    values: Sequence[str] = ()
    """The names of the board's values. Their columns are never taken for the scores."""
    prefers_rounds: bool = False
    """Whether to read the columns that a total is the sum of, in place of the total."""
    earlier: ColumnsUsed = field(default_factory=ColumnsUsed)
    """Those of a followed file's last save. They stay when a sheet or a column is added, or a cell is mistyped."""
    is_followed: bool = False
    """Whether the file's totals count even where its board cannot gain or lose its rounds."""
    is_partial: bool = False
    """Whether more rows are to come, so that a player's total cannot be judged yet."""

    @property
    def main_columns(self) -> tuple[str | None, str | None]:
        """Those of the player and of a score, by which the header is recognised."""
        if self.match:
            return self.match[0], self.match[1]
        return self.player, self.score[0] if self.score else None
