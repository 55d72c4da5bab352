"""The base of every widget here: it draws lines of spans, and repaints only those that changed."""

from collections.abc import Sequence
from textwrap import wrap

from rich.segment import Segment
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from dashboard.live.frame import Frame
from dashboard.terminal.cells import Line, centred, shorten, width_of
from dashboard.terminal.themes import Inks

Painted = tuple[Line, str]
"""A line and its paper."""
BLANK: Painted = ((), "")


class Pane(Widget):
    ALLOW_SELECT = False
    BOXED = True
    """Whether it has a border. It is drawn here, since a change to Textual's title repaints the whole widget."""

    class Resized(Message):
        """The pane has room for another number of rows."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Painted] = []
        self._strips: dict[int, Strip] = {}
        self._inks: Inks | None = None
        self.room = 0
        """Cells inside the border and its margin."""
        self.depth = 0
        """Lines inside the border."""

    def draw(self) -> None:
        """Call `paint` with what the widget shows now."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._restyle)

    def _restyle(self, _: object) -> None:
        self._inks = None
        self._strips.clear()
        self.refresh()

    def on_resize(self) -> None:
        self.room, self.depth = max(0, self.size.width - 4 * self.BOXED), max(0, self.size.height - 2 * self.BOXED)
        self._strips.clear()
        self.draw()
        self.post_message(self.Resized())

    def paint(self, body: Sequence[Painted], title: Line = (), footnote: Line = ()) -> None:
        lines = [*body[: self.depth], *[BLANK] * (self.depth - len(body))]
        if self.BOXED:
            lines = [self._edge("╭╮", title), *lines, self._edge("╰╯", footnote)]
        old, self._lines = self._lines, lines
        if len(old) != len(lines):
            self._strips.clear()
            self.refresh()
        elif changed := [y for y, line in enumerate(lines) if line != old[y]]:
            for y in changed:
                self._strips.pop(y, None)
            self.refresh(*(Region(0, y, self.room + 4 * self.BOXED, 1) for y in changed))

    def message(self, heading: str, advice: str = "", ink: str = "plain!") -> list[Painted]:
        """A notice in the middle of the pane, wrapped to fit."""
        width = max(8, min(self.room - 2, 60))
        lines = [(text, ink) for text in wrap(heading, width)]
        lines += [("", "plain")] * (bool(advice) and self.depth > 8)
        lines += [(text, "muted") for part in advice.splitlines() for text in wrap(part, width)]
        return [BLANK] * ((self.depth - len(lines)) // 2) + [(centred((span,), self.room), "") for span in lines]

    def _edge(self, corners: str, label: Line) -> Painted:
        label = ((" ", "plain"), *shorten(label, self.room - 2), (" ", "plain")) if label else ()
        return (
            (corners[0] + "─", "faint"),
            *label,
            ("─" * (self.room + 1 - width_of(label)) + corners[1], "faint"),
        ), ""

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.app.no_color or crop.x or crop.width != self.room + 4 * self.BOXED:
            return super().render_lines(crop)
        # Textual's own pass adds borders, padding and filters. Panes have none, and it is a quarter of a frame.
        return [self.render_line(y) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            self._strips[y] = self._strip(y)
        return self._strips[y]

    def _strip(self, y: int) -> Strip:
        if self._inks is None:
            self._inks = Inks(self.app.theme_variables)
        inks = self._inks
        line, paper = self._lines[y] if y < len(self._lines) else BLANK
        segments = [Segment(text, inks[ink, paper]) for text, ink in line if text]
        if not (self.BOXED and 0 < y < len(self._lines) - 1):
            return Strip(segments).adjust_cell_length(self.size.width, inks["plain", paper])
        inner = Segment.adjust_line_length(segments, self.room, inks["plain", paper])
        edge = inks["faint", ""]
        return Strip([Segment("│ ", edge), *inner, Segment(" │", edge)], self.room + 4)


class FramePane(Pane):
    """A pane that draws the latest frame, or its blank state while there is none."""

    frame: Frame | None = None

    def show(self, frame: Frame | None) -> None:
        self.frame = frame
        self.draw()
