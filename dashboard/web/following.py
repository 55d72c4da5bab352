"""The rows around the players whom spectators follow. They are read together, and less often than the table."""

import asyncio
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from dashboard.live.frame import Frame
from dashboard.live.gaps import incomparable
from dashboard.live.movement import Movement
from dashboard.live.names import Names
from dashboard.live.reads import sleep_unless
from dashboard.web.payloads import Json, Presenter
from dashboard.web.pieces import Piece
from leaderboard import AsyncLeaderboard, AsyncServer, LeaderboardError, Neighbourhood

READ_SECONDS = 0.55
"""With the wait for the next frame, this keeps a followed row under a second old."""
_NAME_SECONDS, _NEWCOMER_SECONDS = 10.0, 0.03
_STEP = 100


class Following:
    def __init__(self, server: AsyncServer, board: AsyncLeaderboard, on_first_read: Callable[[], None]) -> None:
        """`on_first_read` is called when a player's first rows are ready, so that they need not wait for a frame."""
        self._server, self._board, self._on_first_read = server, board, on_first_read
        self._followers = Counter[str]()
        self._has_newcomers = asyncio.Event()
        self._movements = defaultdict[str, Movement](Movement)
        self._names, self._named_at = Names(server), -math.inf
        self._frame: Frame | None = None
        self._in_table: dict[str, Neighbourhood] = {}
        self.pieces: dict[str, Piece] = {}

    def add(self, player: str) -> None:
        self._followers[player] += 1
        self._has_newcomers.set()

    def remove(self, player: str) -> None:
        self._followers[player] -= 1
        if not self._followers[player]:
            del self._followers[player]
            self.pieces.pop(player, None)
            self._movements.pop(player, None)
            self._in_table.pop(player, None)

    def take_frame(self, frame: Frame) -> None:
        """A player whose neighbours are all in the table gets the table's rows, so that card and table agree."""
        if self._frame and self._frame.snapshot.season != frame.snapshot.season:
            self.pieces.clear()
            self._has_newcomers.set()
        self._frame, self._in_table, snapshot = frame, {}, frame.snapshot
        for position, row in enumerate(frame.rows, snapshot.start):
            first = max(1, min(position - 1, snapshot.size - 2))
            if row.player in self._followers and first >= snapshot.start:
                entries = snapshot.rows[first - snapshot.start :][:3]
                if len(entries) == min(3, snapshot.size):
                    self._in_table[row.player] = Neighbourhood(first, entries, row.waiting)
        if self._in_table:
            self._names.remember(frame)
            self._store(self._in_table, self._in_table, frame)

    async def run(self) -> None:
        due = 0.0
        while True:
            await sleep_unless(self._has_newcomers, due - time.monotonic() if self._followers else None)
            self._has_newcomers.clear()
            if self._frame and (now := time.monotonic()) >= due:
                await self._read([player for player in self._followers if player not in self._in_table], self._frame)
                # However many players are followed, the table's frames keep at least a third of the time.
                due = now + max(READ_SECONDS, 1.5 * (time.monotonic() - now))
            elif self._frame:
                await self._read([player for player in self._followers if player not in self.pieces], self._frame)
            await asyncio.sleep(_NEWCOMER_SECONDS)

    async def _read(self, players: list[str], frame: Frame) -> None:
        now, has_new = time.monotonic(), any(player not in self.pieces for player in players)
        if now - self._named_at > _NAME_SECONDS:
            self._names, self._named_at = Names(self._server), now
        # The watcher meets the same error, and tells the spectators.
        with suppress(LeaderboardError):
            for start in range(0, len(players), _STEP):
                some = players[start : start + _STEP]
                found = await self._board.neighbourhoods(some, 1)
                shown = {entry.player for each in found.values() for entry in each.entries}
                await self._names.load(frame.snapshot, shown)
                self._store(
                    [each for each in some if each in self._followers and each not in self._in_table], found, frame
                )
        if has_new:
            self._on_first_read()

    def _store(self, players: Iterable[str], found: Mapping[str, Neighbourhood], frame: Frame) -> None:
        presenter, now = Presenter(frame), time.monotonic()
        for player in players:
            fields = self._fields(player, found.get(player), frame, presenter, now)
            self.pieces[player] = Piece.field("follow", fields).unless_same_as(self.pieces.get(player))

    def _fields(self, player: str, found: Neighbourhood | None, frame: Frame, presenter: Presenter, now: float) -> Json:
        if found is None:
            self._movements.pop(player, None)
            return {"player": player, "position": None, "rows": []}
        names = self._names
        position, own = next(pair for pair in enumerate(found.entries, found.start) if pair[1].player == player)
        movement = self._movements[player]
        movement.observe((), (own,), now)
        move, _ = movement.recent_change(player, now)
        zone = frame.snapshot.move_at(position, player)
        apart = incomparable(found.entries, own, frame.snapshot.rules)
        rows = [
            presenter.row(names.row(own, zone, found.waiting, move), own, exact=True)
            if each is own
            else presenter.neighbour(each, names.name(each.player), own, is_comparable=each.player not in apart)
            for each in found.entries
        ]
        return {"player": player, "position": position, "rows": rows} | presenter.card(own)
