"""Running totals: what the modes `add`, `set` and `best` do to a score, its values and its data.

lua/scores/values.lua applies the same modes inside a write, and a property test keeps the two in agreement.
"""

import math
from collections.abc import Mapping, Sequence

from leaderboard.model.checks import MAX_SCORE
from leaderboard.model.records import RETRACT, Record, Scored
from leaderboard.model.results import NOTHING
from leaderboard.model.rules import Rules
from leaderboard.scoring.arithmetic import total


def fold(record: Record | None, scores: Sequence[Scored], rules: Rules) -> Record | None:
    if len(scores) > 1 and {score.mode for score in scores} == {"add"}:
        summed = _summed(record, scores)
        return record if record and is_same(record, summed, rules) else summed
    for score in scores:
        record = apply(record, score, rules)
    return record


def apply(old: Record | None, score: Scored, rules: Rules) -> Record | None:
    """Returns `old` itself if the score changes nothing."""
    details = score.details or NOTHING
    new = Record(score.amount, details.get("values", NOTHING), details.get("data"))
    if score.mode == RETRACT:
        return None if old is None or _still_stands(new, old, rules) else old
    if old is None:
        return new
    if score.mode == "best":
        return new if merit(new, rules) > merit(old, rules) else old
    if score.mode == "add":
        new = _summed(old, [score])
    return old if is_same(old, new, rules) else new


def catch_up(held: float, before: float, present: float, rules: Rules) -> float:
    """A held score, with the change from `before` to `present` that another program has made during the freeze."""
    if rules.mode == "add":
        return total([held, total([present, -before])])
    return held if rules.mode == "set" else max(held, present) if rules.order == "desc" else min(held, present)


def merit(record: Record, rules: Rules) -> tuple[float, ...]:
    """All that decides a place, such that the better record has the greater tuple. A missing tie-break ranks last."""
    # Where the lowest total wins, a player must not gain by missing a round.
    found = [0, record.score] if rules.order == "desc" else [record.counted, -record.score]
    if rules.finished and rules.order == "desc":
        found[0] = -record.counted
    for name, lowest_wins in rules.tiebreaks:
        value = record.values.get(name, _omitted(rules))
        found.append(-math.inf if value is None else -value if lowest_wins else value)
    return tuple(found)


def is_same(record: Record, other: Record, rules: Rules) -> bool:
    """Whether the score, the values and the data are the same."""
    if record.score != other.score or record.data != other.data:
        return False
    omitted = _omitted(rules)
    return all(record.values.get(name, omitted) == other.values.get(name, omitted) for name in rules.values)


def summed_values(values: Sequence[Mapping[str, float]]) -> Mapping[str, float]:
    """Each value's total. A value that is never given is left out."""
    return {name: total([each[name] for each in values if name in each]) for name in set().union(*values)}


def whole_totals(players: Sequence[str], amounts: Sequence[float]) -> dict[str, float] | None:
    """Each player's sum, quickly. None unless the amounts are whole numbers, whose sums need no rounding."""
    if not all(map(float.is_integer, map(float, amounts))) or sum(map(abs, amounts)) >= MAX_SCORE / 2:
        return None
    found: dict[str, float] = {}
    for player, amount in zip(players, amounts, strict=True):
        found[player] = found.get(player, 0) + amount
    return found


def _summed(old: Record | None, scores: Sequence[Scored]) -> Record:
    """Under `add`, the values add up too, and the latest data stands."""
    old = old or Record(0)
    score = total([old.score, *[each.amount for each in scores]])
    if not (details := [d for each in scores if (d := each.details) and ("values" in d or "data" in d)]):
        return Record(score, old.values, old.data)
    values = summed_values([old.values, *[each["values"] for each in details if "values" in each]])
    return Record(score, values, next((each["data"] for each in reversed(details) if "data" in each), old.data))


def _still_stands(retracted: Record, record: Record, rules: Rules) -> bool:
    """Whether the record has the retracted score, and each value that came with it."""
    values = retracted.values.items()
    return record.score == retracted.score and all(record.values.get(k, _omitted(rules)) == v for k, v in values)


def _omitted(rules: Rules) -> int | None:
    """What a value that was never given stands for."""
    return 0 if rules.mode == "add" else None
