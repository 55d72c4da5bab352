"""Lists every key."""

from functools import partial
from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from dashboard.terminal.cells import Line
from dashboard.terminal.keymap import GROUPS
from dashboard.terminal.widgets.pane import Pane

_COLUMN = 36
_BLANK: Line = ((" " * _COLUMN, "plain"),)


def _lines(*groups: str, cohorts: bool) -> list[Line]:
    lines: list[Line] = []
    for group in groups:
        lines.append(((group.ljust(_COLUMN), "plain!"),))
        lines += [
            ((key.label.ljust(10), "primary!"), (key.description.ljust(_COLUMN - 10), "plain"))
            for key in GROUPS[group]
            if cohorts or not key.for_cohorts
        ]
        lines.append(_BLANK)
    return lines[:-1]


class KeyList(Pane):
    first = 0

    def draw(self) -> None:
        listed = partial(_lines, cohorts=self.has_class("-cohorts"))
        lines = listed(*GROUPS)
        if self.inner_width >= 2 * _COLUMN:
            pairs = zip_longest(listed("Move", "Players"), listed("Boards", "Screen"), fillvalue=())
            lines = [(left or _BLANK) + right for left, right in pairs]
        self.first = max(0, min(self.first, len(lines) - self.inner_height))
        footnote = "↑↓ scroll · Esc close" if len(lines) > self.inner_height else "Esc close"
        self.paint([(line, "") for line in lines[self.first :]], (("Keys", "plain!"),), ((footnote, "muted"),))


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,enter", "dismiss"),
        Binding("q", "app.quit"),
        Binding("up,k", "shift(-1)"),
        Binding("down,j", "shift(1)"),
    ]

    def __init__(self, *, cohorts: bool = False) -> None:
        super().__init__()
        self._cohorts = cohorts

    def compose(self) -> ComposeResult:
        yield KeyList().set_class(self._cohorts, "-cohorts")

    def action_shift(self, lines: int) -> None:
        keys = self.query_one(KeyList)
        keys.first += lines
        keys.draw()
