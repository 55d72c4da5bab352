"""Asks for a rank to go to."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widgets import Input


class RankPrompt(ModalScreen[int]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def compose(self) -> ComposeResult:
        field = Input(restrict=r"[0-9,]*", max_length=15)
        field.border_title = "Go to rank"
        yield field

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        digits = event.value.replace(",", "")
        self.dismiss(int(digits) if digits else None)
