"""A record is all that a sorted set holds about one player. lua/records/records.lua describes how it is stored."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, compress
from typing import Any, NamedTuple, Protocol

from leaderboard.model.checks import encode
from leaderboard.model.packing import LIST_OF_FOUR, pack, unpack
from leaderboard.model.results import NOTHING, Entry
from leaderboard.model.rules import Rules

RETRACT = "retract"
"""The mode that takes a score off again, if the record or the round still has exactly that score."""
OWN = ""
"""On a board with rounds, values and data sent without a round belong to the player, and are kept under this name."""

Stored = Any
"""A record as scripts take and give it: False for none, a bare score, or [score, packed record, packed details]."""

# An entry is frozen, and these write to its slots.
_set_values, _set_rounds, _set_dropped, _set_data, _set_notes = (
    getattr(Entry, name).__set__ for name in ("values", "rounds", "dropped", "data", "notes")
)


class Record(NamedTuple):
    score: float
    values: Mapping[str, float] = NOTHING
    data: str | None = None
    """JSON text. Under `Rules.has_notes` it is a list of the entry's notes, rounds and dropped rounds."""
    counted: int = 0
    """How many of the rounds count. In a finished table, this sorts before the score; see scoring/finished.py."""
    rounds: Mapping[str, float] = NOTHING
    """The score of each round, best first."""
    details: Mapping[str, Any] = NOTHING
    """For OWN and each round with more than a score: its name and score, and any values, data, serial and opponent.

    Under `Rules.members`, the score of each member.
    """


class Scored(Protocol):
    """What a fold takes: a `Score`, or an entry of the history."""

    @property
    def mode(self) -> str: ...
    @property
    def amount(self) -> float: ...
    @property
    def details(self) -> Any: ...


class Score(NamedTuple):
    mode: str
    amount: float
    details: Any = False
    """A mapping that may have values, round, data, opponent and away, as in the history. False is an empty one."""


def values_in_order(stored: Mapping[str, float], rules: Rules, *, with_hidden: bool = False) -> dict[str, float]:
    """The values that the rules name, in the rules' order. The rules may have changed since the values were stored."""
    names = rules.stored_values if with_hidden else rules.values
    if rules.mode == "add":
        return {name: stored.get(name, 0) for name in names}
    return {name: stored[name] for name in names if name in stored}


def values_by_round(record: Record, rules: Rules) -> dict[str | None, dict[str, float]]:
    """The values of each round that has any. None stands for those that belong to the player."""
    stored = {name: each.get("values") for name, each in record.details.items()} if rules.rounds else {}
    if rules.finished or not rules.rounds:
        stored = {OWN: record.values}
    return {name or None: shown for name, own in stored.items() if own and (shown := values_in_order(own, rules))}


def to_stored(record: Record | None, rules: Rules) -> Stored:
    if record is None or _is_bare(record, rules):
        return record.score if record else False
    score, values, data, counted, rounds, details = record
    values = values_in_order(values, rules, with_hidden=True) if values or rules.values else {}
    packed = pack((values, data or False, counted, [*chain(*rounds.items())] or False))
    return [score, packed.removeprefix(LIST_OF_FOUR), pack(details) if details else b""]


def from_stored(stored: Stored) -> Record | None:
    if type(stored) is not list:
        return None if stored is False else Record(stored)
    score, packed, details = stored
    if type(packed) is str:  # As in a script's reply.
        packed, details = encode(packed), encode(details)
    values, data, counted, rounds = unpack(LIST_OF_FOUR + packed)
    return _of_parts(score, values, data, counted, rounds, unpack(details) if details else NOTHING)


def to_kept(record: Record | None, rules: Rules) -> bytes | bool:
    """The form in which a base, a freeze and a ban keep a record aside. False for none."""
    if record is None or _is_bare(record, rules):
        return pack(record.score) if record else False
    kept: dict[str, Any] = {"score": record.score, "values": record.values, "data": record.data}
    if rules.rounds or rules.finished:
        rounds = [record.details.get(name) or {"name": name, "score": score} for name, score in record.rounds.items()]
        kept |= {"counted": record.counted, "rounds": rounds, "own": record.details.get(OWN)}
    elif rules.members:
        kept |= {"counted": record.counted, "details": pack(record.details)}
    return pack(kept)


