"""Reads one result as a person types it, on the command line or in the dashboard."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, TypeVar

from click import ClickException

from dashboard.live.editing.conventions import TypedScore
from leaderboard import DEFAULTS, InvalidInputError, Snapshot
from ranktop.results.match_results import read_outcome
from ranktop.results.rules import Plan
from ranktop.results.scores import read_cell

T = TypeVar("T")
_VALUE = re.compile(r"\s+([^=]+=\S*)")


def score(text: str) -> TypedScore:
    try:
        reading = read_cell(text)
    except ValueError as error:
        raise ValueError(f"{text!r} {error}") from None
    if (
        isinstance(reading, str)
        or reading.with_point is None
        or reading.is_par
        or (reading.is_time and reading.has_plus)
    ):
        raise ValueError(f"{text!r} is not a score such as 1250, -0.5 or 1:36.012")
    return TypedScore(reading.with_point, reading.is_time)


def value(text: str) -> tuple[str, float]:
    name, equals, number = text.rpartition("=")
    if not (name and equals):
        raise ValueError(f"{text!r} is not NAME=VALUE")
    return name, score(number).value


def result(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        if outcome := read_outcome(text):
            return outcome.home, outcome.away
    raise ValueError(f"{text!r} is not a result such as 2-1 or 2:1")


def plan_for(plan: Plan, first: TypedScore | None, *, has_round: bool) -> Plan:
    """The plan with the rules that a typed score implies."""
    plan = plan.for_rounds() if has_round else plan
    if first and first.values and plan.is_new:
        plan = plan.implying({"show": list(first.values)})
    return plan.for_times(as_clock=True) if first and first.is_time else plan


class DashboardConventions:
    def __init__(self, given: Mapping[str, Any] | None = None) -> None:
        """If the command's rules are `given`, an empty board counts as new: its first result implies further rules."""
        self._given = given

    def score(self, text: str) -> TypedScore:
        """A score, and then any NAME=VALUE pairs."""
        first, *rest = _VALUE.split(text.strip())
        pairs = [_read(value, pair) for pair in rest[::2]]
        if (stray := "".join(rest[1::2])) or len(dict(pairs)) < len(pairs):
            raise InvalidInputError(f"{stray.strip()!r} is not NAME=VALUE" if stray else "a value is given twice")
        if len(first.split()) > 1:
            # A file's 7 500 has a thousands separator. Here it is more likely two scores with no Enter between them.
            raise InvalidInputError(f"{first!r} is not one score")
        return _read(score, first)._replace(values=dict(pairs))

    def result(self, text: str) -> tuple[float, float]:
        return _read(result, text)

    def rules(
        self, snapshot: Snapshot, score: TypedScore | None, *, has_round: bool, is_match: bool
    ) -> Mapping[str, Any]:
        try:
            plan = plan_for(self._plan(snapshot), score, has_round=has_round)
            plan = plan.for_matches() if is_match else plan
        except ClickException as error:
            # The command's own cure is an option that the dashboard lacks.
            raise InvalidInputError(error.message.partition("; pass --")[0]) from None
        # Whatever is typed in should be possible to undo.
        return {**plan.implied, "history": "all"} if plan.is_new and not snapshot.rules.history else plan.implied

    def _plan(self, snapshot: Snapshot) -> Plan:
        plan, rules = Plan.of(snapshot.owner, snapshot, {}), snapshot.rules
        if self._given is None or not plan.is_empty:
            return plan
        chosen = {name: value for name, value in asdict(rules).items() if value != getattr(DEFAULTS, name)}
        return replace(plan, is_new=True, given={**self._given, **chosen})


def _read(parse: Callable[[str], T], text: str) -> T:
    try:
        return parse(text)
    except ValueError as error:
        raise InvalidInputError(str(error)) from None
