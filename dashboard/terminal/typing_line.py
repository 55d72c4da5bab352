"""A line of text that is typed without a dialog, so that keys which arrive at once are still taken in order."""

import re
from collections.abc import Sequence

from rich.cells import cell_len
from textual import events

from dashboard.terminal.cells import Line, clip
from leaderboard import common_start

LONGEST_LINE = 600


def edited(text: str, event: events.Key) -> str | None:
    """The text after a key, or None if that key does not edit."""
    if event.key == "backspace":
        return text[:-1]
    if event.key == "ctrl+w":
        return re.sub(r"\S*\s*\Z", "", text, count=1)
    if event.key == "ctrl+u":
        return ""
    return (text + event.character)[:LONGEST_LINE] if event.is_printable and event.character else None


def with_caret(text: str, width: int) -> Line:
    """The end of the text, as far as it fits."""
    while cell_len(shown := clip(text, LONGEST_LINE)) >= max(2, width):
        text = text[1:]
    return (shown, "plain!"), ("▏", "primary!")


def completed(text: str, names: Sequence[str]) -> str:
    """Completes the name that the text's last words begin. If several names fit, it adds only what they share."""
    for word in re.finditer(r"\S+", text):
        typed = text[word.start() :].casefold()
        if fitting := [name for name in names if name.casefold().startswith(typed)]:
            whole = common_start(fitting)
            return text[: word.start()] + whole + " " * (len(fitting) == 1) if len(whole) >= len(typed) else text
    return text
