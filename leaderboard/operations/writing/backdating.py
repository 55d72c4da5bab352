"""One score or match that counts from a time of its own."""

from collections.abc import Awaitable, Callable
from typing import Any

from leaderboard.model import times
from leaderboard.model.errors import RulesChangedError
from leaderboard.operations.writing import dates, sending
from leaderboard.operations.writing.sending import Write
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script


async def send(
    board: BoardContext, script: Script, write_at: Callable[[Layout, int], Write], when: object
) -> tuple[Layout, Any]:
    """As `sending.send`. `write_at` takes the layout of the score's season, and the time in Unix microseconds."""
    layout = None if times.depends_on_now(when) else board.state.layout
    while True:
        if layout is None or not _is_known_enough(layout, when):
            layout = await board.locate_to_write()
            dates.check_not_ahead(board, layout, dates.resolve(when, layout))
        at = dates.resolve(when, layout)
        try:
            return await send_in_season(board, script, write_at(dates.season_of(board, layout, at), at))
        except RulesChangedError:
            layout = None


def send_in_season(board: BoardContext, script: Script, write: Write) -> Awaitable[tuple[Layout, Any]]:
    """For a write whose layout is that of its scores' season."""
    return sending.send(board.in_season(write.layout.label) if write.layout.label else board, script.backdated, write)


def _is_known_enough(layout: Layout, when: object) -> bool:
    """The script refuses if the rules have changed. But other seasons than the current one need a fresh look."""
    if layout.unstored or layout.current is None:
        return not layout.unstored
    return layout.current.start * times.SECOND <= dates.resolve(when, layout) < layout.current.end * times.SECOND
