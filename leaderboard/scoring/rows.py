"""Turns the rows of a batch into the scores that are folded. A match becomes a score for each side."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from leaderboard.model.batches import Columns
from leaderboard.model.records import OWN, Score
from leaderboard.model.rules import Rules
from leaderboard.model.values import MATCH_VALUES
from leaderboard.scoring.arithmetic import add

_OUTCOMES = (1, 0.5, 0)
"""On a rated board, these stand in for a match's points."""


def scores_of(rows: Columns, rules: Rules, mode: str | None = None) -> list[Score]:
    """One for each of `rows.players`. `mode` is for rows that have none of their own, in place of the board's."""
    return as_scores(*amounts_and_details(rows, rules), rows.modes, mode or rules.mode)


def as_scores(amounts: Sequence[float], details: Sequence[Any], modes: Sequence[str], mode: str) -> list[Score]:
    """`details` and `modes` may be empty."""
    columns = zip(modes or repeat(mode), amounts, details or repeat(False), strict=False)
    # As Score._make does, without a call of Python code for each row.
    return list(map(tuple.__new__, repeat(Score), columns))


def amounts_and_details(rows: Columns, rules: Rules) -> tuple[list[float], list[dict[str, Any]]]:
    """As `scores_of`, column by column. The details are empty if no row has any."""
    if not (rows.details or rows.are_matches or rules.rounds):
        return list(rows.scores), []
    details: list[dict[str, Any]] = [{} for _ in rows.players]
    if rules.rounds or (rules.is_rated and "rounds" in rows.details):
        details = [{"round": name or OWN} for name in rows.details.get("rounds") or repeat(OWN, len(details))]
    for kind in rows.details.keys() - {"rounds"}:
        for each, value in zip(details, rows.details[kind], strict=True):
            if value:
                each[kind] = value
    if not rows.are_matches:
        # A file's whole numbers come as floats, which are slower to add exactly.
        return [int(each) if each % 1 == 0 else each for each in rows.scores], details
    amounts: list[float] = []
    for side, each in enumerate(details):
        if each.pop("fixtures", None):
            each |= {"round": OWN, "values": dict.fromkeys(MATCH_VALUES, 0)} if rules.rounds else {}
            amounts.append(0.0)
            continue
        other = side ^ 1
        points, each["values"] = match_side(rows.scores[side], rows.scores[other], rules.matches or _OUTCOMES)
        each["opponent"] = rows.players[other]
        if side > other:
            each["away"] = True
        amounts.append(points)
    return amounts, details


@lru_cache(maxsize=1024)
def match_side(scored: float, conceded: float, points: tuple[float, ...]) -> tuple[float, Mapping[str, float]]:
    """A side's points and values. `points` are those for a win, a draw and a loss."""
    won, drawn, lost = outcome = int(scored > conceded), int(scored == conceded), int(scored < conceded)
    values = 1, won, drawn, lost, scored, conceded, add(scored, -conceded)
    return points[outcome.index(1)], dict(zip(MATCH_VALUES, values, strict=True))
