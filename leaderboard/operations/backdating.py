"""One score or match that counts from a time of its own."""

from collections.abc import Mapping
from typing import Any

from leaderboard.model import times
from leaderboard.model.errors import RulesChangedError
from leaderboard.operations import dates
from leaderboard.operations.history import late
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script


async def send(
    board: BoardContext, script: Script, request: Mapping[str, Any], step: Mapping[str, Any], when: object
) -> tuple[Layout, Any]:
    """As `BoardContext.run`. `step` has the same scores as a step of a batch."""
    layout = None if times.depends_on_now(when) else board.state.layout
    while True:
        if layout is None or not _is_known_enough(layout, when):
            layout = await board.locate_to_write()
            dates.check_not_ahead(board, layout, dates.resolve(when, layout))
        at = dates.resolve(when, layout)
        dated = {"times": [at] * len(step["players"]), "latest": at}
        try:
            season = dates.season_of(board, layout, at)
            return season, await late.send(board, season, script, {**request, **dated}, {**step, **dated})
        except RulesChangedError:
            layout = None


def _is_known_enough(layout: Layout, when: object) -> bool:
    """The script refuses if the rules have changed. But other seasons than the current one need a fresh look."""
    if layout.unstored or layout.current is None:
        return not layout.unstored
    return layout.current.start * times.SECOND <= dates.resolve(when, layout) < layout.current.end * times.SECOND
