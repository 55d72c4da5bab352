"""Sends the terminal only the cells and colours that have changed.

Textual repaints a line from its widget's left edge, and sets and resets both colours for each span. That takes most of
a busy table's bytes, which matters over SSH and in a recording.
"""

import re
from functools import lru_cache
from itertools import compress, count
from operator import is_not
from typing import Any, NamedTuple

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

_FRAME_MARKS = "\x1b[?2026h", "\x1b[?2026l"
_UNSEEN_IN_A_SPACE = {"", "1"}
"""No attribute, and bold."""
_MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")
_SPAN = re.compile(r"\x1b\[([\d;]+)m([^\x1b\n]*)\x1b\[0m")
_PAINTING = re.compile(r"(?:\x1b\[\d+;\d+H(?:\x1b\[[\d;]+m[^\x1b\n]*+\x1b\[0m)*+\n?)++")
_CODES = re.compile(r"(.*?);?(38;5;\d+|38;2;\d+;\d+;\d+|[39]\d|);?(48;5;\d+|48;2;\d+;\d+;\d+|4\d|10\d|)")
_UNSURE_WIDTH = re.compile(r"[^\x1b\n -¬®-˿Ά-҂‐-‧‹›←-↓⏎─-◼✓✕⠀-⣿]")
"""Terminals disagree on the width of emoji and of many scripts, so no cell after such a character has a known place."""


class _Style(NamedTuple):
    """The parts of a Select Graphic Rendition sequence. An empty one is the terminal's default."""

    attributes: str = ""
    colour: str = ""
    background: str = ""


@lru_cache(maxsize=2048)
def _change(old: _Style, new: _Style, is_for_space: bool) -> str:
    """The sequence that goes from one style to the other. It is empty if the old style will do."""
    spaces_are_alike = old.background == new.background and {old.attributes, new.attributes} <= _UNSEEN_IN_A_SPACE
    if old == new or (is_for_space and spaces_are_alike):
        return ""
    if old.attributes == new.attributes and new.colour and new.background:
        return f"\x1b[{';'.join(after for before, after in zip(old, new, strict=True) if after != before)}m"
    return f"\x1b[{';'.join(['0', *filter(None, new)])}m"


_Cell = tuple[str, _Style]


class _Cells(dict[str, _Cell]):
    """The cells of one style, by their characters. Equal cells are one object, which makes comparing them quick."""

    def __init__(self, codes: str) -> None:
        parts = _CODES.fullmatch(codes)
        assert parts
        self.style = _Style(*parts.groups())
        # Unless it is reversed or underlined, a space shows only its background.
        if self.style.attributes in _UNSEEN_IN_A_SPACE and self.style.colour and self.style.background:
            self[" "] = _cells_of(self.style.background)[" "]

    def __missing__(self, character: str) -> _Cell:
        self[character] = character, self.style
        return self[character]


_cells_of = lru_cache(maxsize=512)(_Cells)


class TerminalCopy:
    """What the terminal shows, as far as that is known."""

    def __init__(self) -> None:
        self._lines: dict[str, list[_Cell | None]] = {}
        self._style = _Style()

    def changes(self, output: str, height: int) -> str:
        """What to send in place of `output`. A repaint of the whole screen is sent whole, and so mends any damage."""
        if output in _FRAME_MARKS:
            return output
        if output.count("\n") >= height - 1 or not _PAINTING.fullmatch(output):
            self._lines.clear()
            return output
        sent: list[str] = []
        parts = _MOVE.split(output)
        for row, column, spans in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            if spans:
                self._paint(row, int(column) - 1, spans, sent)
        self._style = _Style()
        # Textual ends by putting the cursor where an input method should open.
        return "".join(sent) + f"\x1b[0m\x1b[{parts[-3]};{parts[-2]}H"

    def _paint(self, row: str, start: int, spans: str, sent: list[str]) -> None:
        cells: list[_Cell] = []
        for codes, text in _SPAN.findall(spans):
            cells += map(_cells_of(codes).__getitem__, text)
        line = self._lines.setdefault(row, [])
        line += [None] * (start + len(cells) - len(line))
        before, line[start : start + len(cells)] = line[start : start + len(cells)], cells
        if unsure := _UNSURE_WIDTH.search(spans):
            # A combining mark changes the cell before it.
            known = max(0, [character for character, _ in cells].index(unsure[0]) - 1)
            before[known:] = [None] * (len(cells) - known)
            del line[start + known :]
        style, cursor = self._style, -1
        for at in compress(count(), map(is_not, cells, before)):
            character, wanted = cells[at]
            if at != cursor:
                sent.append(f"\x1b[{row};{start + at + 1}H" if cursor < 0 else f"\x1b[{at - cursor}C")
            if wanted is not style and (change := _change(style, wanted, character == " ")):
                sent.append(change)
                style = wanted
            sent.append(character)
            cursor = at + 1
        self._style = style


class ChangesDriver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._shown_app, self._copy = app, TerminalCopy()

    def write(self, data: str) -> None:
        super().write(self._copy.changes(data, self._shown_app.size.height))
