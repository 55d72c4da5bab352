"""Merges two accounts of one player."""

from collections.abc import Container, Sequence

from leaderboard.model.records import OWN, Record, Score
from leaderboard.model.rules import Rules
from leaderboard.scoring import attempts
from leaderboard.scoring.folding import fold, is_level
from leaderboard.scoring.hall import hall_record
from leaderboard.scoring.replay import NO_SCORE, Outcome, Outcomes


def merged(kept: Outcomes, other: Outcomes, later: Container[str], rules: Rules) -> Outcomes:
    """The merged account's outcome in each set.

    `later` has the rounds in which `other` scored after `kept`. OWN stands for the scores that have no round.
    """
    played = range(1, (len(rules.leagues) or 1) + 1)
    accounts = {n: (kept.get(n, NO_SCORE), other.get(n, NO_SCORE)) for n in range(1, len(rules.leagues) + 2)}
    records = {n: merged_record(accounts[n][0].record, accounts[n][1].record, later, rules) for n in played}
    if rules.leagues:
        records[len(played) + 1] = hall_record(records, rules)
    return {n: Outcome(record, _stamp(record, accounts[n], rules)) for n, record in records.items() if record}


def leagues_to_join(kept: Outcomes, other: Outcomes, rules: Rules) -> tuple[int, int] | None:
    """The lower and the higher league, if each account played in one and they differ. The hall would count both."""
    own, others = ([n for n in each if n <= len(rules.leagues) and each[n].record] for each in (kept, other))
    return (min(own + others), max(own + others)) if len(own) == len(others) == 1 and own != others else None


def merged_record(kept: Record | None, other: Record | None, later: Container[str], rules: Rules) -> Record | None:
    if not (kept and other):
        return kept or other
    scores = as_scores(kept, rules.mode, rules)
    for score in as_scores(other, rules.mode, rules):
        scores.insert(len(scores) if score.details.get("round", OWN) in later else 0, score)
    record = fold(None, scores, rules) or kept
    return attempts.with_used(record, attempts.used(kept) + attempts.used(other)) if rules.attempts else record


def as_scores(record: Record, mode: str, rules: Rules) -> list[Score]:
    """The scores that would give a newcomer this record."""
    if not rules.rounds:
        details = {"values": record.values, "data": record.data}
        return [Score(mode, record.score, {name: each for name, each in details.items() if each})]
    scores = []
    for name in (*record.rounds, *record.details.keys() & {OWN}):
        stored = record.details.get(name, {})
        details = {kind: stored[kind] for kind in ("values", "data", "opponent") if kind in stored}
        scores.append(Score(mode, record.rounds.get(name, 0), details | {"round": name}))
    return scores


def _stamp(record: Record, accounts: Sequence[Outcome], rules: Rules) -> str | bool:
    """The earliest stamp of an account that is level with the merged record or, if neither is, the later of the two."""
    stamped = [each for each in accounts if each.stamp]
    level = [each.stamp for each in stamped if is_level(each.record, record, rules)]
    return min(level) if level else max((each.stamp for each in stamped), default=False)
