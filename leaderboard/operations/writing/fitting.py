"""What happens when a score's values, round or data do not fit the board's rules."""

from contextlib import suppress
from dataclasses import replace

from leaderboard.model import needs
from leaderboard.model.batches import Columns
from leaderboard.model.errors import InvalidInputError, RulesChangedError
from leaderboard.model.needs import Needs, check_needs
from leaderboard.operations.managing.rule_amendments import amend
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal


async def make_fit(board: BoardContext, wanted: Needs) -> Layout:
    """After a MisfitError, raises the precise error or adds the rule `data`. The caller then sends the scores again."""
    layout = await board.locate_to_write()
    if board.in_game and not layout.rules.leagues:
        raise refusal("NEEDS_GAME", board.name)
    if layout.rules.finished:
        raise refusal("FINISHED", board.name)
    check_needs(layout.owner, layout.rules, wanted)
    if wanted.data and not layout.rules.has_records:
        with suppress(RulesChangedError):
            await amend(board.owner(layout), layout, replace(layout.rules, data=True))
        return await make_fit(board, wanted)
    return layout


async def layout_for(board: BoardContext, rows: Columns) -> Layout:
    """A layout that the rows fit. The script checks only that its rules are still the board's."""
    layout = await board.known_layout()
    with suppress(InvalidInputError):
        check_rows(layout, rows)
        if layout.rules.has_records or "data" not in rows.details:
            return layout
    layout = await make_fit(board, Needs.of_batch(rows))
    check_rows(layout, rows)
    return layout


def check_rows(layout: Layout, rows: Columns) -> None:
    needs.check_rows(layout.owner, layout.rules, rows)
    if rows.players and layout.rules.looks_at_opponents:
        needs.check_opponents_rule(layout.owner, layout.rules, Needs.of_batch(rows), is_backdated=bool(rows.times))
