"""Numerals three lines tall."""

_CHARACTERS = "0123456789:.,-d "
_ROWS = (
    "┏━┓|╺┓ |╺━┓|╺━┓|╻ ╻|┏━╸|┏━╸|╺━┓|┏━┓|┏━┓| | | |  |  ╻| ",
    "┃ ┃| ┃ |┏━┛| ━┫|┗━┫|┗━┓|┣━┓|  ┃|┣━┫|┗━┫|:| | |╺╸|┏━┫| ",
    "┗━┛|╺┻╸|┗━╸|╺━┛|  ╹|╺━┛|┗━┛|  ╹|┗━┛|╺━┛| |▄|,|  |┗━┛| ",
)
_GLYPHS = [dict(zip(_CHARACTERS, row.split("|"), strict=True)) for row in _ROWS]


def large(text: str) -> tuple[str, ...]:
    """The three lines of `text`. A character with no large form appears unchanged on the middle line."""
    return tuple("".join(row.get(c, c if y == 1 else " ") for c in text) for y, row in enumerate(_GLYPHS))
