"""Works out players' records anew after a change to their history, for an undo or a late score."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple, TypeVar

from leaderboard.model import collector, timeline
from leaderboard.model.errors import ReplayOutdatedError
from leaderboard.model.log import Logged, Secret
from leaderboard.model.records import from_stored, to_kept, to_stored
from leaderboard.model.rules import DEFAULTS
from leaderboard.operations.history.logs import Logs, State, by_player
from leaderboard.operations.history.whole_logs import WholeLogs
from leaderboard.scoring import folding
from leaderboard.scoring.replay import Outcome
from leaderboard.storage.refusals import refusal

T = TypeVar("T")

PLAYERS_IN_A_STEP = 200
_TRIES_WITHOUT_LOCK = 3


class Histories(NamedTuple):
    state: State
    entries: Mapping[str, list[Logged]]


async def despite_writers(logs: Logs, attempt: Callable[[], Awaitable[T]]) -> T:
    """Repeats an attempt that other writes have overtaken. After a few tries, it takes the lock."""
    async with logs.lock:
        for _ in range(_TRIES_WITHOUT_LOCK):
            with suppress(ReplayOutdatedError):
                return await attempt()
        await logs.lock.take()
        return await attempt()


def players_in_a_step(logs: Logs) -> int:
    players = max(2, PLAYERS_IN_A_STEP // logs.layout.log_count // (4 if logs.rules.has_parts else 1))
    return logs.rules.within_cohort_step(players)


async def load(logs: Logs, players: Iterable[str], whole_logs: WholeLogs) -> Histories:
    wanted = list(dict.fromkeys(players))
    state = await logs.state(wanted, with_versions=True)
    return Histories(state, await whole_logs.of_players(logs, state, wanted))


def check_after_base(logs: Logs, histories: Histories, entries: Iterable[Logged]) -> None:
    """Refuses unless a replay reaches all these entries, which are one player's."""
    for earliest in {each.log: each for each in sorted(entries, reverse=True)}.values():
        others = histories.entries[earliest.player]
        if any(timeline.is_before_base(table, histories.state.logs, earliest, others) for table in logs.tables()):
            raise refusal("BEFORE_BASE", logs.layout.owner, repr(earliest.player))


@collector.paused()
def restated(
    logs: Logs,
    before: Histories,
    after: Mapping[str, list[Logged]],
    *,
    shown_too: bool,
    secret: Secret | None = None,
    restamp: bool = False,
) -> dict[str, dict[str, Any]]:
    """`restated` of lua/history/replays.lua, for players whose entries are to become those in `after`.

    A record has all of its player's scores. With `shown_too` it lacks the scores that a freeze holds, and a `hold` has
    the true record. `secret` names further scores for the freeze to hold. With `restamp`, the replay's stamps replace
    the stamps on the board.
    """
    states, rules = before.state.logs, logs.rules
    found: dict[str, dict[str, Any]] = {each: {"version": before.state.versions[each], "sets": []} for each in after}
    for (player, entries), table in product(after.items(), logs.tables()):
        old_steps = timeline.steps(table, states, player, before.entries[player])
        new_steps = timeline.steps(table, states, player, entries)
        held = states[table.sets[0]].secrets.get(player) if shown_too else None
        to_hold = secret._replace(since=held.since) if secret and held else secret or held
        true_old, true_new = old, new = logs.replayed(table, old_steps), logs.replayed(table, new_steps)
        if to_hold:
            old = logs.replayed(table, timeline.without_secrets(old_steps, held))
            new = logs.replayed(table, timeline.without_secrets(new_steps, to_hold))
        for at, number in enumerate(table.sets):
            is_played = number in table.logs
            # The stamp on the board stays unless the replay gives another, since it may come from a change of tie rule.
            stamp = (restamp or new[at].stamp != old[at].stamp) and new[at].stamp
            wanted = {
                "set": number,
                "record": to_stored(new[at].record, rules if is_played else DEFAULTS),
                "stamp": stamp,
                "changed": bool(stamp) or new[at].record != old[at].record,
            }
            if is_played:
                wanted["expected"] = _score(true_old[at])
            if to_hold:
                wanted["hold"] = {
                    "record": to_kept(true_new[at].record, rules),
                    "stamp": true_new[at].stamp,
                    "count": timeline.count_waiting(new_steps, to_hold),
                    "since": to_hold.since,
                    "from": to_hold.dated_from,
                    "before": _score(new[at]),
                }
            found[player]["sets"].append(wanted)
    return found


def _score(outcome: Outcome) -> float | bool:
    return outcome.record.score if outcome.record else False


async def with_late_scores(
    logs: Logs, whole_logs: WholeLogs, rows: Mapping[int, Sequence[Any]]
) -> dict[str, dict[str, Any]]:
    """Replays the players who get a late score: a backdated one that is earlier than another of theirs.

    `rows` has the entry that lua/history/replays.lua gave for each late row. Returns that script's `restated`.
    """
    entries = {row: _late_entry(row, *fields) for row, fields in rows.items()}
    new = by_player(entries.values())
    histories = await load(logs, new, whole_logs)
    for own in new.values():
        check_after_base(logs, histories, own)
    after = {player: histories.entries[player] + own for player, own in new.items()}
    found = restated(logs, histories, after, shown_too=False)
    for player, replay in found.items() if logs.rules.attempts or logs.rules.members else ():
        folding.check(player, from_stored(replay["sets"][0]["record"]), logs.rules)
    for row, entry in entries.items():
        replay = found[entry.player]
        replay.setdefault("rows", {})[row] = entry.log
        replay["row_count"] = len(replay["rows"])
    return found


def _late_entry(row: int, log: int, moment: int, player: str, amount: float, mode: str, details: Any) -> Logged:
    """A late score's entry. It sorts last among entries with the same time, even those that were logged meanwhile."""
    return Logged((details or {}).get("at", moment), 2**53 + row, log, player, amount, mode, details)
