"""Finds a player's id in a board's keys, and takes it out of them or puts another in its place."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from leaderboard.model.checks import encode
from leaderboard.model.packing import pack
from leaderboard.storage import scripts
from leaderboard.storage.binding import bind, with_more_keys
from leaderboard.storage.context import BoardContext
from leaderboard.storage.evaluation import evaluate
from leaderboard.storage.inventory import SCORES, Slot
from leaderboard.storage.layout import LOG_KEYS, Layout

PASSES = 3
"""A player may score during the work, so it is repeated until nothing is found, up to so many times."""
STAGED = "staging"

_BY_ID = ("members", "stayed", "parked", "records", "round-details", "log-latest", "log-bases", "held", "waiting")
_BY_MARKED_ID = ("first-notes", "pending", "cohorts")
_PROBES: dict[str, tuple[bytes, bytes]] = {
    SCORES: (b"ZSCORE", b""),
    STAGED: (b"ZSCORE", b""),
    "bans": (b"SISMEMBER", b""),
    **dict.fromkeys(_BY_ID, (b"HEXISTS", b"")),
    **dict.fromkeys(_BY_MARKED_ID, (b"HEXISTS", b"=")),
}
_TASKS = {
    SCORES: "score",
    "bans": "ban",
    **dict.fromkeys(_BY_ID, "field"),
    **dict.fromkeys(_BY_MARKED_ID, "marked_field"),
    "log-latest": "log",
    "stayed": "passed_field",
    "cohorts": "seat",
}
_WITH_OPPONENTS = ("round-details", "log-bases", "held", "parked")
_PROBES_IN_A_STEP, _TASKS_IN_A_STEP = 1000, 100


class Task(NamedTuple):
    """A function of lua/scripts/scrub.lua, and the key that it is for."""

    name: str
    slot: Slot


async def holding(board: BoardContext, slots: Iterable[Slot], player: str) -> list[Slot]:
    """Those that have the player as a member or a field. Some other kinds of key have to be searched."""
    probed, member, found = [slot for slot in slots if slot.kind in _PROBES], encode(player), list[Slot]()
    for start in range(0, len(probed), _PROBES_IN_A_STEP):
        some = probed[start : start + _PROBES_IN_A_STEP]
        commands = [(_PROBES[slot.kind][0], slot.key(board.name), _PROBES[slot.kind][1] + member) for slot in some]
        found += (slot for slot, reply in zip(some, await board.transport.pipeline(commands), strict=True) if reply)
    return found


def tasks_for(layout: Layout, slots: Iterable[Slot], found: Collection[Slot]) -> Iterator[Task]:
    """What takes an id out of the keys that it was `found` in, and out of those among `slots` that they lead to.

    A key that shows the id goes after those that it leads to, so that work which is cut short can be repeated.
    """
    seasons = {slot.season for slot in found if slot.kind in (SCORES, "parked", "held", "log-latest")}
    for season in seasons if layout.rules.leagues else ():
        yield Task("moves", Slot("moved", None, season))
    may_have_matches = layout.rules.matches or not layout.stored_rules
    for slot in slots if may_have_matches else ():
        if slot.season in seasons and slot.kind in _WITH_OPPONENTS:
            yield Task("opponents", slot)
        elif slot.season in seasons and slot.kind == "log-latest" and slot not in found:
            yield Task("log", slot)
    in_order = sorted((slot for slot in found if slot.kind in _TASKS), key=lambda slot: slot.kind == "bans")
    yield from (Task(_TASKS[slot.kind], slot) for slot in in_order)


def id_tasks() -> list[Task]:
    """A write may meanwhile make the one hash the other, so they go in this order."""
    return [Task("ids", Slot("ids")), Task("ids", Slot("ids-old"))]


async def scrub(board: BoardContext, tasks: Sequence[Task], old: str, new: str | None = None) -> set[Slot]:
    """Returns the keys in which a search found the id."""
    transport, found, progress, done = board.transport, set[Slot](), None, 0
    script, copy = (
        bind(Layout(board.name, transport.db), scripts.SCRUB),
        Slot(STAGED, None, f"{os.urandom(8).hex()}-log"),
    )
    while some := tasks[done : done + _TASKS_IN_A_STEP]:
        slots = (slot for task in some for slot in (_of_log(task.slot, copy) if task.name == "log" else [task.slot]))
        bound = with_more_keys(script, [slot.key(board.name) for slot in slots])
        request = pack({"old": old, "new": new, "tasks": [task.name for task in some], "progress": progress})
        reply = await transport.retry(partial(evaluate, transport, bound, (request, b"", b""), board.name), board.name)
        found.update(some[number].slot for number in reply["found"])
        done, progress = done + reply["done"], reply.get("progress")
    return found


def _of_log(latest: Slot, copy: Slot) -> list[Slot]:
    return [*(Slot(kind, latest.league, latest.season) for kind in LOG_KEYS.values()), copy]
