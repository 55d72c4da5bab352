"""The line that says how the board is scored, where the board has one."""

from collections.abc import Sequence
from textwrap import wrap

from dashboard.live.frame import Frame
from dashboard.terminal.cells import Line, clip
from dashboard.terminal.widgets.pane import Pane
from leaderboard import printable

_SHARE_OF_HEIGHT = 8
"""The caption takes at most one line in this many of the screen's."""


def caption_lines(frame: Frame | None, width: int, screen_height: int) -> list[Line]:
    if not (text := frame and frame.snapshot.rules.caption):
        return []
    lines = wrap(printable(text), max(10, width), max_lines=max(1, screen_height // _SHARE_OF_HEIGHT), placeholder=" …")
    return [((clip(line, width), "muted"),) for line in lines]


class Caption(Pane):
    BOXED = False
    height = 0
    _shown: Sequence[Line] = ()

    def show(self, frame: Frame | None, *, is_wanted: bool) -> None:
        width, height = self.app.size
        self._shown = caption_lines(frame, width - 2, height) if is_wanted else ()
        # While the next tab loads, the pane keeps its height, so that the table does not jump.
        if (frame or not is_wanted) and len(self._shown) != self.height:
            self.styles.height = self.height = len(self._shown)
            self.display = bool(self._shown)
        self.draw()

    def draw(self) -> None:
        self.paint([(((" ", "plain"), *line), "") for line in self._shown])
