"""The bottom line: the main keys, as many as fit."""

from dashboard.terminal.cells import Line, width_of
from dashboard.terminal.widgets.pane import Pane


class Hints(Pane):
    BOXED = False

    def __init__(self) -> None:
        super().__init__()
        self._hints: list[tuple[str, str]] = []

    def show(self, hints: list[tuple[str, str]]) -> None:
        if hints != self._hints:
            self._hints = hints
            self.draw()

    def draw(self) -> None:
        hints = list(self._hints)
        # The last two, as a rule help and quit, always stay.
        while width_of(line := _line(hints)) > self.inner_width and len(hints) > 2:
            del hints[-3]
        self.paint([(line, "")])


def _line(hints: list[tuple[str, str]]) -> Line:
    return tuple(span for key, action in hints for span in ((f" {key}", "primary!"), (f" {action} ", "muted")))
