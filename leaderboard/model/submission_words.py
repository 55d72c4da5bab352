"""Submissions in words, for whoever is about to take them back."""

from collections.abc import Sequence

from leaderboard.model import times
from leaderboard.model.log import LEAVE
from leaderboard.model.notation import show_score
from leaderboard.model.records import RETRACT
from leaderboard.model.results import Submission
from leaderboard.model.rules import Rules


def is_one_match(submissions: Sequence[Submission]) -> bool:
    return len(submissions) == 2 and submissions[0].opponent == submissions[1].player and not submissions[0].member


def describe_submissions(submissions: Sequence[Submission], rules: Rules) -> str:
    """`submissions` are newest first. The text gives away nothing that a freeze holds."""
    first, when = submissions[-1], times.show(submissions[-1].received, rules.tz)
    held, in_round = "held " * first.held, f" in round {first.round!r}" * bool(first.round)
    if len(submissions) == 1 and first.mode == RETRACT:
        return f"the {held}removal of the score of {first.player!r}{in_round}, from {when}"
    if len(submissions) <= 2 and first.mode == LEAVE:
        target = f" to {first.opponent!r}" * bool(first.opponent)
        return f"the transfer of {first.member or 'an erased member'!r} from {first.player!r}{target}, sent at {when}"
    in_round += f" by {first.member!r}" * bool(first.member)
    if len(submissions) <= 2 and first.at != first.received:
        in_round += f", dated {times.show(first.at, rules.tz)}"
    if is_one_match(submissions):
        result = "v" if held else f"{show_score(first.values['for'])}-{show_score(first.values['against'])}"
        return f"the {held}match {first.player} {result} {first.opponent}{in_round}, sent at {when}"
    if rules.is_rated and not all(each.opponent for each in submissions):
        return f"the results of {len({each.player for each in submissions}):,} players, sent at {when}"
    if len(submissions) == 1:
        score = "a held score" if first.amount is None else show_score(first.amount, rules.display)
        return f"{score} for {first.player!r}{in_round}, sent at {when}"
    are_matches = all(each.opponent for each in submissions)
    rows = f"{len(submissions) // 2:,} matches" if are_matches else f"{len(submissions):,} scores"
    players = len({each.player for each in submissions})
    return f"{rows} of {players:,} player{'s' * (players > 1)}, sent at {when}"
