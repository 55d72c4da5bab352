"""A board's columns beyond rank and name, and the text of their cells. Column names are not yet made printable."""

from functools import lru_cache
from typing import Literal, NamedTuple

from leaderboard import Entry, show_score, unix_seconds

Kind = Literal["score", "value", "round"]
_SCORE_HEADINGS = {"number": "Score", "rounded": "Score", "time": "Time", "date": "Date"}
PADDED_DISPLAYS = ("time", "rounded")
"""Under these, all of a board's scores are written with the same number of decimals."""
ABSENT = "–"
"""In place of a value, round or place that the player does not have."""


class Cell(NamedTuple):
    text: str
    dropped: bool = False


class Column(NamedTuple):
    kind: Kind
    name: str
    heading: str
    abbreviation: str = ""
    """The customary short heading, such as GD, if there is one."""
    display: str = "number"
    signed: bool = False
    """Whether a number above zero gets a plus sign."""
    droppable: bool = False
    """Whether a cell can be a dropped round."""
    digits: int = 1
    """The most characters that any number has had before its decimal point."""
    decimals: int = 0

    @property
    def width(self) -> int:
        return self.digits + bool(self.decimals) + self.decimals

    def number(self, entry: Entry) -> float | None:
        if self.kind == "score":
            return entry.score
        return (entry.values if self.kind == "value" else entry.rounds).get(self.name)

    def cell(self, entry: Entry, *, exact: bool = False) -> Cell:
        """A value or round is rounded to the column's decimals, unless `exact` is set. A score never is."""
        if (number := self.number(entry)) is None:
            return Cell(ABSENT)
        if not exact and self.kind != "score":
            number = round(number, self.decimals)
        text = number_text(number, self.display, self.decimals, self.signed)
        return Cell(text, self.droppable and self.name in entry.dropped)


class Table(NamedTuple):
    """A board that keeps only scores has no columns here."""

    columns: tuple[Column, ...] = ()
    """From left to right, with the score among them."""
    by_importance: tuple[Column, ...] = ()
    """The same columns: the score, the tie-breaks in turn, the other values, and the rounds from the latest back."""
    player_heading: str = "Player"
    score_decimals: int = 0
    """How many decimals every score is padded to. It is 0 unless the display is one of PADDED_DISPLAYS."""
    most_rounds_first: bool = False
    """Whether more counted rounds rank first. Totals of different numbers of rounds then cannot be compared."""
    notes: tuple[str, ...] = ()
    """The names of the columns of text, which follow the player's name. With any, the score is among `columns`."""
    decimals: int = 0
    """The most decimals that the board's scores have had, under any display."""


def score_heading(display: str, score: float) -> str:
    """Under the `date` display, a score that is no date stays a number."""
    return _SCORE_HEADINGS["number" if display == "date" and unix_seconds(score) is None else display]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def place_text(place: int | None, prefix: str = "") -> str:
    """A guest has no place."""
    return ABSENT if place is None else f"{prefix}{place:,}"


@lru_cache(maxsize=4096)
def number_text(number: float, display: str = "number", decimals: int = 0, signed: bool = False) -> str:
    return "+" * (signed and number > 0) + padded(show_score(number, display), decimals)


def padded(text: str, decimals: int) -> str:
    """A number's text with at least this many decimals."""
    if not (decimals and text[-1:].isdigit()) or "e" in text:
        return text
    whole, _, fraction = text.partition(".")
    return f"{whole}.{fraction:0<{decimals}}"


def round_title(name: str) -> str:
    """A round's name for use outside a heading, where a bare number would be taken for a score."""
    return f"Round {name}" if name.isdecimal() else name
