"""Lines up rows of cells in columns, for lists that need less than the standings' layout."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len

from dashboard.terminal.cells import Line, Span, clip, shorten
from dashboard.terminal.shortening import told_apart

_GUTTER, _LONGEST_TEXT, _SHORTEST_TEXT = 2, 256, 14


def grid(
    rows: Sequence[Sequence[Span]], kinds: str, width: int, optional: Collection[Sequence[int]] = ()
) -> list[Line]:
    """`kinds` has a character for each column: `<` or `>` aligns it, and `l` or `r` does so for text that may be cut.

    An empty column takes no room. Where the others do not fit, each group of `optional` columns is left out in turn.
    """
    columns = [[clip(text, _LONGEST_TEXT) for text, _ in cells] for cells in zip(*rows, strict=True)]
    widths = {at: widest for at, texts in enumerate(columns) if (widest := max(map(cell_len, texts)))}
    texts = [at for at in widths if kinds[at].isalpha()]

    def needed(longest_text: int) -> int:
        return (
            sum(_GUTTER + (min(each, longest_text) if at in texts else each) for at, each in widths.items()) - _GUTTER
        )

    for group in optional:
        if needed(_SHORTEST_TEXT) > width:
            widths = {at: each for at, each in widths.items() if at not in group}
    longest = next((each for each in range(min(width, _LONGEST_TEXT), 1, -1) if needed(each) <= width), 2)
    lines: list[Line] = [() for _ in rows]
    for at, wanted in widths.items():
        room = min(wanted, longest) if at in texts else wanted
        labels = told_apart(tuple(columns[at]), room)
        for number, (text, row) in enumerate(zip(columns[at], rows, strict=True)):
            spare = " " * (room - cell_len(label := labels[text]))
            cell = label + spare if kinds[at] in "<l" else spare + label
            lines[number] += ((cell + " " * _GUTTER * (at != max(widths)), row[at][1]),)
    return [shorten(line, width) for line in lines]
