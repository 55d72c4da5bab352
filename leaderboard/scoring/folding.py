"""What scores do to one player's record. Writes, replays and files all come through here."""

from collections.abc import Sequence

from leaderboard.model.records import Record, Scored
from leaderboard.model.rules import Rules
from leaderboard.scoring import attempts, guilds, rounds, totals


def fold(record: Record | None, scores: Sequence[Scored], rules: Rules) -> Record | None:
    """The record after the scores, in their order. None is no record. It returns `record` itself if nothing changes."""
    if rules.rounds:
        return rounds.fold(record, scores, rules)
    if rules.members:
        return guilds.fold(record, scores, rules)
    if rules.attempts:
        return attempts.fold(record, scores, rules)
    return totals.fold(record, scores, rules)


def check(player: str, record: Record | None, rules: Rules) -> None:
    """Refuses a record with too many members or attempts. Only new scores are checked, and never a replay."""
    if rules.members:
        guilds.check(player, record)
    if rules.attempts:
        attempts.check(player, record, rules.attempts)


def fold_each(record: Record | None, scores: Sequence[Scored], rules: Rules) -> tuple[Record | None, list[float]]:
    """As `fold`, and the player's score after each of the scores, which the history keeps."""
    after_each: list[float] = []
    if rules.rounds:
        # This gives what the loop below would, in half the time.
        return rounds.fold(record, scores, rules, after_each), after_each
    for score in scores:
        record = fold(record, [score], rules)
        after_each.append(record.score if record else 0)
    return record, after_each


def is_level(record: Record | None, other: Record | None, rules: Rules) -> bool:
    """Whether two records would take the same place. Under `first`, a player who stays level keeps their arrival."""
    return record is other or bool(record and other and totals.merit(record, rules) == totals.merit(other, rules))
