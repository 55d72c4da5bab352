"""The open feeds: who shares which, how often each is read, and how many there may be."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from dashboard.web.feed import Feed, Page, Viewer
from dashboard.web.published import Published
from leaderboard import InvalidInputError

FRAME_SECONDS = 0.2
MOST_FEEDS = 500
_BUSIEST, _OTHER_READS = 10, 300
"""The _BUSIEST feeds with the most viewers get every frame. The others share _OTHER_READS reads a second."""
_IDLE_SECONDS = 20.0
"""A feed outlasts its viewers by this long, so that one who reconnects finds the race and the marks as they were."""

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


class Feeds:
    def __init__(self, published: Published, most_viewers: int) -> None:
        self._published, self._most_viewers = published, most_viewers
        self._running: dict[Page, _Running] = {}
        self.viewers = 0

    async def run(self) -> None:
        try:
            while True:
                await asyncio.sleep(1)
                self._maintain()
        finally:
            tasks = [each.task for each in self._running.values()]
            for page in list(self._running):
                self._close(page)
            await asyncio.gather(*tasks, return_exceptions=True)

    async def checked(self, page: Page) -> Page:
        """The page with its season's label, or with none for the current one. It raises what a read of it would."""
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
        try:
            yield feed, viewer
        finally:
            self.viewers -= 1
            feed.remove(viewer)

    def _check_viewers(self) -> None:
        if self.viewers >= self._most_viewers:
            raise FullError(f"the limit of {self._most_viewers:,} viewers is reached; try again in a moment")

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
        """Whether this is the first page of a board or league. There are few of those, so they need no limit."""
        last = page.board.rpartition("/")[2]
        is_later_cohort = page.board not in self._published.names and last.isdecimal() and last != "1"
        return page.start == 1 and page.season is None and not is_later_cohort

    def _feed(self, page: Page) -> Feed:
        if feed := self._open_feed(page):
            return feed
        self._close(page)
        feed = Feed(self._published, page)
        feed.watcher.frame_time = FRAME_SECONDS
        self._running[page] = _Running(feed, asyncio.create_task(feed.run()), time.monotonic())
        return feed

    def _close(self, page: Page) -> None:
        if running := self._running.pop(page, None):
            if running.task.done() and not running.task.cancelled():
                logger.error("the feed of %r failed", page.board, exc_info=running.task.exception())
            running.task.cancel()

    def _maintain(self) -> None:
        now = time.monotonic()
        for page, each in list(self._running.items()):
            each.watched_at = now if each.audience else each.watched_at
            if each.feed.has_ended or now - each.watched_at > _IDLE_SECONDS:
                self._close(page)
        by_audience = sorted(self._running.values(), key=lambda each: -each.audience)
        slow = max(FRAME_SECONDS, (len(by_audience) - _BUSIEST) / _OTHER_READS)
        for place, each in enumerate(by_audience):
            each.feed.watcher.frame_time = FRAME_SECONDS if place < _BUSIEST and each.audience else slow
            each.feed.publish()
