"""The line above the hints on which scores are typed under --edit."""

from textwrap import wrap

from dashboard.terminal.cells import Line, clip, shorten, spread, width_of
from dashboard.terminal.typing_line import with_caret
from dashboard.terminal.widgets.pane import Pane

_MOST_LINES = 3


class EntryLine(Pane):
    BOXED = False
    _prompt: Line = ()
    _text: str | None = None
    _note, _style = "", "muted"

    def show(self, prompt: Line, text: str | None, note: str, style: str = "muted") -> None:
        """A `text` of None shows no caret. A note with no prompt has the whole width, and wraps."""
        self._prompt, self._text, self._note, self._style = prompt, text, note, style
        self.draw()

    def draw(self) -> None:
        width = max(10, self.inner_width)
        if self._prompt:
            line = shorten(self._prompt, width - 8)
            line += with_caret(self._text, width - width_of(line)) if self._text is not None else ()
            note = clip(self._note, width - width_of(line) - 3)
            lines = [spread(line, ((note, self._style),), width - 1) if note else line]
        else:
            texts = wrap(clip(self._note, 500), width - 2, max_lines=_MOST_LINES, placeholder=" …") or [""]
            lines = [((f" {text} ", self._style),) for text in texts]
        if self.size.height != len(lines):
            self.styles.height = len(lines)
        self.paint([(line, "") for line in lines])
