"""What separates two players, where that can be more than their scores."""

import math
from collections.abc import Iterable
from itertools import pairwise

from dashboard.live.table import Table
from leaderboard import Entry, Rules


def incomparable(entries: Iterable[Entry], base: Entry, rules: Rules) -> frozenset[str]:
    """The players whose distance from `base` is not the difference of their scores.

    A finished table can start again with a better score, as where the incomplete teams begin, and guests come last.
    """
    if not rules.finished:
        return frozenset()
    in_order, sign = sorted((base, *entries), key=lambda entry: entry.rank), 1 if rules.order == "desc" else -1
    tiers = {in_order[0].player: 0}
    for above, entry in pairwise(in_order):
        starts_again = sign * entry.score > sign * above.score or (entry.place is None) != (above.place is None)
        tiers[entry.player] = tiers[above.player] + starts_again
    return frozenset(player for player, tier in tiers.items() if tier != tiers[base.player])


def adds_up(entry: Entry) -> bool:
    """Whether the score is the sum of the rounds that count. In a finished table it may be their average, say."""
    counted = (score for name, score in entry.rounds.items() if name not in entry.dropped)
    return math.isclose(sum(counted), entry.score, abs_tol=1e-9)


def extra_rounds(entry: Entry, other: Entry, table: Table) -> int:
    """How many more counted rounds `entry` has than `other`, on a board that ranks by that first. Else 0."""
    return entry.counted - other.counted if table.most_rounds_first else 0
