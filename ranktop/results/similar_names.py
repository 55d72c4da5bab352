"""Notices names that were probably meant to be the same."""

import re
import unicodedata

_MOST_COMPARED = 100_000
_ACCENTS = re.compile("[\u0300-\u036f]")


def look_alikes(players: list[str], kind: str) -> list[str]:
    """A warning if two ids differ only in case, spacing, accents or Unicode form. They still count as two."""
    first: dict[str, str] = {}
    for player in dict.fromkeys(players if len(players) <= _MOST_COMPARED else ()):
        other = first.setdefault(" ".join(_plain_letters(player).casefold().split()), player)
        if other != player:
            return [f"{other!r} and {player!r} look alike and count as different {kind}"]
    return []


def _plain_letters(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).replace("’", "'")
