"""The keys that a board has, with their sizes. Their names follow from its rules, so nothing is scanned."""

from itertools import zip_longest

from leaderboard.model import checks
from leaderboard.model.snapshots import StoredKey
from leaderboard.operations.reading import seasons
from leaderboard.operations.reading.snapshots import seconds_to_live
from leaderboard.operations.steps import in_steps
from leaderboard.storage import inventory
from leaderboard.storage.context import BoardContext
from leaderboard.storage.evaluation import PIPELINE_LENGTH
from leaderboard.storage.inventory import SCORES, Slot

MOST_SEASONS = 100
_NOT_IN_DUMPS = "rules", "replaced", "writers", "writers-old", "lock"
_LENGTHS = {"zset": b"ZCARD", "hash": b"HLEN", "set": b"SCARD", "stream": b"XLEN"}
_ABSENT = "NOPERM", "ERR"


async def listed(board: BoardContext) -> list[StoredKey]:
    layout, labels = await seasons.past(board.owner(await board.locate()))
    slots = [*inventory.slots(layout, [layout.label, *labels[: MOST_SEASONS - 1]]), *map(Slot, _NOT_IN_DUMPS)]
    names = [slot.key(layout.owner) for slot in sorted(slots, key=lambda slot: slot.kind != SCORES)]
    return [key for some in in_steps(names, PIPELINE_LENGTH) for key in await _measured(board, some)]


async def _measured(board: BoardContext, names: list[bytes]) -> list[StoredKey]:
    pipeline, denied = board.transport.pipeline, board.connection.denied
    types = zip(names, await pipeline([(b"TYPE", name) for name in names]), strict=True)
    present = {name: checks.decode(kind) for name, kind in types if kind != b"none"}
    commands = [
        each for name, kind in present.items() for each in ((_LENGTHS.get(kind, b"EXISTS"), name), (b"PTTL", name))
    ]
    replies = await pipeline(commands)
    sizes = [] if "MEMORY" in denied else await pipeline([(b"MEMORY", b"USAGE", name) for name in present], _ABSENT)
    if sizes and not any(sizes):
        denied.add("MEMORY")
    return [
        StoredKey(checks.decode(name), present[name], length, memory, seconds_to_live(pttl))
        for name, length, pttl, memory in zip_longest(present, replies[::2], replies[1::2], sizes)
    ]
