"""Patterns of names, as Redis's SCAN takes them: `*`, `?`, `[a-c]`, `[^a]` and a backslash before a plain character."""

import fnmatch
import glob
import re
from collections.abc import Callable, Collection, Sequence

_SPECIAL = re.compile(r"[*?[\\]")
_TOKEN = re.compile(r"\\(.)|\[(\^?)((?:\\.|[^\]\\])+)\]|(\[)", re.DOTALL)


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
    expressions = [fnmatch.translate(_TOKEN.sub(_for_fnmatch, pattern)) for pattern in patterns]
    return re.compile("|".join([*expressions, *(re.escape(pattern) + r"\Z" for pattern in patterns)])).match


def _for_fnmatch(token: re.Match[str]) -> str:
    if token[3] is None:
        return glob.escape(token[1] or token[4])
    members = re.sub(r"\\(.)", r"\1", token[3])
    if token[2]:
        return f"[!{members}]"
    # To fnmatch, a leading ! would negate the set.
    return "!" if members == "!" else f"[{members[1:]}!]" if members.startswith("!") else f"[{members}]"
