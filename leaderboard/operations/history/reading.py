"""Lists submissions, and players' scores over time."""

from collections.abc import Iterable
from itertools import product
from operator import attrgetter

from leaderboard.model import checks, log, timeline, times
from leaderboard.model.checks import PlayerId
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.log import BASE, REMOVE, Logged
from leaderboard.model.records import Record
from leaderboard.model.results import Point, Submission
from leaderboard.model.rules import Rules
from leaderboard.operations.history import following
from leaderboard.operations.history.logs import Logs, with_history
from leaderboard.operations.reading import scans
from leaderboard.scoring.replay import NO_SCORE, after_each
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

MAX_CHARTED = 1000
_FIRST_STEP = 20


async def history(
    board: BoardContext, player: PlayerId | None, count: int, before: object, unfrozen: bool, after: object = None
) -> list[Submission]:
    wanted, count = None if player is None else checks.existing_id(player), checks.integer(count, "count")
    if after is not None:
        if before is not None:
            raise InvalidInputError("before and after exclude each other")
        return await following.after(board, wanted, count, after, bool(unfrozen))

    async def read(layout: Layout) -> list[Submission]:
        logs, found = Logs(board, layout), list[Submission]()
        last = None if before is None else log.parse_id(before, layout.rules).moment
        players: list[str | None] = [wanted]
        if layout.cohort:
            players = [each for each in await scans.scores(board) if wanted in (None, each)]
        for number, each in product(logs.shown().logs, players):
            found += await _newest(logs, number, each, count, last, bool(unfrozen))
        return sorted(found, key=attrgetter("received"), reverse=True)[:count]

    return await with_history(board, read)


async def _newest(
    logs: Logs, number: int, player: str | None, count: int, before: int | None, unfrozen: bool
) -> list[Submission]:
    """The newest submissions of one log. The freeze is checked after they are read, so no held score slips through."""
    found: list[Submission] = []
    moment = await _start_of_chain(logs, number, player, before) if player is not None else before or -1
    step = max(count, _FIRST_STEP)
    while moment and len(found) < count:
        step = min(step, logs.page_size)
        if player is None:
            last = "+" if moment < 0 else "(" + log.stream_id(moment)
            entries = await logs.page(number, "-", last, step, newest_first=True)
        else:
            entries = await logs.follow([(number, moment)], step)
        if not entries:
            break
        state = await logs.state({entry.player for entry in entries} if logs.rules.has_freeze else ())
        kept_from, floor = state.logs[number].kept_from, state.logs[logs.shown().set_of(number)].floor
        for entry in entries:
            if entry.mode != REMOVE and entry.at >= floor and kept_from <= entry.moment < (before or entry.moment + 1):
                submission = logs.submission(entry, state, unfrozen=unfrozen)
                found += [submission] * (unfrozen or not submission.held)
        if len(entries) < step or entries[-1].moment < kept_from:
            break
        moment, step = entries[-1].moment if player is None else entries[-1].previous, step * 2
    return found


async def _start_of_chain(logs: Logs, number: int, player: str, before: int | None) -> int:
    """The moment to read back from. A page goes on from the entry `before`, if that entry is the player's."""
    for entry in await logs.follow([(number, before)], 1) if before else ():
        if entry.player == player:
            return entry.previous
    return (await logs.state([player])).logs[number].latest.get(player, 0)


async def scores_over_time(board: BoardContext, players: Iterable[PlayerId], points: int) -> dict[str, list[Point]]:
    ids = list(dict.fromkeys(map(checks.existing_id, checks.listed(players, "players"))))
    checks.integer(len(ids), "the number of players", 0, MAX_CHARTED)
    points = checks.integer(points, "points", 1)

    async def read(layout: Layout) -> dict[str, list[Point]]:
        logs = Logs(board, layout)
        table = logs.shown()
        entries = await logs.of_players(ids, await logs.state(ids), table.logs)
        # Again, for the bases that a trim has made meanwhile, and for what a freeze holds.
        state = await logs.state(ids)
        found: dict[str, list[Point]] = {player: [] for player in ids}
        for player in found.keys() - state.banned if table.logs else ():
            steps = timeline.steps(table, state.logs, player, entries[player])
            steps = timeline.without_secrets(steps, state.logs[1].secrets.get(player))
            found[player] = _points(steps, layout.rules, table.sets[0] if table.is_game else 1, points)
        return found

    return await with_history(board, read)


def _points(steps: list[Logged], rules: Rules, shown: int, most: int) -> list[Point]:
    """A point for each change of the score in the set `shown`. A removal starts the line afresh."""
    changes: list[tuple[int, float]] = []
    replayed = (outcomes.get(shown, NO_SCORE).record for outcomes in after_each(steps, rules))
    for step, record in zip(steps, map(_as_logged, steps) if rules.is_rated else replayed, strict=True):
        if not record:
            changes.clear()
        elif not changes or record.score != changes[-1][1]:
            changes.append((step.at, record.score))
    return [Point(times.from_microseconds(at), float(score)) for at, score in timeline.thinned(changes, most)]


def _as_logged(step: Logged) -> Record | None:
    """The rating that the player had at the time. One player's entries are not enough to work it out again."""
    return step.details if step.mode == BASE else None if step.mode == REMOVE else Record(step.score)
