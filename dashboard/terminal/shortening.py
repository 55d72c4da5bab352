"""Shortens the names of values, rounds, players and tabs so that they can still be told apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from rich.cells import cell_len

from dashboard.terminal.cells import clip

_NUMBERED = re.compile(r"([^\W\d_])[^\W\d_]*[ _#.-]*(\d+)")
_WORD_START = re.compile(r"(?<=[\W_])[^\W_]")
_WHOLE = 10_000


def shortened(names: Sequence[str], widths: Sequence[int]) -> list[str]:
    """A different, printable label for each name, no wider than its width. As a last resort, labels are numbered."""
    texts = _with_initials([clip(name, _WHOLE) for name in names], widths)
    starts = [0] * len(texts)
    labels = [clip(text, width) for text, width in zip(texts, widths, strict=True)]
    progress = True
    while progress:
        progress = False
        for group in _alike(labels):
            start = _where_they_differ([texts[index] for index in group], min(starts[index] for index in group))
            for index in group:
                if starts[index] < start < len(texts[index]) and cell_len(texts[index]) > widths[index]:
                    starts[index], progress = start, True
                    labels[index] = _from(texts[index], start, widths[index])
    for group in _alike(labels):
        for number, index in enumerate(group[1:], 2):
            labels[index] = f"{clip(texts[index], widths[index] - len(str(number)) - 1)}~{number}"
    return labels


@lru_cache(maxsize=16)
def told_apart(names: tuple[str, ...], width: int) -> dict[str, str]:
    """A label for each name. Different names get different labels."""
    labels = {name: clip(name, _WHOLE) for name in names}
    long = [name for name, label in labels.items() if cell_len(label) > width]
    return labels | dict(zip(long, shortened(long, [width] * len(long)), strict=True))


def with_its_end(title: str, width: int) -> str:
    """Of a title such as "Cup · Group A", the last part is the last to be cut."""
    event, dot, table = clip(title, _WHOLE).rpartition(" · ")
    room = width - cell_len(dot + table)
    return clip(event, room) + dot + table if room > 1 else clip(table, width)


def _with_initials(texts: list[str], widths: Sequence[int]) -> list[str]:
    """If a name such as Round 10 does not fit, it and all of its kind become R10, R9 and so on."""
    matches = [_NUMBERED.fullmatch(text) for text in texts]
    short = [match[1] + match[2] if match else text for match, text in zip(matches, texts, strict=True)]
    uses = Counter(short)
    too_long = {
        initials[0]
        for initials, text, width in zip(short, texts, widths, strict=True)
        if cell_len(text) > width and initials != text
    }
    return [
        initials if initials[:1] in too_long and uses[initials] == 1 else text
        for initials, text in zip(short, texts, strict=True)
    ]


def _alike(labels: list[str]) -> list[list[int]]:
    """The indexes of each set of labels that are the same."""
    groups = defaultdict(list)
    for index, label in enumerate(labels):
        groups[label].append(index)
    return [group for group in groups.values() if len(group) > 1]


def _where_they_differ(texts: list[str], tried: int) -> int:
    """Where the first differing word starts. If that is not beyond `tried`, the first differing character instead."""
    shared = next((at for at, column in enumerate(zip_longest(*texts)) if len(set(column)) > 1), len(texts[0]))
    longest = max(texts, key=len)
    word = max((match.start() for match in _WORD_START.finditer(longest, 0, shared + 1)), default=0)
    return word if word > tried else shared


def _from(text: str, start: int, width: int) -> str:
    """The text from `start` on, after as much of its beginning as there is room for."""
    tail = text[start:].lstrip()
    room = width - cell_len(tail)
    return clip(text, room) + tail if room >= 2 else clip(tail, width)
