"""The part of the main screen that decides which boards are open, and through which view they are read."""

import asyncio
import contextlib
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from dashboard.live.frame import Frame, Status
from dashboard.terminal.cells import clip
from dashboard.terminal.news import SourceNews
from dashboard.terminal.notices import NO_BOARDS
from dashboard.terminal.screens.panes import Opening, PanesScreen
from dashboard.terminal.tasks import start
from leaderboard import AsyncServer, InvalidInputError, LeaderboardError
from leaderboard.model.notation import printable

if TYPE_CHECKING:
    from dashboard.terminal.screens.overview import OverviewScreen

_NOTE_SECONDS = 8


class SourcesScreen(PanesScreen):
    def __init__(self, server: AsyncServer, opening: Opening) -> None:
        super().__init__(server, opening)
        self._picked_here = self._has_had_news = False
        self._is_pick_on_trial = False
        """The --player is picked on a board from the overview only if that board has them."""
        self._fed_boards = opening.boards
        self._overview: OverviewScreen | None = None

    def on_mount(self) -> None:
        start(self, self._expand_games if self.tabs.names else self._find_boards)

    def _show(self, frame: Frame) -> None:
        if self._is_pick_on_trial and frame.view.player == self.player:
            self._is_pick_on_trial = False
            self.player = self.player if frame.snapshot.around or frame.snapshot.home else None
        super()._show(frame)

    def _open(self, name: str | None) -> None:
        """A board that is open already stays as it is."""
        if name is None or name in (self.tabs.game, *self.tabs.names[:1] * (len(self.tabs.names) == 1)):
            self.request_view()
            return
        try:
            self.server.board(name)
        except InvalidInputError as error:
            self.notify(printable(str(error)), severity="error", markup=False)
            return
        self.tabs.open([name])
        self.use_view(self._view_of_others)
        self.season, self.player, self._picked_here = None, self.opening.player, False
        self._is_pick_on_trial = self._overview is not None
        self._reload()

    @property
    def _view_of_others(self) -> Mapping[str, Any]:
        """An order or display that was given with boards' names is not meant for the server's other boards."""
        return {**self.opening.view, "order": None, "display": None} if self.opening.boards else self.opening.view

    async def _expand_games(self) -> None:
        self._reload()
        for name in self.tabs.names[1:]:
            with contextlib.suppress(LeaderboardError):
                snapshot = await self.server.board(name).snapshot(count=0)
                self.tabs.expand_game(name, snapshot)
                self.tabs.learn_title(snapshot)
                self.cohorts.learn(snapshot)

    async def _find_boards(self) -> None:
        """Open the server's board if it has one, show the overview if it has several, or wait until it has any."""
        while not self.tabs.names:
            began, names = time.monotonic(), list[str]()
            try:
                names = [] if self.opening.patterns else await self._first_names()
                status, notice = Status("live"), NO_BOARDS
            except LeaderboardError as error:
                status, notice = Status("failed"), ("The boards cannot be listed", clip(str(error), 400))
            if not (self.watcher.pause or self.tabs.names):
                if len(names) > 1 or self.opening.patterns:
                    self.table.notice = "No board is open", "Press b to choose one."
                    await self.action_boards()
                    return
                self.table.notice = notice
                self._show_status(status)
                if names and self.is_active:
                    self._open(names[0])
            # The longer the scan took, the longer the wait, so that a large keyspace is not scanned constantly.
            await asyncio.sleep(max(0.5, 20 * (time.monotonic() - began)))

    async def _first_names(self) -> list[str]:
        """It stops scanning once there are several."""
        names: list[str] = []
        async for page in self.server.name_pages():
            if len(names := names + page) > 1:
                break
        return names

    def take_news(self, news: SourceNews) -> None:
        self.banner.show(news.problem)
        # A room that watches a projector needs no notes, but whoever sets it up should see what was chosen.
        if notes := news.notes[: 4 if not self.projecting else 0 if self._has_had_news else 1]:
            seconds = _NOTE_SECONDS / (1 + self.projecting)
            self.notify("\n".join(printable(note[:300]) for note in notes), timeout=seconds, markup=False)
        if news.boards and news.boards != self._fed_boards:
            self._fed_boards, current = news.boards, self.tabs.current
            self.tabs.open(news.boards)
            self.tabs.index = self.tabs.names.index(current) if current in self.tabs.names else 0
            start(self, self._expand_games)
        self._has_had_news = True
        self.watcher.read_now()

    async def action_boards(self) -> None:
        from dashboard.terminal.screens.overview import OverviewScreen

        if self.watcher.pause:
            self._ask_to_resume("open another board")
            return
        if self._overview is None:
            opening = self.opening._replace(view=self._view_of_others)
            self._overview = OverviewScreen(self.viewed(opening.view), opening, self._open)
            self.app.install_screen(self._overview, "overview")
        if self._overview not in self.app.screen_stack:
            self._overview.can_go_back = bool(self.tabs.names)
            await self.app.push_screen(self._overview)

    def action_order(self) -> None:
        if self.frame:
            flipped = "asc" if self.frame.snapshot.rules.order == "desc" else "desc"
            self._change_view(order=flipped)

    def action_display(self) -> None:
        if self.frame:
            displays = "number", "date", "time", "number"
            self._change_view(display=displays[displays.index(self.frame.snapshot.rules.display) + 1])

    def _change_view(self, **changes: str) -> None:
        if self.watcher.pause:
            self._ask_to_resume("change the view")
        else:
            self.use_view({**self.view, **changes})
            self._reload()

    def _ask_to_resume(self, purpose: str) -> None:
        self.notify(f"To {purpose}, press p to resume first.", timeout=3)
