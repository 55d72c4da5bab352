"""What the charts' axes share."""

from collections.abc import Iterable

from rich.cells import cell_len

from dashboard.terminal.cells import Line


def labelled(labels: Iterable[tuple[int, str]], width: int) -> Line:
    """Each text centred on its column, from left to right. One that would touch the one before is left out."""
    line, used = "", 0
    for column, text in labels:
        start = max(0, min(column - cell_len(text) // 2, width - cell_len(text)))
        if (not line or start > used + 1) and cell_len(text) <= width:
            line, used = line + " " * (start - used) + text, start + cell_len(text)
    return ((line, "muted"),)
