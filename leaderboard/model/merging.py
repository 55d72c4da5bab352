"""The rules of a merged board, and the points of a series. scoring/merging.py works out the scores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from leaderboard.model import checks
from leaderboard.model.checks import Number
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.rule_changes import changed_rules
from leaderboard.model.rules import DEFAULTS, Order, Rounds, Rules
from leaderboard.model.values import HEAD_TO_HEAD

Points = Sequence[Number] | Literal["place"]


def checked_points(points: Points | None) -> Points | None:
    if points is None or points == "place":
        return points
    if not (numbers := [checks.score(each, "the points of a place") for each in checks.listed(points, "points")]):
        raise InvalidInputError("points must give a number for the first place at least, or be 'place'")
    return numbers


def order_of_points(points: Points) -> Order:
    return "asc" if isinstance(points, str) or points[0] < points[-1] else "desc"


def new_rules(name: str, sources: Sequence[Rules], rounds: Rounds | None, points: Points | None) -> Rules:
    """The rules for a merged board that has none yet: the rules that its sources share, and any that a series needs."""
    sources = list(map(_without_head_to_head, sources))
    shared = _shared(sources, "profiles")
    if points is None:
        with_values = [rules for rules in sources if rules.values]
        shared |= _shared(sources, "order", "display") | _shared(with_values, "tiebreak", "matches", "mode")
        shared["show"] = tuple(dict.fromkeys(value for rules in sources for value in rules.show))
        shared["data"] = any(rules.data or rules.rounds for rules in sources)
        if "order" not in shared:
            raise InvalidInputError(
                "the highest wins on some of the sources and the lowest on others; "
                f"create {name!r} with its order first"
            )
        if with_values and not shared.keys() >= {"tiebreak", "matches"}:
            raise InvalidInputError(
                f"the sources break ties in different ways; create {name!r} with its tiebreak first"
            )
        if with_values:
            # Under `add`, a tie-break that was left out would stop ranking last.
            shared["mode"] = "add" if shared["matches"] else shared.get("mode", "set")
    else:
        shared["order"] = order_of_points(points)
    if rounds or points:
        shared |= {"rounds": rounds or "all", "mode": "set"}
    return changed_rules(DEFAULTS, shared, 0)


def _without_head_to_head(rules: Rules) -> Rules:
    """A merge takes totals, and not the matches that the rule looks at."""
    if not rules.head_to_head:
        return rules
    return replace(rules, head_to_head=False, tiebreak=tuple(name for name in rules.tiebreak if name != HEAD_TO_HEAD))


def check_direction(name: str, rules: Rules, sources: Sequence[Rules], points: Points | None) -> None:
    """Refuses a series whose rounds run against the order of the board."""
    orders = {order_of_points(points)} if points else {each.order for each in sources if rules.rounds}
    if orders - {rules.order}:
        winner = "highest" if rules.order == "desc" else "lowest"
        raise ConflictError(
            f"the {winner} wins on {name!r}, so {'these points' if points else 'the scores of a source'} would put the "
            "last first; give the --points that it was made with, or create it with the other --order"
        )


def _shared(sources: Sequence[Rules], *rules: str) -> dict[str, Any]:
    found = {rule: {getattr(each, rule) for each in sources} for rule in rules}
    return {rule: values.pop() for rule, values in found.items() if len(values) == 1}
