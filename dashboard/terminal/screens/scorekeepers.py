"""Shows the scorekeepers' secret link and its QR code, once the host has said that the room cannot see the screen."""

from collections.abc import Callable
from textwrap import wrap
from typing import ClassVar
from urllib.parse import urlsplit

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from dashboard.live.qr_code import qr_lines
from dashboard.terminal.cells import Line
from dashboard.terminal.widgets.pane import Pane

SHOWN_SECONDS = 120
_WARNING = (
    "Is this screen hidden from the room?",
    "Whoever scans the next code can change the scores, so keep it off the projector.",
)
_ADVICE = "Scan this on each scorekeeper's phone."
_IS_LOCAL = "Only this computer can open it. For phones, start again with --bind 0.0.0.0."
_REPLACED = "The old link has stopped working. Entries that wait on a phone are sent once it has scanned this one."


class LinkPane(Pane):
    link, is_replaced = "", False

    def draw(self) -> None:
        title: Line = (("Scorekeepers", "plain!"),)
        if not self.link:
            self.paint(self.message(*_WARNING), title, (("Enter show the code · Esc close", "muted"),))
            return
        code, notes = qr_lines(self.link), [_REPLACED if self.is_replaced else _ADVICE]
        if len(code) > self.inner_height or len(code[0]) + 20 > self.inner_width:
            code, notes[0] = [], "A larger window shows a QR code."
        notes += [_IS_LOCAL] * (urlsplit(self.link).hostname in ("127.0.0.1", "::1"))
        margin = len(code[0]) if code else 0
        width = max(1, self.inner_width - margin - 2)
        words = [(line, "plain") for note in notes for line in [*wrap(note, width), ""]]
        words += [(self.link[at : at + width], "primary") for at in range(0, len(self.link), width)]
        lines: list[Line] = [
            ((code[y], "white@black") if y < len(code) else (" " * margin, "plain"), ("  ", "plain"), *words[y : y + 1])
            for y in range(max(len(code), len(words)))
        ]
        self.paint([(line, "") for line in lines], title, (("y copy · n replace the link · Esc close", "muted"),))


class ScorekeepersLink(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,s", "dismiss"),
        Binding("q", "app.quit"),
        Binding("enter", "show(False)"),
        Binding("n", "show(True)"),
        Binding("y", "copy"),
    ]

    def __init__(self, link_of: Callable[[bool], str]) -> None:
        super().__init__()
        self._link_of, self._pane = link_of, LinkPane()

    def compose(self) -> ComposeResult:
        yield self._pane

    def on_mount(self) -> None:
        self.set_timer(SHOWN_SECONDS, self.action_dismiss)

    def action_show(self, replace: bool) -> None:
        # At the question, n means no.
        if replace and not self._pane.link:
            self.dismiss()
            return
        try:
            self._pane.link, self._pane.is_replaced = self._link_of(replace), replace
        except OSError as error:
            self.notify(f"The link is unchanged: {error}", severity="error", markup=False)
        self._pane.draw()

    def action_copy(self) -> None:
        if self._pane.link:
            self.app.copy_to_clipboard(self._pane.link)
            self.notify("Copied the link", timeout=2)
