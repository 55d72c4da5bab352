"""Remembers just enough of the rows on screen to show who moved and who scored."""

from collections import deque
from collections.abc import Iterable

from dashboard.live.frame import ENTERED
from leaderboard import Entry

MOVE_SECONDS = 5.0
HIGHLIGHT_SECONDS = 0.5


class _Track:
    __slots__ = ("rank", "ranks_left", "score", "scored")

    def __init__(self, entry: Entry) -> None:
        self.rank, self.score, self.scored = entry.rank, entry.score, float("-inf")
        # (when, rank) for each rank that the player has left, oldest first. None stands for "off screen".
        self.ranks_left: deque[tuple[float, int | None]] = deque()


class Movement:
    def __init__(self) -> None:
        self._tracks: dict[str, _Track] = {}
        self._last_top = 0

    def observe(self, top: Iterable[Entry], others: Iterable[Entry], now: float) -> list[tuple[Entry, float]]:
        """Take in a frame's entries; `top` are those of a table at rank 1. Gives who scored, with their old score."""
        before, self._tracks, scorers = self._tracks, {}, []
        top = tuple(top)
        for position, entry in enumerate((*top, *others)):
            track = before.get(entry.player)
            if entry.player in self._tracks:
                continue
            if track is None:
                track = _Track(entry)
                if position < min(self._last_top, len(top)):
                    track.ranks_left.append((now, None))
                    track.scored = now
            if track.score != entry.score:
                scorers.append((entry, track.score))
                track.score, track.scored = entry.score, now
            if track.rank != entry.rank:
                track.ranks_left.append((now, track.rank))
                track.rank = entry.rank
            while track.ranks_left and track.ranks_left[0][0] < now - MOVE_SECONDS:
                track.ranks_left.popleft()
            self._tracks[entry.player] = track
        self._last_top = len(top)
        return scorers

    def of(self, player: str, now: float) -> tuple[int, bool]:
        """The places that a player has gained lately, and whether their score has just changed."""
        track = self._tracks[player]
        earlier = track.ranks_left[0][1] if track.ranks_left else track.rank
        return ENTERED if earlier is None else earlier - track.rank, now - track.scored < HIGHLIGHT_SECONDS
