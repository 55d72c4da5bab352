"""The error, and its sentence, for each code with which a script refuses."""

import shlex

from leaderboard.model import errors
from leaderboard.model.errors import ConflictError, InvalidInputError, LeaderboardError
from leaderboard.model.rules import MAX_ROUNDS

REFUSALS: dict[str, tuple[type[LeaderboardError], str]] = {
    "STALE": (errors.StaleLayoutError, "the rules or the season of {board} keep changing"),
    "CLONED": (errors.ClonedWriterError, "another process keeps writing to {board} under this one's id"),
    "REBUILDING": (errors.RebuildingError, "{board} is being rebuilt"),
    "SETTLING": (errors.SettlingError, "the promotions of {board} are being settled"),
    "LOCK_LOST": (errors.LockLostError, "the work on {board} was held up for too long, and given up; it is unchanged"),
    "RULES_CHANGED": (errors.RulesChangedError, "another client changed the rules of {board} meanwhile; try again"),
    "WRITTEN_MEANWHILE": (
        ConflictError,
        "another program has written to {board}, so its tie index is out of step; its rules are unchanged",
    ),
    "OUT_OF_STEP": (
        errors.OutOfStepError,
        "the tie index of {board} is out of step with its scores, as after another program's write; "
        "`ranktop repair {argument}` rebuilds it (in Python, repair(), or create() on this connection)",
    ),
    "TOO_LARGE": (errors.ScoreTooLargeError, "a score on {board} would pass 2^53, beyond which numbers are not exact"),
    "BANNED": (errors.BannedError, "the player is banned from {board}"),
    "MAY_NOT": (errors.NotPermittedError, "this Redis user may not run {detail}, which a write to {board} needs"),
    "PAST_SEASON": (
        ConflictError,
        "only the current season of {board} takes scores, unless they are backdated to a kept one",
    ),
    "SEASON_ENDED": (ConflictError, "the season of {board} ended before its new standings were ready; it is unchanged"),
    "FINISHED": (
        ConflictError,
        "{board} holds a finished table, and takes no scores; correct the results and import them again, "
        "or delete the board",
    ),
    "NO_LEAGUE": (InvalidInputError, "{board} has no league of that name"),
    "HALL": (ConflictError, "{board} follows from the leagues; write to the game or to one of its leagues"),
    "COHORT": (ConflictError, "{board} is a cohort, which can only be read; write to its game or its league"),
    "CLAIM_LOST": (errors.ClaimLostError, "the claim has lapsed, and another worker has taken that season of {board}"),
    "HELD": (ConflictError, "the freeze of {board} holds scores of one of those players; reveal them first"),
    "FROZEN": (ConflictError, "{board} is frozen, and this depends on scores that may be held; reveal it first"),
    "PASSED": (InvalidInputError, "that time has passed, by the server's clock; reset empties {board} now"),
    "WHOLE_GAME": (ConflictError, "this applies to a whole game; name the game instead of {board}"),
    "NEEDS_GAME": (ConflictError, "{board} is not a game; create it with leagues first"),
    "NEEDS_COHORTS": (ConflictError, "{board} is not played in cohorts; a new game gets them from the rule cohort"),
    "NEEDS_TEAMS": (ConflictError, "{board} has no members; an empty board gets them from the rule members"),
    "NEEDS_SEASONS": (InvalidInputError, "{board} has no seasons, or has not been created"),
    "NEEDS_BOARD": (ConflictError, "{board} belongs to a game; merge into a plain board"),
    "NEEDS_INDEXED": (ConflictError, "another client changed the tie rule of {board} while its index was being built"),
    "NEEDS_DISTINCT_KEYS": (errors.RulesChangedError, "another client changed the rules of {board} meanwhile"),
    "NEEDS_STAMPS": (errors.RulesChangedError, "another client changed the tie rule of {board} meanwhile"),
    "NEEDS_HEAD_TO_HEAD": (errors.RulesChangedError, "another client changed the rules of {board} meanwhile"),
    "NEEDS_RECORDS": (errors.MisfitError, "{board} keeps nothing but scores"),
    "NEEDS_HISTORY": (
        ConflictError,
        "{board} keeps no history; `ranktop create {argument} --history all` turns it on from now "
        "(in Python, create(history='all'))",
    ),
    "NEEDS_FREEZE": (errors.RulesChangedError, "another client ended the freeze of {board} meanwhile"),
    "ENDED": (
        ConflictError,
        "{board} has ended, and takes only scores that are dated before its end, with --at (in Python, at=...); "
        "`ranktop create {argument} --ends TIME` moves the end",
    ),
    "FUTURE": (InvalidInputError, "that time is in the future for {board}, by the server's clock"),
    "REPLAY_OUTDATED": (errors.ReplayOutdatedError, "the history of {board} changed while it was being replayed"),
    "DISAGREES": (
        ConflictError,
        "the history of {board} does not add up to the player's score, as after another program's write, so that "
        "score cannot be worked out anew; correct it with `ranktop submit --mode set`",
    ),
    "BEFORE_BASE": (
        ConflictError,
        "the history of {detail} on {board} begins after that time, as after a trim, a removal, a reset, a "
        "replacement or a merge of two accounts, so nothing before then can change",
    ),
    "OVERLAPS": (
        ConflictError,
        "the rolling windows of {board} overlap, so this cannot be done to one of them; undo or ban reaches them all",
    ),
    "MISFIT": (errors.MisfitError, "the score does not fit the rules of {board}"),
    "NO_ROUND": (
        InvalidInputError,
        "{board} has rounds, so each score must name its round with --round (in Python, round=...)",
    ),
    "TOO_MANY_ROUNDS": (InvalidInputError, f"{{board}} would have more rounds than the limit of {MAX_ROUNDS:,}"),
    "OTHER_SCORE": (
        errors.ReusedIdError,
        "that id was used on {board} for another score, other values or another round; give each score its own id",
    ),
    "CLAIM_DONE": (
        ConflictError,
        "season {detail} of {board} has been claimed, so its results may have been paid; to change them anyway, pass "
        "--correction (in Python, correction=True; over HTTP, the field correction)",
    ),
    "OTHER_BATCH": (InvalidInputError, "that id was used on {board} for a batch of another length, or of other rows"),
    "BATCH_FORGOTTEN": (
        errors.BatchForgottenError,
        "{board} has forgotten the batch's id, as after a reset or forget_batch",
    ),
    "HOLDS_SCORES": (ConflictError, "{board} holds scores, so its {detail} cannot change; delete it or use a new name"),
    "HOLDS_VALUES": (
        ConflictError,
        "{board} holds scores, so none of its values can go; to keep one from breaking ties, move it to show",
    ),
    "OVER_CAP": (ConflictError, "{board} holds more players than that cap; remove some first"),
    "KEY_TAKEN": (ConflictError, "a key that {board} would need is in use by something else"),
    "WOULD_REPLACE": (
        ConflictError,
        "{board} holds scores; to overwrite them, pass --replace (in Python, replace=True)",
    ),
    "STAGING_LOST": (errors.ServerRefusedError, "the server lost part of the new standings; {board} is unchanged"),
}


def refusal(code: str, board: str, detail: str = "") -> LeaderboardError:
    kind, sentence = REFUSALS[code]
    return kind(sentence.format(board=repr(board), argument=shlex.quote(board), detail=detail))


def parse(reply: str, board: str) -> LeaderboardError:
    """The error for a reply such as `RANKTOP HOLDS_SCORES every`. Redis may have added more after that."""
    _, code, detail, *_ = (*reply.split(), "")
    return refusal(code, board, detail)
