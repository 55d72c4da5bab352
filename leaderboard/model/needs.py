"""What scores ask of a board's rules, beyond a player and a number."""

import shlex
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.errors import InvalidInputError, OpponentsRuleError, OutOfRangeError
from leaderboard.model.notation import show_score
from leaderboard.model.rule_checks import opponents_rule
from leaderboard.model.rules import Rules


class Needs(NamedTuple):
    values: Collection[str] = ()
    rounds: bool = False
    data: bool = False
    matches: bool = False
    players: Sequence[str] = ()
    scores: Sequence[float] = ()
    """The scores that `min_score` and `max_score` apply to, one for each of `players`."""
    members: int = 0
    """How many of the scores name a member."""

    @classmethod
    def of_score(cls, score: Mapping[str, Any]) -> "Needs":
        details = score.get("details", {})
        sent = [score["player"]], [score["amount"]], "member" in details
        return cls(details.get("values", ()), "round" in details, "data" in details, False, *sent)

    @classmethod
    def of_batch(cls, rows: Columns) -> "Needs":
        details, players, scores = rows.details, rows.players, rows.scores
        if rows.modes:
            # A revision's rows are differences between scores that have been checked.
            players, scores = [], []
        elif None in (rounds := details.get("rounds", ())):
            players, scores = list(compress(players, rounds)), list(compress(scores, rounds))
        members = len(named := details.get("member", ())) - named.count(None)
        return cls(rows.value_names, "rounds" in details, "data" in details, rows.are_matches, players, scores, members)


def check_rows(name: str, rules: Rules, rows: Columns) -> None:
    """As `check_needs`. On a board with rounds, it also refuses a row that has no round."""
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
    """Refuses scores that need a rule which the board lacks, and says how to add it. A write turns `data` on itself.

    It also refuses a score that is out of range, or that lacks its member.
    """
    create = f"ranktop create {shlex.quote(name)}"
    if needs.matches and not rules.takes_matches:
        raise InvalidInputError(
            f"{name!r} is not a league table; `{create} --matches 3,1,0` makes an empty board one "
            "(in Python, create(matches=(3, 1, 0)))"
        )
    # On a rated board, a match's round is only noted in the history.
    if needs.rounds and not (rules.rounds or rules.is_rated):
        raise InvalidInputError(
            f"{name!r} has no rounds; `{create} --rounds all --mode set` gives an empty board some "
            "(in Python, create(rounds='all', mode='set'))"
        )
    if unknown := sorted(set(needs.values) - set(rules.values)):
        known = f"its values are {', '.join(rules.values)}" if rules.values else "it has none"
        raise InvalidInputError(
            f"{name!r} has no value {unknown[0]!r}; {known}. To add one, list it in the rule tiebreak or show, with "
            f"`{create}` or create()"
        )
    if needs.members and not rules.members:
        raise InvalidInputError(
            f"{name!r} has no members; `{create} --members all` makes an empty board one of teams "
            "(in Python, create(members='all'))"
        )
    if rules.members and needs.members < len(needs.scores):
        raise InvalidInputError(
            f"{name!r} ranks teams, so each score must name its member, as `ranktop submit --member` does "
            "(in Python, member=...)"
        )
    if rules.members and (needs.values or needs.data):
        raise InvalidInputError(f"{name!r} ranks teams, and keeps nothing but a score for each member")
    # On a board with rounds, a score without one only carries the player's own values.
    if rules.has_limits and (needs.rounds or not rules.rounds):
        check_range(name, rules, needs)


def check_range(name: str, rules: Rules, needs: Needs) -> None:
    show = partial(show_score, display="time" if rules.display == "time" else "number")
    for player, score in zip(needs.players, needs.scores, strict=True):
        if rules.min_score is not None and score < rules.min_score:
            limit = f"below {show(rules.min_score)}"
        elif rules.max_score is not None and score > rules.max_score:
            limit = f"above {show(rules.max_score)}"
        else:
            continue
        raise OutOfRangeError(f"{name!r} takes no score {limit}, and that of {player!r} is {show(score)}")
