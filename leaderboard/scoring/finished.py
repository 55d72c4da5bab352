"""Turns ranked entries into the records with which a board shows them in the same order.

A board sorts by `counted`, which holds a tier here, then by the score, and then by the hidden value `ORDER`. Neither
the tier nor `ORDER` is a rank, so a change to one player leaves the records of most others as they are.
"""

import json
from collections.abc import Iterable

from leaderboard.model.records import Record, values_in_order
from leaderboard.model.results import NOTHING, Entry
from leaderboard.model.rules import Rules
from leaderboard.model.values import ORDER

_LAST_TIER = 0xFFFF
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def records_of(entries: Iterable[Entry], rules: Rules) -> dict[str, Record]:
    """A new tier begins wherever a better score follows a worse one, as an incomplete team's score may."""
    found, tier, order, last = {}, 0, 0, None
    sign = 1 if rules.order == "desc" else -1
    for entry in entries:
        if last and entry.rank != last.rank:
            tier += sign * entry.score > sign * last.score
            order = order + 1 if entry.score == last.score else 0
        values = values_in_order(entry.values, rules) | {ORDER.name: order}
        notes = _as_json([entry.notes, entry.rounds, entry.dropped]) if entry.notes or entry.rounds else None
        found[entry.player] = Record(entry.score, values, notes, tier if sign > 0 else _LAST_TIER - tier, NOTHING)
        last = entry
    return found
