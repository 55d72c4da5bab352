"""What a frame shows beyond its snapshot. These details are read at a slower pace, and never delay a frame."""

import asyncio
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from dashboard.live.distribution import Distribution, read_distribution
from dashboard.live.frame import View, picked_entry
from dashboard.live.names import Names
from dashboard.live.race import RUNNERS, Race, RaceRecorder
from leaderboard import (
    AsyncLeaderboard,
    ConflictError,
    LeaderboardError,
    NotPermittedError,
    Snapshot,
    Submission,
    checks,
)

if TYPE_CHECKING:
    from dashboard.live.latest_results import Latest

MOST_SUBMISSIONS, MOST_MEMBERS = 5, 100
_PAUSE_FOR_A_READ = 20
"""The pause after a read of the latest results, as a multiple of the time that the read took."""
_QUIET_LIST_SECONDS = 3
"""The results of a quiet board are read again this often, since a player's name may have changed."""


class Details:
    def __init__(self, board: AsyncLeaderboard, names: Names, recorder: RaceRecorder) -> None:
        self._board, self._names, self.recorder = board, names, recorder
        self.race: Race | None = None
        self.distribution: Distribution | None = None
        self.latest: Latest | None = None
        self._latest_as_of: object = None
        self._latest_due = 0.0
        self.profile: dict[str, tuple[tuple[str, str], ...]] = {}
        """The picked player's fields other than the username and avatar, by that player's id."""
        self.submissions: dict[str, tuple[Submission, ...]] = {}
        """The picked player's latest submissions, by that player's id."""
        self._submissions_as_of: object = None
        self.members: dict[str, dict[str, object]] = {}
        """The notes that list the picked team's members, by that team's id."""

    async def read(self, view: View, snapshot: Snapshot, now: float) -> None:
        """`snapshot` is the newest of the board on screen. A part that cannot be read keeps its last value."""
        are_names_stale = self._names.is_stale(now)
        reads = [self._names.refresh(now)] if are_names_stale else []
        # An application's own hashes may hold secrets, so other fields are read only from ranktop's.
        if view.player is None or snapshot.rules.has_application_profiles:
            self.profile = {}
        elif are_names_stale or view.player not in self.profile:
            reads.append(self._read_profile(view.player))
        if view.player is None or not snapshot.rules.history:
            self.submissions, self._submissions_as_of = {}, None
        else:
            reads.append(self._read_submissions(view.player, snapshot))
        if view.player is None or not snapshot.rules.members:
            self.members = {}
        else:
            reads.append(self._read_members(view.player, snapshot))
        if view.chart == "distribution":
            reads.append(self._read_distribution(view.bars, snapshot.rules.display))
        else:
            self.distribution = None
        if view.chart == "race":
            reads.append(self._read_race(view.player))
        else:
            self.race = None
        if view.chart == "results":
            reads.append(self._read_latest(view.player, snapshot))
        else:
            self.latest = None
        for error in await asyncio.gather(*reads, return_exceptions=True):
            # The watcher reports what is wrong with the board or the connection.
            if error and not isinstance(error, LeaderboardError):
                raise error

    async def _read_profile(self, player: str) -> None:
        fields = {}
        with suppress(NotPermittedError):
            fields = dict(await self._board.profile(player))
        self.profile = {
            player: tuple(sorted(pair for pair in fields.items() if pair[0] not in checks.PUBLIC_PROFILE_FIELDS))
        }

    async def _read_submissions(self, player: str, snapshot: Snapshot) -> None:
        state = player, snapshot.season, snapshot.updates, snapshot.players_waiting, picked_entry(snapshot, player)
        if state != self._submissions_as_of:
            with suppress(ConflictError, NotPermittedError):
                self.submissions = {player: tuple(await self._board.history(player, MOST_SUBMISSIONS))}
            self._submissions_as_of = state

    async def _read_members(self, team: str, snapshot: Snapshot) -> None:
        found = await self._board.members(team)
        listed, names = found[:MOST_MEMBERS], self._names
        await names.load(snapshot, [each.player for each in listed])
        rows = [{"name": names.name(each.player), "score": each.score, "counts": each.counts} for each in listed]
        self.members = {team: {"members": rows, "more": len(found) - len(listed)}}

    async def _read_distribution(self, bars: int, display: str) -> None:
        self.distribution = await read_distribution(self._board, bars, display)

    async def _read_latest(self, player: str | None, snapshot: Snapshot) -> None:
        from dashboard.live.latest_results import Latest, read_latest

        began = time.monotonic()
        state = snapshot.season, snapshot.rules, snapshot.updates, snapshot.size, began // _QUIET_LIST_SECONDS
        is_same_list = self.latest and (self.latest.player, self.latest.freeze_at) == (player, snapshot.rules.freeze_at)
        if is_same_list and (state == self._latest_as_of or began < self._latest_due):
            return
        try:
            latest = await read_latest(self._board, snapshot, player, self._names)
        except (ConflictError, NotPermittedError):
            latest = Latest(player)
        self.latest = latest._replace(freeze_at=snapshot.rules.freeze_at)
        self._latest_as_of, self._latest_due = state, began + _PAUSE_FOR_A_READ * (time.monotonic() - began)

    async def _read_race(self, player: str | None) -> None:
        top = await self._board.snapshot(1, RUNNERS, player, 0)
        await self._names.load(top, [entry.player for entry in (*top.rows, *top.around)])
        self.race = await self.recorder.read(self._board, top, player, self._names.name)
