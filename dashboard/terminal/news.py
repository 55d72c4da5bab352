"""What a program that feeds the boards, such as a follower of a file, tells the screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.message import Message


@dataclass
class SourceNews(Message):
    """Post it to the app, from any thread."""

    boards: Sequence[str]
    """The boards that should have a tab. If there are none, the tabs stay as they are."""
    notes: Sequence[str]
    problem: str | None
    """Why the standings are out of date. It shows until the next news."""
