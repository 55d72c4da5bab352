"""Finds a player's id in a board's keys, and takes it out of them or puts another in its place."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from leaderboard.model import checks
from leaderboard.model.checks import encode
from leaderboard.model.packing import pack
from leaderboard.operations.copying import raw_keys
from leaderboard.operations.history.logs import other_periods
from leaderboard.operations.lock import Lock
from leaderboard.operations.steps import pipeline_in_steps
from leaderboard.storage import inventory, scripts
from leaderboard.storage.binding import bind, with_more_keys
from leaderboard.storage.context import BoardContext
from leaderboard.storage.evaluation import evaluate
from leaderboard.storage.inventory import SCORES, STAGED, Slot
from leaderboard.storage.layout import LOG_KEYS, LOG_KINDS, Layout
from leaderboard.storage.scripts import Script

PASSES = 3
"""A player may score during the work, so it is repeated until nothing is found, up to so many times."""
LATEST = "log-latest"
LOG_COPY = "-log"
"""How the name of a staged copy of a log ends."""
_OUTLAST_THEIR_SCORE = "records", "round-details", "first-notes"
"""These keys keep a player whom another program has removed, so they do not show that the player is on the board."""
_TASKS_IN_A_STEP = 100


class Kind(NamedTuple):
    """A kind of key that can hold an id."""

    holds: str | None
    """The word for this kind of data in an erasure's report."""
    task: str | None
    """The function of lua/scripts/scrub.lua that takes the id out."""
    probe: bytes | None = None
    """The command that finds the id, after `prefix`. If there is none, the task searches the key."""
    prefix: bytes = b""
    names_opponents: bool = False


KINDS = {
    SCORES: Kind("scores", "score", b"ZSCORE"),
    STAGED: Kind("scores", None, b"ZSCORE"),
    "records": Kind("scores", "field", b"HEXISTS"),
    "round-details": Kind("scores", "field", b"HEXISTS", names_opponents=True),
    "first-notes": Kind("scores", "prefixed_field", b"HEXISTS", b"="),
    "parked": Kind("scores", "field", b"HEXISTS", names_opponents=True),
    "held": Kind("scores", "field", b"HEXISTS", names_opponents=True),
    "waiting": Kind("scores", "field", b"HEXISTS"),
    LATEST: Kind("history", "log", b"HEXISTS"),
    "log-bases": Kind("history", "field", b"HEXISTS", names_opponents=True),
    # A write may meanwhile rename `ids` to `ids-old`, so the two are searched in this order.
    "ids": Kind("ids", "ids"),
    "ids-old": Kind("ids", "ids"),
    "bans": Kind("ban", "ban", b"SISMEMBER"),
    "members": Kind("league", "field", b"HEXISTS"),
    "stayed": Kind("league", "renamed_field", b"HEXISTS"),
    "pending": Kind("league", "prefixed_field", b"HEXISTS", b"="),
    "cohorts": Kind("league", "seat", b"HEXISTS", b"="),
    "moves": Kind("league", "moves"),
    "moved": Kind("league", "moves"),
    "writers": Kind(None, "replies"),
    "writers-old": Kind(None, "replies"),
}


class Task(NamedTuple):
    name: str
    slot: Slot


class Whereabouts(NamedTuple):
    layout: Layout
    slots: list[Slot]
    """Every key that the board may have, in the seasons that are kept."""
    found: list[Slot]
    """The keys that show the player to be on the board."""


async def find(owner: BoardContext, player: str) -> Whereabouts:
    layout, labels = await other_periods(owner)
    # Of a period that is beyond `keep`, only the history counts.
    unkept = {label for label in labels if not layout.in_season(label).is_kept}
    every_slot = inventory.slots(layout, [layout.label, *labels])
    slots = [slot for slot in every_slot if slot.kind in LOG_KINDS or slot.season not in unkept]
    probed = (slot for slot in slots if slot.kind not in _OUTLAST_THEIR_SCORE)
    return Whereabouts(layout, slots, await holding(owner, probed, player))


