"""Puts players in order, and ranks rows that are in order."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from leaderboard.model import checks
from leaderboard.model.results import Entry
from leaderboard.model.rules import Order, Ties

Window = tuple[int, int, int, int, Sequence[Any]]
"""Part of a board: the board's size; the first row's position (from 0), its rank and the number of players ahead of it;
and the rows, as player, score, player, score."""


class _UnfrozenEntry:
    """Has Entry's slots, so that it can be filled in and then become one. That is four times as fast as Entry(...)."""

    __slots__ = Entry.__slots__


def ranked(window: Window, ties: Ties) -> list[Entry]:
    size, position, rank, ahead, rows = window
    entries: list[Entry] = []
    never_tied, dense, last_score = ties == "first", ties == "dense", None
    values = iter(rows)
    for player in values:
        score = float(next(values))
        if entries and (score != last_score or never_tied):
            ahead = position
            rank = rank + 1 if dense else position + 1
        entry: Any = _UnfrozenEntry()
        entry.rank = rank
        entry.player = player
        entry.score = last_score = score
        entry.percentile = 100 * (size - ahead) / size
        entry.profile = None
        entry.__class__ = Entry
        entries.append(entry)
        position += 1
    return entries


def ranked_among_themselves(players: Sequence[str], scores: Mapping[str, float], ties: Ties) -> list[Entry]:
    """Entries for players who are in order, as if there were no others."""
    return ranked((len(players), 0, 1, 0, [value for player in players for value in (player, scores[player])]), ties)


def in_id_order(players: Iterable[str], order: Order) -> list[str]:
    """The order that Redis gives to equal scores."""
    listed = list(players)
    listed.sort(key=None if all(map(str.isascii, listed)) else checks.encode, reverse=order == "desc")
    return listed


def best_first(scores: Mapping[str, float], order: Order, stamps: Mapping[str, str] | None = None) -> list[str]:
    """Players by score. Equal scores come in the order of their stamps, or without stamps as Redis gives them."""
    players = sorted(scores, key=stamps.__getitem__) if stamps else in_id_order(scores, order)
    players.sort(key=scores.__getitem__, reverse=order == "desc")
    return players
