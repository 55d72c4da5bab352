"""Reads the Lua files that scripts are assembled from. lua/README.md describes their form."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("lua")

_DECLARATION = re.compile(r"-- (needs|keys|args|constants|commands): (.+)")
_DEFINITION = re.compile(r"(?:local )?(?:function (\w+)\(|(\w+) = )")
_ALIAS = re.compile(r"local \w+ = \w+")
_CONTINUATION = re.compile(r"\s|end\b|else\b|elseif\b|until\b|[})]")
_STRING_OR_NAME = re.compile(r"'[^']*'|(?<![\w.])(\w+)|\.\.\s*(\w+)")


class Line(NamedTuple):
    text: str
    origin: str
    """The file and the line's number, as in common/fold.lua:12."""


@dataclass(frozen=True)
class Statement:
    """A statement at the top level of a file, without its comments."""

    lines: tuple[Line, ...]
    defines: str | None
    """The name that it gives a value to, if it does nothing else."""
    uses: frozenset[str]

    @property
    def is_function(self) -> bool:
        return self.lines[0].text.startswith(("function ", "local function "))

    @property
    def is_alias(self) -> bool:
        return _ALIAS.fullmatch(self.lines[0].text) is not None

    def declaration(self) -> "Statement | None":
        """What must stay of a function that is never called: its name, if it is the one to declare that."""
        first = self.lines[0]
        if not first.text.startswith("local "):
            return None
        return Statement((Line(f"local {self.defines}", first.origin),), self.defines, frozenset())


@dataclass(frozen=True)
class Part:
    path: str
    contents: tuple[Statement | str, ...]
    """Its statements, and in their place among them the names of the parts that it needs."""
    keys: tuple[str, ...]
    args: tuple[str, ...]
    constants: tuple[str, ...]
    commands: tuple[str, ...]


@cache
def paths() -> frozenset[str]:
    return frozenset(f"{path.parent.name}/{path.name}" for path in FOLDER.glob("*/*.lua"))


@cache
def names() -> frozenset[str]:
    return frozenset(path.partition("/")[2].removesuffix(".lua") for path in paths())


@cache
def load(path: str) -> Part:
    declared: dict[str, list[str]] = {"keys": [], "args": [], "constants": [], "commands": []}
    contents: list[list[Line] | str] = []
    for number, text in enumerate((FOLDER / path).read_text("utf-8").splitlines(), 1):
        if declaration := _DECLARATION.fullmatch(text):
            (contents if declaration[1] == "needs" else declared[declaration[1]]).extend(declaration[2].split())
        elif text and not text.lstrip().startswith("--"):
            line = Line(text, f"{path}:{number}")
            if contents and isinstance(contents[-1], list) and _CONTINUATION.match(text):
                contents[-1].append(line)
            else:
                contents.append([line])
    return Part(
        path,
        tuple(item if isinstance(item, str) else _statement(item) for item in contents),
        **{kind: tuple(names) for kind, names in declared.items()},
    )


def _statement(lines: list[Line]) -> Statement:
    definition = _DEFINITION.match(lines[0].text)
    names = {"".join(found) for line in lines for found in _STRING_OR_NAME.findall(line.text)}
    return Statement(tuple(lines), definition and (definition[1] or definition[2]), frozenset(names - {""}))
