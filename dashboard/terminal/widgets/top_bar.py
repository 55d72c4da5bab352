"""The top line: the tabs, and whether the screen is live."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from textual import events
from textual.message import Message

from dashboard.live.frame import Frame, Status
from dashboard.live.tabs import Tabs
from dashboard.terminal.cells import Line, clip, spread, width_of
from dashboard.terminal.shortening import told_apart, with_its_end
from dashboard.terminal.widgets.countdown import summary
from dashboard.terminal.widgets.pane import Pane
from leaderboard import show_duration

_BRAND: Line = ((" ranktop ", "primary!"),)
_SPACE = " ", "plain"
_NUMBER_KEYS = 9
_Part = tuple[Line, int | None]
"""Some of the line, and the tab that a click on it chooses."""


def _width(parts: list[_Part]) -> int:
    return sum(width_of(line) for line, _ in parts)


def status_line(status: Status) -> Line:
    age = f"{status.age}s" if status.age < 60 else show_duration(status.age)
    return {
        "connecting": (("○ connecting", "muted"),),
        "live": (("● live", "good"),),
        "pausing": ((" ‖ pausing ", "warning!"),),
        "paused": ((f" ‖ paused · {age} old ", "warning!"),),
        "reconnecting": ((f" ○ reconnecting · {age} old ", "alarm!"),),
        "failed": ((" ✕ error ", "alarm!"),),
    }[status.state]


class TopBar(Pane):
    BOXED = False

    @dataclass
    class Chosen(Message):
        tab: int

    def __init__(self, tabs: Tabs, address: str) -> None:
        super().__init__()
        self._tabs, self._address = tabs, address
        self._tab_extents: list[tuple[int, int, int]] = []
        self.status = Status("connecting")
        self.frame: Frame | None = None
        """Set only while this line has to show the countdown, because no other pane does."""

    def draw(self) -> None:
        words = summary(self.frame) if self.frame and self.status.state in ("live", "paused") else ()
        live = (*status_line(self.status), (" ", "plain"))
        full, status = ((*part, ("  ", "plain"), *live) if part else live for part in (words, words[-1:]))
        address = ((f" {clip(self._address, 32)} ", "muted"),)
        # Use the fullest form that fits.
        forms = (_BRAND, full + address), (_BRAND, full), (_BRAND, status), ((), status)
        event, titles = self._tabs.titles
        numbered = 0 if len(titles) == 1 else _NUMBER_KEYS if event and not self._tabs.game else len(titles)
        short = told_apart(titles, 24)
        tabs = [self._tab(n, title, short[title], is_numbered=n < numbered) for n, title in enumerate(titles)]
        name: Line = ((f" {clip(event, 24)} ", "plain!"),) if event else ()
        parts: list[_Part]
        for brand, right in forms:
            parts = [((*brand, *name, _SPACE), None), *zip(tabs, range(len(tabs)), strict=True)]
            if _width(parts) + width_of(right) < self.inner_width:
                break
        else:
            parts = self._some_tabs(name, tabs, self.inner_width - width_of(right) - 1) or self._only_tab(titles)
        edges = list(accumulate((width_of(line) for line, _ in parts), initial=0))
        self._tab_extents = [(edges[n], edges[n + 1], tab) for n, (_, tab) in enumerate(parts) if tab is not None]
        self.paint([(spread(tuple(span for line, _ in parts for span in line), right, self.inner_width), "")])

    def _tab(self, index: int, title: str, short: str, *, is_numbered: bool) -> Line:
        number = f"{index + 1} " if is_numbered else ""
        if index == self._tabs.index:
            return (f" {number}{with_its_end(title, 40)} ", "tab!"), _SPACE
        return (f" {number}", "primary"), (f"{short}  ", "muted")

    def _some_tabs(self, name: Line, tabs: list[Line], room: int) -> list[_Part]:
        """As many of an event's tables as fit, a page at a time, with a count of the hidden tabs on each side."""
        if not name or self._tabs.game:
            return []
        room -= width_of(name) + 2 * len(f" ‹{len(tabs)} ")
        first = end = used = 0
        for index, tab in enumerate(tabs):
            if used + width_of(tab) > room:
                if index > self._tabs.index:
                    break
                first, used = index, 0
            end, used = index + 1, used + width_of(tab)
        if used > room:
            return []
        before: _Part = (((f" ‹{first} ", "primary"),), first - 1) if first else ((_SPACE,), None)
        after: _Part = (((f" {len(tabs) - end}› ", "primary"),), end) if end < len(tabs) else ((), None)
        return [(name, None), before, *((tabs[index], index) for index in range(first, end)), after]

    def _only_tab(self, titles: Sequence[str]) -> list[_Part]:
        index = self._tabs.index
        count = f"{index + 1}/{len(titles)} " if len(titles) > 1 else ""
        return [
            ((_SPACE, (f" {count}{with_its_end(title, 40)} ", "tab!"), _SPACE), None) for title in titles[index:][:1]
        ]

    def on_click(self, event: events.Click) -> None:
        for start, end, index in self._tab_extents:
            if start <= event.x < end:
                self.post_message(self.Chosen(index))
