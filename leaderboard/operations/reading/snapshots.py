"""All that a screen shows, read at one instant."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId
from leaderboard.model.errors import OutOfStepError
from leaderboard.model.ranking import ranked, round_names
from leaderboard.model.results import NOTHING, Neighbourhood
from leaderboard.model.rules import HALL
from leaderboard.model.snapshots import Snapshot
from leaderboard.operations.reading.standings import ROWS_IN_A_STEP, first_position, rows_in_a_step
from leaderboard.operations.steps import in_steps
from leaderboard.storage import scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script

_PLAYERS_IN_A_STEP = 100


async def take(board: BoardContext, start: int, count: int, player: PlayerId | None, reach: int) -> Snapshot:
    wanted = request(start, count, player, reach)
    try:
        return from_reply(*await board.run(scripts.SNAPSHOT, wanted))
    except OutOfStepError:
        layout, reply = await run_without_index(board, scripts.SNAPSHOT, wanted)
        return replace(from_reply(_with_shared_ties(layout), reply), rules=layout.rules, out_of_step=True)


async def neighbourhoods(board: BoardContext, players: Iterable[PlayerId], reach: int) -> dict[str, Neighbourhood]:
    ids = list(dict.fromkeys(map(checks.existing_id, checks.listed(players, "players"))))
    reach = checks.integer(reach, "n", 0, checks.MAX_AROUND)
    step = max(1, min(_PLAYERS_IN_A_STEP, await rows_in_a_step(board) // (2 * reach + 1)))
    found: dict[str, Neighbourhood] = {}
    for some in in_steps(ids, step):
        wanted = {"players": some, "reach": reach}
        try:
            layout, reply = await board.run(scripts.NEIGHBOURHOODS, wanted)
        except OutOfStepError:
            layout, reply = await run_without_index(board, scripts.NEIGHBOURHOODS, wanted)
            layout = _with_shared_ties(layout)
        waiting = dict(reply["waiting"]["counts"]) if "waiting" in reply else NOTHING
        for player, window in zip(some, reply["windows"], strict=True):
            if entries := ranked(window, layout.rules):
                found[player] = Neighbourhood(first_position(window) + 1, tuple(entries), waiting.get(player, 0))
    return found


async def run_without_index(board: BoardContext, script: Script, wanted: object) -> tuple[Layout, Any]:
    return await board.run(script, wanted, bind=lambda layout, script: bind(_with_shared_ties(layout), script))


def _with_shared_ties(layout: Layout) -> Layout:
    return replace(layout, rules=replace(layout.rules, ties="shared"), ignores_index=True)


def request(start: int, count: int, player: PlayerId | None, reach: int) -> dict[str, object]:
    return {
        "first": checks.integer(start, "start", 1) - 1,
        "count": checks.integer(count, "count", 0, ROWS_IN_A_STEP),
        "player": None if player is None else checks.existing_id(player),
        "reach": checks.integer(reach, "n", 0, checks.MAX_AROUND),
    }


def from_reply(layout: Layout, reply: dict[str, Any]) -> Snapshot:
    rules, waiting, cohorts = layout.rules, reply.get("waiting"), reply.get("cohorts", NOTHING)
    if layout.ignores_index and not rules.promote:
        # A view in the other order has no zones, though a cohort's season has stored its own.
        reply |= {"promoted": 0, "relegated": 0, "moves": False}
    leader, rows, around = (tuple(ranked(reply[part], rules)) for part in ("leader", "rows", "around"))
    return Snapshot(
        owner=layout.owner,
        league=layout.league or (HALL if rules.leagues else None),
        rules=rules,
        exists=reply["exists"],
        size=reply["size"],
        start=first_position(reply["rows"]) + 1,
        rows=rows,
        leader=leader[0] if leader else None,
        around=around,
        around_start=first_position(reply["around"]) + 1,
        home=reply["home"] or None,
        banned=reply["banned"],
        promoted=reply["promoted"],
        relegated=reply["relegated"],
        season=layout.season,
        now=reply["now"] / 1000,
        ttl=seconds_to_live(reply["ttl"]),
        updates=reply["updates"],
        has_rules=bool(layout.stored_rules or layout.unstored),
        movers=None if reply["moves"] is False else dict(reply["moves"]),
        rounds=round_names(reply["leader"]) or layout.rules.round_names,
        waiting=dict(waiting["counts"]) if waiting else NOTHING,
        held_rounds=tuple(waiting.get("rounds", ())) if waiting else (),
        players_waiting=waiting["players"] if waiting else 0,
        cohort=layout.cohort,
        cohorts=cohorts.get("count", 0),
        home_cohort=cohorts.get("home") or None,
    )


def seconds_to_live(pttl: int) -> float | None:
    return pttl / 1000 if pttl >= 0 else None
