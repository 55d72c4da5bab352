"""Names new rounds, and finds those that people type."""

import re
from collections.abc import Sequence

_NUMBERED = re.compile(r"(.*?)(\d{1,9})", re.DOTALL)
_BARE_NUMBER = re.compile(r"(?:r|round)? *(\d{1,9})", re.IGNORECASE)


def round_after(rounds: Sequence[str]) -> str:
    """A new name in the style of the last: R4 after R3."""
    found = _NUMBERED.fullmatch(rounds[-1]) if rounds else None
    start, number = (found[1], int(found[2]) + 1) if found else ("", len(rounds) + 1)
    while (name := f"{start}{number:0{len(found[2]) if found else 1}}") in rounds:
        number += 1
    return name


def round_named(text: str, rounds: Sequence[str]) -> str:
    """The round that the user means, where 3, R3 and "round 3" are all the same. Other text names a new one."""
    known = [*rounds, round_after(rounds)] if rounds else []
    alike = [name for name in known if name.casefold() == text.casefold()]
    if not alike and (typed := _BARE_NUMBER.fullmatch(text)):
        alike = [name for name in known if (found := _NUMBERED.fullmatch(name)) and int(found[2]) == int(typed[1])]
    return text if text in known or len(alike) != 1 else alike[0]
