"""Everything that the library raises."""

from collections.abc import Mapping
from types import MappingProxyType

from leaderboard.model.results import Result


class LeaderboardError(Exception):
    """The base of every error of this library."""

    results: Mapping[str, Result] = MappingProxyType({})
    """From `submit_to`, the results of the boards that did take the score."""
    failures: Mapping[str, "LeaderboardError"] = MappingProxyType({})
    """From `submit_to`, the error of each board that did not take the score."""


class InvalidInputError(LeaderboardError, ValueError):
    """An argument is unusable. Nothing was changed."""


class ScoreTooLargeError(InvalidInputError):
    """A score or a sum is not finite, or lies beyond 2^53."""


class OutOfRangeError(InvalidInputError):
    """A score is below the board's `min_score`, or above its `max_score`."""


class ReusedIdError(InvalidInputError):
    """The `id` has come before, with another score, other values or another round."""


class MisfitError(InvalidInputError):
    """The script has found that a score does not fit the board's rules. The client works out why."""


class OpponentsRuleError(InvalidInputError):
    """A board with head-to-head or a rating cannot take such a score."""


class BannedError(LeaderboardError):
    """The player is banned from the board."""


class WrongTypeError(LeaderboardError):
    """The key holds something other than a sorted set."""


class ConflictError(LeaderboardError):
    """The call does not fit the board's rules or what it holds."""


class RoundTakenError(ConflictError):
    """A score or a match would replace another pairing's match in its round."""


class NoAttemptsLeftError(ConflictError):
    """The player has used all the `attempts` of this season."""


class TeamFullError(ConflictError):
    """The team has 1,000 members, and so takes no other."""


class ClaimLostError(ConflictError):
    """A claim on a season could not be renewed in time, and another worker has taken that season."""


class HistoryGapError(ConflictError):
    """Submissions after a cursor may be gone, as after a trim, a reset or an expiry."""

    resume = ""
    """The cursor to pass as `after` to continue past the gap."""


class OutOfStepError(LeaderboardError):
    """Another program changed a board whose tie rule needs an index. `repair()` rebuilds the index."""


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
    """The rules or the season changed since the client looked. The call is repeated at once."""


class ClonedWriterError(StaleLayoutError):
    """A copy of this process has used the writer's id. The call is repeated at once, under a new id."""


class RebuildingError(LeaderboardError):
    """Another client is rebuilding the board. The call waits for as long as that client is at work."""


class SettlingError(RebuildingError):
    """The script applied some of the last season's many promotions instead of the write, which is repeated at once."""


class RulesChangedError(ConflictError):
    """Another client changed the rules during work of several steps."""


class LockLostError(ConflictError):
    """Long work stalled until its lock on the board expired, and the waiting writers went on."""


class ReplayOutdatedError(ConflictError):
    """A player's history changed while it was being replayed. The replay is done again."""


class BatchForgottenError(ConflictError):
    """The board no longer knows how far a batch had come, so going on could count rows twice."""
