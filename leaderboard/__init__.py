"""Leaderboards on Redis sorted sets: scores that count once, right ties, seasons, leagues and live events."""

from importlib import import_module
from typing import TYPE_CHECKING

from leaderboard.model.batches import BatchRows, MatchKind, MatchRow, Row
from leaderboard.model.checks import (
    Data,
    Length,
    PlayerId,
    ProfileChoice,
    ProfileFields,
    RoundName,
    Score,
    Values,
    WriteId,
)
from leaderboard.model.declaration import DeclaredRules
from leaderboard.model.errors import (
    BannedError,
    ClaimLostError,
    ConflictError,
    HistoryGapError,
    InvalidInputError,
    LeaderboardError,
    NewerFormatError,
    NoAttemptsLeftError,
    NotPermittedError,
    OutOfRangeError,
    OutOfStepError,
    ReusedIdError,
    ScoreTooLargeError,
    ServerRefusedError,
    TeamFullError,
    UnavailableError,
    WrongTypeError,
)
from leaderboard.model.events import Event
from leaderboard.model.merging import Points
from leaderboard.model.patterns import Patterns
from leaderboard.model.results import (
    Batch,
    Bucket,
    Call,
    Entry,
    Erasure,
    Friend,
    Match,
    Member,
    Move,
    Neighbourhood,
    Point,
    Profile,
    Ranking,
    Restored,
    Result,
    Revision,
    Submission,
)
from leaderboard.model.rules import (
    Aggregate,
    Display,
    HallRule,
    History,
    Members,
    Missing,
    Mode,
    Order,
    Rounds,
    Rules,
    Ties,
    ViewDisplay,
)
from leaderboard.model.seasons import Season
from leaderboard.model.snapshots import Health, Probe, Snapshot, StoredKey, Summary
from leaderboard.model.times import When
from leaderboard.storage.keys import own_profiles

# isort: split
# What the command shares with the library. These are not in `__all__`, and may change in any release.
from leaderboard.model import batches as batches
from leaderboard.model import checks as checks
from leaderboard.model import patterns as patterns
from leaderboard.model import scoring_rule as scoring_rule
from leaderboard.model import times as times
from leaderboard.model.errors import BatchForgottenError as BatchForgottenError
from leaderboard.model.events import EVENT_FIELDS as EVENT_FIELDS
from leaderboard.model.events import EVENT_VERSION as EVENT_VERSION
from leaderboard.model.log import LEAVE as LEAVE
from leaderboard.model.merging import order_of_points as order_of_points
from leaderboard.model.needs import Needs as Needs
from leaderboard.model.needs import check_needs as check_needs
from leaderboard.model.needs import check_opponents_rule as check_opponents_rule
from leaderboard.model.needs import check_takes_rankings as check_takes_rankings
from leaderboard.model.notation import as_text_cell as as_text_cell
from leaderboard.model.notation import decimals_in as decimals_in
from leaderboard.model.notation import from_text_cell as from_text_cell
from leaderboard.model.notation import json_number as json_number
from leaderboard.model.notation import json_numbers as json_numbers
from leaderboard.model.notation import plain_number as plain_number
from leaderboard.model.notation import printable as printable
from leaderboard.model.notation import show_duration as show_duration
from leaderboard.model.notation import show_gap as show_gap
from leaderboard.model.notation import show_score as show_score
from leaderboard.model.notation import unix_seconds as unix_seconds
from leaderboard.model.notation import without_controls as without_controls
from leaderboard.model.patterns import common_start as common_start
from leaderboard.model.records import RETRACT as RETRACT
from leaderboard.model.records import Record as Record
from leaderboard.model.results import NOTHING as NOTHING
from leaderboard.model.rule_changes import changed_rules as changed_rules
from leaderboard.model.rules import CHOICES as CHOICES
from leaderboard.model.rules import DEFAULTS as DEFAULTS
from leaderboard.model.rules import HALL as HALL
from leaderboard.model.rules import MAX_COHORT as MAX_COHORT
from leaderboard.model.rules import MAX_ROUNDS as MAX_ROUNDS
from leaderboard.model.search_words import Wanted as Wanted
from leaderboard.model.search_words import folded as folded
from leaderboard.model.seasons import is_length as is_length
from leaderboard.model.seasons import parse_length as parse_length
from leaderboard.model.seasons import time_zone as time_zone
from leaderboard.model.submission_words import describe_submissions as describe_submissions
from leaderboard.model.submission_words import is_one_match as is_one_match
from leaderboard.model.tables import MOST_WITH_RESULTS as MOST_WITH_RESULTS
from leaderboard.model.tables import RESULTS as RESULTS
from leaderboard.model.tables import own_notes as own_notes
from leaderboard.model.timeline import thinned as thinned
from leaderboard.model.values import HEAD_TO_HEAD as HEAD_TO_HEAD
from leaderboard.model.values import MATCH_TIEBREAK as MATCH_TIEBREAK
from leaderboard.model.values import MATCH_VALUES as MATCH_VALUES
from leaderboard.model.values import MAX_VALUES as MAX_VALUES
from leaderboard.model.values import PLACE_COLUMNS as PLACE_COLUMNS
from leaderboard.model.values import RESERVED as RESERVED

