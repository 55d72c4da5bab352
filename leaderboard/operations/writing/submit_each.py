"""Many single scores in order, each with its own options and result, in few round trips."""

import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from leaderboard.model import checks, times
from leaderboard.model.errors import (
    InvalidInputError,
    LeaderboardError,
    MisfitError,
    NotPermittedError,
    UnavailableError,
)
from leaderboard.model.results import Result
from leaderboard.operations.history import trimming
from leaderboard.operations.writing import submit
from leaderboard.storage.context import BoardContext
from leaderboard.transport.faults import CrossSlotError
from leaderboard.transport.queues import LARGEST_GROUP

Outcome = Result | LeaderboardError

_REQUIRED = {"player", "score"}
_CHECKED_BY_SUBMIT = _REQUIRED | {"values", "round", "data", "member", "id", "mode", "only_existing", "league"}
_OTHERS = {"at", "correction", "profile"}


class _Score(NamedTuple):
    arguments: dict[str, Any]
    """For `submit.submit`."""
    submission: submit.Submission


async def submit_each(board: BoardContext, given: Iterable[Mapping[str, Any]]) -> list[Outcome]:
    scores = [_checked(number, each) for number, each in enumerate(checks.listed(given, "scores"), 1)]
    outcomes: list[Outcome] = []
    while (done := len(outcomes)) < len(scores):
        outcomes += await _send_some(board, scores[done : done + LARGEST_GROUP])
        if isinstance(outcomes[-1], UnavailableError):
            unsent = UnavailableError(f"this was not sent, since {board.transport.label} stopped answering")
            outcomes += [unsent] * (len(scores) - len(outcomes))
    return outcomes


def _checked(number: int, given: Mapping[str, Any]) -> _Score:
    try:
        names = given.keys() if isinstance(given, Mapping) else set[str]()
        if unknown := names - _CHECKED_BY_SUBMIT - _OTHERS:
            raise InvalidInputError(f"submit has no argument {unknown.pop()!r}")
        if not names >= _REQUIRED:
            raise InvalidInputError("it must be a mapping with player and score")
        arguments = {"amount" if name == "score" else name: value for name, value in given.items()}
        submission = submit.checked(**{name: arguments[name] for name in arguments.keys() - _OTHERS})
        if given.get("at") is not None:
            # This checks only the form of the time. The board's zone and clock decide what it means.
            times.resolve(given["at"], round(time.time() * 1000), "UTC", "score")
        if given.get("profile") is not None and (fields := checks.profile(given["profile"])):
            submission["profile"] = fields
    except InvalidInputError as error:
        error.args = (f"score {number}: {error}",)
        raise
    return _Score(arguments, submission)


async def _send_some(board: BoardContext, scores: Sequence[_Score]) -> list[Outcome]:
    """The outcomes of as many of the first scores as can go in one script call."""

    def can_share(score: _Score) -> bool:
        return score.arguments.get("at") is None and not (board.transport.sharded and "profile" in score.submission)

    group = scores[:1]
    try:
        await board.transport.connect()
        await board.known_layout()
        sharing = [each.submission for each in takewhile(can_share, scores)]
        if not sharing or (length := submit.group_length(board, sharing)) == 1:
            return [await _send_alone(board, scores[0])]
        group = scores[:length]
        sent = await submit.send_group(board, sharing[:length])
    except CrossSlotError:
        board.transport.sharded = True
        return [await _send_alone(board, scores[0])]
    except NotPermittedError:
        # The user may lack only the key of one profile.
        return [await _send_alone(board, scores[0])]
    except LeaderboardError as error:
        return [error] * len(group)
    layouts = [each[0] for each in sent if isinstance(each, tuple)]
    if layouts and layouts[0].rules.history:
        await trimming.after_write(board, layouts[0], len(layouts))
    return [await _outcome(board, score, each) for score, each in zip(group, sent, strict=False)]


async def _outcome(board: BoardContext, score: _Score, sent: submit.Sent | LeaderboardError) -> Outcome:
    if isinstance(sent, MisfitError):
        # The script says only that the score does not fit the rules. `submit` finds out why.
        return await _send_alone(board, score)
    return sent if isinstance(sent, LeaderboardError) else submit.result(sent[0], score.submission["player"], sent[1])


async def _send_alone(board: BoardContext, score: _Score) -> Outcome:
    try:
        return await submit.submit(board, **score.arguments)
    except LeaderboardError as error:
        return error
