"""What happens when a score's values, round or data do not fit the board's rules."""

from contextlib import suppress
from dataclasses import replace

from leaderboard.model.errors import RulesChangedError
from leaderboard.model.needs import Needs, check_needs
from leaderboard.operations.amending import amend
from leaderboard.storage.context import BoardContext
from leaderboard.storage.refusals import refusal


async def make_fit(board: BoardContext, needs: Needs) -> None:
    """Call it after a MisfitError, and then send the scores again. A board's first data makes it keep data."""
    layout = await board.locate_to_write()
    if board.in_game and not layout.rules.leagues:
        raise refusal("NEEDS_GAME", board.name)
    check_needs(layout.owner, layout.rules, needs)
    if needs.data and not layout.rules.has_records:
        with suppress(RulesChangedError):
            await amend(board.owner(layout), layout, replace(layout.rules, data=True))
