"""Notices names that were probably meant to be the same."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache

_MOST_COMPARED, _MOST_LABELS, _MOST_NOTES = 100_000, 2000, 3
_LONG_WORD = re.compile(r"[^\W\d]{5,}")
_ABBREVIATION = re.compile(r"\b(?![IVX]+\b)[A-Z]{2,3}\b")
"""Such as the FC of a club. A Roman numeral tells a club's teams apart."""
_ACCENTS_AND_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_UNDECOMPOSED = str.maketrans("’ıłŁøØđĐ", "'ilLoOdD")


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


def look_alikes(names: list[str], kind: str, *, allows_slips: bool = False) -> list[str]:
    """Notes on the first few groups of names that look alike.

    A name that is listed only once may also be a slip for another. Two people's names often differ in one letter, so
    without `allows_slips` that is checked only where names come twice or more on average.
    """
    groups, counts = alike(names), Counter(names if len(names) <= _MOST_COMPARED else ())
    if len(counts) <= _MOST_LABELS and (allows_slips or len(names) >= 2 * len(counts)):
        groups = groups + [pair for pair in _nearly_alike(list(counts)) if min(map(counts.__getitem__, pair)) == 1]
    by_names: dict[frozenset[str], list[str]] = {}
    for group in groups:
        by_names.setdefault(frozenset(group[:2]), group[:2])
    pairs = list(by_names.values())[:_MOST_NOTES]
    return [f"{one!r} and {other!r} look alike and count as different {kind}" for one, other in pairs]


def _nearly_alike(labels: list[str]) -> list[list[str]]:
    """The pairs that differ only in punctuation, an abbreviation or one slip in a long word."""

    def key(text: str) -> str:
        return re.sub(r"[\s.'’]", "", _plain_letters(text).casefold())

    owners = {key(label): label for label in labels}
    pairs = [[label, owners.get(key(_ABBREVIATION.sub("", label)), label)] for label in labels]
    for label in labels:
        cuts = (at for word in _LONG_WORD.finditer(label) for at in range(*word.span()))
        slips = (label, *(label[:at] + label[at + 1 :] for at in cuts))
        pairs += ([label, owners.setdefault(key(slip), label)] for slip in slips)
    return [pair for pair in pairs if pair[0] != pair[1]]


def _plain_letters(text: str) -> str:
    if text.isascii():
        return text
    return _ACCENTS_AND_INVISIBLE.sub("", unicodedata.normalize("NFKD", text)).translate(_UNDECOMPOSED)
