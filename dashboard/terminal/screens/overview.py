"""Every board of the server, live."""

import time
from collections.abc import Callable, Collection
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from dashboard.live.families import Families, Family
from dashboard.live.overview import Board, Overview
from dashboard.live.overview_lines import Sort, SortColumn, folded, listed
from dashboard.live.tabs import Tabs
from dashboard.terminal import keymap
from dashboard.terminal.cells import Line, clip
from dashboard.terminal.notices import ORDER_WORDS
from dashboard.terminal.screens.describe import Describe
from dashboard.terminal.screens.help import Help
from dashboard.terminal.screens.opening import Opening
from dashboard.terminal.tasks import start
from dashboard.terminal.typing_line import edited, with_caret
from dashboard.terminal.widgets.board_list import HEADINGS, BoardList
from dashboard.terminal.widgets.hints import Hints
from dashboard.terminal.widgets.server_line import ServerLine
from dashboard.terminal.widgets.top_bar import TopBar
from leaderboard import AsyncServer, InvalidInputError, printable

_REDRAW_SECONDS = 0.1


class OverviewScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*keymap.bindings(keymap.OVERVIEW, "column")]
    key_groups = keymap.OVERVIEW

    def __init__(
        self, server: AsyncServer, plain_server: AsyncServer, opening: Opening, on_close: Callable[[str | None], None]
    ) -> None:
        """`server` is a view of `plain_server`. `on_close` is given the board to open, or None to go back."""
        super().__init__()
        patterns, self._order = opening.patterns, opening.view.get("order")
        self._plain_server, self._on_close, self._is_reading = plain_server, on_close, False
        self.overview = Overview(server, patterns, self._draw_soon)
        self.top_bar = TopBar(Tabs([" ".join(patterns) or "All boards"]), opening.address)
        self.server_line, self.list, self.hints = ServerLine(), BoardList(), Hints()
        self.can_go_back = self._is_typing = self._is_draw_due = False
        self._filter, self._drawn_at = "", 0.0
        self._families = Families()
        self._family: str | None = None
        """The family that is open."""

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self.server_line, self.list, self.hints)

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
        lines = self._lines()
        boards = listed(lines, table.sort, self._filter, self._drawn_at)
        total = len(lines if self._family else overview.boards)
        count = f"{len(boards):,} of " * bool(self._filter) + f"{total:,}" + "…" * (not overview.has_scanned)
        typed = with_caret(self._filter, table.inner_width // 2)[: 1 + self._is_typing]
        family = f" › {clip(self._family, table.inner_width // 2)}" if self._family else ""
        table.title_line = ("Boards", "plain!"), (family, "accent!"), (f" {count}", "muted")
        table.title_line += ((f" · {ORDER_WORDS[self._order]}", "gold"),) if self._order else ()
        table.title_line += ((" / ", "primary!"), *typed) if self._filter or self._is_typing else ()
        table.footnote, table.notice = self._footnote(), self._notice()
        table.show(boards)
        self.on_pane_view_changed()
        self.top_bar.status = overview.status
        self.top_bar.draw()
        self.server_line.health = overview.health
        self.server_line.draw()
        self.hints.show(self._hints())

    def _lines(self) -> Collection[Board]:
        """A filter looks inside the families. A pattern's only family is not folded, since the user asked for it."""
        boards = self.overview.boards
        families = self._families.of(boards.keys())
        if self._family not in families.values():
            self._family = None
        if self._filter and self._family is None:
            return boards.values()
        lines = folded(boards.values(), families, self._family)
        return boards.values() if self.overview.patterns and len(lines) == 1 else lines

    def _hints(self) -> list[keymap.Hint]:
        if self._is_typing:
            return [("↑↓", "move"), ("⏎", "open"), ("", "type to filter"), ("esc", "clear")]
        back = [("esc", "clear" if self._filter else "back")] * bool(self._filter or self._family or self.can_go_back)
        usual = [("⏎", "open"), *back, ("i", "describe"), ("/", "filter"), ("← →", "sort"), ("r", "reverse")]
        return [*usual, ("↑↓", "move"), ("?", "help"), ("q", "quit")]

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
        heading = "No board matches yet" if overview.patterns else "This server has no boards"
        return heading, "Any that is made will show here."

    async def take_key(self, event: events.Key) -> bool:
        """Returns True if the key was typed into the filter."""
        if not self._is_typing or (text := edited(self._filter, event)) is None:
            return False
        self._is_typing = bool(text or self._filter) or event.key != "backspace"
        self._filter = text
        self.list.rewind()
        self._draw()
        return True

    def on_pane_view_changed(self) -> None:
        self.overview.on_screen = [board.name for board in self.list.on_screen if not isinstance(board, Family)]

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
        if isinstance(board := self.list.under_cursor, Family):
            self._family = board.name
            self.action_first()
        elif board and self.is_active:
            self.list.following = board.name
            self._close(board.name)

    async def action_describe(self) -> None:
        if isinstance(board := self.list.under_cursor, Family):
            self.notify("Press Enter to open the family, and choose one of its boards.", timeout=3)
        elif board:
            try:
                await self.app.push_screen(Describe(self._plain_server.board(board.name)))
            except InvalidInputError as error:
                self.notify(printable(str(error)), severity="error", markup=False)

    def action_filter(self) -> None:
        self._is_typing = True
        self._draw()

    def action_back(self) -> None:
        if self._filter or self._is_typing:
            self._filter, self._is_typing = "", False
            self._draw()
        elif self._family:
            self.list.rewind()
            self.list.following, self._family = self._family, None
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
