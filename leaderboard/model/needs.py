"""What scores ask of a board's rules, beyond a player and a number."""

import shlex
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.errors import InvalidInputError, OpponentsRuleError
from leaderboard.model.rule_checks import opponents_rule
from leaderboard.model.rules import Rules


class Needs(NamedTuple):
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


def check_rows(name: str, rules: Rules, rows: Columns) -> None:
    """As `check_needs`, and refuses a row that lacks the round that the rules call for."""
    check_needs(name, rules, Needs.of_batch(rows))
    if rules.rounds and rows.first_that_needs_a_round():
        raise InvalidInputError(
            f"{name!r} has rounds, so each score must name its round with --round (in Python, round=...)"
        )


def check_opponents_rule(name: str, rules: Rules, needs: Needs, *, is_backdated: bool) -> None:
    """Refuses the scores that a stored board with head-to-head or a rating does not take."""
    if not rules.looks_at_opponents:
        return
    if rules.is_rated and not needs.matches:
        raise OpponentsRuleError(
            f"{name!r} has ratings, which only results change; enter one with `ranktop match` "
            "(in Python, submit_match or submit_ranking)"
        )
    if is_backdated:
        raise OpponentsRuleError(
            f"{name!r} has {opponents_rule(rules)}, so its results count in the order sent, and cannot be backdated"
        )
    if needs.data:
        raise OpponentsRuleError(f"{name!r} has {opponents_rule(rules)}, and so keeps no data")


def check_takes_rankings(name: str, rules: Rules) -> None:
    if rules.scoring != "openskill":
        raise InvalidInputError(
            f"{name!r} takes no rankings; `ranktop create {shlex.quote(name)} --scoring openskill` makes an empty "
            "board rate them (in Python, create(scoring='openskill'))"
        )


def check_needs(name: str, rules: Rules, needs: Needs) -> None:
    """Raises an error that says how to add the rule, if the rules lack something other than `data`."""
    create = f"`ranktop create {shlex.quote(name)}"
    if needs.matches and not rules.takes_matches:
        raise InvalidInputError(
            f"{name!r} is not a league table; {create} --matches 3,1,0` makes an empty board one "
            "(in Python, create(matches=(3, 1, 0)))"
        )
    # On a rated board, a match's round is only noted in the history.
    if needs.rounds and not (rules.rounds or rules.is_rated):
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
