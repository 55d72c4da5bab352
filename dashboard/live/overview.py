"""Follows every board of a server, within a small and fixed share of its time however many there are."""

import asyncio
import re
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence

from dashboard.live.frame import Status
from dashboard.live.rates import Rate, RateMeter
from dashboard.live.reads import SCAN_STEP_SECONDS, concurrently
from leaderboard import AsyncServer, Health, LeaderboardError, NotPermittedError, Probe, common_start

TURN_SECONDS = 0.5
_IN_ROTATION = 250
"""How many boards a turn reads in rotation, beside those on screen and the busiest."""
_READ_AT_ONCE = 5000
"""Up to this many boards are read as soon as they are found. The rest wait for the rotation."""
_PROBE_STEP, _STEPS_AT_ONCE = 250, 4
"""The boards in one call, and how many calls for newly found boards run at once."""
_BUSIEST, _SAMPLED_IN_ROTATION, _SAMPLE = 20, 30, 100
_CPU_SHARE = 0.07
_SCAN_SECONDS, _HEALTH_SECONDS, _LATENCIES = 2.0, 1.0, 3
_REPORTS = 6
"""Over how many turns the server's reports of writes are averaged."""
MOST_PAST_RATES = 60
_NUMBER = re.compile(r"[0-9]+")


class Board:
    """A line of the overview."""

    __slots__ = ("meter", "name", "past_rates", "probe", "rate", "read_at", "sort_key")

    def __init__(self, name: str) -> None:
        self.name, self.rate, self.read_at = name, Rate(), 0.0
        self.sort_key = _NUMBER.sub(lambda number: number[0].zfill(20), name)
        """Puts lb:9 before lb:10."""
        self.probe: Probe | None = None
        self.meter: RateMeter | None = None
        self.past_rates: deque[float] | None = None
        """One rate for each second since the board first changed."""

    @property
    def key(self) -> str:
        return self.probe.key if self.probe else self.name

    @property
    def size(self) -> int | None:
        return self.probe.size if self.probe else None

    def time_left(self, now: float) -> float | None:
        left = self.probe.time_left if self.probe else None
        return None if left is None else max(0.0, left - (now - self.read_at))


