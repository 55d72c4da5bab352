"""A notice across the top of every view, for as long as the standings are out of date."""

import re
from textwrap import wrap

from dashboard.terminal.cells import fit
from dashboard.terminal.widgets.pane import Pane
from leaderboard import printable

_MOST_LINES = 4
_QUOTED_CELL = re.compile(r"""(?<=: )(["']).*?\1""")


class Banner(Pane):
    BOXED = False
    _problem: str | None = None
    _is_frozen, _is_projected = True, False
    """Until the first frame, the board may be frozen."""

    def set_audience(self, *, is_frozen: bool, is_projected: bool) -> None:
        """During a freeze the notice does not quote a mistyped cell, which could give a held score away."""
        if (self._is_frozen, self._is_projected) != (is_frozen, is_projected):
            self._is_frozen, self._is_projected = is_frozen, is_projected
            self.draw()

    def show(self, problem: str | None) -> None:
        self._problem, self.display = problem, problem is not None
        self.draw()

    def draw(self) -> None:
        problem = self._problem or ""
        if self._is_frozen:
            problem = "Press f to see why." if self._is_projected else _QUOTED_CELL.sub("its text", problem)
        text, width = f"! Not updated. {printable(problem)}", max(10, self.app.size.width - 2)
        lines = wrap(text, width, subsequent_indent="  ", max_lines=_MOST_LINES, placeholder=" …")
        self.styles.height = len(lines)
        self.paint([(((f" {fit(line, width)} ", "warning!"),), "") for line in lines])
