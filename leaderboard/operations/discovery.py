"""Which boards a server has."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from leaderboard.model import checks
from leaderboard.model.errors import LeaderboardError, UnavailableError
from leaderboard.model.results import Summary, time_left
from leaderboard.model.rules import DEFAULTS
from leaderboard.operations.snapshots import seconds_to_live
from leaderboard.storage import inventory, keys, scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.context import Connection
from leaderboard.storage.evaluation import FAILED, PIPELINE_LENGTH, evaluate_all
from leaderboard.storage.inventory import Slot
from leaderboard.storage.layout import Layout
from leaderboard.storage.lookup import read_stored
from leaderboard.transport.base import Transport
from leaderboard.transport.scan import scan


async def names(transport: Transport) -> list[str]:
    with_metadata = {keys.owner_of(key) async for page in scan(transport, keys.OWNER_PATTERN) for key in page}
    owners = set(filter(None, with_metadata))
    sorted_sets = {key async for page in scan(transport, "*", "zset") for key in page}
    leagues_and_seasons = {key for key in sorted_sets if (parts := keys.parse_standings(key)) and parts[0] in owners}
    others = {key for key in sorted_sets - leagues_and_seasons if key and not key.startswith(checks.RESERVED)}
    return sorted(owners | others)


async def metadata_keys(transport: Transport) -> dict[str, set[Slot]]:
    """Those of each board that ranktop has written to."""
    boards: defaultdict[str, set[Slot]] = defaultdict(set)
    async for page in scan(transport, "ranktop:{*"):
        for owner, slot in filter(None, map(inventory.parse, page)):
            # A board may have a profile for each of a million players.
            boards[owner].add(Slot("profile") if slot.kind == "profile" else slot)
    return {name: slots for name, slots in boards.items() if {slot.kind for slot in slots} != {"deleted"}}


async def summaries(connection: Connection, wanted: Iterable[str] | None) -> list[Summary]:
    if wanted is None:
        chosen = await names(connection.transport)
    else:
        chosen = [checks.existing_id(name, "a board's name") for name in checks.listed(wanted, "names")]
    found = []
    for start in range(0, len(chosen), PIPELINE_LENGTH):
        found += await _summarise(connection, chosen[start : start + PIPELINE_LENGTH])
    return found


async def _summarise(connection: Connection, chosen: Sequence[str]) -> list[Summary]:
    """Plain commands describe a bare sorted set. A board that has rules, or no key of its name, needs a script."""
    commands = [
        (command, checks.encode(key), *more)
        for name in chosen
        for command, key, *more in (
            ("GET", keys.metadata(name, "rules")),
            ("HGET", keys.metadata(name, "calendar"), "latest"),
            ("ZCARD", name),
            ("PTTL", name),
        )
    ]
    replies = iter(await connection.transport.pipeline(commands, ignoring=("WRONGTYPE", "NOPERM")))
    found: dict[str, Summary] = {}
    stored_rules: dict[str, str] = {}
    latest_seasons: dict[str, str] = {}
    for name, rules, latest, size, pttl in zip(chosen, replies, replies, replies, replies, strict=False):
        if pttl is None:
            continue  # The user's ACL does not reach it.
        found[name] = Summary(name, size or 0, seconds_to_live(pttl), DEFAULTS)
        if rules or not size:
            stored_rules[name], latest_seasons[name] = checks.decode(rules or ""), checks.decode(latest or "")

    layouts = await _layouts(connection.transport, stored_rules, latest_seasons)
    request = {"timed": True}
    calls = [bind(layout, scripts.SUMMARY) for layout in layouts]
    for layout, reply in zip(layouts, await evaluate_all(connection.transport, calls, request), strict=True):
        if reply is not FAILED:
            found[layout.owner] = _summary(layout.owner, layout, reply)
            del stored_rules[layout.owner]
    for name in stored_rules:
        try:
            found[name] = _summary(name, *await connection.board(name).run(scripts.SUMMARY, request))
        except UnavailableError:
            raise
        except LeaderboardError:
            continue  # One board that cannot be read must not hide the others. Opening it says why.
    return [found[name] for name in chosen if name in found]


async def _layouts(transport: Transport, stored_rules: dict[str, str], latest_seasons: dict[str, str]) -> list[Layout]:
    """The layouts that follow from the rules alone. Other names must be looked up one by one."""
    simple = {
        name: rules
        for name, rules in stored_rules.items()
        if keys.hash_tag(name) is not None and (rules or not keys.is_ambiguous(name))
    }
    now, layouts = 0, []
    for name, rules in simple.items():
        try:
            if rules and not now:
                now = (await transport.retry(partial(read_stored, transport, name))).now
            layouts.append(Layout.of(name, transport.db, rules, now, latest_seasons[name]))
        except UnavailableError:
            raise
        except LeaderboardError:
            continue
    return layouts


def _summary(name: str, layout: Layout, reply: dict[str, Any]) -> Summary:
    left = time_left(layout.season, layout.rules, reply["now"] / 1000, seconds_to_live(reply["ttl"]))
    return Summary(name, reply["size"], left, layout.rules)
