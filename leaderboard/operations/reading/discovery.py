"""Which boards a server has."""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from leaderboard.model import checks, patterns
from leaderboard.model.errors import LeaderboardError, UnavailableError
from leaderboard.model.rules import DEFAULTS
from leaderboard.model.snapshots import Summary, time_left
from leaderboard.operations.reading.snapshots import seconds_to_live
from leaderboard.operations.steps import UNREADABLE, in_steps, pipeline_in_steps
from leaderboard.storage import keys, scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.context import Connection
from leaderboard.storage.evaluation import FAILED, PIPELINE_LENGTH, evaluate_all
from leaderboard.storage.layout import Layout
from leaderboard.storage.lookup import read_stored
from leaderboard.transport.base import Command, Transport
from leaderboard.transport.scan import scan

_Stored = tuple[str, bytes | None, bytes | None]
"""A board's name, and the replies to `_rule_reads`."""


async def names(transport: Transport, wanted: Iterable[str] = ()) -> list[str]:
    return sorted([name async for page in name_pages(transport, wanted) for name in page])


async def name_pages(transport: Transport, wanted: Iterable[str]) -> AsyncIterator[list[str]]:
    """Each name once, as soon as it is known. A page may be empty."""
    globs = [checks.existing_id(each, "a pattern") for each in checks.listed(wanted, "patterns")]
    matches, given = patterns.matcher(globs), set[str]()
    undecided: dict[str, str] = {}
    """Sorted sets that are leagues or seasons if the board that they name has rules."""

    def new(found: Iterable[str]) -> list[str]:
        page = [name for name in dict.fromkeys(found) if name not in given and matches(name)]
        given.update(page)
        return page

    async for page in scan(transport, patterns.literal(patterns.shared_start(globs)) + "*", "zset"):
        sets = [key for key in page if key and not key.startswith(checks.RESERVED)]
        undecided |= {key: parts[0] for key in sets if (parts := keys.parse_standings(key))}
        yield new(key for key in sets if key not in undecided)
    owners: set[str] = set()
    async for page in scan(transport, keys.OWNER_PATTERN):
        owners.update(found := [owner for key in page if (owner := keys.owner_of(key))])
        yield new(found)
    yield new(key for key, owner in undecided.items() if owner not in owners)


async def summaries(connection: Connection, wanted: Iterable[str] | None) -> list[Summary]:
    if wanted is None:
        chosen = await names(connection.transport)
    else:
        chosen = [checks.existing_id(name, "a board's name") for name in checks.listed(wanted, "names")]
    return [each for some in in_steps(chosen, PIPELINE_LENGTH) for each in await _summarise(connection, some)]


async def _summarise(connection: Connection, chosen: Sequence[str]) -> list[Summary]:
    """Plain commands describe a bare sorted set. A board that has rules, or no key of its name, needs a script."""
    commands = [
        command
        for name in chosen
        for command in (*_rule_reads(name), ("ZCARD", checks.encode(name)), ("PTTL", checks.encode(name)))
    ]
    replies = iter(await connection.transport.pipeline(commands, UNREADABLE))
    found: dict[str, Summary] = {}
    need_a_script: dict[str, _Stored] = {}
    for name, rules, latest, size, pttl in zip(chosen, replies, replies, replies, replies, strict=False):
        if pttl is None:
            continue  # The user's ACL does not reach it.
        found[name] = Summary(name, size or 0, seconds_to_live(pttl), DEFAULTS)
        if rules or not size:
            need_a_script[name] = name, rules, latest

    layouts = await _layouts(connection.transport, need_a_script.values())
    request = {"timed": True}
    calls = [bind(layout, scripts.SUMMARY) for layout in layouts]
    for layout, reply in zip(layouts, await evaluate_all(connection.transport, calls, request), strict=True):
        if reply is not FAILED:
            found[layout.owner] = _summary(layout.owner, layout, reply)
            del need_a_script[layout.owner]
    for name in need_a_script:
        with skipping_unreadable():
            found[name] = _summary(name, *await connection.board(name).run(scripts.SUMMARY, request))
    return [found[name] for name in chosen if name in found]


async def layouts_of(transport: Transport, chosen: Sequence[str]) -> list[Layout]:
    """Reads the boards' rules, and returns the layouts that follow from the rules alone."""
    replies = await pipeline_in_steps(transport, (each for name in chosen for each in _rule_reads(name)), UNREADABLE)
    return await _layouts(transport, zip(chosen, replies[::2], replies[1::2], strict=True))


def _rule_reads(name: str) -> tuple[Command, Command]:
    """The commands that read the rules, and the latest season that a write has seen."""
    rules, calendar = (checks.encode(keys.metadata(name, kind)) for kind in ("rules", "calendar"))
    return ("GET", rules), ("HGET", calendar, "latest")


async def _layouts(transport: Transport, boards: Iterable[_Stored]) -> list[Layout]:
    """The layouts that follow from the rules alone. Other names must be looked up one by one."""
    now, layouts = 0, []
    for name, rules, latest in boards:
        if keys.hash_tag(name) is None or (not rules and keys.is_ambiguous(name)):
            continue
        with skipping_unreadable():
            if rules and not now:
                now = (await transport.retry(partial(read_stored, transport, name))).now
            layouts.append(Layout.of(name, transport.db, checks.decode(rules or ""), now, checks.decode(latest or "")))
    return layouts


@contextmanager
def skipping_unreadable() -> Iterator[None]:
    """One board that cannot be read must not hide the others. Opening that board gives the reason."""
    try:
        yield
    except UnavailableError:
        raise
    except LeaderboardError:
        pass


def _summary(name: str, layout: Layout, reply: dict[str, Any]) -> Summary:
    left = time_left(layout.season, layout.rules, reply["now"] / 1000, seconds_to_live(reply["ttl"]))
    return Summary(name, reply["size"], left, layout.rules)
