"""Everything that the library raises, and the sentence for each refusal of a script."""

import re


class LeaderboardError(Exception):
    """The base of every error of this library."""


class InvalidInputError(LeaderboardError, ValueError):
    """An argument is unusable. Nothing was changed."""


class ScoreTooLargeError(InvalidInputError):
    """A score or a sum is not finite, or lies beyond 2^53."""


class BannedError(LeaderboardError):
    """The player is banned from the board."""


class WrongTypeError(LeaderboardError):
    """The key holds something other than a sorted set."""


class ConflictError(LeaderboardError):
    """The call does not fit the board's rules or what it holds."""


class OutOfStepError(LeaderboardError):
    """Another program changed a board whose tie rule needs an index."""


class NewerFormatError(LeaderboardError):
    """The board was stored by a later release."""


class NotPermittedError(LeaderboardError):
    """The password is wrong, or the user's ACL forbids the call."""


class ServerRefusedError(LeaderboardError):
    """The server declined, as when it is full or a replica. Nothing was changed."""


class UnavailableError(LeaderboardError):
    """The server did not answer in time. If `uncertain`, a write may or may not have counted."""

    uncertain = False


class StaleLayoutError(LeaderboardError):
    """The rules or the season changed since the client looked. Never reaches the caller."""


class RebuildingError(OutOfStepError):
    """The tie index is being rebuilt, and that took longer than the call could wait."""


_REFUSALS: dict[str, tuple[type[LeaderboardError], str]] = {
    "STALE": (StaleLayoutError, "the rules or the season of {board} keep changing"),
    "REBUILDING": (RebuildingError, "the tie index of {board} is being rebuilt; try again shortly"),
    "OUT_OF_STEP": (
        OutOfStepError,
        "the tie index of {board} is out of step with its scores, as after another program's write; "
        "`ranktop create` or create() rebuilds it",
    ),
    "TOO_LARGE": (ScoreTooLargeError, "a score on {board} would pass 2^53, beyond which numbers are not exact"),
    "BANNED": (BannedError, "the player is banned from {board}"),
    "MAY_NOT": (NotPermittedError, "this Redis user may not {detail}, which a write to {board} needs"),
    "PAST_SEASON": (ConflictError, "only the current season of {board} takes scores"),
    "NO_LEAGUE": (InvalidInputError, "{board} has no league of that name"),
    "HALL": (ConflictError, "{board} follows from the leagues; write to the game or to one of its leagues"),
    "WHOLE_GAME": (ConflictError, "this applies to a whole game; name the game instead of {board}"),
    "NOT_A_GAME": (ConflictError, "{board} is not a game; create it with leagues first"),
    "OTHER_BATCH": (InvalidInputError, "that id was used on {board} for a batch of another length"),
    "HOLDS_SCORES": (ConflictError, "{board} holds scores, so its {detail} cannot change; delete it or use a new name"),
    "OVER_CAP": (ConflictError, "{board} holds more players than that cap; remove some first"),
    "KEY_TAKEN": (ConflictError, "a key that {board} would need is in use by something else"),
    "MERGE_INTO_GAME": (ConflictError, "{board} belongs to a game; merge into a plain board"),
    "WOULD_REPLACE": (
        ConflictError,
        "{board} holds scores; to overwrite them, pass --replace (in Python, replace=True)",
    ),
    "STAGING_LOST": (ServerRefusedError, "the server lost part of the merge; {board} is unchanged"),
}


def explain(message: str, board: str) -> LeaderboardError:
    """Turn the server's error text into the error that a caller should see."""
    if found := re.search(r"RANKTOP (\w+) ?(?!script:)(\w*)", message):
        kind, sentence = _REFUSALS[found[1]]
        return kind(sentence.format(board=repr(board), detail=found[2]))
    if "WRONGTYPE" in message:
        return WrongTypeError(f"{board!r}, or a key that belongs to it, holds another type of value")
    message = re.sub(r" script: \w+, on @user_script.*", "", message)
    if re.search(r"permission|can't (run|access|publish)|ACL failure", message):
        return NotPermittedError(f"this Redis user lacks a permission (docs/servers.md lists them): {message}")
    if "maxmemory" in message:
        return ServerRefusedError("the server is out of memory and takes no new scores")
    if re.search(r"read.?only (replica|slave)", message):
        return ServerRefusedError("the server is a read-only replica; write to its primary")
    if re.search(r"unknown command .eval", message, re.IGNORECASE) or "near '#'" in message:
        return ServerRefusedError("the server cannot run ranktop's scripts; it must be Redis 7.0 or newer, or Valkey")
    return ServerRefusedError(f"the server refused: {message}")
