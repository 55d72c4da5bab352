"""One page of one board, read and encoded once for everyone who is watching it."""

import asyncio
import math
import time
from typing import NamedTuple

from dashboard.live.frame import Frame, Status, View
from dashboard.live.reveal import Scene, announcement, at_rest
from dashboard.live.reveal_finder import Reveals
from dashboard.live.watcher import Watcher
from dashboard.web.following import Following
from dashboard.web.payloads import Json, Presenter, label
from dashboard.web.pieces import Piece
from dashboard.web.published import Published

PAGE_ROWS = 25
HEARTBEAT_SECONDS = 3.0
"""A frame that has not changed is sent again after this long, so that silence means a lost connection."""
_RACE_SECONDS, _NEWS_SECONDS = 2.0, 12.0
_MOST_LISTED, _ONE_LINE = 5, 80
"""Up to _MOST_LISTED joint winners get a line each, if their names have over _ONE_LINE characters in all."""


class Page(NamedTuple):
    board: str
    season: str | None = None
    start: int = 1
    rows: int = PAGE_ROWS
    stages_reveal: bool = False
    is_projected: bool = False


class Viewer:
    """Nothing queues up for a viewer. One who is slow misses frames, and is sent the latest when ready."""

    __slots__ = ("follow", "is_due", "player", "race", "race_feed")

    def __init__(self, player: str | None, race_feed: "Feed | None") -> None:
        self.player, self.race_feed, self.is_due = player, race_feed, asyncio.Event()
        self.follow: Piece | None = None
        self.race: Piece | None = None
        """`follow` and `race` are the pieces that the viewer was last sent."""


