"""What happens when a score's values, round or data do not fit the board's rules."""

import shlex
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.errors import InvalidInputError, RulesChangedError
from leaderboard.model.rules import Rules
from leaderboard.storage import formats, scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal


class Needs(NamedTuple):
    """What some scores ask of a board."""

    values: Collection[str] = ()
    rounds: bool = False
    data: bool = False
    matches: bool = False

    @classmethod
    def of_score(cls, details: Mapping[str, Any]) -> "Needs":
        return cls(details.get("values", ()), "round" in details, "data" in details)

    @classmethod
    def of_batch(cls, rows: Columns) -> "Needs":
        return cls(rows.value_names, "rounds" in rows.details, "data" in rows.details, rows.are_matches)


def check(name: str, rules: Rules, needs: Needs) -> None:
    """Raises an error that names the cure, if the rules lack something other than `data`."""
    create = f"`ranktop create {shlex.quote(name)}"
    if needs.matches and not rules.matches:
        raise InvalidInputError(
            f"{name!r} is not a league table; {create} --matches 3,1,0` makes an empty board one "
            "(in Python, create(matches=(3, 1, 0)))"
        )
    if needs.rounds and not rules.rounds:
        raise InvalidInputError(
            f"{name!r} has no rounds; {create} --rounds all --mode set` gives an empty board some "
            "(in Python, create(rounds='all', mode='set'))"
        )
    if unknown := sorted(set(needs.values) - set(rules.values)):
        known = f"its values are {', '.join(rules.values)}" if rules.values else "it has none"
        raise InvalidInputError(
            f"{name!r} has no value {unknown[0]!r}; {known}. To add one, list it in the rule tiebreak or show, with "
            f"{create}` or create()"
        )


async def make_fit(board: BoardContext, needs: Needs) -> None:
    """Call it after a MisfitError, and then send the scores again. A board's first data makes it keep data."""
    layout = await board.locate_to_write()
    if board.in_game and not layout.rules.leagues:
        raise refusal("NEEDS_GAME", board.name)
    check(layout.owner, layout.rules, needs)
    if needs.data and not layout.rules.has_records:
        await _keep_data(board.owner(layout), layout)


async def _keep_data(owner: BoardContext, layout: Layout) -> None:
    request = {"rules": formats.dump_rules(replace(layout.rules, data=True)), "events": layout.events("rules")}
    with suppress(RulesChangedError):
        await owner.run_under(layout, scripts.CREATE, request)
