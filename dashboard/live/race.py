"""The leaders' scores over time: from the history where there is one, and otherwise as they have been seen."""

import math
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import accumulate
from typing import NamedTuple

from dashboard.live.gaps import adds_up, incomparable
from leaderboard import AsyncLeaderboard, ConflictError, Entry, NotPermittedError, Season, Snapshot, thinned

RUNNERS = 10
_FOLLOWED_ROWS, _MOST_FOLLOWED = 25, 200
"""More players are recorded than are drawn, so that one who climbs into the chart brings a past."""
_POINTS, _MOST_LOGGED = 200, 5000
_SAMPLE_SECONDS = 0.15
_REREAD_PAUSE, _NEWCOMER_PAUSE = 40, 20
"""The pauses after reading everyone's history and a newcomer's, as multiples of the time that the read took."""

Points = Sequence[tuple[int, float]]
"""Each score, with the time from which it held, in Unix milliseconds."""


class Trace(NamedTuple):
    player: str
    name: str
    rank: int
    score: float
    points: Points
    is_guest: bool = False


class Race(NamedTuple):
    traces: tuple[Trace, ...]
    start: int
    end: int
    from_history: bool = False
    rounds: tuple[str, ...] = ()
    """In a race by rounds, each point is a round's number, from 1, and the total after that round."""
    freeze_at: datetime | None = None
    """The board's `freeze_at` when the race was read. If it has changed since, some points may now be hidden."""


class RaceRecorder:
    def __init__(self) -> None:
        self._season: Season | None = None
        self._seen: dict[str, list[tuple[int, float]]] = {}
        self._logged: dict[str, tuple[int, Points]] = {}
        """When each player's history was read, and what it had."""
        self._sampled_at = self._reread_at = self._newcomers_at = 0.0
        self._logged_updates: int | None = None

    def observe(self, snapshot: Snapshot, player: str | None) -> None:
        if snapshot.season != self._season or not snapshot.size:
            self._season, self._seen, self._logged = snapshot.season, {}, {}
        if 0 <= snapshot.now - self._sampled_at < _SAMPLE_SECONDS:
            return
        self._sampled_at, now = snapshot.now, round(snapshot.now * 1000)
        for entry in _with_pick(snapshot, player, _FOLLOWED_ROWS):
            points = self._seen[entry.player] = self._seen.pop(entry.player, [])
            if not points or points[-1][1] != entry.score:
                points.append((now, entry.score))
            if len(points) > 3 * _POINTS:
                points[:] = _thinned(points)
        while len(self._seen) > _MOST_FOLLOWED:
            del self._seen[next(iter(self._seen))]

    async def read(
        self, board: AsyncLeaderboard, snapshot: Snapshot, player: str | None, name: Callable[[str], str]
    ) -> Race:
        """`snapshot` has the top of the board."""
        self.observe(snapshot, player)
        entries, now = _with_pick(snapshot, player, RUNNERS), round(snapshot.now * 1000)
        freeze_at = snapshot.rules.freeze_at
        if entries and (apart := incomparable(entries, entries[0], snapshot.rules) - {player}):
            entries = [entry for entry in entries if entry.player not in apart]
        if len(snapshot.rounds) > 1 and _every_round_adds(snapshot, entries):
            return _by_round(entries, snapshot.rounds, name)._replace(freeze_at=freeze_at)
        if snapshot.rules.history:
            await self._read_history(board, snapshot, [entry.player for entry in entries])
        hidden_from = freeze_at.timestamp() * 1000 if freeze_at else math.inf
        traces = tuple(
            Trace(e.player, name(e.player), e.rank, e.score, self._points(e, now, hidden_from), not e.place)
            for e in entries
        )
        start = min((trace.points[0][0] for trace in traces), default=now)
        latest = max((trace.points[-1][0] for trace in traces), default=now)
        from_history = bool(snapshot.rules.history) and any(points for _, points in self._logged.values())
        # A race that was run long ago should still fill the chart.
        end = min(now, latest + (latest - start) // 20) if from_history and latest - start > 1000 else now
        return Race(traces, start, max(end, latest, start + 1000), from_history, freeze_at=freeze_at)

    def _points(self, entry: Entry, now: int, hidden_from: float) -> Points:
        read_at, logged = self._logged.get(entry.player, (0, ()))
        points = [*logged, *(point for point in self._seen.get(entry.player, ()) if not logged or point[0] > read_at)]
        points = [point for point in points if point[0] < hidden_from - 1]  # Their times are rounded.
        return points if points and points[-1][1] == entry.score else [*points, (now, entry.score)]

    async def _read_history(self, board: AsyncLeaderboard, snapshot: Snapshot, players: list[str]) -> None:
        """The whole history is read again now and then, since an undo or a backdated score changes the past."""
        began = time.monotonic()
        is_whole = began >= self._reread_at and snapshot.updates != self._logged_updates
        wanted = [each for each in players if is_whole or (each not in self._logged and began >= self._newcomers_at)]
        if not wanted:
            return
        try:
            found = await board.scores_over_time(wanted, _MOST_LOGGED)
        except (ConflictError, NotPermittedError):
            found = {each: [] for each in wanted}
        if snapshot.season != self._season:
            return
        kept, read_at = {} if is_whole else self._logged, round(snapshot.now * 1000)
        self._logged = kept | {
            each: (read_at, _thinned([(round(at.timestamp() * 1000), score) for at, score in points]))
            for each, points in found.items()
        }
        ended = time.monotonic()
        self._newcomers_at = ended + _NEWCOMER_PAUSE * (ended - began) * (not is_whole)
        if is_whole:
            self._reread_at, self._logged_updates = ended + _REREAD_PAUSE * (ended - began), snapshot.updates


def _thinned(points: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """The latest points are all kept, since the chart may draw only the end of the race."""
    return [*thinned(points[:-_POINTS], _POINTS), *points[-_POINTS:]]


def _with_pick(snapshot: Snapshot, player: str | None, most: int) -> list[Entry]:
    top = snapshot.rows[:most] if snapshot.start == 1 else ()
    return list({e.player: e for e in (*top, *(each for each in snapshot.around if each.player == player))}.values())


def _every_round_adds(snapshot: Snapshot, entries: Sequence[Entry]) -> bool:
    if snapshot.rules.finished == "table":
        return all(adds_up(entry) and not entry.dropped for entry in entries)
    return snapshot.rules.rounds == "all"


def _by_round(entries: Sequence[Entry], rounds: tuple[str, ...], name: Callable[[str], str]) -> Race:
    """The rounds take the place of time, since they may all have been imported at once."""

    def totals(entry: Entry) -> Points:
        return list(enumerate(accumulate((entry.rounds.get(each, 0.0) for each in rounds), initial=0.0)))

    traces = tuple(Trace(e.player, name(e.player), e.rank, e.score, totals(e), not e.place) for e in entries)
    return Race(traces, 0, len(rounds), rounds=rounds)
