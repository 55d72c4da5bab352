"""Reads the Lua modules that scripts are joined from. lua/README.md describes their form."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("lua")
USES = "-- uses: "

_STRING_OR_COMMENT = re.compile(r"'([^'\n]*)'|--.*")
_GIVEN_NAME = re.compile(r"\b(?!KEYS\b)[A-Z][A-Z_]+\b|(?<![\w.])request\b")


@dataclass(frozen=True)
class Module:
    path: str
    lines: tuple[str, ...]
    names: tuple[str, ...]
    """The keys and settings that it mentions, which are in capitals, and `request` if the module uses it."""
    strings: frozenset[str]

    @property
    def uses(self) -> list[str]:
        """The modules that it names. One that ends in ? is optional."""
        return [name for line in self.lines for name in uses_in(line)]


def uses_in(line: str) -> list[str]:
    return line.removeprefix(USES).split() if line.startswith(USES) else []


@cache
def paths() -> dict[str, str]:
    """By the module's name. Scripts are not among them, since no module uses a script."""
    files = sorted(FOLDER.glob("*/*.lua"))
    return {path.stem: f"{path.parent.name}/{path.name}" for path in files if path.parent.name != "scripts"}


@cache
def load(path: str) -> Module:
    text = (FOLDER / path).read_text("utf-8")
    names = dict.fromkeys(_GIVEN_NAME.findall(_STRING_OR_COMMENT.sub("", text)))
    return Module(path, tuple(text.splitlines()), tuple(names), frozenset(_STRING_OR_COMMENT.findall(text)))
