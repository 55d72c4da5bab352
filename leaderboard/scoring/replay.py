"""Works a player's records out again from their history."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import contains
from typing import NamedTuple

from leaderboard.model.log import BASE, REMOVE, Logged
from leaderboard.model.records import Record
from leaderboard.model.rules import Rules
from leaderboard.scoring.folding import fold, is_level
from leaderboard.scoring.hall import hall_record


class Outcome(NamedTuple):
    """A player's place in one sorted set."""

    record: Record | None
    stamp: str | bool = False
    """Under `first`, when they reached that place."""


Outcomes = dict[int, Outcome]
"""By set number: 1 for a board; for a game, its leagues from 1 and then its hall. A set with no score may be absent."""
NO_SCORE = Outcome(None)


def replay(steps: Sequence[Logged], rules: Rules) -> Outcomes:
    """`steps` are one player's bases and entries, in the order in which they count."""
    if rules.ties != "first" and not rules.leagues:
        base = steps[0] if steps and steps[0].mode == BASE else None
        if _are_plain_scores(scores := steps[1:] if base else steps):
            return {1: Outcome(fold(base.details if base else None, scores, rules))}
    outcomes = list(after_each(steps, rules))
    return outcomes[-1] if outcomes else {}


def _are_plain_scores(steps: Sequence[Logged]) -> bool:
    """Whether one fold can take them all."""
    modes, details = {each.mode for each in steps}, [each.details for each in steps if each.details]
    return modes.isdisjoint((BASE, REMOVE)) and not any(map(contains, details, repeat("only_existing")))


def after_each(steps: Sequence[Logged], rules: Rules) -> Iterator[Outcomes]:
    """The outcomes after each step. It yields the same dictionary each time."""
    hall, records, outcomes = len(rules.leagues) + 1, dict[int, Record | None](), Outcomes()

    def put(number: int, new: Record | None, step: Logged) -> None:
        old, stamp = outcomes.get(number, NO_SCORE)
        if rules.ties == "first" and not is_level(old, new, rules):
            stamp = bool(new) and step.stamp
        outcomes[number] = Outcome(new, stamp)

    for step in steps:
        number = step.log if rules.leagues else 1
        if rules.leagues and number == hall:
            # A hall's base only says when the player arrived there.
            record = outcomes.get(hall, NO_SCORE).record
            outcomes[hall] = Outcome(record, rules.ties == "first" and bool(record) and step.stamp)
        else:
            records[number] = _after(records.get(number), step, rules)
            put(number, records[number], step)
            if rules.leagues:
                put(hall, hall_record(records, rules), step)
        yield outcomes


def _after(record: Record | None, step: Logged, rules: Rules) -> Record | None:
    if step.mode == BASE:
        return step.details or None
    if step.mode == REMOVE or (record is None and step.detail("only_existing")):
        return None
    return fold(record, [step], rules)
