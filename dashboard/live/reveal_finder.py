"""The reveals of all the boards that a projector turns through, whether they are on its screen or not."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from dashboard.live.builder import FrameBuilder
from dashboard.live.frame import Frame, Source, View
from dashboard.live.names import Names
from dashboard.live.pause import MOST_ROWS
from dashboard.live.race import RaceRecorder
from dashboard.live.reads import board_of, concurrently
from dashboard.live.reveal import FINALE_SECONDS, Reveal
from dashboard.live.watcher import READ_TIMEOUT
from leaderboard import AsyncServer, LeaderboardError

_LOOK_SECONDS, _SLOWEST_LOOK_SECONDS, _IDLE = 0.3, 2.0, 10
"""Between these limits, the wait after a look at the boards off screen is _IDLE times as long as the look."""
_ON_SCREEN_SECONDS = 0.6
_SAME_STEP_SECONDS = 2.0
"""One step of a reveal can change several of an event's tables. Changes this close together count as one step."""


@dataclass
class _Board:
    reveal: Reveal = field(default_factory=Reveal)
    seen_at: float = -math.inf
    shown_at: float = -math.inf
    builder: FrameBuilder | None = None
    """Makes the frames while the board is off screen."""


class Reveals:
    def __init__(self) -> None:
        self._boards: dict[Source, _Board] = {}

    def of(self, source: Source) -> Reveal:
        return self._boards.get(source, _Board()).reveal

    @property
    def has_frozen(self) -> bool:
        return any(board.reveal.is_frozen for board in self._boards.values())

    def observe(self, frame: Frame, now: float) -> None:
        """Takes a frame that is on screen. A frame with only one page of the board is ignored."""
        if frame.snapshot.start == 1 and len(frame.rows) >= min(frame.snapshot.size, MOST_ROWS):
            self._observe(frame, now).shown_at = now

    def _observe(self, frame: Frame, now: float) -> _Board:
        # What was uncovered long ago, while nobody looked, is no longer news.
        self._boards = {source: each for source, each in self._boards.items() if now - each.seen_at < FINALE_SECONDS}
        board = self._boards.setdefault(frame.view.source, _Board())
        last = board.reveal.frame
        # As a board comes on screen, a read for the screen can be overtaken by one of `look_out`.
        if not (last and 0 < last.snapshot.now - frame.snapshot.now < READ_TIMEOUT):
            board.reveal.observe(frame, now)
        board.seen_at = now
        return board

    def running(self, shown: Source, now: float) -> list[Source]:
        """The boards with a reveal under way, best choice first for a projector that has `shown` on screen."""
        on = {source: board.reveal for source, board in self._boards.items() if board.reveal.is_on(now)}
        latest = max((reveal.uncovered_at for reveal in on.values()), default=now)

        def claim(source: Source) -> tuple[int, bool, float]:
            reveal, is_shown = on[source], source == shown
            goes_on = latest - reveal.uncovered_at < _SAME_STEP_SECONDS or (is_shown and reveal.is_climbing(now))
            # A category has only some of the steps of its event's whole table.
            return reveal.steps * goes_on, is_shown, reveal.uncovered_at

        return sorted(on, key=claim, reverse=True)

    async def look_out(self, wanted: Callable[[], Awaitable[tuple[AsyncServer, Sequence[View]]]]) -> None:
        """Keeps reading the `wanted` boards that are off screen."""
        while True:
            began = time.monotonic()
            with suppress(LeaderboardError):
                server, views = await wanted()
                async for _ in concurrently(partial(self._look, server), views):
                    pass
            await asyncio.sleep(min(_SLOWEST_LOOK_SECONDS, max(_LOOK_SECONDS, _IDLE * (time.monotonic() - began))))

    async def _look(self, server: AsyncServer, view: View) -> None:
        known, now = self._boards.get(view.source, _Board()), time.monotonic()
        if now - known.shown_at < _ON_SCREEN_SECONDS:
            return
        with suppress(LeaderboardError):
            board, view = board_of(server, view), view._replace(start=1, rows=MOST_ROWS, player=None)
            if known.reveal.is_frozen or known.reveal.is_on(now) or (await board.info()).frozen:
                builder = known.builder or FrameBuilder(board, Names(server), RaceRecorder())
                frame = await builder.build(view, await builder.read(view), now)
                self._observe(frame, time.monotonic()).builder = builder
