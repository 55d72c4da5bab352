"""The open feeds: who shares which, how often each is read, and how many there may be."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from dashboard.live.frame import View
from dashboard.live.reveal_finder import Reveals
from dashboard.web.contents import Contents
from dashboard.web.feed import Feed, Page, Viewer
from dashboard.web.pieces import Piece
from dashboard.web.published import Published
from leaderboard import AsyncServer, InvalidInputError, UnavailableError

FRAME_SECONDS = 0.2
MOST_FEEDS = 500
_BUSIEST, _OTHER_READS = 10, 300
"""The _BUSIEST feeds with the most viewers get every frame. The others share _OTHER_READS reads a second."""
_PROJECTOR_SECONDS, _MOST_PROJECTORS, _MOST_QUICK_ROWS = 0.1, 4, 100
"""A few projectors' feeds are read more often than any other, unless their frames are large."""
_POLL_SECONDS = 5.0
"""A poll counts as a viewer for this long, so that the next poll finds its player and its race already read."""
_IDLE_SECONDS = 20.0
"""A feed outlasts its viewers by this long, so that a viewer who reconnects finds the same race and marks."""

logger = logging.getLogger(__name__)


class FullError(Exception):
    pass


@dataclass
class _Running:
    feed: Feed
    task: asyncio.Task[None]
    watched_at: float

    @property
    def audience(self) -> int:
        return len(self.feed.viewers) + self.feed.race_viewers


@dataclass
class _Poll:
    feed: Feed
    viewer: Viewer
    watching: ExitStack
    asked_at: float = 0.0


