"""The top line: the tabs, and whether the screen is live."""

from dataclasses import dataclass

from textual import events
from textual.message import Message

from dashboard.live.frame import Frame, Status
from dashboard.live.tabs import Tabs
from dashboard.terminal.cells import Line, clip, spread, width_of
from dashboard.terminal.widgets.countdown import summary
from dashboard.terminal.widgets.pane import Pane
from leaderboard import show_duration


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
        forms = (True, True, full + address), (True, True, full), (True, True, status), (False, True, status)
        for brand, titles, right in forms:
            left = self._left(brand=brand, titles=titles)
            if width_of(left + right) < self.inner_width:
                break
        else:
            left, right = self._left(brand=False, titles=False), status
        self.paint([(spread(left, right, self.inner_width), "")])

    def _left(self, *, brand: bool, titles: bool) -> Line:
        tabs = self._tabs
        line: Line = ((" ranktop ", "primary!"),) if brand else ()
        if tabs.game and titles:
            line += ((f" {clip(tabs.title_of(tabs.game), 24)} ", "plain!"),)
        line += ((" ", "plain"),)
        self._tab_extents = []
        for index, title in enumerate(tabs.titles):
            start, number = width_of(line), f"{index + 1} " if len(tabs.titles) > 1 else ""
            if index == tabs.index:
                count = "" if titles or not number else f"{index + 1}/{len(tabs.titles)} "
                line += ((f" {count or number}{clip(title, 40)} ", "tab!"), (" ", "plain"))
            elif titles:
                line += ((f" {number}", "primary"), (f"{clip(title, 24)}  ", "muted"))
            self._tab_extents.append((start, width_of(line), index))
        return line

    def on_click(self, event: events.Click) -> None:
        for start, end, index in self._tab_extents:
            if start <= event.x < end:
                self.post_message(self.Chosen(index))
