"""A list to choose from. Only its visible lines are drawn."""

from collections.abc import Callable
from dataclasses import dataclass

from textual import events
from textual.message import Message

from dashboard.terminal.cells import Line
from dashboard.terminal.widgets.pane import WHEEL_ROWS, Pane


class Choices(Pane):
    @dataclass
    class Clicked(Message):
        pass

    def __init__(self, heading: str, describe: Callable[[str, int], Line]) -> None:
        super().__init__()
        self._heading, self._describe = heading, describe
        self.items: list[str] = []
        self.first = self.cursor = 0
        self.notice = self.footnote = ""

    @property
    def visible_items(self) -> list[str]:
        return self.items[self.first : self.first + self.inner_height]

    def move(self, rows: int) -> None:
        self.cursor += rows
        self.draw()

    def draw(self) -> None:
        self.cursor = max(0, min(self.cursor, len(self.items) - 1))
        self.first = max(0, self.cursor - self.inner_height + 1, min(self.first, self.cursor))
        body = [
            (
                (
                    ("› " if index == self.cursor else "  ", "primary!"),
                    *self._describe(item, self.inner_width - 2),
                ),
                "cursor" * (index == self.cursor),
            )
            for index, item in enumerate(self.visible_items, self.first)
        ]
        title = ((self._heading, "plain!"),)
        self.paint(
            body or self.message(self.notice, style="muted"), title, ((self.footnote, "muted"),) * bool(self.footnote)
        )

    def on_click(self, event: events.Click) -> None:
        if 0 <= event.y - 1 < len(self.visible_items):
            self.cursor = self.first + event.y - 1
            self.post_message(self.Clicked())

    def turn_wheel(self, notches: int) -> None:
        self.move(notches * WHEEL_ROWS)
