"""Reads the colours that the dashboard's widgets hand to the terminal."""

from string import ascii_letters
from typing import NamedTuple

from rich.cells import cell_len
from rich.color_triplet import ColorTriplet


class Look(NamedTuple):
    """The colours of a run of text, after `reverse` has been applied."""

    foreground: ColorTriplet | None
    """None for blank text."""
    background: ColorTriplet
    bold: bool

    def __str__(self):
        return f"{self.foreground.hex if self.foreground else 'blank':7} on {self.background.hex}{' bold' * self.bold}"

    @property
    def contrast(self):
        """The WCAG ratio, from 1 for equal colours to 21 for black on white."""
        darker, lighter = sorted(map(_luminance, (self.foreground, self.background)))
        return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour):
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour.normalized
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def look_of(segment):
    style = segment.style
    front, back = (style.bgcolor, style.color) if style.reverse else (style.color, style.bgcolor)
    if segment.text.isspace():
        return Look(None, back.get_truecolor(), False)
    return Look(front.get_truecolor(), back.get_truecolor(), bool(style.bold))


def rendered_lines(widgets):
    """Each line of each visible widget, as a list of (text, look)."""
    return [
        [(segment.text, look_of(segment)) for segment in strip if segment.text]
        for widget in widgets
        if widget.region
        for strip in widget.render_lines(widget.region.reset_offset)
    ]


def colour_map(lines):
    """A legend that gives each look a letter, and then the lines with that letter in each cell."""
    looks = dict.fromkeys(look for line in lines for _, look in line)
    letters = {look: ascii_letters[number] for number, look in enumerate(looks)}
    legend = [f"{letter}  {look}" for look, letter in letters.items()]
    cells = ["".join(letters[look] * cell_len(text) for text, look in line) for line in lines]
    return "\n".join([*legend, "", *cells, ""])
