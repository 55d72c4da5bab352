"""Works out players' records anew after a change to their history, and has them stored unless that has moved on."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from leaderboard.model import replay
from leaderboard.model.errors import ReplayOutdatedError
from leaderboard.model.log import Logged, Secret
from leaderboard.model.replay import Table
from leaderboard.operations.history import refolding
from leaderboard.operations.history.logs import Logs, State
from leaderboard.operations.history.refolding import Outcome, Steps
from leaderboard.storage.refusals import refusal

T = TypeVar("T")

PLAYERS_IN_A_STEP = 200
_TRIES_WITHOUT_LOCK = 3


class Histories(NamedTuple):
    state: State
    entries: Mapping[str, list[Logged]]


async def despite_writers(logs: Logs, attempt: Callable[[], Awaitable[T]]) -> T:
    """Repeats an attempt that other writes have overtaken. If they keep doing so, they are made to wait."""
    async with logs.lock:
        for _ in range(_TRIES_WITHOUT_LOCK):
            with suppress(ReplayOutdatedError):
                return await attempt()
        await logs.lock.take()
        return await attempt()


def players_in_a_step(logs: Logs) -> int:
    players = max(2, PLAYERS_IN_A_STEP // logs.layout.log_count // (4 if logs.rules.rounds else 1))
    return logs.rules.within_cohort_step(players)


async def load(logs: Logs, players: Iterable[str]) -> Histories:
    wanted = list(dict.fromkeys(players))
    state = await logs.state(wanted, with_versions=True)
    return Histories(state, await logs.of_players(wanted, state, state.logs))


def check_after_base(logs: Logs, histories: Histories, entry: Logged) -> None:
    others = histories.entries[entry.player]
    if any(replay.is_before_base(table, histories.state.logs, entry, others) for table in logs.tables()):
        raise refusal("BEFORE_BASE", logs.layout.owner, repr(entry.player))


async def restated(
    logs: Logs,
    before: Histories,
    after: Mapping[str, list[Logged]],
    *,
    shown_too: bool,
    secret: Secret | None = None,
    restamp: bool = False,
) -> dict[str, dict[str, Any]]:
    """`restated` of lua/history/restate.lua, for players whose entries are to become those in `after`.

    The records have all of a player's scores. But with `shown_too`, they lack what a freeze holds, and a `hold` has
    that. `secret` is what the freeze is to hold besides.
    With `restamp`, the replay's stamps replace those on the board.
    """
    states, jobs = before.state.logs, list[Steps]()
    plans: list[tuple[str, Table, Secret | None, int]] = []
    for player, entries in after.items():
        for table in logs.tables():
            old, new = (replay.steps(table, states, player, each) for each in (before.entries[player], entries))
            held = states[table.sets[0]].secrets.get(player) if shown_too else None
            to_hold = secret._replace(since=held.since) if secret and held else secret or held
            jobs += [old, new]
            if to_hold:
                jobs += [replay.without_secrets(old, held), replay.without_secrets(new, to_hold)]
            plans.append((player, table, to_hold, replay.count_waiting(new, to_hold) if to_hold else 0))

    outcomes = iter(await refolding.outcomes(logs, jobs))
    found: dict[str, dict[str, Any]] = {each: {"version": before.state.versions[each], "sets": []} for each in after}
    for player, table, to_hold, waiting in plans:
        true = next(outcomes), next(outcomes)
        shown = (next(outcomes), next(outcomes)) if to_hold else true
        for at, number in enumerate(table.sets):
            wanted = {"standings": number} | _change(
                shown[0][at]._replace(stamp=False) if restamp else shown[0][at], shown[1][at]
            )
            if number in table.logs:
                wanted["expected"] = true[0][at].score
            if to_hold:
                wanted["hold"] = _hold(true[1][at], to_hold, waiting) | {"before": shown[1][at].score}
            found[player]["sets"].append(wanted)
    return found


def _change(old: Outcome, new: Outcome) -> dict[str, Any]:
    """The stamp on the board stays unless the replay gives another, since it may come from a change of tie rule."""
    return {"record": new.record, "stamp": new.stamp != old.stamp and new.stamp, "changed": new != old}


def _hold(true: Outcome, secret: Secret, waiting: int) -> dict[str, Any]:
    """As lua/frozen/held.lua has it."""
    times = {"since": secret.since, "from": secret.dated_from}
    return {"record": true.record, "stamp": true.stamp, "count": waiting} | times
