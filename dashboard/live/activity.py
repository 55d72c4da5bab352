"""The activity feed and the update rate."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from dashboard.live.frame import Note
from leaderboard import Entry, Event, Snapshot
from leaderboard.notation import show_gap, show_score

_PACE = 0.3
"""Seconds between lines of routine scores, so that the feed can be read."""
_RATE_SECONDS = 2.0
_REMARKS = {
    "remove": "was removed",
    "ban": "was banned",
    "unban": "is back",
    "reset": "The board was reset",
    "delete": "The board was deleted",
    "expiry": "The expiry changed",
    "rules": "The rules changed",
}


class _Line(NamedTuple):
    player: str | None
    points: str
    remark: str
    major: bool = False


@lru_cache(maxsize=256)
def _note(line: _Line, name: str) -> Note:
    return Note(name, *line[1:])


class Activity:
    def __init__(self) -> None:
        self._lines: deque[_Line] = deque(maxlen=60)
        self._counts: deque[tuple[float, int]] = deque()
        self._leader: str | None = None
        self._display = "number"
        self._last_score = self._last_lead = self._last_event = float("-inf")
        self.rate = 0.0

    def players(self) -> list[str]:
        return [line.player for line in self._lines if line.player is not None]

    def notes(self, name: Callable[[str], str]) -> tuple[Note, ...]:
        return tuple(_note(line, "" if line.player is None else name(line.player)) for line in self._lines)

    def announce(self, player: str | None, remark: str) -> None:
        self._lines.appendleft(_Line(player, "", remark, major=True))

    def hush(self, until: float) -> None:
        """Hold back scores and changes of lead, which would push news off the screen before it is read."""
        self._last_score = self._last_lead = until
        self._leader = None

    def hear(self, event: Event, now: float) -> None:
        if event.type in _REMARKS:
            self.announce(event.player, _REMARKS[event.type])
        elif event.type == "score" and event.player is not None and event.score is not None:
            self._last_event = now
            self._scored(event.player, event.previous_score, event.score, event.previous_rank, event.rank, now)

    def see(self, snapshot: Snapshot, scorers: list[tuple[Entry, float]], now: float) -> None:
        """Learn from a frame what events do not tell: other programs' writes, the lead and the rate."""
        self._display = snapshot.rules.display
        if scorers and now - self._last_event > 2:
            entry, old = scorers[0]
            self._scored(entry.player, old, entry.score, entry.rank, entry.rank, now)
        leader = snapshot.leader.player if snapshot.leader else None
        tied = len(snapshot.rows) > 1 and snapshot.rows[1].rank == 1
        if leader != self._leader and not tied and now - self._last_lead > _PACE:
            if leader is not None and self._leader is not None:
                self.announce(leader, "takes the lead")
                self._last_lead = now
            self._leader = leader
        self._measure(snapshot)

    def _scored(
        self, player: str, old: float | None, new: float, was: int | None, rank: int | None, now: float
    ) -> None:
        if now - self._last_score < _PACE:
            return
        self._last_score = now
        points = show_score(new, self._display) if old is None else show_gap(new, old, self._display)
        move = f" ▲{was - rank:,}" if was and rank and was > rank else ""
        self._lines.appendleft(_Line(player, points, "joins" if old is None else f"#{rank or 0:,}{move}"))

    def _measure(self, snapshot: Snapshot) -> None:
        counts = self._counts
        if counts and snapshot.updates < counts[-1][1]:
            counts.clear()
        counts.append((snapshot.now, snapshot.updates))
        while len(counts) > 2 and counts[1][0] < snapshot.now - _RATE_SECONDS:
            counts.popleft()
        if (seconds := snapshot.now - counts[0][0]) >= 0.5:
            self.rate = (snapshot.updates - counts[0][1]) / seconds
