"""The table. It holds only the rows on screen, and asks for others as the cursor moves."""

from dataclasses import dataclass

from textual import events
from textual.message import Message

from dashboard.live.cohorts import cohort_title
from dashboard.live.frame import Frame, Status, state_of
from dashboard.terminal.cells import Line, width_of
from dashboard.terminal.layout import Planner
from dashboard.terminal.notices import ORDER_WORDS, instead_of_rows, repair_notice
from dashboard.terminal.shortening import told_apart
from dashboard.terminal.widgets.pane import WHEEL_ROWS, Pane, PaneLine
from leaderboard import Order


class Standings(Pane):
    @dataclass
    class Picked(Message):
        player: str

    def __init__(self, top: int | None) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.status = Status("connecting")
        self.notice: tuple[str, str] | None = None
        self.top, self.start, self.cursor = top, 1, 1
        self._following: str | None = None
        self.aimed: str | None = None
        """A player whom the cursor waits for, even if a frame lacks them."""
        self._cursor_moved = False
        self._planner = Planner()
        self.hidden_columns = 0
        self.order: Order | None = None
        """None unless the user has chosen an order."""

    @property
    def count(self) -> int:
        """The rows to ask for."""
        return self._rows_in(self.inner_height)

    def _rows_in(self, inner_height: int) -> int:
        fitting = max(1, inner_height - 1)
        return min(self.top or fitting, fitting)

    @property
    def under_cursor(self) -> str | None:
        if self.frame and 0 <= (index := self.cursor - self.frame.snapshot.start) < len(self.frame.rows):
            return self.frame.rows[index].player
        return None

    @property
    def shows_everyone(self) -> bool:
        """Whether the whole board is on screen, with a row to spare for a newcomer."""
        return bool(self.frame and self.start == 1 and self.frame.snapshot.size < self.count)

    def clear(self) -> None:
        self.frame, self.start, self.cursor, self._following, self._cursor_moved = None, 1, 1, None, False
        self.aimed = None

    def show(self, frame: Frame) -> None:
        self.frame = frame
        if frame.view.start == self.start and frame.rows:
            start = self.start = frame.snapshot.start
            # The cursor stays with its player, so that Enter picks the one the user aimed at.
            wanted = self._following if self.aimed is None else self.aimed
            followed = (n for n, row in enumerate(frame.rows, start) if row.player == wanted)
            self.cursor = next(followed, max(start, min(self.cursor, start + len(frame.rows) - 1)))
            self._following = self.under_cursor if self._cursor_moved else None
        self.draw()

    def go_to(self, position: int, start: int | None = None) -> None:
        """Put the cursor on a position, and scroll to `start`, or by default just far enough to show the cursor."""
        size = max(1, self.frame.snapshot.size if self.frame else 1)
        self.cursor = max(1, min(position, size))
        start = max(self.cursor - self.count + 1, min(self.start if start is None else start, self.cursor))
        self.start, self._cursor_moved = max(1, min(start, size - self.count + 1)), True
        self._following, self.aimed = self.under_cursor, None
        self.draw()
        self.post_message(self.ViewChanged())

    def aim_at(self, player: str, position: int | None) -> None:
        """`position` may be newer than the frame on screen. It is None for a player who has no row."""
        if position and not self.start <= position < self.start + self.count:
            self.go_to(position)
        self.aimed, self._cursor_moved = player, True
        if self.frame:
            self.show(self.frame)

    def on_resize(self) -> None:
        """The cursor stays on screen. The base class has yet to note the new height."""
        self.start = max(self.start, self.cursor - self._rows_in(self.size.height - 2) + 1)

    def move_by(self, rows: int) -> None:
        self.go_to(self.cursor + rows)

    def page_by(self, pages: int) -> None:
        self.scroll_by(pages * self.count)

    def go_to_first(self) -> None:
        self.go_to(1)

    def go_to_last(self) -> None:
        self.go_to(self.frame.snapshot.size if self.frame else 1)

    def scroll_by(self, rows: int) -> None:
        self.go_to(self.cursor + rows, self.start + rows)

    def resize_top(self, change: int) -> None:
        wanted = max(1, self.count + change)
        self.top = wanted if wanted < self.inner_height - 1 else None
        self.post_message(self.ViewChanged())

    def turn_wheel(self, notches: int) -> None:
        self.scroll_by(notches * WHEEL_ROWS)

    def on_click(self, event: events.Click) -> None:
        if self.frame and 0 <= event.y - 2 < len(self.frame.rows):
            self.go_to(self.frame.snapshot.start + event.y - 2)
            self.post_message(self.Picked(self.frame.rows[event.y - 2].player))

    def draw(self) -> None:
        frame = self.frame
        notice = self.notice or instead_of_rows(frame, self.status)
        if notice or frame is None or frame.snapshot.leader is None:
            self.hidden_columns = 0
            cohort = cohort_title(frame.snapshot) if frame else ""
            self.paint(self.message(*notice or ("", "")), ((cohort, "plain!"),) if cohort else ())
            return
        layout = self._planner.layout(frame, frame.snapshot.leader, self.inner_width)
        self.hidden_columns = layout.hidden
        body: list[PaneLine] = [(layout.heading(), "")]
        width = layout.plan.name
        labels = told_apart(tuple(row.name for row in frame.rows if len(row.name) > width // 2), width)
        for position, (row, entry) in enumerate(frame.pairs, frame.snapshot.start):
            row = row._replace(name=labels[row.name]) if row.name in labels else row
            cursor, picked = position == self.cursor, row.player == frame.view.player
            background = "cursor" if cursor else "picked" if picked else ""
            body.append((layout.line(row, entry, cursor=cursor, picked=picked), background))
        self.paint(body, *self._labels(frame))

    def _labels(self, frame: Frame) -> tuple[Line, Line]:
        """The title and the footnote. A notice goes beside the title if it fits, and else replaces the footnote."""
        title, width = self._title(frame), self.inner_width - 2
        footnote: Line = (("Resume for more rows", "gold"),) if frame.incomplete else self._footnote(frame, width)
        spare = width - width_of(title) - 1
        if (notice := repair_notice(frame, spare)) and width_of(notice) <= spare:
            return (*title, (" ", "plain"), *notice), footnote
        return title, repair_notice(frame, width) or footnote

    def _title(self, frame: Frame) -> Line:
        snapshot, shown = frame.snapshot, len(frame.rows)
        rows = f"Top {shown}" if snapshot.start == 1 else f"{snapshot.start:,}–{snapshot.start + shown - 1:,}"
        state = ", ".join(filter(None, (ORDER_WORDS.get(self.order), state_of(frame))))
        title = (rows, "plain!"), (f" of {snapshot.size:,}", "muted"), (f" · {state}" if state else "", "gold")
        if not (cohort := cohort_title(snapshot)):
            return title
        whole = (cohort, "plain!"), (f" · {rows}", "muted"), *title[1:]
        return whole if width_of(whole) <= self.inner_width - 2 else (whole[0], whole[-1])

    def _footnote(self, frame: Frame, width: int) -> Line:
        """The count of hidden columns, and then as many keys to the marks as fit."""
        if not frame.table.columns:
            return self._legend(frame)
        count = self.hidden_columns
        hidden: Line = ((f"{count:,} more column{'s' * (count > 1)}", "gold"),) if count else ()
        dropped: Line = (("( ) dropped", "muted"),) if any(entry.dropped for entry in frame.snapshot.rows) else ()
        footnote: Line = ()
        for part in filter(None, (hidden, self._legend(frame), dropped)):
            if not footnote:
                footnote = part
            elif width_of(longer := (*footnote, (" · ", "muted"), *part)) <= width:
                footnote = longer
        return footnote

    def _legend(self, frame: Frame) -> Line:
        snapshot = frame.snapshot
        if snapshot.frozen:
            return (("? ", "gold!"), ("scores waiting", "muted")) if snapshot.waiting else ()
        up, down = ("went up", "went down") if frame.view.season else ("go up", "go down")
        # In a cohort, or once a past season has been changed, the players who move need not be the first and last.
        top, last = ("top ", "last ") if snapshot.movers is None else ("", "")
        promoted = (("↑ ", "good"), (f"{top}{snapshot.promoted} {up}", "muted")) if snapshot.promoted else ()
        relegated = (("↓ ", "bad"), (f"{last}{snapshot.relegated} {down}", "muted")) if snapshot.relegated else ()
        return (*promoted, *[("  ", "plain")] * bool(promoted and relegated), *relegated)