class Feeds:
    def __init__(self, published: Published, most_viewers: int) -> None:
        self._published, self.most_viewers = published, most_viewers
        self._running: dict[Page, _Running] = {}
        self._polls: dict[tuple[Page, str | None, bool], _Poll] = {}
        self._reveals, self.contents = Reveals(), Contents(published)
        self.viewers = 0
        self._recent_polls = 0
        """Against the limit on viewers, each poll of the last second counts as one."""

    async def run(self) -> None:
        looking = asyncio.create_task(self._reveals.look_out(self._projected_boards))
        try:
            while True:
                await asyncio.sleep(1)
                self._maintain()
        finally:
            looking.cancel()
            tasks = [looking, *(each.task for each in self._running.values())]
            for page in list(self._running):
                self._close(page)
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _projected_boards(self) -> tuple[AsyncServer, list[View]]:
        """The boards that a projector may turn to, if one is open. In a league of cohorts, only the first cohort."""
        is_wanted = any(page.is_projected and page.season is None for page in self._running)
        boards = await self.contents.boards() if is_wanted else []
        tabs = (tab for board in boards for tab in board["leagues"] or [board])
        return self._published.server, [View(tab["name"] + "/1" * tab["has_cohorts"]) for tab in tabs]

    async def checked(self, page: Page) -> Page:
        """The page, with its season as a label, or None for the current season. Raises what a read would raise."""
        self._check_viewers()
        if self._open_feed(page):
            return page
        _, current = await self._published.read(page.board)
        season = (await self._published.read(page.board, page.season)).snapshot.season if page.season else None
        if season is None or season == current.season:
            return page._replace(season=None)
        if season.end > current.now:
            raise InvalidInputError(f"season {season.label} has not begun")
        return page._replace(season=season.label)

    @contextmanager
    def watching(self, page: Page, player: str | None, *, race: bool) -> Iterator[tuple[Feed, Viewer]]:
        """`page` has been checked. Raises FullError."""
        self._check_viewers()
        first_page = Page(page.board, page.season)
        self._make_room({page, first_page} if race else {page})
        feed, viewer = self._feed(page), Viewer(player, self._feed(first_page) if race else None)
        feed.add(viewer)
        self.viewers += 1
        if page.is_projected and len(feed.viewers) == 1:
            self._share_reads()
        try:
            yield feed, viewer
        finally:
            self.viewers -= 1
            feed.remove(viewer)

    async def poll(self, page: Page, player: str | None, *, race: bool) -> list[Piece]:
        """The latest frame of a page that need not have been checked. Identical polls share one Viewer."""
        key, self._recent_polls = (page, player, race), self._recent_polls + 1
        self._check_viewers(self._recent_polls - len(self._polls) - 1)
        if key not in self._polls:
            page = await self.checked(page)
        if (poll := self._polls.get(key)) is None:
            stack = ExitStack()
            poll = self._polls[key] = _Poll(*stack.enter_context(self.watching(page, player, race=race)), stack)
        poll.asked_at = time.monotonic()
        if pieces := await poll.feed.latest(poll.viewer):
            return pieces
        if self._polls.get(key) is poll:
            self._polls.pop(key).watching.close()
        await self.checked(page)
        raise UnavailableError("the board could not be read")

    def _check_viewers(self, more: int = 0) -> None:
        if self.viewers + more >= self.most_viewers:
            raise FullError(f"the limit of {self.most_viewers:,} viewers is reached; try again in a moment")

    def _open_feed(self, page: Page) -> Feed | None:
        running = self._running.get(page)
        return running.feed if running and not running.feed.has_ended else None

    def _make_room(self, pages: set[Page]) -> None:
        new = pages - self._running.keys()
        if not new or len(self._running) + len(new) <= MOST_FEEDS:
            return
        for page in [page for page, each in self._running.items() if not each.audience and page not in pages]:
            self._close(page)
        # Nobody can keep others from the top of a board or league by opening many pages.
        if len(self._running) + len(new) > MOST_FEEDS and not all(map(self._is_a_top, new)):
            raise FullError(f"the limit of {MOST_FEEDS} different pages at once is reached; try again in a moment")

    def _is_a_top(self, page: Page) -> bool:
        """Whether this is the first page of a board or league. Such pages are few, so they need no limit."""
        last = page.board.rpartition("/")[2]
        is_later_cohort = page.board not in self._published.names and last.isdecimal() and last != "1"
        return page.start == 1 and page.season is None and not is_later_cohort

    def _feed(self, page: Page) -> Feed:
        if feed := self._open_feed(page):
            return feed
        self._close(page)
        feed = Feed(self._published, page, self._reveals)
        feed.watcher.frame_time = FRAME_SECONDS
        self._running[page] = _Running(feed, asyncio.create_task(feed.run()), time.monotonic())
        return feed

    def _close(self, page: Page) -> None:
        if running := self._running.pop(page, None):
            if running.task.done() and not running.task.cancelled():
                logger.error("the feed of %r failed", page.board, exc_info=running.task.exception())
            running.task.cancel()

    def _maintain(self) -> None:
        now, self._recent_polls = time.monotonic(), 0
        for key, poll in list(self._polls.items()):
            if now - poll.asked_at > _POLL_SECONDS and poll.viewer.is_due.is_set():
                self._polls.pop(key).watching.close()
        for page, each in list(self._running.items()):
            each.watched_at = now if each.audience else each.watched_at
            if each.feed.has_ended or now - each.watched_at > _IDLE_SECONDS:
                self._close(page)
        self._share_reads()
        for each in self._running.values():
            each.feed.publish()

    def _share_reads(self) -> None:
        by_audience = sorted(self._running.values(), key=lambda each: -each.audience)
        slow = max(FRAME_SECONDS, (len(by_audience) - _BUSIEST) / _OTHER_READS)
        for place, each in enumerate(by_audience):
            each.feed.watcher.frame_time = FRAME_SECONDS if place < _BUSIEST and each.audience else slow
        projected = [each.feed for each in by_audience if each.audience and each.feed.page.is_projected]
        for feed in projected[:_MOST_PROJECTORS]:
            feed.watcher.frame_time = _PROJECTOR_SECONDS if feed.rows <= _MOST_QUICK_ROWS else FRAME_SECONDS
