"""Makes scripts see the time of a test clock. Only a client whose URL asks for a test clock runs this code."""

from dataclasses import replace
from functools import lru_cache

from leaderboard.model.packing import pack, unpack
from leaderboard.storage import modules, scripts
from leaderboard.storage.assembly import sha_of
from leaderboard.storage.binding import BoundScript, standalone
from leaderboard.storage.keys import TEST_CLOCK_OFFSET
from leaderboard.transport.base import Transport
from leaderboard.transport.resp import PreparedCommand


def shifted(bound: BoundScript) -> BoundScript:
    source, sha, origins = _with_shift(bound.script.source, bound.script.origins)
    verb, _, *rest = bound.command.start
    command = PreparedCommand((verb, sha.encode(), *rest), bound.command.more)
    return BoundScript(replace(bound.script, source=source, sha=sha, origins=origins), command, bound.key)


@lru_cache(maxsize=1024)
def _with_shift(source: str, origins: tuple[str, ...]) -> tuple[str, str, tuple[str, ...]]:
    shift = "local test_clock do", *modules.load(modules.paths()["test_clock"]).lines, "end local redis = test_clock"
    flags, rest = source.split("\n", 1)
    source = "\n".join((flags, *shift, rest))
    return source, sha_of(source), (origins[0], *["the test clock"] * len(shift), *origins[1:])


async def offset(transport: Transport) -> int:
    """What to add to an expiry that a plain command has read."""
    return int(await transport.command(b"GET", TEST_CLOCK_OFFSET) or 0) if transport.on_test_clock else 0


async def move(transport: Transport, **how: int) -> float:
    """`how` is as lua/scripts/move_clock.lua takes it. It makes one attempt, since a repeat would move twice."""
    source = standalone(scripts.MOVE_CLOCK)
    await transport.connect()
    return float(unpack(await transport.send(("EVAL", source, 1, TEST_CLOCK_OFFSET, pack(how)))))
