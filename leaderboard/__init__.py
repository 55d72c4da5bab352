"""Leaderboards on Redis sorted sets: scores that count once, right ties, seasons, leagues and live events."""

from leaderboard.clients import AsyncGame, AsyncLeaderboard, AsyncServer, Game, Leaderboard, Server
from leaderboard.errors import (
    BannedError,
    ConflictError,
    InvalidInputError,
    LeaderboardError,
    NewerFormatError,
    NotPermittedError,
    OutOfStepError,
    ScoreTooLargeError,
    ServerRefusedError,
    UnavailableError,
    WrongTypeError,
)
from leaderboard.events import AsyncSubscription, Event, Subscription
from leaderboard.keys import own_profiles
from leaderboard.rules import Rules
from leaderboard.season import Season
from leaderboard.values import Batch, Entry, Friend, Match, Result, Snapshot, Summary

__all__ = [
    "AsyncGame",
    "AsyncLeaderboard",
    "AsyncServer",
    "AsyncSubscription",
    "BannedError",
    "Batch",
    "ConflictError",
    "Entry",
    "Event",
    "Friend",
    "Game",
    "InvalidInputError",
    "Leaderboard",
    "LeaderboardError",
    "Match",
    "NewerFormatError",
    "NotPermittedError",
    "OutOfStepError",
    "Result",
    "Rules",
    "ScoreTooLargeError",
    "Season",
    "Server",
    "ServerRefusedError",
    "Snapshot",
    "Subscription",
    "Summary",
    "UnavailableError",
    "WrongTypeError",
    "own_profiles",
]
