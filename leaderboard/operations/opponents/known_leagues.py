"""A connection's copy of a head-to-head board's matches, so that a write reads only the newest entries of the log."""

import threading
from typing import Any

from leaderboard.model import collector, log
from leaderboard.model.log import Logged
from leaderboard.model.rules import Rules
from leaderboard.operations.lock import Lock
from leaderboard.scoring.running_league import RunningLeague, Totals
from leaderboard.storage import scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.context import Bind, BoardContext
from leaderboard.storage.known_records import KnownRecords
from leaderboard.storage.layout import Layout

_MOST_LEAGUES = 64
_UNKNOWN = "unknown"
"""A position that no script accepts."""


class KnownLeague:
    """Threads and tasks share it. Hold `guard` to use it, and await nothing meanwhile."""

    def __init__(self, rules: Rules) -> None:
        self.guard = threading.Lock()
        self._start_afresh(rules)

    def _start_afresh(self, rules: Rules) -> None:
        self.league, self.bans, self.position = RunningLeague(rules), set[str](), _UNKNOWN
        self._edition: list[Any] | None = None
        self._last_moment = self._length = 0

    async def catch_up(self, board: BoardContext, layout: Layout, lock: Lock, bind: Bind = bind) -> bool:
        """Returns whether a follow-up is due. Raises RulesChangedError unless the stored rules are `layout`'s."""
        while True:
            await lock.renew()
            asked = self._edition, self._last_moment
            request = {"set": 1, "first": log.stream_id(asked[1] + 1)}
            (packed, more), edition, length, bans, position, follow_up = await board.run_under(
                layout, scripts.LOG_NEWS, request, bind
            )
            with self.guard, collector.paused():
                if asked != (self._edition, self._last_moment):
                    continue  # Another caller has moved the copy on meanwhile.
                if edition != self._edition:
                    self._start_afresh(self.league.rules)
                    if asked[1]:
                        continue
                self._add(log.entries_in(packed, 1), edition)
                if more:
                    continue
                if self._length == length:
                    self.bans, self.position = set(bans), position
                    return bool(follow_up)
                # The log has lost entries, as when a dump is restored.
                self._start_afresh(self.league.rules)

    def _add(self, entries: list[Logged], edition: list[Any]) -> None:
        if entries:
            # If an interrupt cuts this short, the next reply starts the copy afresh.
            self._edition, self.position = None, _UNKNOWN
            self.league.add(entries)
            self._last_moment, self._length = entries[-1].moment, self._length + len(entries)
        self._edition = edition

    def note_undo(self, position: str, entries: list[Logged], totals: Totals) -> None:
        """Call it after an undo at that position, so that the log need not be read again."""
        with self.guard:
            if self.position == position and self._edition:
                *unchanged, void_count = self._edition
                self._edition, self.position = None, _UNKNOWN
                self.league.undo(entries, totals)
                self._edition = [*unchanged, void_count + len(entries)]


def of(known: KnownRecords, layout: Layout) -> KnownLeague:
    """The connection's copy of the layout's season. It may be out of date."""
    key = layout.owner, layout.label, layout.rules
    if (found := known.leagues.get(key)) is None:
        found = KnownLeague(layout.rules)
        known.leagues = dict(list(known.leagues.items())[1 - _MOST_LEAGUES :]) | {key: found}
    return found