class Overview:
    def __init__(self, server: AsyncServer, patterns: Sequence[str], on_change: Callable[[], None]) -> None:
        self._server, self.patterns, self._on_change = server, patterns, on_change
        self.boards: dict[str, Board] = {}
        self.on_screen: Sequence[str] = ()
        self.status = Status("connecting")
        self.health: Health | None = None
        self.has_scanned = False
        self.is_tracking = True
        """False where the server does not report other programs' writes."""
        self._unread: deque[str] = deque()
        self._rotation: deque[str] = deque()
        self._to_sample: deque[str] = deque()
        self._sampled_once: list[str] = []
        self._reports: deque[dict[str, float]] = deque(maxlen=_REPORTS)
        self._found, self._read_at, self._second = asyncio.Event(), time.monotonic(), 0

    async def run(self) -> None:
        """Reads until it is cancelled, and can then be run again."""
        async with asyncio.TaskGroup() as tasks:
            for work in (self._find_boards, self._read_boards, self._count_writes, self._read_health):
                tasks.create_task(work())

    async def _find_boards(self) -> None:
        while True:
            steps = 0
            try:
                async for page in self._server.name_pages(self.patterns):
                    steps += 1
                    if new := [name for name in page if name not in self.boards]:
                        self.boards |= {name: Board(name) for name in new}
                        self._unread += new[: max(0, _READ_AT_ONCE + len(new) - len(self.boards))]
                        self._found.set()
                        self._on_change()
                    await asyncio.sleep(0)
                self.has_scanned = True
                self._report(Status("live") if not self.boards else self.status)
            except LeaderboardError as error:
                self._fail(error)
            await asyncio.sleep(max(_SCAN_SECONDS, steps * SCAN_STEP_SECONDS))

    async def _read_health(self) -> None:
        latencies: deque[float] = deque(maxlen=_LATENCIES)
        while True:
            try:
                health = await self._server.health()
                # A reply that comes while the screen is being drawn is read late, so the lowest latency is used.
                latencies.append(health.latency)
                self.health = health._replace(latency=min(latencies))
            except LeaderboardError:
                self.health = None
            self._on_change()
            await asyncio.sleep(_HEALTH_SECONDS)

    async def _count_writes(self) -> None:
        while self.is_tracking:
            self._reports.clear()
            await asyncio.sleep(TURN_SECONDS)
            prefix = self._common_prefix()
            try:
                async for rates in self._server.write_rates(prefix, TURN_SECONDS):
                    self._reports.append(rates)
                    if self._common_prefix() != prefix:
                        break
            except NotPermittedError:
                self.is_tracking = False
            except LeaderboardError:
                await asyncio.sleep(1)

    def _common_prefix(self) -> str:
        """The start that all the boards' keys share, so that the server need not report writes to other keys."""
        return common_start([board.key for board in self.boards.values()])

    async def _read_boards(self) -> None:
        while True:
            began, cpu_time = time.monotonic(), time.process_time()
            self._found.clear()
            try:
                await self._take_turn()
                self._read_at = began
                self._update_rates()
                self._report(Status("live") if self.boards or self.has_scanned else self.status)
            except LeaderboardError as error:
                self._fail(error)
                await asyncio.sleep(TURN_SECONDS)
            if not self.boards:
                await self._found.wait()
            elif not self._unread:
                length = max(TURN_SECONDS, (time.process_time() - cpu_time) / _CPU_SHARE)
                await asyncio.sleep(min(4 * TURN_SECONDS, began + length - time.monotonic()))

    async def _take_turn(self) -> None:
        if self._unread:
            # Turns are short until the screen is filled, since the scan keeps changing which boards are on it.
            is_filled = self.has_scanned and all(
                self.boards[each].probe for each in self.on_screen if each in self.boards
            )
            count = _PROBE_STEP * (_STEPS_AT_ONCE if is_filled else 1) - len(self.on_screen)
            await self._read([*self.on_screen, *_take(self._unread, max(1, count))])
            return
        self._rotation = self._rotation or deque(self.boards)
        changing = sorted(
            (each for each in self.boards.values() if each.rate.writes), key=lambda each: -each.rate.writes
        )
        sampled = self._choose_samples([each.name for each in changing if each.rate.is_estimate])
        busiest = (each.name for each in changing[: 2 * _BUSIEST])
        others = {*self.on_screen, *busiest, *_take(self._rotation, _IN_ROTATION)}
        await self._read(sampled, _SAMPLE)
        await self._read(others - sampled)

    def _choose_samples(self, estimated: list[str]) -> set[str]:
        """Without tracking, only two samples of each changing set can tell the busy ones from the rest."""
        again, self._sampled_once = self._sampled_once, []
        if not self.is_tracking:
            self._to_sample = self._to_sample or deque(estimated[_BUSIEST:])
            self._sampled_once = _take(self._to_sample, _SAMPLED_IN_ROTATION)
        return {*estimated[:_BUSIEST], *again, *self._sampled_once}

    async def _read(self, wanted: Iterable[str], sample: int = 0) -> None:
        names = [name for name in dict.fromkeys(wanted) if name in self.boards]
        steps = [names[start : start + _PROBE_STEP] for start in range(0, len(names), _PROBE_STEP)]
        replies = concurrently(lambda step: self._server.probe(step, sample=sample), steps)
        probes, now = [probe async for reply in replies for probe in reply], time.monotonic()
        for name in set(names).difference(probe.name for probe in probes):
            # A busy queue is often empty, and then has no key. A deletion would be in only one report.
            if sum(self.boards[name].key in report for report in self._reports) < 2:
                del self.boards[name]
        for probe in probes:
            board = self.boards[probe.name]
            board.probe, board.read_at = probe, now
            if board.meter:
                board.meter.observe(probe)
            else:
                board.meter = RateMeter(probe)

    def _update_rates(self) -> None:
        reported = Counter[str]()
        for report in self._reports:
            reported.update(report)
        second, self._second = self._second, int(time.monotonic())
        for board in self.boards.values():
            writes = reported.get(board.key, 0) / max(1, len(self._reports))
            board.rate = board.meter.rate(writes) if board.meter else Rate(writes, bool(writes))
            if board.rate.writes and board.past_rates is None:
                board.past_rates = deque(maxlen=MOST_PAST_RATES)
            if board.past_rates is not None and second != self._second:
                board.past_rates.append(board.rate.writes)

    def _fail(self, error: Exception) -> None:
        self._report(Status.of_error(error, time.monotonic() - self._read_at))

    def _report(self, status: Status) -> None:
        self.status = status
        self._on_change()


def _take(names: deque[str], most: int) -> list[str]:
    return [names.popleft() for _ in range(min(most, len(names)))]
