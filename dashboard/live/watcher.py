"""Decides when to read the board. An event only prompts a read: the standings always come from a snapshot."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

from dashboard.live.activity import Activity
from dashboard.live.builder import FrameBuilder, Sample
from dashboard.live.frame import Frame, Source, Status, View
from dashboard.live.names import Names
from dashboard.live.pacing import NUMBERS_SECONDS, Pacer, contents
from dashboard.live.pause import Pause
from dashboard.live.race import RaceRecorder
from dashboard.live.reads import board_of, sleep_unless
from leaderboard import AsyncServer, LeaderboardError, NotPermittedError

FRAME_SECONDS = 1 / 80
"""How often a board that is changing is read. The pacer decides which of those reads are drawn."""
CPU_SHARE, SLOWEST_FRAME_SECONDS = 0.25, 1 / 20
"""If frames would take more than CPU_SHARE of a core, they are spaced out, up to SLOWEST_FRAME_SECONDS apart."""
POLL_SECONDS = 0.1
"""Other programs publish nothing, so even a quiet board is read this often."""
BUSY_SECONDS = 0.5
"""How long after its last change a board is still read at the full frame rate."""
ROUND_SECONDS, QUIET_ROUND_SECONDS = 5e-6, 2e-5
"""The least time between frames for each round score on screen. It matters only with hundreds of rounds."""
READ_TIMEOUT = 2.0
"""Seconds without a reply after which the screen says "reconnecting"."""
_BURST_EVENTS, _BURST_SECONDS = 6, 0.35
"""After this many events within this many seconds, the subscription is paused for as long again."""
_SILENCE_SECONDS = 2.0
DETAILS_SECONDS = 0.5
_MOST_RECORDERS = 50


class Watcher:
    """Keeps reading the view that `show` last set, and passes frames and changes of status to the callbacks."""

    def __init__(
        self,
        server: AsyncServer,
        on_frame: Callable[[Frame], None],
        on_status: Callable[[Status], None],
        on_season_result: Callable[[str], None],
        *,
        only_polls: bool = False,
        sample: Sample | None = None,
    ) -> None:
        """With `only_polls` it takes no events and draws every read, which suits slow frames with no activity feed."""
        self._server, self._names, self._only_polls = server, Names(server), only_polls
        self._on_frame, self._on_status, self._on_season_result = on_frame, on_status, on_season_result
        self._sample = sample
        self._view: View | None = None
        self._builder: FrameBuilder | None = None
        self._status = Status("connecting")
        self._wake, self._view_changed, self._board_switched = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self.pause: Pause | None = None
        """During a pause, frames come from this copy and not from the server."""
        self._read_at = time.monotonic()
        self._frame: Frame | None = None
        self.frame_time = FRAME_SECONDS
        self._pacer, self._last_read, self._changed_at = Pacer(), object(), float("-inf")
        self._details_changed = asyncio.Event()
        self._recorders: dict[Source, RaceRecorder] = {}

    @property
    def activity(self) -> Activity | None:
        """The feed of the board that is being read."""
        return self._builder.activity if self._builder else None

    def show(self, view: View) -> None:
        old, self._view = self._view, view
        if old is None or old.source != view.source:
            self._builder = FrameBuilder(board_of(self._server, view), self._names, self._recorder(view), self._sample)
            self._board_switched.set()
        elif _details_wanted(old) != _details_wanted(view):
            self._details_changed.set()
        if old != view:
            self.read_now()

    def use(self, server: AsyncServer) -> None:
        """Read through another view of the server, from the next `show` on."""
        self._server, self._names = server, Names(server)
        self._view = self._builder = self._frame = None

    def _recorder(self, view: View) -> RaceRecorder:
        recorder = self._recorders[view.source] = self._recorders.pop(view.source, RaceRecorder())
        if len(self._recorders) > _MOST_RECORDERS:
            del self._recorders[next(iter(self._recorders))]
        return recorder

    def read_now(self) -> None:
        """For a caller who knows that the board has changed. A projector's next frame may be half a second away."""
        self._view_changed.set()
        self._wake.set()

    def begin_pause(self, tabs: Sequence[View]) -> Callable[[], Awaitable[None]]:
        """Stop reading. Returns the work that copies the open boards, which the caller must start at once."""
        view = self._view
        # A server that is not answering would give its copy later, with newer scores.
        can_copy = view is not None and self._status.state not in ("reconnecting", "failed")
        pause = self.pause = Pause(self._server, self._frame, self._read_at if view else time.monotonic())
        pause.copying = can_copy
        self._wake.set()
        self._show_pause()

        async def copy() -> None:
            if view and can_copy:
                await pause.copy(view, tabs)
                self._show_pause()

        return copy

    def resume(self) -> None:
        self.pause = None
        if self._view is None:
            self._report(Status("connecting"))
        self.read_now()

    def _show_pause(self) -> None:
        if (pause := self.pause) is None:
            return
        self._view_changed.clear()
        if self._view and not pause.copying and (frame := pause.frame(self._view)):
            self._on_frame(frame)
        self._report(Status("pausing") if pause.copying else Status("paused", int(time.monotonic() - pause.read_at)))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._follow_board())
            tasks.create_task(self._read_frames())

    async def _read_frames(self) -> None:
        frame_cost, cpu_time = 0.0, time.process_time()
        while True:
            began, cpu_time_before, cpu_time = time.monotonic(), cpu_time, time.process_time()
            frame_cost += (min(cpu_time - cpu_time_before, SLOWEST_FRAME_SECONDS) - frame_cost) / 8
            self._wake.clear()
            if self.pause:
                self._show_pause()
                await sleep_unless(self._view_changed, POLL_SECONDS)
                continue
            if self._view is None or self._builder is None:
                await self._wake.wait()
                continue
            if await self._read_frame(self._view, self._builder, began):
                self._changed_at = began
            rounds = _round_scores(self._frame)
            if self._status.state in ("reconnecting", "failed"):
                await sleep_unless(self._view_changed, 0.25)
            elif began - self._changed_at > BUSY_SECONDS:
                await sleep_unless(self._wake, max(POLL_SECONDS, self.frame_time, rounds * QUIET_ROUND_SECONDS))
            else:
                interval = max(
                    self.frame_time, min(SLOWEST_FRAME_SECONDS, frame_cost / CPU_SHARE), rounds * ROUND_SECONDS
                )
                # An event brings the next read forward, unless frames are meant to be slow. Sampling keeps events few.
                interrupt = self._wake if interval < SLOWEST_FRAME_SECONDS else self._view_changed
                await sleep_unless(interrupt, began + interval - time.monotonic())

    async def _read_frame(self, view: View, builder: FrameBuilder, now: float) -> bool:
        """Read the board, and pass a frame on if one is due. Returns True if the board has changed."""
        is_paced = not self._only_polls and self.frame_time < NUMBERS_SECONDS
        forced = self._view_changed.is_set() or self._status.state != "live" or not is_paced
        self._view_changed.clear()
        try:
            async with asyncio.timeout(READ_TIMEOUT):
                snapshot = await builder.read(view)
                is_due = self._pacer.admits(snapshot, now, forced=forced)
                frame = await builder.build(view, snapshot, now) if is_due else None
        except (TimeoutError, LeaderboardError) as error:
            if not self.pause:
                self._report(Status.of_error(error, time.monotonic() - self._read_at))
            return False
        if self.pause or builder is not self._builder:
            return False
        self._read_at = now
        self._report(Status("live"))
        if builder.season_result:
            self._on_season_result(builder.season_result)
            builder.season_result = None
        if frame:
            last, self._frame = self._frame, frame
            if last is None or last.view.source != view.source:
                self._details_changed.set()
            self._on_frame(frame)
        last_read, self._last_read = self._last_read, contents(snapshot)
        return last_read != self._last_read

    def _report(self, status: Status) -> None:
        if status != self._status:
            self._status = status
            self._on_status(status)

    async def _follow_board(self) -> None:
        """Runs the work that belongs to one board, and starts it afresh for the next."""
        while True:
            await self._board_switched.wait()
            self._board_switched.clear()
            if not (self._builder and self._view):
                continue
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._read_details(self._builder))]
                if self._view.season is None and not self._only_polls:
                    tasks.append(group.create_task(self._sample_events(self._builder)))
                await self._board_switched.wait()
                for task in tasks:
                    task.cancel()

    async def _read_details(self, builder: FrameBuilder) -> None:
        while True:
            view, frame, is_awaited = self._view, self._frame, self._details_changed.is_set()
            self._details_changed.clear()
            if view and frame and frame.view.source == view.source and not self.pause:
                await builder.details.read(view, frame.snapshot, time.monotonic())
                if is_awaited and (view.chart or view.player is not None):
                    self.read_now()
            await sleep_unless(self._details_changed, DETAILS_SECONDS)

    async def _sample_events(self, builder: FrameBuilder) -> None:
        """Receive every event of a quiet board, and only a sample from a busy one, which is read each frame anyway."""
        while True:
            try:
                async with builder.board.events() as events:
                    taken, since = 0, time.monotonic()
                    while True:
                        event, now = await events.get(_SILENCE_SECONDS), time.monotonic()
                        if event and event.type != "gap":
                            builder.activity.add_event(event, now)
                            self._wake.set()
                            taken, since = (taken + 1, since) if now - since < _BURST_SECONDS else (1, now)
                        # A board that changes with no event is busy too, with another program's writes.
                        if taken >= _BURST_EVENTS or (event is None and now - self._changed_at < BUSY_SECONDS):
                            await events.pause()
                            await asyncio.sleep(_BURST_SECONDS)
                            taken = 0
            except NotPermittedError:
                return  # Without permission to subscribe, polling keeps the frames current.
            except LeaderboardError:
                await asyncio.sleep(1)


def _round_scores(frame: Frame | None) -> int:
    return sum(len(entry.rounds) for entry in frame.snapshot.rows) if frame and frame.snapshot.rounds else 0


def _details_wanted(view: View) -> object:
    return view.player, view.chart, view.bars
