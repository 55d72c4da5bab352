"""The base of every widget here: it draws lines of spans, and repaints only those that changed."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import wrap
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from dashboard.live.frame import Frame
from dashboard.terminal.cells import Line, Span, centred, shorten, width_of
from dashboard.terminal.themes import ThemeStyles, are_alike_when_blank

PaneLine = tuple[Line, str]
"""A line and the name of its background."""
BLANK: PaneLine = ((), "")
WHEEL_ROWS = 3


class Pane(Widget):
    ALLOW_SELECT = False
    BOXED = True
    """Whether it has a border. The pane draws its own, since changing Textual's border title repaints every line."""

    class ViewChanged(Message):
        """The pane was resized or scrolled, and so may need other rows."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[PaneLine] = []
        self._strips: dict[int, Strip] = {}
        self._theme_styles: ThemeStyles | None = None
        self._place = Region()
        self.inner_width = 0
        """Cells inside the border and its margin."""
        self.inner_height = 0
        """Lines inside the border."""

    def draw(self) -> None:
        """Call `paint` with what the widget shows now."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._restyle)
        self.screen.screen_layout_refresh_signal.subscribe(self, self._catch_missed_resize)

    def _catch_missed_resize(self, _: object) -> None:
        """Textual may send no Resize if any widget's size was read between a change of style and the layout."""
        if self.region and self.region != self._place:
            self.post_message(events.Resize(self.size, self.size))
            self.refresh()

    def _restyle(self, _: object) -> None:
        self._theme_styles = None
        self._strips.clear()
        self.refresh()

    def on_resize(self) -> None:
        self._place = self.region
        self.inner_width = max(0, self.size.width - 4 * self.BOXED)
        self.inner_height = max(0, self.size.height - 2 * self.BOXED)
        self._strips.clear()
        self.draw()
        self.post_message(self.ViewChanged())

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        event.stop()
        self.turn_wheel(1)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        event.stop()
        self.turn_wheel(-1)

    def turn_wheel(self, notches: int) -> None:
        """Override it in a pane that scrolls. Down is positive."""

    def paint(self, body: Sequence[PaneLine], title: Line = (), footnote: Line = ()) -> None:
        lines = [*body[: self.inner_height], *[BLANK] * (self.inner_height - len(body))]
        if self.BOXED:
            lines = [self._edge("╭╮", title), *lines, self._edge("╰╯", footnote)]
        old, self._lines = self._lines, lines
        if len(old) != len(lines):
            self._strips.clear()
            self.refresh()
        elif changed := [y for y, line in enumerate(lines) if line != old[y]]:
            for y in changed:
                self._strips.pop(y, None)
            whole = self.inner_width + 4 * self.BOXED
            runs = ([y for _, y in run] for _, run in groupby(enumerate(changed), lambda pair: pair[1] - pair[0]))
            self.refresh(*(Region(0, run[0], whole, len(run)) for run in runs))

    def message(self, heading: str, advice: str = "", style: str = "plain!") -> list[PaneLine]:
        """A notice in the middle of the pane, wrapped to fit."""
        width = max(8, min(self.inner_width - 2, 60))
        lines = [(text, style) for text in wrap(heading, width)]
        lines += [("", "plain")] * (bool(advice) and self.inner_height > 8)
        lines += [(text, "muted") for part in advice.splitlines() for text in wrap(part, width)]
        return [BLANK] * ((self.inner_height - len(lines)) // 2) + [
            (centred((span,), self.inner_width), "") for span in lines
        ]

    def _edge(self, corners: str, label: Line) -> PaneLine:
        label = ((" ", "plain"), *shorten(label, self.inner_width - 2), (" ", "plain")) if label else ()
        return (
            (corners[0] + "─", "faint"),
            *label,
            ("─" * (self.inner_width + 1 - width_of(label)) + corners[1], "faint"),
        ), ""

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.app.no_color:
            return super().render_lines(crop)
        # Skip Textual's pass for borders, padding and filters. Panes use none, and it takes a quarter of a frame.
        strips, plain = map(self.render_line, crop.line_range), self._styles_of_theme["plain", ""]
        is_whole = crop.column_span == (0, self.inner_width + 4 * self.BOXED)
        return [strip if is_whole else strip.crop_extend(crop.x, crop.right, plain) for strip in strips]

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            self._strips[y] = self._strip(y)
        return self._strips[y]

    @property
    def _styles_of_theme(self) -> ThemeStyles:
        if self._theme_styles is None:
            self._theme_styles = ThemeStyles(self.app.theme_variables)
        return self._theme_styles

    def _strip(self, y: int) -> Strip:
        styles = self._styles_of_theme
        line, background = self._lines[y] if y < len(self._lines) else BLANK
        is_inside = self.BOXED and 0 < y < len(self._lines) - 1
        whole = self.inner_width + 4 * self.BOXED
        spare = (width := self.inner_width if is_inside else whole) - width_of(line)
        segments = [
            Segment(text, styles[style, background]) for text, style in _joined((*line, (" " * spare, "plain")))
        ]
        if spare < 0:
            segments = Segment.adjust_line_length(segments, width)
        if is_inside:
            segments = [Segment("│ ", styles["faint", ""]), *segments, Segment(" │", styles["faint", ""])]
        return Strip(segments, whole)


def _joined(line: Line) -> list[Span]:
    """Each span takes time to send, so spans of one style are joined, and a blank span joins its neighbour."""
    spans: list[Span] = []
    for text, style in line:
        if not spans:
            spans.append((text, style))
            continue
        before, its_style = spans[-1]
        if style == its_style or not text or (text.isspace() and are_alike_when_blank(style, its_style)):
            spans[-1] = before + text, its_style
        elif not before or (before.isspace() and are_alike_when_blank(style, its_style)):
            spans[-1] = before + text, style
        else:
            spans.append((text, style))
    return spans


class FramePane(Pane):
    """A pane that draws the latest frame, or its blank state while there is none."""

    frame: Frame | None = None

    def show(self, frame: Frame | None) -> None:
        self.frame = frame
        self.draw()


class ScrollingPane(Pane, can_focus=True):
    """The pane of a dialog that is only read, and closes with Esc."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "shift(-1)"),
        Binding("down,j", "shift(1)"),
        Binding("pageup", "shift_pages(-1)"),
        Binding("pagedown,space", "shift_pages(1)"),
        Binding("g,home", "shift_pages(-1000000)"),
        Binding("G,end", "shift_pages(1000000)"),
    ]
    first = 0

    def paint_scrolled(self, lines: Sequence[Line], title: Line) -> None:
        self.first = max(0, min(self.first, len(lines) - self.inner_height))
        footnote = "↑↓ scroll · Esc close" if len(lines) > self.inner_height else "Esc close"
        self.paint([(line, "") for line in lines[self.first :]], title, ((footnote, "muted"),))

    def action_shift(self, lines: int) -> None:
        self.first += lines
        self.draw()

    def action_shift_pages(self, pages: int) -> None:
        self.action_shift(pages * self.inner_height)

    def turn_wheel(self, notches: int) -> None:
        self.action_shift(notches * WHEEL_ROWS)
