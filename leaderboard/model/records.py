"""Reads the values, rounds and data that scripts hand on as they are stored. lua/records/record.lua has their form."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import Any

from leaderboard.model import packing
from leaderboard.model.checks import encode
from leaderboard.model.results import NOTHING, Entry
from leaderboard.model.rules import Rules

Details = list[Any]
"""The names of the board's rounds, and then four items for each player."""

# An entry is frozen, and these write to its slots.
_set_values, _set_rounds, _set_dropped, _set_data = (
    getattr(Entry, name).__set__ for name in ("values", "rounds", "dropped", "data")
)


def unpack(packed: str) -> Details:
    details: Details = packing.unpack(encode(packed))
    return details


def values_in_order(stored: Mapping[str, float], rules: Rules) -> dict[str, float]:
    """Values as the rules name them now, which may be after they were stored."""
    if rules.mode == "add":
        return {name: stored.get(name, 0) for name in rules.values}
    return {name: stored[name] for name in rules.values if name in stored}


def attach(entries: Sequence[Entry], details: Details, rules: Rules) -> None:
    """Completes entries that have just been made."""
    round_names, values, data, counted, rounds = details[0], details[1::4], details[2::4], details[3::4], details[4::4]
    if set(map(len, values)) != {len(rules.values)}:
        values = [values_in_order(each, rules) for each in values]
    list(map(_set_values, entries, values))
    if any(data):
        for entry, text in compress(zip(entries, data, strict=True), data):
            _set_data(entry, json.loads(text))
    if round_names:
        _attach_rounds(entries, round_names, counted, rounds)


def _attach_rounds(entries: Sequence[Entry], names: list[str], counted: list[int], rounds: list[Any]) -> None:
    places = defaultdict(lambda: len(names), {name: place for place, name in enumerate(names)})
    for entry, count, best_first in compress(zip(entries, counted, rounds, strict=True), rounds):
        scores = dict(zip(best_first[::2], map(float, best_first[1::2]), strict=True))
        _set_rounds(entry, {name: scores[name] for name in sorted(scores, key=places.__getitem__)})
        _set_dropped(entry, tuple(sorted(list(scores)[count:], key=places.__getitem__)))


class Collected:
    """The details of players who are read in several steps, and in no order."""

    def __init__(self) -> None:
        self._round_names: list[str] = []
        self._items: dict[str, list[Any]] = {}

    def add(self, players: Sequence[str], packed: str | bool) -> None:
        """`packed` is False on a board that has no records."""
        if isinstance(packed, str):
            details = unpack(packed)
            self._round_names = details[0] or self._round_names
            self._items.update(zip(players, (details[at : at + 4] for at in range(1, len(details), 4)), strict=True))

    def name_rounds(self, *orders: Iterable[str]) -> None:
        """For records that are not on the board, and so may have other rounds. Those come in the first of the `orders`
        that has them, and else last."""
        present = {name for *_, rounds in self._items.values() if rounds for name in rounds[::2]}
        names = dict.fromkeys(chain(self._round_names, *orders, sorted(present)))
        self._round_names = [name for name in names if name in present]

    def attach_to(self, entries: Sequence[Entry], rules: Rules) -> None:
        if self._items:
            # Those who were read before the board's first data have no items.
            bare: list[Any] = [NOTHING, False, 0, False]
            items = (item for entry in entries for item in self._items.get(entry.player, bare))
            attach(entries, [self._round_names, *items], rules)
