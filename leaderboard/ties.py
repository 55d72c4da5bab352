"""Ranks for a run of rows that are already in order."""

from collections.abc import Sequence
from typing import Any

from leaderboard.values import Entry

Window = tuple[int, int, int, Sequence[Any]]
"""The first row's position (from 0), its rank and the number ahead of it; then player, score, player, score."""

_new = tuple.__new__


def ranked(window: Window, size: int, ties: str) -> list[Entry]:
    position, rank, ahead, flat = window
    entries: list[Entry] = []
    last = None
    for player, score in zip(flat[::2], map(float, flat[1::2]), strict=True):
        if entries and (score != last or ties == "first"):
            ahead = position
            rank = rank + 1 if ties == "dense" else position + 1
        # Half the cost of Entry(...), in the loop that every read goes through.
        entries.append(_new(Entry, (rank, player, score, 100 * (size - ahead) / size, None)))
        position, last = position + 1, score
    return entries
