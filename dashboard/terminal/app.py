"""The app: themes, the command palette, and the ways to quit."""

import asyncio
import signal
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from dashboard.terminal import themes
from dashboard.terminal.changed_cells import ChangesDriver
from dashboard.terminal.news import SourceNews
from dashboard.terminal.screens.main.screen import MainScreen
from dashboard.terminal.screens.opening import Opening
from dashboard.terminal.typing_line import LONGEST_LINE
from leaderboard import AsyncServer

if TYPE_CHECKING:
    from dashboard.live.editing.conventions import Permission

_ANNOUNCEMENT_SECONDS = 15
BLOCKING_SECONDS = 0.1
"""The longest that the app waits for a key's writes. After that it runs on, but queues further input."""
_URGENT_KEYS = "ctrl+c", "ctrl+z"


class Dashboard(App[None]):
    TITLE = "ranktop"
    CSS_PATH = "ranktop.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
        Binding("ctrl+l", "redraw", priority=True),
    ]

    def __init__(
        self,
        server: AsyncServer,
        boards: Sequence[str] = (),
        *,
        patterns: Sequence[str] = (),
        player: str | None = None,
        top: int | None = None,
        projector: bool = False,
        address: str | None = None,
        view: Mapping[str, Any] | None = None,
        edits: "Permission | None" = None,
    ) -> None:
        """Takes a server instead of a URL, so that a crash report cannot show the URL's password.

        Without `edits` it never writes.
        """
        super().__init__(driver_class=ChangesDriver)
        self._server = server
        # Calls give up quickly, because the watcher retries and shows that it is reconnecting.
        server.retry_for = 0.5
        self._opening = Opening(boards, patterns, player, top, address or server.address, view or {})
        self._projector, self._edits = projector, edits
        self._input: deque[events.Event] = deque()
        self._offer: asyncio.Task[bool] | None = None
        """The task that offers the first event of `_input` to the screen."""
        for theme in list(self.available_themes.values()):
            if theme.ansi:
                # Styles blend colours, which is impossible with the terminal's own ANSI colours.
                self.unregister_theme(theme.name)
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        remembered = themes.remembered()
        self.theme = self._stored_theme = remembered if remembered in self.available_themes else themes.DARK.name
        # So the first paint has the theme's colours, and the stylesheet is parsed once.
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_theme = self.theme

    def refresh_css(self, animate: bool = True) -> None:
        """Textual also calls this as it starts, when the theme has been applied already."""
        if self.theme != self._styled_theme:
            self._styled_theme = self.theme
            super().refresh_css(animate)

    def announce_page(self, url: str, *, is_local: bool) -> None:
        """Says where the spectators' page is, since the dashboard covers what was printed. Call it before `run`."""
        self._opening = self._opening._replace(address=url)
        reach = "Only this computer can open it; --bind 0.0.0.0 lets phones in." if is_local else ""
        lines = f"The page is at {url}", f"Large, with a QR code: {url}?view=projector", reach
        self.call_later(self.notify, "\n".join(filter(None, lines)), timeout=_ANNOUNCEMENT_SECONDS, markup=False)

    def get_default_screen(self) -> MainScreen:
        self.board = MainScreen(self._server, self._opening, self._edits)
        self.board.panes.projecting = self._projector
        return self.board

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._remember_theme)
        # Panes repaint only changed lines, so the whole screen must be redrawn after Ctrl-Z.
        self.app_resume_signal.subscribe(self, lambda _: self.action_redraw())
        if not self.is_headless:
            for signal_number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(signal_number, self.exit)

    async def on_event(self, event: events.Event) -> None:
        """Input is queued, so that each key is dealt with before the next, however long its writes take."""
        is_input = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        if is_input and not (isinstance(event, events.Key) and event.key in _URGENT_KEYS):
            self._input.append(event)
            await self._handle_input()
        else:
            await super().on_event(event)

    async def _handle_input(self) -> None:
        while self._input:
            if self._offer is None:
                self._offer = asyncio.create_task(self._offer_to_screen(self._input[0]))
                if not (await asyncio.wait([self._offer], timeout=BLOCKING_SECONDS))[0]:
                    self._offer.add_done_callback(lambda _: self.call_later(self._handle_input))
            if not self._offer.done():
                return
            event, is_taken, self._offer = self._input.popleft(), self._offer.result(), None
            if not is_taken:
                await super().on_event(event)

    async def _offer_to_screen(self, event: events.Event) -> bool:
        """Typed text is taken before any binding. Returns True if the screen took it."""
        await self.board.takes_keys.wait()
        take_key = getattr(self.screen, "take_key", None)
        if take_key and isinstance(event, events.Paste):
            # Pasted text can add to what is being typed, but is never a command.
            for character in " ".join(event.text[:LONGEST_LINE].split()):
                await take_key(events.Key("paste", character))
            return True
        return bool(take_key and isinstance(event, events.Key) and await take_key(event))

    def on_source_news(self, news: SourceNews) -> None:
        self.board.sources.take_news(news)

    async def on_unmount(self) -> None:
        self._input.clear()
        if self._offer:
            self._offer.cancel()
        await self._server.close()

    def _remember_theme(self, _: object) -> None:
        if self.theme != self._stored_theme:
            self._stored_theme = self.theme
            themes.remember(self.theme)

    async def action_scorekeepers(self) -> None:
        editing = self.board.editing
        if self._edits and (link_of := self._edits.scorekeepers_link) and editing and editing.has_scorekeepers:
            from dashboard.terminal.screens.scorekeepers import ScorekeepersLink

            self.clear_notifications()
            await self.push_screen(ScorekeepersLink(link_of))

    def action_redraw(self) -> None:
        self.screen.refresh(layout=True)

    def action_light_or_dark(self) -> None:
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for keys in getattr(screen, "key_groups", {}).values():
            for key in keys:
                if key.command:
                    yield SystemCommand(key.description, key.label, partial(self.run_action, key.action, screen))
        yield SystemCommand("Choose a theme", "From all that Textual has", self.action_change_theme)
