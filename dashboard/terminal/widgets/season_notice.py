"""Who won the season that has just ended, for a few seconds in a corner of the screen."""

from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

SECONDS = 8


class SeasonNotice(Static):
    """One widget serves every season. Toasts would pile up, and Textual keeps the lines of the last thousand."""

    _hiding: Timer | None = None

    def show(self, result: str) -> None:
        self.update(Content.assemble(("The season is over", "bold $text-success"), "\n", result))
        if self._hiding:
            self._hiding.stop()
        self.display, self._hiding = True, self.set_timer(SECONDS, self._hide)

    def on_click(self) -> None:
        self._hide()

    def _hide(self) -> None:
        self.display = False
