"""The activity feed and the update rate."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from dashboard.live.countdown import counts_down_to_season_end
from dashboard.live.frame import ActivityLine
from dashboard.live.record_changes import UPDATED, Change, RecordChanges
from dashboard.live.table import padded, place_text
from leaderboard import Entry, Event, Rules, Snapshot, show_gap, show_score

_LINE_SECONDS = 0.3
"""The least time between two score lines, so that the feed scrolls slowly enough to read."""
_RATE_SECONDS = 2.0
_RETURN_SECONDS = 1.0
"""A deleted board that is back within this time was replaced, as when a followed file's save changes the rules."""
_REMARKS = {
    "undo": "had a score undone",
    "remove": "was removed",
    "ban": "was banned",
    "unban": "is back",
    "reset": "The board was reset",
    "expiry": "The expiry changed",
}


class _Item(NamedTuple):
    """An activity line before it is formatted, since the player's name and the scores' decimals can still change."""

    player: str | None
    change: Change
    remark: str
    major: bool = False


@lru_cache(maxsize=256)
def _line(item: _Item, name: str, score_decimals: int) -> ActivityLine:
    change = item.change
    points = padded(change.points, score_decimals) if change.is_score else change.points
    return ActivityLine(name, f"({points})" if change.dropped else points, item.remark, item.major, change.subject)


def _place(old_rank: int | None, rank: int | None) -> str:
    return place_text(rank, "#") + (f" ▲{old_rank - rank:,}" if old_rank and rank and old_rank > rank else "")


def _changes_of_state(last: Snapshot, snapshot: Snapshot) -> Iterator[str]:
    """A freeze and an end may come by the clock alone, with no event."""
    if snapshot.frozen != last.frozen:
        yield "The board is frozen" if snapshot.frozen else "The freeze is over"
    if snapshot.final and not last.final:
        yield "Time is up"
    # A finished table's rules change with every new round.
    if last.rules != snapshot.rules and last.exists and snapshot.exists and not snapshot.rules.finished:
        unfrozen = (replace(each.rules, frozen=False, freeze_at=None, caption=None) for each in (last, snapshot))
        if len(set(unfrozen)) > 1:
            yield "The rules changed"


class Activity:
    def __init__(self) -> None:
        self._items: deque[_Item] = deque(maxlen=60)
        self._results: deque[_Item] = deque()
        """The lines about the season that ended last."""
        self._counts: deque[tuple[float, int]] = deque()
        self._records = RecordChanges()
        self._leader: str | None = None
        self._rules = Rules()
        self._last: Snapshot | None = None
        self._season_end = float("inf")
        """When the season ends. Infinite unless the countdown runs to the season's end."""
        self._last_score = self._last_lead = self._last_event = self._held_until = float("-inf")
        self._deleted_at = float("inf")
        self.rate = 0.0

    def players(self) -> list[str]:
        return [item.player for item in self._items if item.player is not None]

    def lines(self, name: Callable[[str], str], score_decimals: int) -> tuple[ActivityLine, ...]:
        return tuple(
            _line(item, "" if item.player is None else name(item.player), score_decimals) for item in self._items
        )

    def announce(self, player: str | None, remark: str) -> None:
        self._items.appendleft(_Item(player, Change("", ""), remark, major=True))

    def hold_back_scores(self, until: float) -> None:
        """Add no scores or changes of lead until then, so that announcements stay on screen long enough to read."""
        self._last_score = self._last_lead = self._held_until = until
        self._results = deque()
        self._leader = None

    def keep_results(self, other: "Activity", now: float) -> None:
        """Take over the results of a season that `other` has only just announced."""
        if other is not self and now < other._held_until:
            self.hold_back_scores(other._held_until)
            self._results = other._results
            self._items.extend(other._results)

    def announce_result(self, player: str | None, remark: str) -> None:
        self.announce(player, remark)
        self._results.appendleft(self._items[0])

    def add_event(self, event: Event, now: float) -> None:
        if event.type == "expiry" and event.expires is not None and event.expires > self._season_end:
            return  # It changes neither the standings nor the countdown.
        if event.type == "delete":
            self._deleted_at = now
        elif event.type in _REMARKS:
            self.announce(event.player, _REMARKS[event.type])
        elif event.type == "held" and event.player is not None and event.count and self._score_is_due(now):
            self._add_score(_Item(event.player, Change("", "?"), f"{event.count:,} waiting"), now)
        elif event.type == "score" and event.player is not None and event.score is not None:
            self._last_event = now
            before = self._records.follow(event)
            if self._score_is_due(now):
                change = self._records.describe(event, before) or self._score_change(event.previous_score, event.score)
                # Where Python ranks, rows are stored one by one: an event's rank may not last, or be a guest's.
                place = "" if self._rules.has_notes else _place(event.previous_rank, event.rank)
                remark = "joins" if event.previous_score is None else place
                if not (change is UPDATED and (self._rules.has_notes or self._rules.members)):
                    self._add_score(_Item(event.player, change, remark), now)

    def add_snapshot(self, snapshot: Snapshot, scorers: list[tuple[Entry, float]], now: float) -> None:
        """Record what events do not report: other programs' writes, changes of lead and the update rate."""
        self._rules = snapshot.rules
        self._records.observe(snapshot)
        last, self._last = self._last, snapshot
        for remark in _changes_of_state(last, snapshot) if last else ():
            self.announce(None, remark)
        if now - self._deleted_at > _RETURN_SECONDS:
            self._deleted_at = float("inf")
            self.announce(None, f"The board was {'replaced' if snapshot.exists else 'deleted'}")
        season = snapshot.season if counts_down_to_season_end(snapshot) else None
        self._season_end = season.end if season else float("inf")
        if scorers and now - self._last_event > 2 and self._score_is_due(now):
            entry, old = scorers[0]
            self._add_score(_Item(entry.player, self._score_change(old, entry.score), _place(None, entry.place)), now)
        leader = snapshot.leader.player if snapshot.leader and snapshot.leader.place else None
        tied = len(snapshot.rows) > 1 and snapshot.rows[1].rank == 1
        if leader != self._leader and not tied and now - self._last_lead > _LINE_SECONDS:
            if leader is not None and self._leader is not None:
                self.announce(leader, "takes the lead")
                self._last_lead = now
            self._leader = leader
        self._update_rate(snapshot)

    def _score_change(self, old: float | None, new: float) -> Change:
        display = self._rules.display
        return Change("", show_score(new, display) if old is None else show_gap(new, old, display))

    def _score_is_due(self, now: float) -> bool:
        return now - self._last_score >= _LINE_SECONDS

    def _add_score(self, item: _Item, now: float) -> None:
        self._last_score = now
        self._items.appendleft(item)

    def _update_rate(self, snapshot: Snapshot) -> None:
        counts = self._counts
        if counts and snapshot.updates < counts[-1][1]:
            counts.clear()
        counts.append((snapshot.now, snapshot.updates))
        while len(counts) > 2 and counts[1][0] < snapshot.now - _RATE_SECONDS:
            counts.popleft()
        if (seconds := snapshot.now - counts[0][0]) >= 0.5:
            self.rate = (snapshot.updates - counts[0][1]) / seconds
