"""Keeps a history within its bound. The entries that go are folded into their players' bases, so undo still works.

Whichever client writes does this now and then, so a script that takes a score never has to.
"""

import time
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

from leaderboard.model import log, timeline, times
from leaderboard.model.checks import MAX_SCORE
from leaderboard.model.errors import LeaderboardError
from leaderboard.model.log import Base, Logged
from leaderboard.model.records import to_kept
from leaderboard.model.rules import Rules
from leaderboard.operations.history import replays
from leaderboard.operations.history.logs import Logs, State, by_player
from leaderboard.operations.reading import seasons
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

_LEAST_SLACK, _MOST_SLACK = 100, 2000


async def after_write(board: BoardContext, layout: Layout, count: int = 1) -> None:
    """Call it after `count` scores have gone to a board that has the rule `history`."""
    rules, due = layout.rules, board.state.trim_due
    if rules.history == "all" or rules.frozen:
        return
    due.scores += count
    if due.scores < _slack(rules) and due.season == layout.label and time.monotonic() < due.time:
        return
    written, due.scores, due.season = due.scores, 0, layout.label
    due.time = time.monotonic() + (rules.history_age or float("inf")) / 10
    # A failed trim must not fail the caller's write. A later write trims what is left.
    with suppress(LeaderboardError):
        # A trim would keep the caller waiting while an erase or a rename copies the log.
        if not await board.transport.command(b"EXISTS", layout.board_key("lock")):
            await _trim(board, layout, 2 * (written + _MOST_SLACK))


def _slack(rules: Rules) -> int:
    """How many entries a client writes between trims. The more go at once, the fewer bases are stored for them."""
    return min(max(_LEAST_SLACK, (rules.history_count or 10**6) // 10), _MOST_SLACK)


async def trim_every_season(owner: BoardContext) -> None:
    """Call it when the rule `history` has just been given a bound."""
    for season in await seasons.kept(owner):
        await _trim(owner, season)


async def _trim(board: BoardContext, layout: Layout, most: int = MAX_SCORE) -> None:
    """Takes up to about `most` entries off each of the season's own logs."""
    logs = Logs(board, layout)
    if not logs.tables():
        return
    state, step = await logs.state(), max(10, logs.page_size // len(logs.tables()))
    for number in logs.own:
        is_due = layout.rules.history_age or state.logs[number].kept_from
        for _ in range(0, most if is_due else 0, step):
            if not await replays.despite_writers(logs, partial(_trim_step, logs, number, step)):
                break
    is_current = layout.season and layout.season == layout.current
    if layout.rules.history_age and is_current and not any(state.logs[number].swept for number in logs.own):
        await _sweep(board.owner(layout), logs, state.now - round(layout.rules.history_age * times.SECOND))


async def _sweep(owner: BoardContext, current: Logs, before: int) -> None:
    """Past seasons get no writes. So each season's first trim drops the earlier logs that are wholly too old."""
    layout, labels = await seasons.past(owner)
    outdated = []
    for label in labels:
        last_window = layout.in_season(label).windows[-1].season
        if last_window and last_window.end * times.SECOND <= before:
            outdated.append(label)
    await owner.run_in_seasons(layout, outdated, scripts.SWEEP, {"before": before})
    await current.run(scripts.SWEEP, {"before": before})


async def _trim_step(logs: Logs, number: int, most: int) -> bool:
    """Returns whether there may be more to trim. The newest entry always stays, as the next moment follows from it."""
    state = await logs.state()
    own, bound = state.logs[number], logs.rules.history_count
    excess = min(own.length - (bound or 1), most)
    last = "+" if bound else "(" + log.stream_id(own.kept_from)
    going = await logs.page(number, "-", last, excess) if excess > 0 else []
    # A base must not take in a held score, so nothing goes once a freeze has begun.
    if not going or logs.rules.is_frozen(max(state.now, going[-1].moment) / times.SECOND):
        return False
    request = await _folded(logs, number, by_player(going))
    request |= {
        "set": number,
        "revision": state.revision,
        "kept_from": log.stream_id(going[-1].moment + 1),
        "begins": max(entry.at for entry in going),
        "trimmed": max(entry.write for entry in going),
        "void": [log.stream_id(entry.moment) for entry in going if entry.void],
    }
    await logs.run(scripts.TRIM, request)
    return len(going) == most


async def _folded(logs: Logs, number: int, going: dict[str, list[Logged]]) -> dict[str, Any]:
    """The new bases. A base covers all its player's entries up to the latest trimmed one, even some that stay."""
    state = await logs.state(going)
    through = {player: max(entries).place for player, entries in going.items()}
    out_of_turn = [player for player in going if _has_earlier_entries(logs, state, number, player, through[player][0])]
    whole, tables = await logs.of_players(out_of_turn, state, state.logs), logs.tables()

    fields: dict[int, list[str | bytes]] = {}
    for table, (player, entries) in product(tables, going.items()):
        base = state.logs[table.sets[-1]].bases.get(player)
        if base and base.place >= through[player]:
            continue
        due = [entry for entry in whole.get(player, entries) if entry.place <= through[player]]
        steps = timeline.steps(table, state.logs, player, due)
        # A game's other leagues need no base if the player has nothing there.
        reached = {number, *(step.log for step in (*due, *steps)), table.sets[-1]}
        for target, (record, stamp) in zip(table.sets, logs.replayed(table, steps), strict=True):
            if target in reached:
                base = Base(*through[player], stamp, target in table.logs and to_kept(record, logs.rules))
                fields.setdefault(target, []).extend((player, base.packed()))

    late = {}
    for player in state.logs[number].late.keys() & whole.keys():
        earliest = _earliest_late([each for each in whole[player] if each.log == number], through[player])
        late[f"<{player}"] = earliest is not None and str(earliest)
    return {"bases": fields, "late": late}


def _has_earlier_entries(logs: Logs, state: State, number: int, player: str, at: int) -> bool:
    """Whether entries that stay may count before `at`: late ones, or those of other leagues or earlier periods."""
    if state.logs[number].late.get(player, at + 1) <= at:
        return True
    if logs.rules.leagues:
        return any(player in each.latest for other, each in state.logs.items() if other != number)
    if not (logs.rules.span and logs.layout.season):
        return False
    bases = (state.logs[table.sets[0]].bases.get(player) for table in logs.tables())
    return any(base is None or base.at < logs.layout.season.start * times.SECOND for base in bases)


def _earliest_late(entries: list[Logged], through: tuple[int, int]) -> int | None:
    """Among the entries after `through`, the earliest time of one that came after an entry with a later time."""
    latest, late = 0, []
    for entry in sorted(entries, key=lambda each: each.moment):
        if entry.at < latest and entry.place > through:
            late.append(entry.at)
        latest = max(latest, entry.at)
    return min(late, default=None)
