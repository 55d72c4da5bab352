"""The rule `attempts`: every score uses one, whether it counts or not. The record's value `attempts` has the count."""

from collections.abc import Sequence

from leaderboard.model.errors import NoAttemptsLeftError
from leaderboard.model.records import Record, Score, Scored
from leaderboard.model.rules import Rules
from leaderboard.model.values import ATTEMPTS
from leaderboard.scoring import totals


def fold(record: Record | None, scores: Sequence[Scored], rules: Rules) -> Record | None:
    for score in scores:
        # The entry of two merged accounts carries their combined count.
        is_merged = score.details and "merged" in score.details
        count = score.details["values"][ATTEMPTS] if is_merged else used(record) + 1
        # As a tie-break, the count must not decide which of a player's own results is their best.
        details = {**(score.details or {})}
        details["values"] = {**details.get("values", {}), ATTEMPTS: used(record)}
        record = with_used(totals.apply(record, Score(score.mode, score.amount, details), rules), count)
    return record


def used(record: Record | None) -> float:
    return record.values.get(ATTEMPTS, 0) if record else 0


def with_used(record: Record | None, count: float) -> Record | None:
    return record and record._replace(values={**record.values, ATTEMPTS: count})


def check(player: str, record: Record | None, most: int) -> None:
    if used(record) > most:
        raise NoAttemptsLeftError(f"{player!r} has no attempts left; the limit is {most:,}")
