"""Functions for the total stage, where a player's total depends only on their own results."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice

from leaderboard.model.errors import InvalidInputError
from leaderboard.model.records import OWN
from leaderboard.model.rules import Rules
from leaderboard.scoring.arithmetic import mean
from leaderboard.scoring.boards import records_of
from leaderboard.scoring.formats.parts import Results, Total, TotalStage, is_match
from leaderboard.scoring.rows import as_scores

_BARE = Total(0)[1:]


def by_rules(results: Results, rules: Rules) -> dict[str, Total]:
    """What a board with these rules would make of the results."""
    if is_match(results):
        raise InvalidInputError("matches need the rule matches, such as (3, 1, 0), or a rating")
    if not results:
        return {}
    players, amounts, values, rounds, _, _, members = zip(*results, strict=True)
    details: list[dict[str, object]] = []
    if rules.rounds:
        if any(amount for amount, name in zip(amounts, rounds, strict=True) if name is None):
            raise InvalidInputError("the rules have rounds, so each result must name its round")
        details = list(map({name: {"round": name or OWN} for name in set(rounds)}.__getitem__, rounds))
    elif rules.members:
        if None in members:
            raise InvalidInputError("the rules have members, so each result must name its member")
        details = [{"member": member} for member in members]
    if any(values) and (names := set(rules.values).intersection(set().union(*filter(None, values)))):
        details = [
            {**each, "values": {name: own[name] for name in names if name in own}} if own else each
            for each, own in zip(details or [{}] * len(values), values, strict=True)
        ]
    if not (details or rules.attempts) and rules.ties != "first" and len(set(players)) == len(players):
        # As in a single race. There is nothing to add up, and this takes a fifth of the time.
        return {player: tuple.__new__(Total, (amount, *_BARE)) for player, amount in zip(players, amounts, strict=True)}
    # A file's whole numbers come as floats, which are slower to add exactly.
    whole = [int(amount) if amount % 1 == 0 else amount for amount in amounts]
    records, arrivals = records_of(players, as_scores(whole, details, (), rules.mode), rules)
    # Where the lowest total wins, players with more counted rounds rank first, so nobody wins by missing a round.
    is_tiered = rules.order == "asc"
    return {
        player: Total(
            score,
            values,
            rounds,
            tuple(islice(rounds, counted, None)) if counted < len(rounds) else (),
            counted * is_tiered,
            arrivals.get(player, 0),
        )
        for player, (score, values, _, counted, rounds, _) in records.items()
    }


def of_scores(function: Callable[[Sequence[float]], float]) -> TotalStage:
    """A total stage from a function of one player's scores: their counted rounds or, without rounds, their rows."""

    def total(results: Results, rules: Rules) -> dict[str, Total]:
        rows: defaultdict[str, list[float]] = defaultdict(list)
        for result in () if rules.rounds else results:
            rows[result.player].append(result.score)
        found = {}
        for player, (_, values, rounds, dropped, _, reached, _) in by_rules(results, rules).items():
            if scores := [*rounds.values()][: len(rounds) - len(dropped)] or rows[player]:
                found[player] = Total(function(scores), values, rounds, dropped, 0, reached)
        return found

    return total


average = of_scores(mean)
