"""Every board of the server, live."""

import time
from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from dashboard.live.listing import Sort, SortColumn, listed
from dashboard.live.overview import Overview
from dashboard.live.tabs import Tabs
from dashboard.terminal import keymap
from dashboard.terminal.cells import Line, clip
from dashboard.terminal.notices import ORDER_WORDS
from dashboard.terminal.screens.help import Help
from dashboard.terminal.screens.opening import Opening
from dashboard.terminal.tasks import start
from dashboard.terminal.typing_line import edited, with_caret
from dashboard.terminal.widgets.board_list import HEADINGS, BoardList
from dashboard.terminal.widgets.hints import Hints
from dashboard.terminal.widgets.top_bar import TopBar
from leaderboard import AsyncServer

_REDRAW_SECONDS = 0.1


class OverviewScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*keymap.bindings(keymap.OVERVIEW, "column")]
    key_groups = keymap.OVERVIEW

    def __init__(self, server: AsyncServer, opening: Opening, on_close: Callable[[str | None], None]) -> None:
        """`on_close` is given the board to open, or None to go back to the one that is open."""
        super().__init__()
        patterns, address, self._order = opening.patterns, opening.address, opening.view.get("order")
        self._on_close, self._is_reading = on_close, False
        self.overview = Overview(server, patterns, self._draw_soon)
        self.top_bar, self.list, self.hints = (
            TopBar(Tabs([" ".join(patterns) or "All boards"]), address),
            BoardList(),
            Hints(),
        )
        self.can_go_back = self._is_typing = self._is_draw_due = False
        self._filter, self._drawn_at = "", 0.0

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self.list, self.hints)

    def on_screen_resume(self) -> None:
        if self.is_active and not self._is_reading:
            self._is_reading = True
            start(self, self.overview.run, group="overview")
        self._draw()

    def _close(self, board: str | None) -> None:
        """Nothing is read while a board is open."""
        self.workers.cancel_group(self, "overview")
        self._is_typing = self._is_reading = False
        self.app.pop_screen()
        self._on_close(board)

    def _draw_soon(self) -> None:
        if time.monotonic() - self._drawn_at >= _REDRAW_SECONDS or not self.list.boards:
            self._draw()
        elif not self._is_draw_due:
            self._is_draw_due = True
            self.set_timer(_REDRAW_SECONDS, self._draw)

    def _draw(self) -> None:
        overview, table = self.overview, self.list
        self._drawn_at, self._is_draw_due = time.monotonic(), False
        boards = listed(overview.boards.values(), table.sort, self._filter, self._drawn_at)
        count = (
            f"{len(boards):,} of " * bool(self._filter) + f"{len(overview.boards):,}" + "…" * (not overview.has_scanned)
        )
        typed = with_caret(self._filter, table.inner_width // 2)[: 1 + self._is_typing]
        table.title_line = ("Boards", "plain!"), (f" {count}", "muted")
        table.title_line += ((f" · {ORDER_WORDS[self._order]}", "gold"),) if self._order else ()
        table.title_line += ((" / ", "primary!"), *typed) if self._filter or self._is_typing else ()
        table.footnote, table.notice = self._footnote(), self._notice()
        table.show(boards)
        self.on_board_list_scrolled()
        self.top_bar.status = overview.status
        self.top_bar.draw()
        back = [("esc", "clear")] if self._filter or self._is_typing else [("esc", "back")] * self.can_go_back
        more = [("", "type to filter")] if self._is_typing else [("/", "filter"), ("← →", "sort"), ("r", "reverse")]
        self.hints.show(
            [("↑↓", "move"), ("⏎", "open"), *more, *back, *[("?", "help"), ("q", "quit")] * (not self._is_typing)]
        )

    def _footnote(self) -> Line:
        if not any(board.rate.is_estimate for board in self.overview.boards.values()):
            return ()
        return (("~ estimated" + " from samples" * (not self.overview.is_tracking), "muted"),)

    def _notice(self) -> tuple[str, str]:
        overview = self.overview
        if overview.status.problem:
            return "The boards cannot be listed", clip(overview.status.problem, 400)
        if not overview.has_scanned:
            return "Looking…", ""
        if overview.boards:
            return "No board matches", "Press Esc to clear the filter."
        return (
            "No board matches yet" if overview.patterns else "This server has no boards",
            "Any that is made will show here.",
        )

    async def take_key(self, event: events.Key) -> bool:
        """Returns True if the key was typed into the filter."""
        if not self._is_typing or (text := edited(self._filter, event)) is None:
            return False
        self._is_typing = bool(text or self._filter)
        self._filter = text
        self.list.rewind()
        self._draw()
        return True

    def on_board_list_scrolled(self) -> None:
        self.overview.on_screen = [board.name for board in self.list.on_screen]

    def on_board_list_clicked(self, event: BoardList.Clicked) -> None:
        if event.column:
            self._sort(self.list.sort.by(event.column))
        else:
            self.action_open()

    def action_cursor(self, rows: int) -> None:
        self.list.go_to(self.list.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.list.first += pages * (self.list.inner_height - 1)
        self.action_cursor(pages * (self.list.inner_height - 1))

    def action_first(self) -> None:
        self.list.rewind()
        self._draw()

    def action_last(self) -> None:
        self.list.go_to(len(self.list.boards))

    def action_open(self) -> None:
        if (board := self.list.under_cursor) and self.is_active:
            self.list.following = board.name
            self._close(board.name)

    def action_filter(self) -> None:
        self._is_typing = True
        self._draw()

    def action_back(self) -> None:
        if self._filter or self._is_typing:
            self._filter, self._is_typing = "", False
            self._draw()
        elif self.can_go_back:
            self._close(None)

    def _sort(self, sort: Sort) -> None:
        self.list.sort = sort
        self.action_first()

    def action_column(self, index: int) -> None:
        columns: list[SortColumn] = list(HEADINGS)
        if index < len(columns):
            self._sort(self.list.sort.by(columns[index]))

    def action_next_column(self, step: int) -> None:
        self.action_column((list(HEADINGS).index(self.list.sort.column) + step) % len(HEADINGS))

    def action_reverse(self) -> None:
        self._sort(self.list.sort.by(self.list.sort.column))

    async def action_help(self) -> None:
        await self.app.push_screen(Help(self.key_groups))
