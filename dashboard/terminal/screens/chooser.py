"""A dialog with a text field above a list. Only the list's visible lines are drawn."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.screen import ModalScreen
from textual.widgets import Input

from dashboard.terminal.cells import Line
from dashboard.terminal.widgets.pane import Pane


class Choices(Pane):
    @dataclass
    class Clicked(Message):
        pass

    def __init__(self, chooser: "Chooser") -> None:
        super().__init__()
        self._chooser = chooser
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
                    *self._chooser.describe(item, self.inner_width - 2),
                ),
                "cursor" * (index == self.cursor),
            )
            for index, item in enumerate(self.visible_items, self.first)
        ]
        title = ((self._chooser.HEADING, "plain!"),)
        self.paint(
            body or self.message(self.notice, style="muted"), title, ((self.footnote, "muted"),) * bool(self.footnote)
        )

    def on_click(self, event: events.Click) -> None:
        if 0 <= event.y - 1 < len(self.visible_items):
            self.cursor = self.first + event.y - 1
            self.post_message(self.Clicked())

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        event.stop()
        self.move(3)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        event.stop()
        self.move(-3)


class Chooser(ModalScreen[str]):
    HEADING: ClassVar[str]
    PROMPT: ClassVar[str]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", priority=True),
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-10)"),
        Binding("pagedown", "move(10)"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.choices = Choices(self)

    def describe(self, item: str, inner_width: int) -> Line:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Input(placeholder=self.PROMPT, max_length=256)
            yield self.choices

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))

    def action_move(self, rows: int) -> None:
        self.choices.move(rows)

    def choose(self) -> None:
        if self.choices.items and self.is_current:
            self.dismiss(self.choices.items[self.choices.cursor])

    def on_choices_clicked(self) -> None:
        self.choose()

    def on_input_submitted(self) -> None:
        self.choose()
