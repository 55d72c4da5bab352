"""A notice across the top of every view, for as long as the standings are out of date."""

from textwrap import wrap

from dashboard.terminal.cells import fit
from dashboard.terminal.widgets.pane import Pane
from leaderboard.model.notation import printable

_MOST_LINES = 4


class Banner(Pane):
    BOXED = False
    _problem: str | None = None

    def show(self, problem: str | None) -> None:
        self._problem, self.display = problem, problem is not None
        self.draw()

    def draw(self) -> None:
        text, width = f"! Not updated. {printable(self._problem or '')}", max(10, self.app.size.width - 2)
        lines = wrap(text, width, subsequent_indent="  ", max_lines=_MOST_LINES, placeholder=" …")
        self.styles.height = len(lines)
        self.paint([(((f" {fit(line, width)} ", "warning!"),), "") for line in lines])
