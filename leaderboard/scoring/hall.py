"""A game's hall of fame. lua/game/hall.lua does the same inside a write."""

from collections.abc import Mapping
from dataclasses import replace

from leaderboard.model.records import Record
from leaderboard.model.rules import Rules
from leaderboard.scoring.arithmetic import total, weighted


def hall_record(leagues: Mapping[int, Record | None], rules: Rules) -> Record | None:
    """The sum or the best of a player's weighted scores. `leagues` has their records by number, from 1."""
    weights = rules.weights or [1] * len(rules.leagues)
    scores = [weighted(record.score, weight) for n, weight in enumerate(weights, 1) if (record := leagues.get(n))]
    if not scores:
        return None
    return Record(total(scores) if rules.hall == "sum" else max(scores) if rules.order == "desc" else min(scores))


def hall_rules(rules: Rules) -> Rules:
    """The rules by which the hall is ranked. It holds nothing but scores."""
    return replace(rules, tiebreak=(), show=(), rounds=None, matches=(), data=False)
