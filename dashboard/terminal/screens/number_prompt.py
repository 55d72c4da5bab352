"""Asks for the number of a rank or cohort to go to."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widgets import Input


class NumberPrompt(ModalScreen[int]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def compose(self) -> ComposeResult:
        field = Input(restrict=r"[0-9,]*", max_length=15)
        field.border_title = self._heading
        yield field

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        digits = event.value.replace(",", "")
        self.dismiss(int(digits) if digits else None)
