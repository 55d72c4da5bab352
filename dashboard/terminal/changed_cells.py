"""Sends the terminal only the cells and colours that have changed.

Textual repaints a line from its widget's left edge, and sets and resets both colours for each span. Those are most of a
busy table's bytes, which matters over SSH and in a recording.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from rich.cells import cell_len
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

_MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")
_SPAN = re.compile(r"\x1b\[([\d;]+)m([^\x1b\n]*)\x1b\[0m")
_PAINTING = re.compile(f"(?:{_MOVE.pattern}(?:{_SPAN.pattern})*+\n?)++")
_CODES = re.compile(r"(.*?);?(38;5;\d+|38;2;\d+;\d+;\d+|[39]\d|);?(48;5;\d+|48;2;\d+;\d+;\d+|4\d|10\d|)")
_UNSURE_WIDTH = re.compile(r"[^ -¬®-˿Ά-҂‐-‧‹›←-↓⏎─-◼✓✕⠀-⣿]")
"""Terminals disagree on the width of emoji and of many scripts, so no cell after such a character has a known place."""


class _Style(NamedTuple):
    """The parts of a Select Graphic Rendition sequence. An empty one is the terminal's default."""

    attributes: str = ""
    colour: str = ""
    background: str = ""

    def change_to(self, other: "_Style") -> str:
        if self.attributes == other.attributes and other.colour and other.background:
            codes = [new for old, new in zip(self, other, strict=True) if new != old]
        else:
            codes = ["0", *filter(None, other)]
        return f"\x1b[{';'.join(codes)}m"


_Cell = tuple[str, _Style]


class _Cells(dict[str, _Cell]):
    """The cells of one style, by their characters."""

    def __init__(self, codes: str) -> None:
        parts = _CODES.fullmatch(codes)
        assert parts
        self.style = _Style(*parts.groups())

    def __missing__(self, character: str) -> _Cell:
        # Unless it is reversed or underlined, a space shows only its background.
        is_blank = character == " " and self.style.attributes in ("", "1") and self.style.background
        self[character] = _blank(self.style.background) if is_blank else (character, self.style)
        return self[character]


_cells_of = lru_cache(maxsize=512)(_Cells)
_change = lru_cache(maxsize=2048)(_Style.change_to)


@lru_cache(maxsize=512)
def _blank(background: str) -> _Cell:
    return " ", _Style(background=background)


class TerminalCopy:
    """What the terminal shows, as far as that is known."""

    def __init__(self) -> None:
        self._lines: dict[str, list[_Cell | None]] = {}
        self._style = _Style()

    def changes(self, output: str, height: int) -> str:
        """What to send in place of `output`. A repaint of the whole screen is sent whole, and so mends any damage."""
        if not _PAINTING.fullmatch(output):
            if "\x1b[?2026" not in output:  # That only marks where a frame begins and ends.
                self._lines.clear()
            return output
        if output.count("\n") >= height - 1:
            self._lines.clear()
        sent: list[str] = []
        parts = _MOVE.split(output)
        for row, column, spans in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            self._paint(row, int(column) - 1, spans, sent)
        self._style = _Style()
        # Textual ends by putting the cursor where an input method should open.
        return "".join(sent) + f"\x1b[0m\x1b[{parts[-3]};{parts[-2]}H"

    def _paint(self, row: str, x: int, spans: str, sent: list[str]) -> None:
        line, style, cursor, is_sure = self._lines.setdefault(row, []), self._style, -1, True
        line += [None] * (x + len(spans) - len(line))
        for codes, text in _SPAN.findall(spans):
            cells = _cells_of(codes)
            unsure = None if text.isascii() else _UNSURE_WIDTH.search(text)
            end = (unsure.start() if unsure else len(text)) * is_sure
            for cell in map(cells.__getitem__, text[:end]):
                if cell is not line[x]:
                    line[x] = character, wanted = cell
                    if x != cursor:
                        sent.append(_move(row, cursor, x))
                    if wanted is not style and (wanted.colour or not _shows_blank(style, wanted)):
                        sent.append(_change(style, wanted) * (style != wanted))
                        style = wanted
                    sent.append(character)
                    cursor = x + 1
                x += 1
            if rest := text[end:]:
                sent += _move(row, cursor, x) * (x != cursor), _change(style, cells.style) * (style != cells.style), rest
                style, cursor, is_sure = cells.style, x + cell_len(rest), False
                # Where the terminal takes the text to be wider, it has also written over what follows.
                del line[x:]
                x = cursor
        self._style = style


def _move(row: str, cursor: int, x: int) -> str:
    return f"\x1b[{row};{x + 1}H" if cursor < 0 else f"\x1b[{x - cursor}C"


def _shows_blank(style: _Style, blank: _Style) -> bool:
    return style.attributes in ("", "1") and style.background == blank.background and not blank.attributes


class ChangesDriver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._shown_app, self._copy = app, TerminalCopy()

    def write(self, data: str) -> None:
        super().write(self._copy.changes(data, self._shown_app.size.height))
