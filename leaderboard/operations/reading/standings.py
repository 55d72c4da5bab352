"""Reads of the standings. None of them writes."""

import random
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from typing import Any

from leaderboard.model import checks, ranking, records
from leaderboard.model.checks import PlayerId, ProfileChoice, Score, Values
from leaderboard.model.needs import Needs, check_needs
from leaderboard.model.ranking import Window, ranked
from leaderboard.model.results import Entry, Friend
from leaderboard.model.rules import Rules
from leaderboard.operations.players import profiles
from leaderboard.operations.steps import in_steps
from leaderboard.storage import scripts
from leaderboard.storage.binding import BoundScript, bind
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script

ROWS_IN_A_STEP = 1000
"""The most rows that one script call reads, so that no read stalls the server."""
_SHORTEST_STEP, _ROUNDS_IN_A_STEP = 100, 100_000

Parse = Callable[[Any, Rules], list[Entry]]
"""Turns a script's reply into entries."""


def first_position(window: Window) -> int:
    _, position, *_ = window
    return int(position)


async def size(board: BoardContext) -> int:
    _, summary = await board.run(scripts.SUMMARY, {})
    return int(summary["size"])


async def ttl(board: BoardContext) -> int:
    """As Redis's TTL. But a season passes `keep` on time whether or not it has been given a TTL yet."""

    async def prepare(layout: Layout, script: Script) -> tuple[BoundScript, object]:
        # A user who reads only plain boards need not be allowed TIME.
        return bind(layout, script), {"timed": layout.kept_until is not None}

    layout, summary = await board.run_prepared(scripts.SUMMARY, prepare)
    milliseconds = int(summary["ttl"])
    if milliseconds != -2 and layout.kept_until:
        kept = round(layout.kept_until * 1000 - summary["now"])
        milliseconds = kept if milliseconds == -1 else min(milliseconds, kept)
    return milliseconds if milliseconds < 0 else (milliseconds + 500) // 1000


async def score_of(board: BoardContext, player: PlayerId) -> float | None:
    _, score = await board.run(scripts.SCORE_OF, {"player": checks.existing_id(player)})
    return None if score is False else float(score)


async def position_of(board: BoardContext, player: PlayerId) -> int | None:
    layout, window = await board.run(scripts.AROUND, {"player": checks.existing_id(player), "reach": 0})
    return first_position(window) if ranked(window, layout.rules) else None


async def rank_for(board: BoardContext, score: Score, values: Values | None) -> int:
    numbers = {} if values is None else checks.values(values)
    layout, rank = await board.run(scripts.RANK_FOR, {"score": checks.score(score), "values": numbers})
    check_needs(layout.owner, layout.rules, Needs(numbers))
    return int(rank)


async def position_of_rank(board: BoardContext, rank: int) -> int:
    _, position = await board.run(scripts.POSITION_OF_RANK, {"rank": checks.integer(rank, "rank", 1)})
    return int(position) + 1


async def entry(board: BoardContext, player: PlayerId, with_profiles: ProfileChoice) -> Entry | None:
    found = await _read(board, scripts.AROUND, {"player": checks.existing_id(player), "reach": 0}, with_profiles)
    return found[0] if found else None


async def random_entry(board: BoardContext, with_profiles: ProfileChoice) -> Entry | None:
    found = await _read(board, scripts.RANDOM, {"fraction": random.random()}, with_profiles)
    return found[0] if found else None


def around(
    board: BoardContext, player: PlayerId, reach: int, fill: bool, with_profiles: ProfileChoice
) -> Coroutine[Any, Any, list[Entry]]:
    reach = checks.integer(reach, "n", 0, checks.MAX_AROUND)
    request = {"player": checks.existing_id(player), "reach": reach, "fill": fill}
    return _read(board, scripts.AROUND, request, with_profiles)


def page(board: BoardContext, start: int, count: int, with_profiles: ProfileChoice) -> Coroutine[Any, Any, list[Entry]]:
    return _read_in_steps(board, scripts.PAGE, {}, start, count, with_profiles)


async def between(
    board: BoardContext, low: Score, high: Score, start: int, count: int, with_profiles: ProfileChoice
) -> list[Entry]:
    bounds = {"low": checks.bound(low), "high": checks.bound(high)}
    return await _read_in_steps(board, scripts.BETWEEN, bounds, start, count, with_profiles, ranking.ranked_runs)


