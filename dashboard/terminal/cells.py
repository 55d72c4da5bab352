"""Text measured in terminal cells. A line is a tuple of (text, style) spans, so no markup is ever parsed."""

from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from leaderboard import printable

Span = tuple[str, str]
Line = tuple[Span, ...]

_LONGEST = 512
_SPARKS = "▁▂▃▄▅▆▇█"


def width_of(line: Line) -> int:
    return sum([len(text) if text.isascii() else cell_len(text) for text, _ in line])


def _cut(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…" if width > 0 else ""


def clip(text: str, width: int) -> str:
    """A user's text, with control characters replaced, at most `width` cells wide."""
    return _cut(printable(text[:_LONGEST]), width)


@lru_cache(maxsize=2048)
def fit(text: str, width: int) -> str:
    """A user's text, with control characters replaced, exactly `width` cells wide."""
    return set_cell_size(clip(text, width), width) if width > 0 else ""


def wrapped(text: str, width: int) -> list[str]:
    """Printable text as lines of at most `width` cells, which break between words where they can."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, max(2, width))
    return lines


def flowed(parts: Iterable[Line], gap: int, width: int) -> list[Line]:
    """As many parts to a line as fit in `width`, with `gap` cells between them."""
    lines: list[Line] = []
    for part in parts:
        if lines and width_of(longer := (*lines[-1], (" " * gap, "plain"), *part)) <= width:
            lines[-1] = longer
        else:
            lines.append(part)
    return lines


def shorten(line: Line, width: int) -> Line:
    spans = []
    for text, style in line:
        spans.append((_cut(text, width), style))
        width -= cell_len(text)
        if width <= 0:
            break
    return tuple(spans)


def spread(left: Line, right: Line, width: int) -> Line:
    """`left` and `right` at the two ends of `width` cells. If both do not fit, `left` is shortened."""
    left = shorten(left, width - width_of(right) - bool(right))
    return (*left, (" " * (width - width_of(left) - width_of(right)), "plain"), *right)


def centred(line: Line, width: int) -> Line:
    return ((" " * ((width - width_of(line)) // 2), "plain"), *line)


def on_background(line: Line, background: str) -> Line:
    """For a part of a line that has a background of its own."""
    return tuple((text, f"{style}@{background}") for text, style in line)


def bar(share: float, width: int) -> str:
    halves = round(max(0.0, min(1.0, share)) * width * 2)
    return "━" * (halves // 2) + "╸" * (halves % 2)


def gauge(share: float, width: int, style: str) -> Line:
    """A bar of whole cells, on a faint track."""
    filled = bar(share, width).rstrip("╸")
    return (filled, style), ("─" * (width - len(filled)), "faint")


def page_note(page: int, pages: int) -> Line:
    """The footnote of a pane whose pages are turned with < and >. `page` counts from 0."""
    return ((f"page {page + 1} of {pages} · ", "muted"), ("< >", "primary!")) if pages > 1 else ()


def show_bytes(count: float) -> str:
    """In powers of 1,024, as Redis counts its `maxmemory 100mb`."""
    unit = min(max(0, int(count).bit_length() - 1) // 10, 4)
    amount = count / 1024**unit
    return f"{amount:,.{int(unit > 0 and amount < 99.95)}f} {('B', 'KB', 'MB', 'GB', 'TB')[unit]}"


def sparkline(ranks: tuple[int, ...]) -> str:
    """One bar for each rank. A better rank has a taller bar."""
    best, worst = min(ranks), max(ranks)
    return "".join(_SPARKS[round(7 * (worst - rank) / (worst - best)) if worst > best else 3] for rank in ranks)


def levels(amounts: tuple[float, ...]) -> str:
    """One bar for each amount, from zero to the largest. No bar is tall enough to touch the line above."""
    most = max(amounts, default=0)
    return "".join(_SPARKS[round(5 * amount / most)] for amount in amounts) if most else ""


def labelled(labels: Iterable[tuple[int, str]], width: int) -> Line:
    """An axis's labels, each centred on its column. A label that would touch the one on its left is left out."""
    line, used = "", 0
    for column, text in labels:
        start = max(0, min(column - cell_len(text) // 2, width - cell_len(text)))
        if (not line or start > used + 1) and cell_len(text) <= width:
            line, used = line + " " * (start - used) + text, start + cell_len(text)
    return ((line, "muted"),)
