"""What a rename stores in one season. scoring/accounts.py merges the records, lua/scripts/rename.lua stores them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from leaderboard.model.errors import LeaderboardError
from leaderboard.model.log import REMOVE, Base
from leaderboard.model.records import from_kept, from_stored, to_kept, to_stored
from leaderboard.model.rules import DEFAULTS, Rules
from leaderboard.scoring import accounts
from leaderboard.scoring.replay import NO_SCORE, Outcome, Outcomes


class Overlap(NamedTuple):
    """What the history says of two accounts that have both played."""

    later: frozenset[str] = frozenset()
    """The rounds, or OWN for none, in which the old id scored last."""
    corrected: frozenset[int] = frozenset()
    """The sets in which the two accounts' entries together would not give the merged record."""


def request(reply: Mapping[str, Any], rules: Rules, overlap: Overlap) -> dict[str, Any]:
    """The request that stores the merged account. If the reply lacks the accounts, as a repeat's does, it is empty."""
    if not (found := reply["redo"]):
        return {}
    kept, other = _outcomes(found["kept"]), _outcomes(found["other"])
    left, joined = accounts.leagues_to_join(kept, other, rules) or (None, None)
    for account in (kept, other):
        if left and joined and account[left].record:
            account[joined], account[left] = account[left], NO_SCORE
    merged = accounts.merged(kept, other, overlap.later, rules)
    outcomes = [merged.get(number, NO_SCORE) for number in kept]
    played = len(rules.leagues) or 1

    # Where a replay would go wrong, the merged record is logged as set. Under `span` an entry would count in other
    # windows too, so there the record becomes the base instead.
    entries: list[Sequence[Any]] = [(left, 0, False, REMOVE)] if left else []
    for number, (record, _) in enumerate(outcomes[:played], 1):
        if record and (number in overlap.corrected or number == joined) and not rules.span:
            scores = accounts.as_scores(record, "set", rules)
            entries += [(number, each.amount, record.score, "set", each.details | {"merged": True}) for each in scores]
    return {
        "digest": found["digest"],
        "records": [to_stored(each.record, rules if n < played else DEFAULTS) for n, each in enumerate(outcomes)],
        "stamps": [each.stamp for each in outcomes],
        "bases": [_base(own[2], others[2], rules) for own, others in zip(found["kept"], found["other"], strict=True)],
        "entries": entries,
        "rebases": bool(rules.span and overlap.corrected),
        "left": left,
    }


def _outcomes(account: Sequence[Sequence[Any]]) -> Outcomes:
    return {number: Outcome(from_stored(record), stamp) for number, (record, stamp, _) in enumerate(account, 1)}


def _base(kept: str | bool, other: str | bool, rules: Rules) -> str | bytes | bool:
    """Merges two bases, at the place of the later. Under `set`, the new id's record stands, as on the board."""
    if not (isinstance(kept, str) and isinstance(other, str)):
        return other
    bases = Base.of(kept), Base.of(other)
    earlier, later = sorted(bases, key=lambda base: base.place)
    with suppress(LeaderboardError):
        record = accounts.merged_record(from_kept(bases[0].record), from_kept(bases[1].record), (), rules)
        later = later._replace(record=to_kept(record, rules))
    return later._replace(stamp=later.stamp or earlier.stamp).packed()
