"""The bottom line: the main keys, as many as fit."""

from collections.abc import Sequence

from dashboard.terminal.cells import Line, width_of
from dashboard.terminal.keymap import Hint
from dashboard.terminal.widgets.pane import Pane


class Hints(Pane):
    BOXED = False
    _hints: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint]) -> None:
        if hints != self._hints:
            self._hints = hints
            self.draw()

    def draw(self) -> None:
        hints = list(self._hints)
        # The last two, as a rule help and quit, always stay.
        while width_of(line := _line(hints)) > self.inner_width and len(hints) > 2:
            del hints[-3]
        self.paint([(line, "")])


def _line(hints: Sequence[Hint]) -> Line:
    return tuple(span for key, action in hints for span in ((f" {key}", "primary!"), (f" {action} ", "muted")))
