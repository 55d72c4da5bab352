"""The app: themes, the command palette, and the ways to quit."""

import asyncio
import signal
from collections.abc import Iterable, Sequence
from functools import partial
from typing import ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from dashboard.terminal import keymap, themes
from dashboard.terminal.news import SourceNews
from dashboard.terminal.screens.cohorts import CohortScreen
from leaderboard import AsyncServer


class Dashboard(App[None]):
    TITLE = "ranktop"
    CSS_PATH = "ranktop.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(
        self,
        server: AsyncServer,
        boards: Sequence[str] = (),
        *,
        player: str | None = None,
        top: int | None = None,
        projector: bool = False,
        address: str | None = None,
    ) -> None:
        """Takes a server instead of a URL, so that a crash report cannot show the URL's password."""
        super().__init__()
        self._server = server
        # Calls give up quickly, because the watcher retries and shows that it is reconnecting.
        server.retry_for = 0.5
        self._make_screen = partial(CohortScreen, server, boards, player, top, address or server.address)
        self._projector = projector
        for theme in list(self.available_themes.values()):
            if theme.ansi:
                # Styles blend colours, which is impossible with the terminal's own ANSI colours.
                self.unregister_theme(theme.name)
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        remembered = themes.remembered()
        self.theme = self._stored_theme = remembered if remembered in self.available_themes else themes.DARK.name

    def get_default_screen(self) -> CohortScreen:
        self.board = self._make_screen().set_class(self._projector, "-projector")
        return self.board

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._remember_theme)
        # Panes repaint only changed lines, so the whole screen must be redrawn after Ctrl-Z.
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh(layout=True))
        if not self.is_headless:
            for signal_number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(signal_number, self.exit)

    def on_source_news(self, news: SourceNews) -> None:
        self.board.take_news(news)

    async def on_unmount(self) -> None:
        await self._server.close()

    def _remember_theme(self, _: object) -> None:
        if self.theme != self._stored_theme:
            self._stored_theme = self.theme
            themes.remember(self.theme)

    def action_light_or_dark(self) -> None:
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if screen is self.board:
            for key in keymap.KEYS:
                if key.command and (self.board.cohort_place or not key.for_cohorts):
                    yield SystemCommand(key.description, key.label, partial(self.run_action, key.action, self.board))
        yield SystemCommand("Choose a theme", "From all that Textual has", self.action_change_theme)
