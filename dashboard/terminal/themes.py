"""The two themes, the text styles derived from any theme, and the user's remembered choice."""

import contextlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from platformdirs import user_config_path
from rich.style import Style
from textual.color import Color
from textual.theme import Theme

DARK = Theme(
    name="ranktop-dark",
    primary="#5fa8ff",
    accent="#c79bff",
    foreground="#dbe2ee",
    background="#10141c",
    surface="#171d29",
    panel="#222a3a",
    success="#5fd38d",
    warning="#f5c451",
    error="#ff7378",
)
LIGHT = Theme(
    name="ranktop-light",
    primary="#1c62c9",
    accent="#7d3cc8",
    foreground="#1d2433",
    background="#fbfaf7",
    surface="#f2f0ea",
    panel="#e4e1d8",
    success="#14793f",
    warning="#996300",
    error="#c62834",
    dark=False,
)

# The race's lines, on a dark and on a light background. None is near the accent, which marks the picked player.
_LINES = (
    ("#f5c451", "#8f6200"),
    ("#5fa8ff", "#1c62c9"),
    ("#5fd38d", "#14793f"),
    ("#ff7378", "#c62834"),
    ("#55dde0", "#00737d"),
    ("#ff9d4d", "#b34a00"),
    ("#dbe2ee", "#1d2433"),
    ("#ff92cf", "#b8247e"),
    ("#bcdb52", "#5c7000"),
    ("#a9967e", "#75604a"),
)
_BADGES = "tab", "alarm", "warning"
"""The styles whose colours are reversed."""
LINE_STYLES = tuple(f"line{number}" for number in range(len(_LINES)))


class ThemeStyles(dict[tuple[str, str], Style]):
    """Maps a span's style name and its line's background name to a Rich style."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        names = ("background", "foreground", "primary", "accent", "success", "warning", "error")
        back, fore, primary, accent, good, gold, bad = (Color.parse(variables[name]) for name in names)
        self._backgrounds = {"": back, "cursor": back.blend(primary, 0.2), "picked": back.blend(accent, 0.14)}
        self._backgrounds["lit"] = back.blend(gold, 0.16)
        self._backgrounds["black"] = Color(0, 0, 0)
        self._badges = dict(zip(_BADGES, (primary, bad, gold), strict=True))
        self._colours = {
            "plain": fore,
            "white": Color(255, 255, 255),
            "muted": back.blend(fore, 0.62),
            "faint": back.blend(fore, 0.24),
            "primary": primary,
            "bar": back.blend(primary, 0.6),
            "accent": accent,
            "good": good,
            "bad": bad,
            "gold": gold,
            "silver": back.blend(fore, 0.8),
            "bronze": gold.blend(bad, 0.5).blend(back, 0.12),
        }
        pairs = zip(LINE_STYLES, _LINES, strict=True)
        self._colours |= {name: Color.parse(pair[back.brightness > 0.5]) for name, pair in pairs}

    def __missing__(self, key: tuple[str, str]) -> Style:
        """A style name that ends in `!` is bold, and one such as `gold@lit` names its own background."""
        style, _, own = key[0].partition("@")
        name, background = style.rstrip("!"), self._backgrounds[own or key[1]]
        colour = self._badges.get(name) or self._colours[name]
        self[key] = Style(
            color=colour.rich_color,
            bgcolor=background.rich_color,
            bold=style != name or None,
            reverse=name in self._badges or None,
        )
        return self[key]


@cache
def are_alike_when_blank(style: str, other: str) -> bool:
    (name, _, background), (other_name, _, other_background) = style.partition("@"), other.partition("@")
    return background == other_background and not {name.rstrip("!"), other_name.rstrip("!")} & {*_BADGES}


def _file() -> Path:
    return user_config_path("ranktop") / "theme"


def remembered() -> str | None:
    with contextlib.suppress(OSError, ValueError):
        return _file().read_text().strip()
    return None


def remember(theme: str) -> None:
    # If the home folder is read-only, the theme is simply not remembered.
    with contextlib.suppress(OSError):
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().write_text(theme + "\n")