# The classes that talk to Redis are imported on first use, so that `scoring` and the model load without a client.
_HOMES = {
    "AsyncLeaderboard": "aio.board",
    "AsyncClaim": "aio.claim",
    "AsyncGame": "aio.game",
    "AsyncServer": "aio.server",
    "AsyncSubscription": "aio.subscription",
    "Leaderboard": "blocking.board",
    "Claim": "blocking.claim",
    "Game": "blocking.game",
    "Server": "blocking.server",
    "Subscription": "blocking.subscription",
    "Clock": "clock",
}
_imports_on_demand = False


def import_on_demand() -> None:
    """Makes the command start sooner. api/operations.py says why other programs should not call this."""
    global _imports_on_demand
    _imports_on_demand = True


if TYPE_CHECKING:
    from leaderboard.api.aio.board import AsyncLeaderboard
    from leaderboard.api.aio.claim import AsyncClaim
    from leaderboard.api.aio.game import AsyncGame
    from leaderboard.api.aio.server import AsyncServer
    from leaderboard.api.aio.subscription import AsyncSubscription
    from leaderboard.api.blocking.board import Leaderboard
    from leaderboard.api.blocking.claim import Claim
    from leaderboard.api.blocking.game import Game
    from leaderboard.api.blocking.server import Server
    from leaderboard.api.blocking.subscription import Subscription
    from leaderboard.api.clock import Clock
else:
    # Hidden from type checkers, which would otherwise accept any misspelt name.
    def __getattr__(name: str) -> type:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if not _imports_on_demand:
            import_module("leaderboard.api.operations").import_all()
        globals()[name] = getattr(import_module(f"leaderboard.api.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})


__all__ = [
    "Aggregate",
    "AsyncClaim",
    "AsyncGame",
    "AsyncLeaderboard",
    "AsyncServer",
    "AsyncSubscription",
    "BannedError",
    "Batch",
    "BatchRows",
    "Bucket",
    "Call",
    "Claim",
    "ClaimLostError",
    "Clock",
    "ConflictError",
    "Data",
    "DeclaredRules",
    "Display",
    "Entry",
    "Erasure",
    "Event",
    "Friend",
    "Game",
    "HallRule",
    "Health",
    "History",
    "HistoryGapError",
    "InvalidInputError",
    "Leaderboard",
    "LeaderboardError",
    "Length",
    "Match",
    "MatchKind",
    "MatchRow",
    "Member",
    "Members",
    "Missing",
    "Mode",
    "Move",
    "Neighbourhood",
    "NewerFormatError",
    "NoAttemptsLeftError",
    "NotPermittedError",
    "Order",
    "OutOfRangeError",
    "OutOfStepError",
    "Patterns",
    "PlayerId",
    "Point",
    "Points",
    "Probe",
    "Profile",
    "ProfileChoice",
    "ProfileFields",
    "Ranking",
    "Restored",
    "Result",
    "ReusedIdError",
    "Revision",
    "RoundName",
    "Rounds",
    "Row",
    "Rules",
    "Score",
    "ScoreTooLargeError",
    "Season",
    "Server",
    "ServerRefusedError",
    "Snapshot",
    "StoredKey",
    "Submission",
    "Subscription",
    "Summary",
    "TeamFullError",
    "Ties",
    "UnavailableError",
    "Values",
    "ViewDisplay",
    "When",
    "WriteId",
    "WrongTypeError",
    "own_profiles",
]