def from_kept(packed: str | bool) -> Record | None:
    if not isinstance(packed, str):
        return None
    if not isinstance(kept := unpack(encode(packed)), dict):
        return Record(kept)
    rounds = kept.get("rounds") or ()
    details = {each["name"]: each for each in rounds if "values" in each or "data" in each}
    if kept.get("details"):
        details = unpack(encode(kept["details"]))
    return Record(
        kept["score"],
        kept["values"] or NOTHING,
        kept.get("data") or None,
        kept.get("counted") or 0,
        {each["name"]: each["score"] for each in rounds},
        details | ({OWN: kept["own"]} if kept.get("own") else {}),
    )


def _is_bare(record: Record, rules: Rules) -> bool:
    return not (record.data or record.rounds or record.details or rules.stored_values)


def _of_parts(score: float, values: Any, data: Any, counted: int, rounds: Any, details: Any = NOTHING) -> Record:
    best_first = dict(zip(rounds[::2], rounds[1::2], strict=True)) if rounds else NOTHING
    return Record(score, values, data or None, counted, best_first, details)


def of_rows(scores: Sequence[float], packed: str | bool) -> tuple[list[Record], list[str]]:
    """The records of rows that a script has read, without their `details`, and the names of the board's rounds."""
    if not isinstance(packed, str):
        return list(map(Record, scores)), []
    names, *parts = unpack(encode(packed))
    return list(map(_of_parts, scores, parts[::4], parts[1::4], parts[2::4], parts[3::4])), names


def attach(entries: Sequence[Entry], found: Sequence[Record], round_names: Sequence[str], rules: Rules) -> None:
    """Fills in the values, rounds, data and notes of new entries from their records."""
    values = [values_in_order(each.values, rules) if rules.values else NOTHING for each in found]
    data, counted, rounds = ([each[field] for each in found] for field in (2, 3, 4))
    _attach(entries, values, data, round_names, counted, rounds, rules)


def attach_packed(entries: Sequence[Entry], packed: str, rules: Rules) -> None:
    """As `attach`, from a script's packed reply. It makes no Records, which would slow a page by a quarter."""
    parts = unpack(encode(packed))
    names, values = parts[0], parts[1::4]
    if rules.has_notes or set(map(len, values)) != {len(rules.values)}:
        values = [values_in_order(each, rules) for each in values]
    rounds = [each and dict(zip(each[::2], each[1::2], strict=True)) for each in parts[4::4]] if names else []
    _attach(entries, values, parts[2::4], names, parts[3::4], rounds, rules)


def _attach(
    entries: Sequence[Entry],
    values: list[Any],
    data: list[Any],
    round_names: Sequence[str],
    counted: list[Any],
    rounds: list[Any],
    rules: Rules,
) -> None:
    list(map(_set_values, entries, values))
    if rules.has_notes:
        for entry, text in compress(zip(entries, data, strict=True), data):
            notes, own_rounds, dropped = json.loads(text)
            _set_notes(entry, notes)
            _set_rounds(entry, own_rounds)
            _set_dropped(entry, tuple(dropped))
    elif any(data):
        for entry, text in compress(zip(entries, data, strict=True), data):
            _set_data(entry, json.loads(text))
    if round_names:
        place = defaultdict(lambda: len(round_names), {name: at for at, name in enumerate(round_names)}).__getitem__
        every_round = dict.fromkeys(round_names).keys()
        for entry, count, best_first in compress(zip(entries, counted, rounds, strict=True), rounds):
            names = every_round if best_first.keys() == every_round else sorted(best_first, key=place)
            _set_rounds(entry, {name: float(best_first[name]) for name in names})
            if count < len(best_first):
                _set_dropped(entry, tuple(sorted(list(best_first)[count:], key=place)))
