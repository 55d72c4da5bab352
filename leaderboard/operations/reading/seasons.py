"""A board's seasons."""

from leaderboard.model import checks
from leaderboard.model.seasons import Season
from leaderboard.model.snapshots import Snapshot
from leaderboard.operations.reading import snapshots
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

MAX_SEASONS_BACK = 10_000


def choose(board: BoardContext, which: int | str | Season) -> BoardContext:
    """A positive number is a label, since seasons of a fixed length are numbered from 1."""
    if isinstance(which, int):
        checks.integer(which, "a season", -MAX_SEASONS_BACK)
        return board.in_season(str(which) if which > 0 else which or None)
    return board.in_season(which.label if isinstance(which, Season) else checks.new_id(which, "a season's label"))


async def past(board: BoardContext) -> tuple[Layout, list[str]]:
    """The layout in the current season, and the labels of the other kept seasons that were played, newest first.

    Under `span`, the labels include the windows that have scores and are yet to begin.
    """
    layout, labels = await board.in_season(None).run(scripts.SEASONS)
    if layout.chosen_by_label:
        # The name itself holds a label, as in {weekly}:2027-W03. Only the owner follows the clock.
        layout, labels = await board.owner(layout).run(scripts.SEASONS)
    schedule = layout.rules.schedule()
    return layout, [label for label in labels if label != layout.label and schedule and schedule.labelled(label)]


async def kept(board: BoardContext) -> list[Layout]:
    """The layout of the current season, and then one for each label of `past`."""
    layout, labels = await past(board)
    return [layout, *map(layout.in_season, labels)]


async def _begun(board: BoardContext) -> tuple[Layout, list[Season]]:
    layout, labels = await past(board)
    schedule, current = layout.rules.schedule(), layout.current
    if schedule is None or current is None:
        return layout, []
    return layout, [current, *(each for each in map(schedule.labelled, labels) if each and each.start < current.start)]


async def listed(board: BoardContext) -> list[Season]:
    return (await _begun(board))[1]


async def snapshot_each(board: BoardContext, count: int) -> list[Snapshot]:
    request = snapshots.request(1, count, None, 0)
    layout, begun = await _begun(board)
    named = board.owner(layout).league(layout.league) if layout.league else board.owner(layout)
    found = await named.run_in_seasons(layout, [each.label for each in begun], scripts.SNAPSHOT, request)
    return [snapshots.from_reply(*each) for each in found]
