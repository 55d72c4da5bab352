"""A pause copies a bounded part of each open board when it begins, and then never reads the server again."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from itertools import chain, islice, zip_longest

from dashboard.live.cohorts import cohort_title, home_of, nearest_cohorts
from dashboard.live.directory import Directory
from dashboard.live.frame import Frame, Source, View
from dashboard.live.names import Names
from dashboard.live.paused_board import PausedBoard
from dashboard.live.reads import board_of, concurrently
from leaderboard import HALL, AsyncServer, LeaderboardError, Match, Snapshot

MOST_ROWS = 1000
"""The length of a run of held rows. No snapshot can have more."""
EDGE_ROWS = 100
"""The rows held at the bottom of the board on screen, and on each side of the picked player."""
OTHER_TABS_ROWS = 6500
"""The rows that the other tabs share. That is 100 each for a game with the most leagues."""
MOST_COHORTS, COHORTS_ROWS = 30, 3000
"""How many cohorts are held besides those that the tabs show, and the rows that they share."""
MOST_ROUNDS = 200
"""Where players have more rounds than this, each of the numbers of rows above shrinks in proportion."""
COPY_SECONDS = 2.0
"""The time allowed for reading the scores, and again for the names. What is not read by then is not held."""


class Pause:
    def __init__(self, server: AsyncServer, last: Frame | None, read_at: float) -> None:
        """At first it holds only `last`, the frame on screen, which was read at `read_at`."""
        self._server, self._last, self.read_at = server, last, read_at
        self._held: dict[Source, PausedBoard] = {}
        self._frame: Frame | None = None
        self.copying = False
        self._rounds = max([MOST_ROUNDS, *(len(entry.rounds) for entry in (last.snapshot.rows if last else ()))])
        if last:
            self._hold(last.view, last.snapshot)

    def _hold(self, view: View, snapshot: Snapshot) -> PausedBoard:
        last = self._last if self._last and self._last.view.source == view.source else None
        names = Names(self._server)
        if last:
            names.remember(last)
        held = self._held[view.source] = PausedBoard(snapshot, view.player, names, last)
        self._frame = None
        return held

    def _affordable(self, rows: int) -> int:
        return rows * MOST_ROUNDS // self._rounds

    async def copy(self, view: View, tabs: Sequence[View]) -> None:
        """Hold more of the board on screen, and the top of the other tabs."""
        with contextlib.suppress(TimeoutError, LeaderboardError):
            async with asyncio.timeout(COPY_SECONDS):
                await self._copy_view(view)
                await self._copy_tabs(view, [tab for tab in tabs if tab.source[0] != view.source[0]])
                await self._copy_cohorts(view)
        with contextlib.suppress(TimeoutError, LeaderboardError):
            async with asyncio.timeout(COPY_SECONDS):
                async for _ in concurrently(PausedBoard.load_names, list(self._held.values())):
                    pass
        self._frame, self.copying = None, False

    async def _copy_view(self, view: View) -> None:
        board, began = board_of(self._server, view), time.monotonic()
        run, edge = max(view.rows, self._affordable(MOST_ROWS)), self._affordable(EDGE_ROWS)
        start = max(1, view.start - (run - view.rows) // 2)
        snapshot = await board.snapshot(start, run, view.player, edge)
        held, self.read_at = self._hold(view, snapshot), began
        ends = [(1, run)] * (snapshot.start > 1) + [(snapshot.size, edge)] * (snapshot.start + run <= snapshot.size)
        async for end in concurrently(lambda rows: board.snapshot(*rows), ends):
            held.add(end)

    async def _copy_tabs(self, view: View, tabs: Sequence[View]) -> None:
        tabs = tabs[: OTHER_TABS_ROWS // EDGE_ROWS]
        count = self._affordable(min(MOST_ROWS, OTHER_TABS_ROWS // max(1, len(tabs))))
        async for tab, snapshot in self._read_tops(view, tabs, count):
            if snapshot:
                self._hold(tab, snapshot)

    async def _copy_cohorts(self, view: View) -> None:
        """In the game on screen, hold the picked player's cohort and the cohorts nearest to those already held."""
        shown = self._held[view.source].snapshot
        if not shown.rules.cohort:
            return
        most = min(MOST_COHORTS, self._affordable(COHORTS_ROWS) // shown.rules.cohort)
        nearest = zip_longest(*(nearest_cohorts(held.snapshot, most) for held in self._related(view)))
        cohorts = [View(home_of(shown), cohort=shown.home_cohort)] if shown.home_cohort else []
        cohorts += islice(filter(None, chain.from_iterable(nearest)), most)
        in_season = (each._replace(season=view.season) for each in dict.fromkeys(cohorts))
        missing = [each for each in in_season if each.source not in self._held]
        async for cohort, snapshot in self._read_tops(view, missing, self._affordable(MOST_ROWS)):
            if snapshot and snapshot.season == shown.season:
                self._hold(cohort, snapshot)

    def _read_tops(self, shown: View, views: Sequence[View], count: int) -> AsyncIterator[tuple[View, Snapshot | None]]:
        """The first rows of each board, and the rows around the pick. A board that cannot be read has no snapshot."""

        async def read(view: View) -> tuple[View, Snapshot | None]:
            try:
                return view, await board_of(self._server, view).snapshot(1, count, shown.player, shown.neighbours)
            except LeaderboardError:
                return view, None

        return concurrently(read, [view._replace(player=shown.player) for view in views])

    def holds(self, name: str, season: str | None) -> bool:
        return (name, season) in self._held

    def frame(self, view: View) -> Frame | None:
        """None if the pause holds nothing of that board."""
        if self._frame is None or self._frame.view != view:
            held = self._held.get(view.source)
            with_player = (each.snapshot for each in self._related(view) if view.player in each.players)
            home = next((snapshot for snapshot in with_player if snapshot.league != HALL), None)
            self._frame = held.frame(view, home) if held else None
        return self._frame

    def _related(self, view: View) -> list[PausedBoard]:
        """The view's board, or all that is held of its game."""
        shown = self._held.get(view.source)
        owner = shown and shown.snapshot.owner
        return [
            held for (_, season), held in self._held.items() if (held.snapshot.owner, season) == (owner, view.season)
        ]

    def holds_everyone(self, view: View) -> bool:
        related = self._related(view)
        if any(held.whole and held.snapshot.league == HALL and held.snapshot.rules.cohort for held in related):
            return True
        cohorts = Counter(held.snapshot.league for held in related if cohort_title(held.snapshot))
        return all(held.whole and cohorts[held.snapshot.league] >= held.snapshot.cohorts for held in related)

    def position_of_rank(self, view: View, rank: int) -> int | None:
        held = self._held.get(view.source)
        return held.position_of_rank(rank) if held else None

    async def search(self, view: View, text: str) -> AsyncIterator[Match]:
        """Searches only the players whom the pause holds."""
        names = {player: held.names.name(player) for held in self._related(view) for player in held.players}
        for match in Directory(names).find(text):
            yield match