class Feed:
    def __init__(self, published: Published, page: Page, reveals: Reveals) -> None:
        self._published, self.page, self._reveals = published, page, reveals
        self.viewers: set[Viewer] = set()
        self.race: Piece | None = None
        self.race_viewers = 0
        """How many viewers, on any page of this board, take the race from this feed."""
        self.has_ended = False
        self.watcher = Watcher(
            published.server,
            self._take_frame,
            self._take_status,
            self._take_news,
            only_polls=True,
            sample=published.samples.of,
        )
        board = published.server.board(page.board).season(page.season or 0)
        self._following = Following(published.server, board, self.publish)
        self._fields: Json = {}
        self._frame: Frame | None = None
        self._opening: Piece | None = None
        self._closing = Piece("")
        self._news = ""
        self._framed_at = self._sent_at = self._raced_at = self._news_at = -math.inf
        self._show()

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self.watcher.run())
                tasks.create_task(self._following.run())
        finally:
            self._end()

    def add(self, viewer: Viewer) -> None:
        self.viewers.add(viewer)
        if viewer.player is not None:
            self._following.add(viewer.player)
        if viewer.race_feed:
            viewer.race_feed._count_race_viewers(1)
        if self._opening:
            viewer.is_due.set()

    def remove(self, viewer: Viewer) -> None:
        self.viewers.remove(viewer)
        if viewer.player is not None:
            self._following.remove(viewer.player)
        if viewer.race_feed:
            viewer.race_feed._count_race_viewers(-1)

    async def next_event(self, viewer: Viewer) -> list[Piece]:
        """Waits until there is something to send. Returns nothing once this feed or the race's has ended."""
        await viewer.is_due.wait()
        viewer.is_due.clear()
        return self._pieces(viewer)

    async def latest(self, viewer: Viewer) -> list[Piece]:
        """For a poll: waits only for the feed's first frame, and includes the race even if it was sent before."""
        await viewer.is_due.wait()
        viewer.race = None
        return self._pieces(viewer)

    def _pieces(self, viewer: Viewer) -> list[Piece]:
        if self.has_ended or self._opening is None or (viewer.race_feed and viewer.race_feed.has_ended):
            return []
        pieces = [self._opening]
        if viewer.player is not None and (follow := self._following.pieces.get(viewer.player)):
            viewer.follow = follow
            pieces.append(follow)
        if viewer.race_feed and (race := viewer.race_feed.race) and race is not viewer.race:
            viewer.race = race
            pieces.append(race)
        pieces.append(self._closing)
        return pieces

    def publish(self, fields: Json | None = None) -> None:
        """Wakes the viewers who have something new. Call it once a second with no `fields`, for the heartbeat."""
        if self._frame is None:
            return
        now, last = time.monotonic(), self._opening
        if fields:
            self._fields, self._opening = fields, Piece.opening(fields).unless_same_as(last)
        is_for_all = self._opening is not last or now - self._sent_at >= HEARTBEAT_SECONDS
        age, left = now - self._framed_at, self._frame.snapshot.time_left
        time_left = None if left is None else round(max(0.0, left - age), 3)
        self._closing = Piece.closing({"time_left": time_left, "age": round(age, 3)})
        if is_for_all:
            self._sent_at = now
        for viewer in self.viewers:
            if is_for_all or self._has_news_for(viewer):
                viewer.is_due.set()

    def _has_news_for(self, viewer: Viewer) -> bool:
        if viewer.player is not None and self._following.pieces.get(viewer.player) is not viewer.follow:
            return True
        return viewer.race_feed is not None and viewer.race_feed.race not in (None, viewer.race)

    def _count_race_viewers(self, change: int) -> None:
        self.race_viewers += change
        if not self.race_viewers:
            self.race = None
        self._show()

    def _show(self) -> None:
        page = self.page
        self.watcher.show(
            View(page.board, page.season, page.start, page.rows, chart="race" if self.race_viewers else None)
        )

    def _take_frame(self, frame: Frame) -> None:
        if not self._published.includes(self.page.board, frame.snapshot):
            self._end()
            return
        now, presenter = time.monotonic(), Presenter(frame)
        self._frame, self._framed_at = frame, now
        self._following.take_frame(frame)
        if self.page.stages_reveal:
            self._reveals.observe(frame, now)
        if frame.race is None:
            self.race = None
        elif self.race_viewers and (self.race is None or now - self._raced_at >= _RACE_SECONDS):
            self.race = Piece.field("race", presenter.race(frame.race)).unless_same_as(self.race)
            self._raced_at = now
        news = self._news if now - self._news_at < _NEWS_SECONDS else None
        states = {"news": news, "stale": False, "outdated": self._published.is_outdated}
        scene = self._reveals.of(frame.view.source).scene(now) if self.page.stages_reveal else None
        fields = presenter.frame(scene) | states | {"scene": _scene_fields(frame, scene)}
        self.publish(fields | self._projector_fields(frame, now) if self.page.is_projected else fields)

    def _projector_fields(self, frame: Frame, now: float) -> Json:
        reveals, source = self._reveals, frame.view.source
        running = (each for each in reveals.running(source, now) if each[1] == self.page.season)
        fields: Json = {"reveals": [{"board": each[0], "step": reveals.of(each).steps} for each in running]}
        if self.page.stages_reveal and not reveals.of(source).steps:
            # A page may know of a reveal that began before this process did.
            fields["standby"] = _scene_fields(frame, at_rest(frame))
        return fields

    @property
    def rows(self) -> int:
        return len(self._frame.rows) if self._frame else 0

    def _take_status(self, status: Status) -> None:
        if status.state == "failed" or (status.state == "reconnecting" and self._frame is None):
            # Whoever connects again is told the cause.
            self._end()
        elif status.state == "reconnecting":
            self.publish(self._fields | {"stale": True})

    def _take_news(self, news: str) -> None:
        self._news, self._news_at = news, time.monotonic()

    def _end(self) -> None:
        self.has_ended = True
        for viewer in self.viewers:
            viewer.is_due.set()


def _scene_fields(frame: Frame, scene: Scene | None) -> Json | None:
    if scene is None:
        return None
    lit = [row.player for row in scene.lit]
    is_list = 1 < len(lit) <= _MOST_LISTED and sum(len(row.name) for row in scene.lit) > _ONE_LINE
    text = announcement(frame, scene, label, "\n" if is_list else " ")
    return {"act": scene.act, "text": text, "focus": scene.focus, "lit": lit}
