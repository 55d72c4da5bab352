"""Whether a name has the words that someone has typed, in any order, and whatever their case and accents."""

import unicodedata
from functools import cache

from anyascii import anyascii

_APOSTROPHES = "'`"
_LONGEST_PATTERN = 8
_NOT_ASCII = "\udc80-\udcff"
"""A range for a pattern. `checks.encode` turns it into the bytes from 128 up."""


@cache
def _folded_character(character: str) -> str:
    """Other scripts stay as they are, since in Latin letters 李 and 丽 would both be Li."""
    if unicodedata.name(character, "").startswith(("LATIN", "MODIFIER")) or character in "‘’´‐‑–—":
        character = anyascii(character) or character
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(each for each in parts if not (unicodedata.combining(each) or each in _APOSTROPHES))


def folded(text: str) -> str:
    """Without case, accents or apostrophes."""
    if text.isascii():
        return text.lower().replace("'", "").replace("`", "")
    return "".join(map(_folded_character, text))


class Wanted:
    def __init__(self, text: str) -> None:
        self.text, self.words = text, folded(text).split()

    def is_in(self, name: str) -> bool:
        """A text with no words, such as a lone apostrophe, must be in the name as it is."""
        return self.is_in_folded(folded(name)) if self.words else self.text in name

    def is_in_folded(self, name: str) -> bool:
        # This runs for each of a million names, and all() takes three times as long.
        for word in self.words:
            if word not in name:
                return False
        return bool(self.words)

    def pattern(self) -> str:
        """A pattern for Redis's MATCH. It lets through every name that has the longest word, and few others.

        Redis compares bytes. An accented letter has several, and so pushes the next letters back, as an apostrophe
        does. So each byte may be any letter of the word up to that place. A star between the letters would be
        simpler, but Redis backtracks over stars.
        """
        if len(folded(self.text)) > len(self.text.encode(errors="replace")):
            return "*"  # Such as ¼, which has fewer bytes than 1⁄4 has characters.
        word = max(self.words, key=len, default="")[:_LONGEST_PATTERN]
        sets, allowed = "", ""
        for character in word:
            if character.isascii():
                allowed += "".join(
                    each if each.isalnum() else f"\\{each}" for each in sorted({character, character.upper()})
                )
            sets += f"[{allowed}{_APOSTROPHES * bool(sets)}{_NOT_ASCII}]"
        return f"*{sets}*"