async def holding(board: BoardContext, slots: Iterable[Slot], player: str) -> list[Slot]:
    """The slots in which a probe finds the player."""
    probed = [(slot, kind) for slot in slots if (kind := KINDS.get(slot.kind)) and kind.probe]
    commands = ((kind.probe, slot.key(board.name), kind.prefix + encode(player)) for slot, kind in probed)
    replies = await pipeline_in_steps(board.transport, commands)
    return [slot for (slot, _), reply in zip(probed, replies, strict=True) if reply]


def searches(layout: Layout, slots: Collection[Slot], found: Collection[Slot]) -> Iterator[Task]:
    """The tasks that search the `slots` in which no probe would find the id. `found` is where probes did find it."""
    for name, kind in KINDS.items():
        if kind.task and not kind.probe:
            yield from (Task(kind.task, slot) for slot in slots if slot.kind == name)
    # Without rules, nothing shows whether there were matches.
    if layout.rules.takes_matches or not layout.stored_rules:
        logged_seasons = {slot.season for slot in found if slot.kind == LATEST}
        for slot in slots:
            if slot.kind in KINDS and KINDS[slot.kind].names_opponents:
                yield Task("opponents", slot)
            elif slot.kind == LATEST and slot.season in logged_seasons and slot not in found:
                yield Task("log", slot)


def removals(found: Iterable[Slot]) -> list[Task]:
    """The tasks that take the id out. A ban goes last, so that it still holds if the work is cut short."""
    in_order = sorted(found, key=lambda slot: slot.kind == "bans")
    return [Task(task, slot) for slot in in_order if (task := KINDS[slot.kind].task)]


async def is_banned(board: BoardContext, id: str) -> bool:
    return bool(await holding(board, [Slot("bans")], id))


async def bans(board: BoardContext) -> list[str]:
    """The banned ids as they are stored, so a member's id has its mark."""
    pages = raw_keys.items(board, Slot("bans").key(board.name), "set")
    return [checks.decode(id) async for page in pages for id in page]


async def scrub(
    board: BoardContext,
    tasks: Sequence[Task],
    old: str,
    new: str | None = None,
    lock: Lock | None = None,
    **options: object,
) -> set[Slot]:
    """Returns the keys in which a search found the id. lua/scripts/scrub.lua describes the `options`."""
    found, progress, done, copy = set[Slot](), None, 0, _new_copy()
    while some := tasks[done : done + _TASKS_IN_A_STEP]:
        slots = (
            slot for task in some for slot in (_of_log(task.slot, copy) if task.name.endswith("log") else [task.slot])
        )
        request = {"old": old, "new": new, "tasks": [task.name for task in some], "progress": progress}
        reply = await _run(board, scripts.SCRUB, slots, request | options)
        if lock:
            await lock.renew()
        found.update(some[number].slot for number in reply["found"])
        done, progress = done + reply["done"], reply.get("progress")
    return found


async def number_arrivals(board: BoardContext, league: str | None, season: str | None) -> None:
    """Rewrites a log so that its entries with the same time keep their order under `first`."""
    slots = [*_of_log(Slot(LATEST, league, season), _new_copy()), Slot("arrivals", None, season)]
    progress = None
    while progress := await _run(board, scripts.NUMBER_ARRIVALS, slots, {"progress": progress}):
        pass


async def _run(board: BoardContext, script: Script, slots: Iterable[Slot], request: object) -> Any:
    """For a script that is passed nothing but these keys, whatever the rules, and that is safe to repeat."""
    transport = board.transport
    bound = with_more_keys(bind(Layout(board.name, transport.db), script), [slot.key(board.name) for slot in slots])
    return await transport.retry(partial(evaluate, transport, bound, (pack(request), b"", b""), board.name), board.name)


def _new_copy() -> Slot:
    return Slot(STAGED, None, os.urandom(8).hex() + LOG_COPY)


def _of_log(latest: Slot, copy: Slot) -> list[Slot]:
    return [*(Slot(kind, latest.league, latest.season) for kind in LOG_KEYS.values()), copy]
