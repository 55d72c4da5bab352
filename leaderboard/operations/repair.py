"""Brings what is derived from a board's scores, its tie indexes and its hall, back in line with them."""

from leaderboard.operations import seasons
from leaderboard.storage import scripts
from leaderboard.storage.binding import BoundScript, bind
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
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
    if layout.rules.ties != "shared":
        for label in (await seasons.past(owner))[1]:
            mended |= await repair_season(owner.in_season(label))
    owner.state.seen_out_of_step = False
    return mended


async def repair_season(owner: BoardContext) -> bool:
    layout, mended = await owner.locate(), False
    owner = owner.in_season(layout.label)
    if layout.rules.ties != "shared":
        for standings in range(1, len(layout.standings) + 1):
            mended |= await _run_to_the_end(owner, scripts.PRUNE_INDEX, standings)
            mended |= await _run_to_the_end(owner, scripts.FILL_INDEX, standings)
    if layout.rules.ties != "shared" or layout.rules.leagues:
        await owner.run(scripts.END_REPAIR)
    return mended


async def is_visibly_out_of_step(owner: BoardContext) -> bool:
    """Takes constant time. It looks at the ends of two seasons, and at what this connection's calls have met."""
    layout = await owner.known_layout()
    if layout.rules.ties == "shared":
        return False
    if owner.state.seen_out_of_step:
        return True
    request = {"rows": _ROWS_GLANCED_AT // len(layout.standings)}
    layout, found = await owner.run(scripts.CHECK_INDEX, request)
    # A change of tie rule reaches the oldest season last, so that one shows whether it was cut short.
    if found["in_step"] and found["oldest_season"] not in (False, layout.label):
        _, found = await owner.in_season(found["oldest_season"]).run(scripts.CHECK_INDEX, request)
    return not found["in_step"]


async def rebuild_hall(game: BoardContext) -> None:
    layout = await game.locate()
    game = game.owner(layout, layout.label)
    await game.run(scripts.UNION_HALL)
    await _run_to_the_end(game, scripts.ROUND_HALL)
    await repair_season(game)


async def _run_to_the_end(owner: BoardContext, script: Script, standings: int = 1) -> bool:
    """Runs a script that works in steps. Returns whether any step found something wrong."""
    cursor, mended = "0", False

    async def prepare(layout: Layout, script: Script) -> tuple[BoundScript, object]:
        # Another client may take leagues away from an empty game meanwhile.
        return bind(layout, script), {"standings": min(standings, len(layout.standings)), "cursor": cursor}

    while True:
        _, step = await owner.run_prepared(script, prepare)
        cursor = step["cursor"]
        mended |= bool(step.get("mended"))
        if cursor == "0":
            return mended
