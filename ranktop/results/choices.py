"""The options that say how files are read and how their rows are summed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from operator import or_
from typing import Any, NamedTuple

from leaderboard import Points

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
    orders: frozenset[tuple[str, str]] = frozenset()
    """Each board that had scores, and which way they won."""
    places: frozenset[int] = frozenset()
    """A hash of each file's own places."""

    def joined(self, other: "ColumnsUsed") -> "ColumnsUsed":
        return ColumnsUsed(*map(or_, self, other))


class Named(NamedTuple):
    """A player or a team that an event file names."""

    name: str
    where: str
    """The file and the line, for messages."""
    points: float = 0


class Further(NamedTuple):
    """A `[[table]]` of an event file. `given` are its rules."""

    name: str
    choices: "Choices"
    given: Mapping[str, Any]


@dataclass(frozen=True)
class Choices:
    player: str | None = None
    score: Sequence[str] = ()
    round: str | None = None
    match: Sequence[str] | None = None
    """The columns of the home side, the result and the away side. The result may take two, or none."""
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
    transpose: bool = False
    group_order: Sequence[Condition] = ()
    """Which way wins in some groups of `split`. The `column` of each is the group's name."""
    no_result: Sequence[str] = ()
    judges: Sequence[str] = ()
    trim: int | None = None

    team: str | None = None
    team_score: str | None = None
    category: Sequence[Sequence[str]] = ()
    points: Points | None = None
    average: bool = False
    precision: int | None = None
    joker: str | None = None
    has_no_joker: bool = False
    """Whether `--joker none` was given."""
    verdict: str | None = None
    scoring: str | None = None
    """The rule `scoring`, unless a board is to store it."""
    overtime: Sequence[float] = ()
    """The rule `matches`, if it has four numbers."""
    adjust: Sequence[Named] = ()
    unranked: Sequence[Named] = ()
    further: Sequence[Further] = ()
    as_table: bool = False
    """Whether the standings are worked out whole and published as finished rows, whatever the files hold."""

    values: Sequence[str] = ()
    """The names of the board's values. Their columns are never taken for the scores."""
    prefers_rounds: bool = False
    """Whether to read the columns that a total is the sum of, in place of the total."""
    earlier: ColumnsUsed = field(default_factory=ColumnsUsed)
    """The columns of a followed file's last save. They stay when a sheet or column is added, or a cell is mistyped."""
    spellings: dict[tuple[str, str], str] | None = None
    """The spellings of the teams and categories so far, if the rows come a few at a time."""
    may_freeze: bool = False
    """Whether this is `show --edit`, whose freeze must mark every held result alike."""
    can_ask: bool = False
    """Whether a set-up screen is open. It also asks about doubts that could change the winner only later."""
    is_rated: bool = False
    """Whether the matches go to a rating, which `scoring` names or the board stores."""
    is_followed: bool = False
    """Whether the file is followed. Its totals then count even if the board cannot gain or lose rounds to match."""
    is_partial: bool = False
    """Whether more rows are to come, so that a player's total cannot be judged yet."""

    @property
    def main_columns(self) -> tuple[str | None, str | None]:
        """The columns of the player and of a score, by which the header is recognised."""
        if self.match:
            return self.match[0], self.match[1]
        return self.player, next(iter(self.score or self.judges), self.round if self.is_contest else None)

    def means_no_result(self, cell: str) -> bool:
        """Whether the cell has one of the marks of --no-result."""
        return cell.strip().casefold() in self._no_result_marks

    @cached_property
    def _no_result_marks(self) -> set[str]:
        return {mark.strip().casefold() for mark in self.no_result}

    @property
    def kind(self) -> str:
        """The name of the scoring, such as "elo". Empty if there is none."""
        return (self.scoring or "").partition(":")[0].strip().lower()

    @property
    def is_contest(self) -> bool:
        """Whether each row is a submission, whose score depends on the other submissions."""
        return self.kind in ("icpc", "dynamic")

    @property
    def labels(self) -> dict[str, str]:
        """The columns of teams, categories, jokers and verdicts, each with the option that names it."""
        named = {self.verdict: "verdict", self.joker: "joker", self.team: "team"}
        named |= dict.fromkeys(chain(*self.category), "category")
        return {column: option for column, option in named.items() if column}
