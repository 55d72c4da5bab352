"""Lists the keys that do something on the screen behind it."""

from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from dashboard.terminal.cells import Line
from dashboard.terminal.keymap import Groups, Key
from dashboard.terminal.widgets.pane import ScrollingPane

_COLUMN = 37
_BLANK: Line = ((" " * _COLUMN, "plain"),)


def _lines(groups: list[tuple[str, tuple[Key, ...]]]) -> list[Line]:
    lines: list[Line] = []
    for name, keys in groups:
        lines.append(((name.ljust(_COLUMN), "plain!"),))
        lines += [((key.label.ljust(9), "primary!"), (key.description.ljust(_COLUMN - 9), "plain")) for key in keys]
        lines.append(_BLANK)
    return lines[:-1]


class KeyList(ScrollingPane):
    def __init__(self, groups: Groups) -> None:
        super().__init__()
        self._groups = listed = list(groups.items())
        splits = (zip_longest(_lines(listed[:at]), _lines(listed[at:]), fillvalue=()) for at in range(1, len(listed)))
        self._two_columns = min(([(left or _BLANK) + right for left, right in pairs] for pairs in splits), key=len)
        self.styles.height = len(self._two_columns) + 2

    def draw(self) -> None:
        lines = self._two_columns if self.inner_width >= 2 * _COLUMN else _lines(self._groups)
        self.paint_scrolled(lines, (("Keys", "plain!"),))


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,enter", "dismiss"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, groups: Groups) -> None:
        super().__init__()
        self._groups = groups

    def compose(self) -> ComposeResult:
        yield KeyList(self._groups)
