"""Puts players in order, and ranks rows that are in order."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from leaderboard.model import checks, records
from leaderboard.model.packing import unpack
from leaderboard.model.results import NOTHING, Entry, unfrozen
from leaderboard.model.rules import Order, Rules

Window = Sequence[Any]
"""Part of a board, as a script returns it:

0. The board's size.
1. The first row's position, from 0.
2. The first row's rank.
3. The number of players ahead of the first row.
4. The rows, as player, score, player, score.
5. On a board with records, the rows' packed details.
6. On a board with sort keys, the positions of rows that have the score of the row above, but do not tie with it.
"""

_DETAILS, _UNTIED = 5, 6
_UnfrozenEntry = unfrozen(Entry)


def ranked(window: Window, rules: Rules, untied: Container[int] = ()) -> list[Entry]:
    if len(window) > _DETAILS:
        entries = ranked(window[:_DETAILS], rules, set(window[_UNTIED]) if len(window) > _UNTIED else ())
        if window[_DETAILS]:
            records.attach_packed(entries, window[_DETAILS], rules)
        return entries
    size, position, rank, ahead, rows = window
    entries = []
    if not rows:
        return entries
    last_score, items = None, iter(rows)
    dense, never_tied = rules.ties == "dense", rules.ties == "first"
    # In floats, which Python subtracts and divides faster than integers.
    total, not_above = 1.0 * size, 100.0 * (size - position)
    percentile = 100.0 * (size - ahead) / total
    for player in items:
        score = float(next(items))
        if entries and (score != last_score or never_tied or position in untied):
            percentile = not_above / total
            rank = rank + 1 if dense else position + 1
        entry = _UnfrozenEntry()
        entry.rank = rank
        entry.player = player
        entry.score = last_score = score
        entry.percentile = percentile
        entry.profile = None
        entry.values = entry.rounds = entry.data = entry.notes = NOTHING
        entry.dropped = ()
        entry.__class__ = Entry
        entries.append(entry)
        position += 1
        not_above -= 100.0
    return entries


def ranked_runs(windows: Iterable[Window], rules: Rules) -> list[Entry]:
    """Entries from several parts of a board."""
    return [entry for window in windows for entry in ranked(window, rules)]


def round_names(window: Window) -> tuple[str, ...]:
    """The names of all the board's rounds, which come first in the packed details."""
    packed = len(window) > _DETAILS and window[_DETAILS]
    return tuple(unpack(checks.encode(packed))[0]) if isinstance(packed, str) else ()


def ranked_among_themselves(
    players: Sequence[str], scores: Mapping[str, float], rules: Rules, keys: Mapping[str, object]
) -> list[Entry]:
    """Entries for players who are in order, as if there were no others. Players whose `keys` differ never tie."""
    untied = {n for n in range(1, len(players)) if keys[players[n]] != keys[players[n - 1]]} if keys else ()
    rows = [value for player in players for value in (player, scores[player])]
    return ranked((len(players), 0, 1, 0, rows), rules, untied)


def in_id_order(players: Iterable[str], order: Order) -> list[str]:
    """The order that Redis gives to equal scores."""
    listed = list(players)
    listed.sort(key=None if all(map(str.isascii, listed)) else checks.encode, reverse=order == "desc")
    return listed


def best_first(scores: Mapping[str, float], order: Order) -> list[str]:
    players = in_id_order(scores, order)
    players.sort(key=scores.__getitem__, reverse=order == "desc")
    return players