async def pages(board: BoardContext, with_profiles: ProfileChoice) -> AsyncIterator[list[Entry]]:
    """The whole board, a step at a time."""
    board, start = await board.pinned(), 1
    while True:
        found = await page(board, start, ROWS_IN_A_STEP, with_profiles)
        yield found
        if len(found) < ROWS_IN_A_STEP:
            return
        start += ROWS_IN_A_STEP


async def rows_in_a_step(board: BoardContext) -> int:
    """How many rows a step of a long read may have. Rows with hundreds of rounds go in shorter steps."""
    if not (await board.known_layout()).rules.rounds:
        return ROWS_IN_A_STEP
    _, window = await board.run(scripts.PAGE, {"first": 0, "count": 0})
    rounds = len(ranking.round_names(window))
    return max(_SHORTEST_STEP, min(ROWS_IN_A_STEP, _ROUNDS_IN_A_STEP // (rounds or 1)))


async def round_values(
    board: BoardContext, players: Iterable[PlayerId], unfrozen: bool
) -> dict[str, dict[str | None, dict[str, float]]]:
    found = {}
    for some in in_steps(map(checks.existing_id, checks.listed(players, "players")), _SHORTEST_STEP):
        layout, kept = await board.run(scripts.WHOLE_RECORDS, {"players": some, "unfrozen": bool(unfrozen)})
        for player, record in zip(some, map(records.from_kept, kept), strict=True):
            if record:
                found[player] = records.values_by_round(record, layout.rules)
    return found


async def friends(board: BoardContext, players: Iterable[PlayerId], with_profiles: ProfileChoice) -> list[Friend]:
    ids = list(dict.fromkeys(map(checks.existing_id, checks.listed(players, "players"))))
    if not ids:
        return []
    scores: dict[str, float] = {}
    board_ranks: dict[str, int] = {}
    stored: dict[str, records.Record] = {}
    step = await rows_in_a_step(board) if len(ids) > _SHORTEST_STEP else _SHORTEST_STEP
    for some in in_steps(ids, step):
        layout, (rows, ranks, details) = await board.run(scripts.PLACES, {"players": some})
        scores.update(zip(rows[::2], rows[1::2], strict=True))
        board_ranks.update(zip(rows[::2], ranks, strict=True))
        found_records, round_names = records.of_rows(rows[1::2], details)
        stored.update(zip(rows[::2], found_records, strict=True))
    rules = layout.rules
    order = sorted(ranking.in_id_order(scores, rules.order), key=board_ranks.__getitem__)
    entries = ranking.ranked_among_themselves(order, scores, rules, board_ranks if rules.has_sort_keys else {})
    if details:
        records.attach(entries, [stored[player] for player in order], round_names, rules)
    found = [
        Friend(e.rank, e.player, e.score, board_ranks[e.player], None, e.values, e.rounds, e.dropped, e.data, e.notes)
        for e in entries
    ]
    found += [Friend(None, player, None, None) for player in ids if player not in scores]
    return await profiles.attached(board, layout, found, with_profiles) if with_profiles else found


async def _read_in_steps(
    board: BoardContext,
    script: Script,
    request: dict[str, Any],
    start: int,
    count: int,
    with_profiles: ProfileChoice,
    parse: Parse = ranked,
) -> list[Entry]:
    first, count = checks.integer(start, "start", 1) - 1, checks.integer(count, "count")
    most = await rows_in_a_step(board) if count > _SHORTEST_STEP else _SHORTEST_STEP
    if count > most:
        board = await board.pinned()
    entries: list[Entry] = []
    while True:
        request["first"], request["count"] = first, count if count < most else most
        found = await _read(board, script, request, with_profiles, parse)
        entries += found
        first, count = first + most, count - most
        if len(found) < most or not count:
            return entries


async def _read(
    board: BoardContext, script: Script, request: dict[str, Any], with_profiles: ProfileChoice, parse: Parse = ranked
) -> list[Entry]:
    layout, reply = await board.run(script, request)
    entries = parse(reply, layout.rules)
    return await profiles.attached(board, layout, entries, with_profiles) if with_profiles else entries
