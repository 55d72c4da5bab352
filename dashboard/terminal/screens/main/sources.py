"""Decides which boards are open, and through which view of the server they are read."""

import asyncio
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from dashboard.live.frame import Frame, Status
from dashboard.live.reads import SCAN_STEP_SECONDS, concurrently
from dashboard.live.watcher import Watcher
from dashboard.terminal.cells import clip
from dashboard.terminal.news import SourceNews
from dashboard.terminal.notices import NO_BOARDS
from dashboard.terminal.screens.main.navigator import Navigator
from dashboard.terminal.screens.main.panes import Panes
from dashboard.terminal.screens.opening import Opening
from dashboard.terminal.tasks import start
from leaderboard import AsyncServer, InvalidInputError, LeaderboardError, Snapshot, printable

if TYPE_CHECKING:
    from dashboard.terminal.screens.overview import OverviewScreen

_NOTE_SECONDS = 8
_LAST_NOTES = 5


class Sources:
    def __init__(
        self,
        screen: Screen[None],
        server: AsyncServer,
        opening: Opening,
        navigator: Navigator,
        panes: Panes,
        watcher: Watcher,
        *,
        request_view: Callable[[], None],
        show_status: Callable[[Status], None],
    ) -> None:
        self._screen, self.plain_server, self._opening = screen, server, opening
        self._navigator, self._tabs, self._panes, self._watcher = navigator, navigator.tabs, panes, watcher
        self._request_view, self._show_status = request_view, show_status
        self.view = opening.view
        self.server = self._server_for(self.view)
        watcher.use(self.server)
        self.overview: OverviewScreen | None = None
        """None until the overview is first shown."""
        self._fed_boards, self._has_had_news = opening.boards, False
        self._has_had_rows = False

    def _server_for(self, view: Mapping[str, Any]) -> AsyncServer:
        return self.plain_server.view(**view) if any(view.values()) else self.plain_server

    def note_missing_names(self, frame: Frame) -> None:
        """Only the first rows that are shown are looked at, so that the note comes once at most."""
        if frame.rows and not self._has_had_rows:
            self._has_had_rows = True
            if (names := self.view.get("names")) and all(row.name == row.player for row in frame.rows):
                key, field = names.replace("{id}", frame.rows[0].player), self.view.get("name_field") or "name"
                note = f"No names were found: {key!r}, for one, is no hash with the field {field!r}."
                self._screen.notify(note, timeout=_NOTE_SECONDS, markup=False)

    def use_view(self, view: Mapping[str, Any]) -> None:
        """The caller must then reload the panes."""
        if view != self.view:
            self.view, self.server = view, self._server_for(view)
            self._watcher.use(self.server)

    @property
    def _view_of_others(self) -> Mapping[str, Any]:
        """An order or display that was given with boards' names is not meant for the server's other boards."""
        opening = self._opening
        return {**opening.view, "order": None, "display": None} if opening.boards else opening.view

    async def open_first(self) -> None:
        await (self._load_tabs() if self._tabs.names else self._find_boards())

    def _open(self, name: str | None) -> None:
        """A board that is open already stays as it is."""
        if name is None or name == self._tabs.game or [name] == self._tabs.names:
            self._request_view()
            return
        try:
            self.server.board(name)
        except InvalidInputError as error:
            self._screen.notify(printable(str(error)), severity="error", markup=False)
            return
        self.use_view(self._view_of_others)
        self._navigator.open_board(name, self._opening.player, is_tentative=self.overview is not None)

    async def _load_tabs(self) -> None:
        """Load the current tab, and find the titles and leagues of the tabs after the first."""

        async def read(name: str) -> tuple[str, Snapshot | None]:
            try:
                return name, await self.server.board(name).info()
            except LeaderboardError:
                return name, None

        self._navigator.reload()
        async for name, snapshot in concurrently(read, self._tabs.names[1:]):
            if snapshot:
                self._tabs.expand_game(name, snapshot)
                self._tabs.learn_title(snapshot)
                self._navigator.cohorts.learn(snapshot)

    async def _find_boards(self) -> None:
        """Open the server's board if it has one, show the overview if it has several, or wait until it has any."""
        patterns = self._opening.patterns
        while not self._tabs.names:
            names, steps = list[str](), 0
            try:
                names, steps = ([], 0) if patterns else await self._first_names()
                status, notice = Status("live"), NO_BOARDS
            except LeaderboardError as error:
                status, notice = Status("failed"), ("The boards cannot be listed", clip(str(error), 400))
            if not (self._watcher.pause or self._tabs.names):
                if len(names) > 1 or patterns:
                    self._panes.table.notice = "No board is open", "Press b to choose one."
                    await self.show_overview()
                    return
                self._panes.table.notice = notice
                self._show_status(status)
                if names and self._screen.is_active:
                    self._open(names[0])
            await asyncio.sleep(max(0.5, steps * SCAN_STEP_SECONDS))

    async def _first_names(self) -> tuple[list[str], int]:
        """Scans for boards until it has found more than one. Returns their names and the number of steps."""
        names, steps = list[str](), 0
        async for page in self.server.name_pages():
            steps += 1
            if len(names := names + page) > 1:
                break
        return names, steps

    async def show_overview(self) -> None:
        from dashboard.terminal.screens.overview import OverviewScreen

        app = self._screen.app
        if self.overview is None:
            opening = self._opening._replace(view=self._view_of_others)
            self.overview = OverviewScreen(self._server_for(opening.view), self.plain_server, opening, self._open)
            app.install_screen(self.overview, "overview")
        if self.overview not in app.screen_stack:
            self.overview.can_go_back = bool(self._tabs.names)
            await app.push_screen(self.overview)

    def take_news(self, news: SourceNews) -> None:
        screen, tabs, is_projecting = self._screen, self._tabs, self._panes.projecting
        self._panes.banner.show(news.problem)
        # A room that watches a projector needs no notes, but whoever sets it up should see what was chosen.
        notes = news.notes[: 0 if self._has_had_news else 1] if is_projecting else news.notes
        if notes:
            # The first note says which columns were read, and the last ones are about who wins.
            notes = [notes[0], *notes[1:][-_LAST_NOTES:]]
            seconds = _NOTE_SECONDS / (1 + is_projecting)
            screen.notify("\n".join(printable(note[:300]) for note in notes), timeout=seconds, markup=False)
        if news.boards and news.boards != self._fed_boards:
            self._fed_boards, current = news.boards, tabs.current
            tabs.open(news.boards)
            tabs.index = tabs.names.index(current) if current in tabs.names else 0
            start(screen, self._load_tabs)
        self._has_had_news = True
        self._watcher.read_now()
