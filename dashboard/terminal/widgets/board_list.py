"""The overview's table. Only the lines on screen are drawn."""

import time
from dataclasses import dataclass

from rich.cells import cell_len
from textual import events
from textual.message import Message

from dashboard.live.families import Family
from dashboard.live.overview import MOST_PAST_RATES, Board
from dashboard.live.overview_lines import Sort, SortColumn, leader_name
from dashboard.terminal.cells import Line, clip, fit, levels, shorten, width_of
from dashboard.terminal.widgets.pane import WHEEL_ROWS, Pane, PaneLine
from leaderboard import show_duration, show_score

HEADINGS: dict[SortColumn, str] = {
    "name": "Board",
    "size": "Players",
    "rate": "Writes/s",
    "leader": "Leader",
    "time_left": "Time left",
}
_BUSIEST = "  busiest "
_NUMBER, _TIME = 10, 13
_SHORTEST_LEADER, _LONGEST_LEADER = 12, 22
"""The cells for a leader's name, with the two spaces before it."""


class BoardList(Pane):
    @dataclass
    class Clicked(Message):
        column: SortColumn | None
        """The column whose heading was clicked, or None if a board was clicked, which then has the cursor."""

    def __init__(self) -> None:
        super().__init__()
        self.boards: list[Board] = []
        self.sort, self._has_deadlines = Sort(), False
        self.title_line: Line = ()
        self.footnote: Line = ()
        self.notice = "", ""
        self.first = self.cursor = 0
        self._longest_name = self._longest_leader = self._longest_score = 0
        self.following: str | None = None
        """The board that the cursor stays with, once the user has moved it."""

    @property
    def on_screen(self) -> list[Board]:
        return self.boards[self.first : self.first + self.inner_height - 1]

    @property
    def under_cursor(self) -> Board | None:
        return self.boards[self.cursor] if self.boards else None

    def show(self, boards: list[Board]) -> None:
        line = self.cursor - self.first
        self.boards = boards
        is_timed = (board.probe and board.probe.time_left is not None for board in boards)
        self._has_deadlines = self.sort.column == "time_left" or any(is_timed)
        self.cursor = next((n for n, board in enumerate(boards) if board.name == self.following), self.cursor)
        if not self.first <= self.cursor < self.first + self.inner_height - 1:
            self.first = self.cursor - line
        self.draw()

    def go_to(self, index: int) -> None:
        self.cursor = index
        self.draw()
        self.following = self.under_cursor.name if self.under_cursor else None
        self.post_message(self.ViewChanged())

    def rewind(self) -> None:
        self.first, self.cursor, self.following = 0, 0, None
        self._longest_name = self._longest_leader = self._longest_score = 0

    def _widths(self) -> dict[str, int]:
        """Each column's width, left to right. A narrow pane loses the sparkline, then the score, then the leader."""
        spare = self.inner_width - 2 - 2 * _NUMBER
        name = min(max(14, self._longest_name + 1), max(14, spare * 2 // 5))
        left = _TIME if spare > 70 else _NUMBER * (spare - name >= _NUMBER or self.sort.column == "time_left")
        left *= self._has_deadlines
        rest = spare - name - left
        leader = min(38, rest * 2 // 3)
        if _SHORTEST_LEADER + self._longest_score <= rest:
            leader = max(leader, min(rest, max(_SHORTEST_LEADER, self._longest_leader) + self._longest_score))
        leader *= leader >= _SHORTEST_LEADER
        trend = min(MOST_PAST_RATES + 1, rest - leader)
        trend *= trend >= 6
        name = spare - left - leader - trend
        return {"name": name, "size": _NUMBER, "rate": _NUMBER, "trend": trend, "leader": leader, "time_left": left}

    def draw(self) -> None:
        rows = max(1, self.inner_height - 1)
        self.cursor = max(0, min(self.cursor, len(self.boards) - 1))
        self.first = max(0, self.cursor - rows + 1, min(self.first, self.cursor, len(self.boards) - rows))
        if not self.boards:
            self.paint(self.message(*self.notice), self.title_line, self.footnote)
            return
        self._measure()
        widths, now = self._widths(), time.monotonic()
        body: list[PaneLine] = [(self._heading(widths), "")]
        for index, board in enumerate(self.on_screen, self.first):
            is_cursor = index == self.cursor
            body.append(((("› " if is_cursor else "  ", "primary!"), *_line(board, widths, now)), "cursor" * is_cursor))
        self.paint(body, self.title_line, self.footnote)

    def _measure(self) -> None:
        """The widths only grow, so that the columns keep still while scrolling."""
        for board in self.on_screen:
            leader = 2 + cell_len(clip(leader_name(board) or "", _LONGEST_LEADER - 2))
            self._longest_name = max(self._longest_name, width_of(_name(board, 80)))
            self._longest_leader = max(self._longest_leader, leader)
            self._longest_score = max(self._longest_score, len(_leading_score(board)))

    def _heading(self, widths: dict[str, int]) -> Line:
        spans = [("  ", "plain")]
        for column, width in widths.items():
            is_sorted, text = column == self.sort.column, next((t for c, t in HEADINGS.items() if c == column), "")
            arrow = ("▼" if self.sort.descending else "▲") * is_sorted
            text = {"name": f"{text} {arrow}", "leader": f"  {text} {arrow}"}.get(column, f"{arrow}{text}".rjust(width))
            spans.append((fit(text, width), "primary!" if is_sorted else "muted"))
        return tuple(spans)

    def on_click(self, event: events.Click) -> None:
        if event.y == 1:
            x = event.x - 4
            for column, width in self._widths().items():
                if (x := x - width) < 0:
                    self.post_message(self.Clicked(next((each for each in HEADINGS if each == column), "rate")))
                    return
        elif 0 <= event.y - 2 < len(self.on_screen):
            self.go_to(self.first + event.y - 2)
            self.post_message(self.Clicked(None))

    def turn_wheel(self, notches: int) -> None:
        self.go_to(self.cursor + notches * WHEEL_ROWS)


def _name(board: Board, width: int) -> Line:
    """A long name loses its middle, since the names of a family differ at their ends."""
    name, probe = clip(board.name, 300), board.probe
    if cell_len(name) > width > 8:
        return ((clip(name, width // 3) + clip(name[::-1], width - width // 3 + 1)[-2::-1], "plain"),)
    if isinstance(board, Family):
        count = f"{len(board.members):,}"
        tag = f"  {count} boards ▸" if cell_len(name) + len(count) + 11 <= width else f" {count} ▸"
        return (clip(name, width - len(tag)), "plain!"), (tag, "accent")
    rules = probe.rules if probe else None
    tags = [f"{len(rules.leagues)} leagues"] * (len(rules.leagues) > 1) if rules else []
    tags += ["frozen"] * bool(probe and probe.rules.is_frozen(probe.now))
    title = clip(rules.title or "", 40) if rules else ""
    extras = ((f"  {' · '.join(tags)}" * bool(tags), "accent"), (f"  {title}" * bool(title), "muted"))
    return shorten(((name, "plain"), *extras), width)


def _line(board: Board, widths: dict[str, int], now: float) -> Line:
    (writes, is_estimate), name = board.rate, _name(board, widths["name"] - 1)
    size = "…" if board.size is None else "≥" * (isinstance(board, Family) and not board.is_read) + f"{board.size:,}"
    rate = "~" * is_estimate + (f"{writes:,.0f}" if writes >= 10 else f"{writes:.1f}") if writes >= 0.05 else "–"
    past = tuple(board.past_rates or ())[-max(1, widths["trend"] - 1) :]
    return (
        *name,
        (" " * (widths["name"] - width_of(name)) + size.rjust(_NUMBER), "plain"),
        (rate.rjust(_NUMBER), "good" if writes >= 0.05 else "muted"),
        (f" {levels(past)}".ljust(widths["trend"])[: widths["trend"]], "bar"),
        *_leader(board, widths["leader"]),
        _time_left(board, widths["time_left"], now),
    )


def _leading_score(board: Board) -> str:
    """With a space before it."""
    probe = board.probe
    return " " + show_score(probe.leader[1], probe.rules.display) if probe and probe.leader else ""


def _leader(board: Board, width: int) -> Line:
    if width and isinstance(board, Family) and board.busiest:
        name, room = clip(board.busiest.name, 300), width - len(_BUSIEST)
        # It is the end of a name that tells it from the rest of its family.
        return (_BUSIEST, "muted"), (fit(clip(name[::-1], room)[::-1], room), "plain")
    if not (width and (score := _leading_score(board))):
        return ((" " * width, "plain"),)
    score = score if width - len(score) >= _SHORTEST_LEADER else ""
    return ("  " + fit(leader_name(board) or "", width - 2 - len(score)), "plain"), (score, "muted")


def _time_left(board: Board, width: int, now: float) -> tuple[str, str]:
    left = board.time_left(now)
    has_ended = not left and board.probe and board.probe.rules.ends
    text = "" if left is None else "final" if has_ended else show_duration(left)
    text = text.partition(" ")[0] if len(text) >= width else text
    return text.rjust(width) * bool(width), "bad" if left and left <= 10 else "muted"
