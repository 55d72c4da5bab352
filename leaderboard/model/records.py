"""Reads the values, rounds and data that scripts hand on as they are stored. lua/records/record.lua has their form."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import msgpack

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
    details: Details = msgpack.unpackb(encode(packed), unicode_errors="surrogateescape")
    return details


def values_in_order(stored: Mapping[str, float], rules: Rules) -> dict[str, float]:
    """Values as the rules name them now, which may be after they were stored."""
    if rules.mode == "add":
        return {name: stored.get(name, 0) for name in rules.values}
    return {name: stored[name] for name in rules.values if name in stored}


def attach(entries: Sequence[Entry], details: Details, rules: Rules) -> None:
    """Completes entries that have just been made."""
    items, names = iter(details), rules.values
    places = {name: place for place, name in enumerate(next(items))}

    def place_of(name: str) -> int:
        return places.get(name, len(places))

    for entry, values, data, counted, rounds in zip(entries, items, items, items, items, strict=True):
        _set_values(entry, values if tuple(values) == names else values_in_order(values, rules))
        if data:
            _set_data(entry, json.loads(data))
        if rounds:
            scores = {each["name"]: float(each["score"]) for each in rounds}
            _set_rounds(entry, {name: scores[name] for name in sorted(scores, key=place_of)})
            if counted < len(rounds):
                _set_dropped(entry, tuple(sorted((each["name"] for each in rounds[counted:]), key=place_of)))


class Collected:
    """The details of players who are read in several steps, and in no order."""

    def __init__(self) -> None:
        self._round_names: list[str] = []
        self._items: dict[str, list[Any]] = {}

    def add(self, players: Sequence[str], packed: str | bool) -> None:
        """`packed` is False on a board that has no records."""
        if isinstance(packed, str):
            details = unpack(packed)
            self._round_names = details[0]
            self._items.update(zip(players, (details[at : at + 4] for at in range(1, len(details), 4)), strict=True))

    def attach_to(self, entries: Sequence[Entry], rules: Rules) -> None:
        if self._items:
            # Those who were read before the board's first data have no items.
            bare: list[Any] = [NOTHING, False, 0, ()]
            items = (item for entry in entries for item in self._items.get(entry.player, bare))
            attach(entries, [self._round_names, *items], rules)
