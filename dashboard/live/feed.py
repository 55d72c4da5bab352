"""Decides when to look at the board. Events say when; the snapshot is the truth. It imports no Textual."""

import asyncio
import contextlib
import time
from collections.abc import Callable

from dashboard.live.frame import Frame, Status, View
from dashboard.live.story import Story
from leaderboard import AsyncServer, LeaderboardError, NotPermittedError, UnavailableError

FRAME = 1 / 60
CPU_SHARE, SLOWEST = 0.25, 1 / 20
"""Frames come less often, down to SLOWEST, where they would take more than this share of a core."""
QUIET = 0.1
"""Other programs publish nothing, so even a quiet board is looked at this often."""
BUSY_FOR = 0.5
PATIENCE = 2.0
"""Seconds of silence after which the screen says "reconnecting"."""
_EVENTS_AT_A_TIME, _REST = 6, 0.35


class Feed:
    def __init__(
        self,
        server: AsyncServer,
        on_frame: Callable[[Frame], None],
        on_status: Callable[[Status], None],
        on_headline: Callable[[str], None],
    ) -> None:
        self._server, self._on_frame, self._on_status, self._on_headline = server, on_frame, on_status, on_headline
        self._view: View | None = None
        self._story: Story | None = None
        self._status = Status("connecting")
        self._wake, self._asked, self._switched = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._paused = False
        self._read_at = time.monotonic()
        self._frame: Frame | None = None
        self.frame_time = FRAME

    def show(self, view: View) -> None:
        old, self._view = self._view, view
        if old is None or old[:2] != view[:2]:
            board = self._server.board(view.board)
            self._story = Story(board.season(view.season) if view.season else board)
            self._switched.set()
        if old != view:
            self._asked.set()
            self._wake.set()

    def toggle_pause(self) -> None:
        self._paused = not self._paused
        self._wake.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._listen())
            tasks.create_task(self._watch())

    async def _watch(self) -> None:
        changed_at, cost, spent = float("-inf"), 0.0, time.process_time()
        while True:
            began, before, spent = time.monotonic(), spent, time.process_time()
            cost += (min(spent - before, SLOWEST) - cost) / 8
            self._wake.clear()
            if self._view is None or self._story is None:
                await self._wake.wait()
                continue
            if self._paused and not self._asked.is_set():
                self._report(Status("paused", int(began - self._read_at)))
            elif await self._look(self._view, self._story, began):
                changed_at = began
            if self._status.state in ("reconnecting", "failed"):
                await self._doze(0.25, self._asked)
            elif began - changed_at > BUSY_FOR:
                await self._doze(max(QUIET, self.frame_time), self._wake)
            else:
                # Events must not hurry the next frame, but a key does.
                await self._doze(
                    began + max(self.frame_time, min(SLOWEST, cost / CPU_SHARE)) - time.monotonic(), self._asked
                )

    async def _doze(self, seconds: float, unless: asyncio.Event) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await unless.wait()

    async def _look(self, view: View, story: Story, now: float) -> bool:
        """Read and show a frame. Gives whether the board has changed since the last."""
        self._asked.clear()
        try:
            async with asyncio.timeout(PATIENCE):
                frame = await story.frame(view, now)
        except (TimeoutError, LeaderboardError) as error:
            age = int(time.monotonic() - self._read_at)
            silent = isinstance(error, TimeoutError | UnavailableError)
            self._report(Status("reconnecting" if silent else "failed", age, str(error)))
            return False
        if story is not self._story:
            return False
        self._read_at = now
        self._report(Status("paused" if self._paused else "live"))
        if story.headline:
            self._on_headline(story.headline)
            story.headline = None
        last, self._frame = self._frame, frame
        self._on_frame(frame)
        return last is None or _standing(last) != _standing(frame)

    def _report(self, status: Status) -> None:
        if status != self._status:
            self._status = status
            self._on_status(status)

    async def _listen(self) -> None:
        while True:
            await self._switched.wait()
            self._switched.clear()
            if self._story and self._view and self._view.season is None:
                sampler = asyncio.create_task(self._sample(self._story))
                try:
                    await self._switched.wait()
                finally:
                    sampler.cancel()
                    await asyncio.wait([sampler])

    async def _sample(self, story: Story) -> None:
        """Take events while they are few. A flood is only sampled: a busy board is read every frame anyway."""
        while True:
            try:
                async with story.board.events() as events:
                    taken, since = 0, time.monotonic()
                    async for event in events:
                        now = time.monotonic()
                        story.activity.hear(event, now)
                        self._wake.set()
                        taken, since = (taken + 1, since) if now - since < _REST else (1, now)
                        if taken >= _EVENTS_AT_A_TIME:
                            break
                await asyncio.sleep(_REST)
            except NotPermittedError:
                return  # A user who may not subscribe is served by looking alone.
            except LeaderboardError:
                await asyncio.sleep(1)


def _standing(frame: Frame) -> object:
    seen = frame.snapshot
    return seen.updates, seen.size, seen.rows, seen.around
