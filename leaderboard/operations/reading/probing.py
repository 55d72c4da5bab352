"""Reads a little of each of many boards, cheaply enough to repeat."""

from collections.abc import Iterable, Sequence
from typing import Any

from leaderboard.model import checks
from leaderboard.model.errors import OutOfStepError
from leaderboard.model.snapshots import Probe, time_left
from leaderboard.operations.players import profiles
from leaderboard.operations.reading import discovery
from leaderboard.operations.reading.snapshots import run_without_index, seconds_to_live
from leaderboard.storage import scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.context import Connection
from leaderboard.storage.evaluation import FAILED, evaluate_all
from leaderboard.storage.layout import Layout

MAX_SAMPLE = 1000
_MOST_REMEMBERED = 20_000

_Replies = dict[str, tuple[Layout, Any]]


async def probe(connection: Connection, wanted: Iterable[str], sample: int) -> list[Probe]:
    names = [checks.existing_id(name, "a board's name") for name in checks.listed(wanted, "names")]
    request = {"sample": checks.integer(sample, "sample", 0, MAX_SAMPLE)}
    known = connection.probed
    replies = await _in_one_trip(connection, {name: known[name] for name in names if name in known}, request)
    if unknown := [name for name in names if name not in replies]:
        layouts = await discovery.layouts_of(connection.transport, unknown)
        replies |= await _in_one_trip(connection, {each.owner: connection.viewed(each) for each in layouts}, request)
        replies |= await _one_by_one(connection, [name for name in unknown if name not in replies], request)
    return await _as_probes(connection, {name: replies[name] for name in names if name in replies})


async def _in_one_trip(connection: Connection, layouts: dict[str, Layout], request: object) -> _Replies:
    calls = [bind(layout, scripts.PROBE) for layout in layouts.values()]
    pairs = zip(layouts.items(), await evaluate_all(connection.transport, calls, request), strict=True)
    replies = {name: (layout, reply) for (name, layout), reply in pairs if reply is not FAILED}
    for name, (layout, _) in replies.items():
        _remember(connection, name, layout)
    return replies


async def _one_by_one(connection: Connection, names: Sequence[str], request: object) -> _Replies:
    """For names that could be another board's league or season, and for boards that fail."""
    replies: _Replies = {}
    for name in names:
        with discovery.skipping_unreadable():
            try:
                replies[name] = await connection.board(name).run(scripts.PROBE, request)
                _remember(connection, name, replies[name][0])
            except OutOfStepError:
                replies[name] = await run_without_index(connection.board(name), scripts.PROBE, request)
    return replies


def _remember(connection: Connection, name: str, layout: Layout) -> None:
    if len(connection.probed) < _MOST_REMEMBERED or name in connection.probed:
        connection.probed[name] = layout


async def _as_probes(connection: Connection, replies: _Replies) -> list[Probe]:
    leaders = {name: (layout, reply[5][0]) for name, (layout, reply) in replies.items() if reply[5]}
    usernames = dict(zip(leaders, await profiles.usernames(connection.transport, leaders.values()), strict=True))
    probes = []
    for name, (layout, (exists, size, ttl, now, updates, leader, middle, sample)) in replies.items():
        if not exists:
            connection.probed.pop(name, None)
            continue
        probes.append(
            Probe(
                name,
                size,
                time_left(layout.season, layout.rules, now / 1000, seconds_to_live(ttl)),
                layout.rules,
                checks.decode(layout.scores_key(layout.league or layout.standings[-1])),
                now / 1000,
                updates,
                (leader[0], float(leader[1])) if leader else None,
                usernames.get(name),
                (middle[0], float(middle[1])) if middle else None,
                dict(zip(sample[::2], map(float, sample[1::2]), strict=True)),
            )
        )
    return probes
