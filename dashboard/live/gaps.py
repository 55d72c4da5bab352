"""What separates two players, where that can be more than their scores."""

from dashboard.live.table import Table
from leaderboard import Entry, Snapshot


def extra_rounds(entry: Entry, other: Entry, table: Table) -> int:
    """How many more counted rounds `entry` has than `other`, on a board that ranks by that first. Else 0."""
    return entry.counted - other.counted if table.most_rounds_first else 0


def rounds_text(count: int) -> str:
    return f"{count:,} round{'s' * (count != 1)}"


def deciding_value(entry: Entry, other: Entry, snapshot: Snapshot) -> str | None:
    """The name of the tie-break that separates two players with equal scores, if any does."""
    if entry.score != other.score or snapshot.out_of_step:
        return None
    names = (tiebreak.name for tiebreak in snapshot.rules.tiebreaks)
    return next((name for name in names if entry.values.get(name) != other.values.get(name)), None)
