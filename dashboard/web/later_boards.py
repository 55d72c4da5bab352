"""Lists the boards that come to match a published pattern. A read by name needs none of this: see `Published.read`."""

import asyncio
import re
from contextlib import suppress

from dashboard.web.published import NotPublishedError, Published
from leaderboard import LeaderboardError, NotPermittedError, patterns

SCAN_PAUSE, STEP_PAUSE = 1.0, 0.1
"""The pauses after a whole scan, and after each step of a few thousand keys. They bound the load on any database."""
QUICK_STEPS = 20
"""A scan of more steps is too slow to find a board within five seconds. The server's reports of writes then help."""
_KEY_STARTS = "", "{", "ranktop:{"
"""What precedes a board's name in the keys of its scores, of its seasons and leagues, and of its rules."""
_TAGGED = re.compile(r"(?:ranktop:)?\{([^}]*)\}")
_MOST_TRIED = 50
"""The most names to try in each half second of reports, since an application's other keys may match a pattern."""


async def take_in(published: Published) -> None:
    """Runs until it is cancelled."""
    while published.is_waiting:
        await asyncio.sleep(STEP_PAUSE)
    if not published.patterns:
        return
    is_large = asyncio.Event()
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_scan(published, is_large))
        await is_large.wait()
        for start in _KEY_STARTS:
            tasks.create_task(_follow_writes(published, start + patterns.shared_start(published.patterns)))


async def _scan(published: Published, is_large: asyncio.Event) -> None:
    while True:
        unseen, steps = set(published.names), 0
        with suppress(LeaderboardError):
            async for page in published.server.name_pages(published.patterns):
                published.add(sorted(page))
                unseen.difference_update(page)
                if (steps := steps + 1) > QUICK_STEPS:
                    is_large.set()
                await asyncio.sleep(STEP_PAUSE)
            published.drop(unseen)
        await asyncio.sleep(SCAN_PAUSE)


async def _follow_writes(published: Published, prefix: str) -> None:
    while True:
        try:
            async for keys in published.server.write_rates(prefix):
                names = {tagged[1] if (tagged := _TAGGED.match(key)) else key for key in keys}
                new = [name for name in names if name not in published.names and published.matches(name)]
                for name in new[:_MOST_TRIED]:
                    with suppress(NotPublishedError):
                        await published.read(name)
        except NotPermittedError:
            return
        except LeaderboardError:
            await asyncio.sleep(SCAN_PAUSE)
