"""The rule `rounds`: the mode applies within each round, and a player's score is the total of their best rounds."""

from collections.abc import Mapping, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any

from leaderboard.model.errors import RoundTakenError
from leaderboard.model.records import OWN, RETRACT, Record, Scored
from leaderboard.model.results import NOTHING
from leaderboard.model.rules import MAX_ROUNDS, Rules
from leaderboard.scoring import totals
from leaderboard.scoring.arithmetic import total

_SCORE = itemgetter(1)


def fold(
    record: Record | None, scores: Sequence[Scored], rules: Rules, after_each: list[float] | None = None
) -> Record | None:
    """A player who is left with neither a round nor values of their own has no record.

    `after_each` gets the player's score after each of the scores.
    """
    rounds, details = (dict(record.rounds), dict(record.details)) if record else ({}, {})
    has_changed = False
    for score in scores:
        name = score.details["round"]
        if name not in rounds and len(score.details) == 1 and name != OWN and score.mode != RETRACT:
            # Most scores are just the first of their round. Taking those here halves the time of a replay.
            rounds[name], has_changed = score.amount, True
        else:
            has_changed |= _apply(name, score, rounds, details, rules)
        if after_each is not None:
            after_each.append(total(sorted(rounds.values(), reverse=rules.order == "desc")[: _most_counted(rules)]))
    if not has_changed:
        return record
    return _totalled(rounds, details, rules) if rounds or details else None


def _apply(name: str, score: Scored, rounds: dict[str, float], details: dict[str, Any], rules: Rules) -> bool:
    """Changes one round in `rounds` and `details`. Returns whether the score changed anything."""
    old = round_of(name, rounds, details) if name in rounds or name in details else None
    if old and name != OWN and rules.matches:
        _check_pairing(details.get(name, NOTHING), score)
    if (new := totals.apply(old, score, rules)) is old:
        return False
    described = new and (new.values or new.data or name == OWN) and _described(name, new, score, details)
    # The round goes last, so that among equal rounds it is the first to be dropped.
    rounds.pop(name, None)
    details.pop(name, None)
    if new and name != OWN:
        rounds[name] = new.score
    if described:
        details[name] = described
    return True


def _most_counted(rules: Rules) -> int:
    return rules.rounds if isinstance(rules.rounds, int) else MAX_ROUNDS


def round_of(name: str, rounds: Mapping[str, float], details: Mapping[str, Any]) -> Record:
    """One round's score, values and data."""
    own = details.get(name, NOTHING)
    return Record(rounds.get(name, 0), own.get("values", NOTHING), own.get("data"))


def _check_pairing(stored: Mapping[str, Any], score: Scored) -> None:
    """Only the same pairing can replace a match. Any other score would take it from one side, and not the other."""
    if score.mode not in ("add", RETRACT) and stored.get("opponent") != score.details.get("opponent"):
        raise RoundTakenError(
            "a side has something else in that round, which this would erase; only the same pairing corrects a match, "
            "so give a postponed match or a deduction a round of its own"
        )


def _described(name: str, new: Record, score: Scored, details: Mapping[str, Any]) -> dict[str, Any]:
    """The round's item in `Record.details`. Its `serial` counts up, so that the latest data has the highest."""
    described: dict[str, Any] = {"name": name, "score": new.score}
    if new.values:
        described["values"] = new.values
    if "data" in score.details:
        described |= {"data": new.data, "serial": 1 + max((e.get("serial", 0) for e in details.values()), default=0)}
    elif new.data:
        described |= {"data": new.data, "serial": details[name]["serial"]}
    if "opponent" in score.details:
        described["opponent"] = score.details["opponent"]
    return described


def _totalled(rounds: dict[str, float], details: dict[str, Any], rules: Rules) -> Record:
    if details and rules.tiebreaks:
        names = sorted(rounds, key=lambda name: totals.merit(round_of(name, rounds, details), rules), reverse=True)
        rounds = {name: rounds[name] for name in names}
    else:
        rounds = dict(sorted(rounds.items(), key=_SCORE, reverse=rules.order == "desc"))
    counted = min(len(rounds), _most_counted(rules))
    score = total([*rounds.values()][:counted])
    if not details:
        return Record(score, NOTHING, None, counted, rounds)
    described = [details[name] for name in (OWN, *islice(rounds, counted)) if name in details]
    values = totals.summed_values([each["values"] for each in described if "values" in each])
    latest = max(described, key=lambda each: each.get("serial", 0), default=NOTHING)
    return Record(score, values, latest.get("data"), counted, rounds, details)
