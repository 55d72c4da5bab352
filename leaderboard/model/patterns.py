"""Patterns of names, as Redis's SCAN takes them: `*`, `?`, `[a-c]`, `[^a]` and a backslash before a plain character."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

Patterns = str | Iterable[str]
"""A name or a pattern, or several."""

_SPECIAL = re.compile(r"[*?[\\]")
_TOKEN = re.compile(r"\[(\^?)((?:\\.|[^\]\\])*)\]|\\?.", re.DOTALL)
_MEMBER = re.compile(r"\\(.)|(.)(?:-(.))?", re.DOTALL)


def is_pattern(text: str) -> bool:
    return any(mark in text for mark in "*?[")


def literal(name: str) -> str:
    """A pattern that matches only `name`."""
    return re.sub(r"[\\*?\[\]]", r"\\\g<0>", name)


def shared_start(patterns: Sequence[str]) -> str:
    """What every match of any of the patterns begins with."""
    return common_start([_SPECIAL.split(pattern, 1)[0] for pattern in patterns])


def common_start(names: Collection[str]) -> str:
    first, last = min(names, default=""), max(names, default="")
    return next((first[:at] for at, character in enumerate(first) if character != last[at]), first)


def matcher(patterns: Sequence[str]) -> Callable[[str], object]:
    """Tests a name. A pattern also matches its own text, and having no patterns matches every name."""
    expressions = [*map(_expression, patterns), *map(re.escape, patterns)] or [".*"]
    return re.compile("|".join(expressions), re.DOTALL).fullmatch


def _expression(pattern: str) -> str:
    runs = [""]
    for token in _TOKEN.finditer(pattern):
        if token[0] == "*":
            runs.append("")
        else:
            runs[-1] += "." if token[0] == "?" else re.escape(token[0][-1]) if token[2] is None else _set(token)
    # Each run between two stars takes its first match and keeps it, so that many stars cannot make this slow.
    return runs[0] + "".join(f"(?>.*?{run})" for run in runs[1:-1]) + f".*{runs[-1]}" * (len(runs) > 1)


def _set(token: re.Match[str]) -> str:
    ranges = (sorted((plain or first, plain or last or first)) for plain, first, last in _MEMBER.findall(token[2]))
    members = "".join("-".join(map(re.escape, ends)) for ends in ranges)
    return f"[{token[1]}{members}]" if members else "." if token[1] else "(?!)"
