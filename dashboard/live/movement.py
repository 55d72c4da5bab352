"""Tracks the players on screen between frames, to show who moved and who scored."""

from collections import deque
from collections.abc import Iterable

from dashboard.live.frame import Move
from leaderboard import Entry

MOVE_SECONDS = 5.0
HIGHLIGHT_SECONDS = 0.5


class _Track:
    __slots__ = ("past_ranks", "rank", "score", "scored_at")

    def __init__(self, entry: Entry) -> None:
        self.rank, self.score, self.scored_at = entry.rank, entry.score, float("-inf")
        # (when, rank) for each rank that the player has left, oldest first. None stands for "off screen".
        self.past_ranks: deque[tuple[float, int | None]] = deque()


class Movement:
    def __init__(self) -> None:
        self._tracks: dict[str, _Track] = {}
        self._last_top_size = 0

    def observe(self, top: Iterable[Entry], others: Iterable[Entry], now: float) -> list[tuple[Entry, float]]:
        """Record a snapshot's entries. Returns each entry whose score changed, with its old score.

        `top` are the table's entries if it starts at rank 1. A player who is new among them has climbed into view.
        """
        before, self._tracks, scorers = self._tracks, {}, []
        top = tuple(top)
        for position, entry in enumerate((*top, *others)):
            track = before.get(entry.player)
            if entry.player in self._tracks:
                continue
            if track is None:
                track = _Track(entry)
                if position < min(self._last_top_size, len(top)):
                    track.past_ranks.append((now, None))
                    track.scored_at = now
            if track.score != entry.score:
                scorers.append((entry, track.score))
                track.score, track.scored_at = entry.score, now
            if track.rank != entry.rank:
                track.past_ranks.append((now, track.rank))
                track.rank = entry.rank
            if entry.place is None:
                track.past_ranks.clear()
            while track.past_ranks and track.past_ranks[0][0] < now - MOVE_SECONDS:
                track.past_ranks.popleft()
            self._tracks[entry.player] = track
        self._last_top_size = len(top)
        return scorers

    def recent_change(self, player: str, now: float) -> tuple[int | Move, bool]:
        """The places that a player has gained lately, and whether their score has just changed."""
        track = self._tracks[player]
        earlier = track.past_ranks[0][1] if track.past_ranks else track.rank
        return Move.ENTERED if earlier is None else earlier - track.rank, now - track.scored_at < HIGHLIGHT_SECONDS
