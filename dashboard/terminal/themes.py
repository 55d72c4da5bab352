"""The two themes, the text styles derived from any theme, and the user's remembered choice."""

import contextlib
from collections.abc import Mapping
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


class ThemeStyles(dict[tuple[str, str], Style]):
    """Maps a span's style name and its line's background name to a Rich style."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        names = ("background", "foreground", "primary", "accent", "success", "warning", "error")
        back, fore, primary, accent, good, gold, bad = (Color.parse(variables[name]) for name in names)
        self._backgrounds = {"": back, "cursor": back.blend(primary, 0.2), "picked": back.blend(accent, 0.14)}
        self._badges = {"tab": primary, "alarm": bad, "warning": gold}
        self._colours = {
            "plain": fore,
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

    def __missing__(self, key: tuple[str, str]) -> Style:
        """A style name that ends in `!` is bold. A badge has its colours reversed."""
        name, background = key[0].rstrip("!"), self._backgrounds[key[1]]
        colour = self._badges.get(name) or self._colours[name]
        self[key] = Style(
            color=colour.rich_color,
            bgcolor=background.rich_color,
            bold=key[0] != name or None,
            reverse=name in self._badges or None,
        )
        return self[key]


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
