"""Notices names that were probably meant to be the same."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache

_MOST_COMPARED = 100_000
_ACCENTS_AND_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def alike(names: list[str]) -> list[list[str]]:
    """The groups of names that differ only in case, spacing, accents, invisible characters or a final full stop."""
    return _alike(tuple(dict.fromkeys(names))) if len(names) <= _MOST_COMPARED else []


@lru_cache(maxsize=1)
def _alike(names: tuple[str, ...]) -> list[list[str]]:
    """Cached, because the doubts and the notes both ask about the same names."""
    groups = defaultdict(list)
    for name in names:
        groups[" ".join(_plain_letters(name).casefold().split()).rstrip(".\0")].append(name)
    return [group for group in groups.values() if len(group) > 1]


def look_alikes(names: list[str], kind: str) -> list[str]:
    """A note on the first group of names that look alike, if there is one."""
    return [f"{one!r} and {other!r} look alike and count as different {kind}" for one, other, *_ in alike(names)[:1]]


def _plain_letters(text: str) -> str:
    if text.isascii():
        return text
    return _ACCENTS_AND_INVISIBLE.sub("", unicodedata.normalize("NFKD", text)).replace("’", "'")
