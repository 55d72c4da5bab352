"""Compares rows with what a board holds, for `sync`."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, groupby

from leaderboard.model.batches import Columns
from leaderboard.model.records import Record, Score
from leaderboard.model.results import Entry
from leaderboard.model.rules import Rules
from leaderboard.scoring import boards, totals
from leaderboard.scoring.folding import fold
from leaderboard.scoring.revisions.cells import ZERO, Cells, Key, difference, is_zero, opponent_in, record_of
from leaderboard.scoring.revisions.changes import Change, additions, has_same_numbers, retraction
from leaderboard.scoring.rows import scores_of

ByRound = dict[str | None, Sequence[Score]]


def corrections(
    present: Mapping[str, Record], wanted: Cells, players: Iterable[str], rounds: Collection[str], rules: Rules
) -> Iterator[Change]:
    """Gives each of the `players` just the `wanted` cells. On a board with rounds, only `rounds` are removed."""
    by_player: defaultdict[str, ByRound] = defaultdict(dict)
    for (player, name), scores in wanted.items():
        by_player[player][name] = scores
    for player in players:
        held, own = present.get(player), by_player[player]
        if rules.rounds:
            yield from _of_rounds(player, held, own, rounds, rules)
        elif new := fold(None, own.get(None, ()), rules):
            if not (held and totals.is_same(held, new, rules)):
                yield Change(Key(player), "set", new)
        elif held:
            yield retraction(Key(player), held)


def _of_rounds(
    player: str, held: Record | None, wanted: ByRound, rounds: Collection[str], rules: Rules
) -> Iterator[Change]:
    """A board shows only the total of a player's values. If rounds have values, any doubt rewrites every round."""
    whole = fold(None, list(chain.from_iterable(wanted.values())), rules) or ZERO
    scores = {name: score for name, score in (held or ZERO).rounds.items() if name in rounds}
    differing = {name for name in {*scores, *whole.rounds} if scores.get(name) != whole.rounds.get(name)}
    agrees = held and totals.is_same(held._replace(score=whole.score), whole, rules)
    has_values = any(name and "values" in details for name, details in whole.details.items())
    if has_values and (differing or (held and held.counted < len(held.rounds))):
        agrees = False
    for name, own in wanted.items():
        if name in differing or not agrees:
            if name and rules.matches and name in scores:
                # The round may hold a match against someone else.
                yield retraction(Key(player, name), Record(scores[name]))
            yield Change(Key(player, name), "set", totals.fold(None, own, rules) or ZERO, opponent_in(own))
    for name in sorted(scores.keys() - wanted.keys()):
        yield retraction(Key(player, name), Record(scores[name]))
    if held and not wanted and len(scores) == len(held.rounds):
        yield retraction(Key(player), ZERO)


def differences(present: Mapping[str, Record], wanted: Cells, players: Iterable[str], rules: Rules) -> Iterator[Change]:
    """As `corrections`, by additions. A `set` would overrule rows that are backdated later, and reach later windows."""
    for player in players:
        old, new = present.get(player), fold(None, wanted.get(Key(player), ()), rules)
        if rules.span:
            # A window has a player at 0 in each period that gave them nothing, and has rounded each period's amount.
            agrees = (old or not new) and is_zero(difference(new or ZERO, old or ZERO))
        else:
            agrees = has_same_numbers(old, new, rules) if old and new else old is new
        if not agrees:
            yield from additions(Key(player), old, new, rules)


def out_of_order(standings: Sequence[Entry], rows: Columns, rules: Rules) -> Iterator[list[str]]:
    """Under `first`, each group of level players whose order on the board differs from the rows', in the rows' order.

    A player whose score differs from what the rows give reached that score in another way, and is left out.
    """
    named = set(rows.players)
    merits = {entry.player: totals.merit(record_of(entry), rules) for entry in standings if entry.player in named}
    groups = [level for _, group in groupby(merits, merits.get) if len(level := list(group)) > 1]
    is_tied = list(map(set(chain.from_iterable(groups)).__contains__, rows.players))
    players, scores = list(compress(rows.players, is_tied)), list(compress(scores_of(rows, rules), is_tied))
    records, arrivals = boards.records_of(players, scores, rules)
    for level in groups:
        shown = [each for each in level if all(map(math.isclose, totals.merit(records[each], rules), merits[each]))]
        if (wanted := sorted(shown, key=arrivals.__getitem__)) != shown:
            yield wanted
