"""The reading of a sheet: which column is what. `guessing.py` makes it, and the tables and the checks go by it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from leaderboard import Order
from ranktop.results.choices import Choices


@dataclass(frozen=True)
class OwnPlaces:
    column: int
    order: Order | None
    """Which way wins, going by the places."""
    is_sure: bool
    """Whether the places are more than a count of the rows."""
    is_proven: bool
    """Whether the scores reproduce the places, or nearly all of them."""
    are_binding: bool
    """Whether the standings must reproduce the places. It is false if an option names other scores."""
    counted: int | None = None
    """How many rounds count, unless all do."""


@dataclass
class Reading:
    """Which column is what, from 0."""

    choices: Choices
    """The options, with the columns of any rounds or matches filled in."""
    players: Sequence[int] = ()
    """One column, or a first name and a surname. If it is empty, or `score` is None, the header alone decides."""
    score: int | None = None
    total: int | None = None
    """The column of totals, if the rounds are read in its place."""
    parts: Sequence[int] = ()
    """The numbered rounds that the score is the sum of."""
    places: OwnPlaces | None = None
    unit: str = ""
    """What follows every score, such as kg."""
    decimal: str | None = None
    """The decimal mark that the rest of the sheet shows."""
    summaries: Collection[int] = ()
    """The lines at the foot that have totals or averages."""
    statuses: Sequence[int] = ()
    """The columns that have marks such as DNF, or may have them further down."""
    events: int | None = None
    """A column that names events whose results cannot be compared, such as a sprint and a jump."""
    date: int | None = None
    task: int | None = None
    """In a dated log, a column that has the same score wherever it has the same text, as a contest's challenges do."""
    numbers: Sequence[int] = ()
    texts: Sequence[int] = ()
    """Beside own places or in a series, the further columns that may break ties or tell namesakes apart."""
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
