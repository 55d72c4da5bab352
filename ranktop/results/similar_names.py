"""Notices names that were probably meant to be the same."""

import re
import unicodedata

_MOST_COMPARED = 100_000
_ACCENTS_AND_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def look_alikes(players: list[str], kind: str) -> list[str]:
    """A warning if two ids differ only in case, spacing, accents, invisible characters or a final full stop."""
    first: dict[str, str] = {}
    for player in dict.fromkeys(players if len(players) <= _MOST_COMPARED else ()):
        other = first.setdefault(" ".join(_plain_letters(player).casefold().split()).rstrip(".\0"), player)
        if other != player:
            return [f"{other!r} and {player!r} look alike and count as different {kind}"]
    return []


def _plain_letters(text: str) -> str:
    if text.isascii():
        return text
    return _ACCENTS_AND_INVISIBLE.sub("", unicodedata.normalize("NFKD", text)).replace("’", "'")
