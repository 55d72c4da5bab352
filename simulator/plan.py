"""A run's settings, and the set-up of the board that it writes to."""

import math
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from leaderboard import ConflictError, Leaderboard, NotPermittedError, Server, own_profiles
from simulator import population

LEAGUES = ("bronze", "silver", "gold")
DEFAULT_SEASON = "5m"
_DEMO_HISTORY = 100_000
_PROMOTE = 5
_SINGLES_UP_TO = 2000


@dataclass(frozen=True)
class Plan:
    url: str | None = field(repr=False)
    name: str = "demo"
    players: int = 600
    rate: float = 200
    """Updates a second; 0 for as fast as possible."""
    duration: float | None = None
    updates: int | None = None
    batch: int | None = None
    workers: int = 1
    seed: int = 0
    verify: bool = False
    every: str | None = None
    history: str | int | None = None
    cohort: int | None = None
    head_start: int = 0
    """Updates that are sent at once, before `rate` applies."""
    force: bool = False

    @property
    def most_updates(self) -> int | None:
        """The most updates to send. A timed run has a limit too, so that its last batch cannot exceed the rate."""
        limits = [] if self.updates is None else [self.updates]
        if self.rate and self.duration:
            limits.append(self.head_start + math.ceil(min(self.rate * self.duration, sys.maxsize)))
        return min(*limits, sys.maxsize) if limits else None

    @property
    def batch_size(self) -> int:
        """Single writes while one worker can keep up with them, else about 200 batches a second."""
        if self.batch:
            return self.batch
        if self.rate == 0:
            return 1000
        return 1 if self.rate <= _SINGLES_UP_TO else min(1000, int(self.rate / 200))


def open_board(server: Server, name: str) -> Leaderboard:
    """The board, as a `Game` if it is one, so that its deletion stops the run."""
    return server.game(name) if server.board(name).rules().leagues else server.board(name)


def prepare(server: Server, plan: Plan) -> bool:
    """Create the game if the name is free, or check that the run may write to it. Returns True if it was created."""
    board = server.board(plan.name)
    snapshot = board.info()
    if snapshot.exists and not snapshot.rules.simulated and not plan.force:
        raise ConflictError(
            f"the simulator did not make {plan.name!r}; use another name, or --force to add made-up scores to it"
        )
    if snapshot.exists and plan.every not in (None, snapshot.rules.every):
        raise ConflictError(f"{plan.name!r} exists with other seasons; delete it, or leave out --every")
    if snapshot.exists and plan.cohort not in (None, snapshot.rules.cohort):
        has = f"with cohorts of {snapshot.rules.cohort}" if snapshot.rules.cohort else "without cohorts"
        raise ConflictError(f"{plan.name!r} exists {has}; delete it, or leave out --cohort")
    if not snapshot.exists:
        _create(board, plan)
    if board.rules().profiles == own_profiles(snapshot.owner):
        board.set_profiles(population.players(min(plan.players, population.PROFILED))[1])
    return not snapshot.exists


def _create(board: Leaderboard, plan: Plan) -> None:
    create = partial(
        board.create,
        leagues=LEAGUES,
        every=plan.every or DEFAULT_SEASON,
        keep=3,
        # In a small cohort, five up and five down would move nearly everyone.
        promote=max(1, min(_PROMOTE, plan.cohort // 6)) if plan.cohort else _PROMOTE,
        cohort=plan.cohort,
        profiles=own_profiles(plan.name),
        simulated=True,
    )
    if plan.history is None and plan.name == "demo":
        # A user who may not use streams gets the game without its history.
        with suppress(NotPermittedError):
            create(history=_DEMO_HISTORY)
            return
    create(history=None if plan.history == "none" else plan.history)
