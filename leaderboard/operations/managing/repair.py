"""Brings what is derived from a board's scores back in line with them: tie indexes, cohorts' moves and the hall."""

from leaderboard.model.rules import HALL, Rules
from leaderboard.operations.copying.staging import Staging
from leaderboard.operations.reading import seasons
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal
from leaderboard.storage.scripts import Script

_ROWS_GLANCED_AT = 200
"""At each end of the standings, shared among a game's leagues."""


async def repair(board: BoardContext) -> bool:
    """Checks every kept season, or the one that the board names. Returns whether anything was out of step."""
    layout = await board.locate()
    if layout.chosen_by_label or board.season is not None:
        return await repair_season(board.owner(layout, layout.label))
    owner = board.owner(layout)
    mended = await repair_season(owner)
    if layout.rules.has_index:
        for label in (await seasons.past(owner))[1]:
            mended |= await repair_season(owner.in_season(label))
    owner.state.seen_out_of_step = False
    return mended


async def repair_season(owner: BoardContext) -> bool:
    layout, mended = await owner.locate_to_write(), False
    owner = owner.in_season(layout.label)
    if layout.rules.has_index:
        for standings in range(1, len(layout.standings) + 1):
            for script in index_scripts(layout.rules):
                steps = await owner.run_in_steps(layout, script, {"set": standings})
                mended |= any(step["mended"] for step in steps)
    if layout.rules.has_index or layout.rules.leagues:
        await owner.run(scripts.END_REPAIR)
    await regroup(owner, layout, seats=True)
    return mended


def index_scripts(rules: Rules) -> list[Script]:
    """The scripts that between them bring one sorted set's index in line with it, in turn."""
    has_distinct_keys = rules.has_sort_keys and rules.ties == "dense"
    return [scripts.PRUNE_INDEX, *[scripts.PRUNE_DISTINCT] * has_distinct_keys, scripts.FILL_INDEX]


async def repair_if_visibly_out_of_step(owner: BoardContext) -> None:
    if await _is_visibly_out_of_step(owner):
        await repair(owner)


async def _is_visibly_out_of_step(owner: BoardContext) -> bool:
    """Takes constant time. It looks at the ends of two seasons, and at what this connection's calls have met."""
    layout = await owner.known_layout()
    if not layout.rules.has_index:
        return False
    if owner.state.seen_out_of_step:
        return True
    request = {"rows": _ROWS_GLANCED_AT // len(layout.standings)}
    layout, found = await owner.run(scripts.CHECK_INDEX, request)
    # In the first release a change of tie rule reached the oldest season last, and could stop short of it.
    if found["in_step"] and found["oldest_season"] not in (False, layout.label):
        _, found = await owner.in_season(found["oldest_season"]).run(scripts.CHECK_INDEX, request)
    return not found["in_step"]


async def rebuild_hall(game: BoardContext) -> None:
    layout = await game.locate_to_write()
    if not layout.rules.leagues:
        raise refusal("NEEDS_GAME", game.name)
    await repair_season(game.owner(layout, layout.label))
    hall = game.owner(layout, layout.label).league(HALL)
    async with Staging(hall, await hall.locate(), overwrite=True) as staging:
        await staging.make_hall()
        await staging.change_over(merges=True)


async def regroup(owner: BoardContext, layout: Layout, *, seats: bool = False, lock: str | None = None) -> None:
    """Works out each cohort's moves anew. With `seats`, first seats the players whom other programs have added."""
    if not layout.rules.cohort:
        return
    for number in range(1, len(layout.rules.leagues) + 1):
        request = {"set": number, "count": layout.rules.within_cohort_step(1000), "lock": lock}
        if seats:
            await owner.run_in_steps(layout, scripts.REGROUP, request | {"seats": True})
        if not layout.is_over:
            await owner.run_in_steps(layout, scripts.REGROUP, request)


async def note_regrouping_due(owner: BoardContext, layout: Layout) -> None:
    """Call it before the rules change. If the work that follows is cut short, the next `create` then finishes it."""
    if layout.rules.cohort and layout.season:
        await owner.transport.write([(b"HSET", layout.board_key("pending"), b"regroup", 1)], subject=owner.name)


async def regroup_if_due(owner: BoardContext, layout: Layout, lock: str | None = None) -> None:
    mark = layout.board_key("pending"), b"regroup"
    if layout.rules.cohort and await owner.transport.command(b"HEXISTS", *mark):
        await regroup(owner, layout, lock=lock)
        await owner.transport.write([(b"HDEL", *mark)], subject=owner.name)
