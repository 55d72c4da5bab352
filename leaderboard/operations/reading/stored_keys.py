"""The keys that a board has, with their sizes. Their names follow from its rules, so nothing is scanned."""

from leaderboard.model import checks
from leaderboard.model.snapshots import StoredKey
from leaderboard.operations.reading import seasons
from leaderboard.operations.reading.snapshots import seconds_to_live
from leaderboard.storage import inventory
from leaderboard.storage.context import BoardContext
from leaderboard.storage.evaluation import PIPELINE_LENGTH
from leaderboard.storage.inventory import SCORES, Slot

MOST_SEASONS = 100
_NOT_IN_DUMPS = "rules", "replaced", "writers", "writers-old", "lock"
_LENGTHS = {"zset": b"ZCARD", "hash": b"HLEN", "set": b"SCARD", "stream": b"XLEN"}
_UNREADABLE = "NOPERM", "ERR", "WRONGTYPE"


async def listed(board: BoardContext) -> list[StoredKey]:
    layout, labels = await seasons.past(board.owner(await board.locate()))
    slots = [*inventory.slots(layout, [layout.label, *labels[: MOST_SEASONS - 1]]), *map(Slot, _NOT_IN_DUMPS)]
    names = [slot.key(layout.owner) for slot in sorted(slots, key=lambda slot: slot.kind != SCORES)]
    found = []
    for start in range(0, len(names), PIPELINE_LENGTH):
        found += await _measured(board, names[start : start + PIPELINE_LENGTH])
    return found


async def _measured(board: BoardContext, names: list[bytes]) -> list[StoredKey]:
    types = await board.transport.pipeline([(b"TYPE", name) for name in names], _UNREADABLE)
    present = {
        name: checks.decode(kind) for name, kind in zip(names, types, strict=True) if kind not in (None, b"none")
    }
    commands = [
        command
        for name, kind in present.items()
        for command in ((_LENGTHS.get(kind, b"EXISTS"), name), (b"MEMORY", b"USAGE", name), (b"PTTL", name))
    ]
    replies = iter(await board.transport.pipeline(commands, _UNREADABLE))
    return [
        StoredKey(checks.decode(name), kind, length, memory, seconds_to_live(pttl or -1))
        for (name, kind), length, memory, pttl in zip(present.items(), replies, replies, replies, strict=False)
    ]
