"""Finds the column that names the players, or the two that do so together."""

from collections.abc import Sequence

from ranktop.results import headings
from ranktop.results.choices import Choices
from ranktop.results.layout.columns import Column
from ranktop.results.layout.header import Header

_OFTEN = 0.4
"""If this share of a race's rows repeat a name, the column has clubs or the like."""


def named(header: Header, columns: Sequence[Column], choices: Choices) -> list[Column]:
    """The columns that --player can mean. Beside rounds headed 1, 2 and 3, a number is a position, not a heading."""
    found = [columns[n] for n in header.named(choices.player)] if choices.player else []
    if found and (wanted := str(choices.player)).isdecimal() and 0 < int(wanted) <= len(columns):
        counted = columns[int(wanted) - 1]
        return [counted] if counted.kind == "text" and found[0].kind != "text" else found
    return found


def find(
    header: Header, columns: Sequence[Column], free: Sequence[Column], races: Sequence[Sequence[int]], choices: Choices
) -> list[Column]:
    """Empty where there is doubt. `free` are the columns with no other use, and `races` each race's placed rows."""
    if earlier := [each for each in columns if header.names and header.names[each.index] in choices.earlier.players]:
        # A followed file's players stay in their column when one with a likelier heading is added.
        return _whole_name(earlier) or earlier[:1]
    obvious = [columns[n] for n in header.obvious("player")]
    is_fallback = all(each.is_headed(headings.TEAM, headings.ANY_NUMBER) for each in obvious)
    texts = [each for each in free if each.kind == "text" and not each.is_headed(headings.STATUS, headings.ROUND)]
    if (pair := _whole_name(free)) and (is_fallback or not {*obvious}.isdisjoint(pair)):
        return pair
    people = [each for each in free if each.is_headed(headings.PERSON) and each not in obvious]
    likely = obvious + people if is_fallback else obvious
    if not obvious:
        likely = [each for each in people if each in texts]
    placed = sorted(row for race in races for row in race)
    if races and 2 * len(placed) <= len(rows := range(len(columns[0].cells))):
        # A relay team is named once, in the row that has its place, above the rows of its other runners.
        teams = [each for each in texts if [row for row in rows if each.cells[row]] == placed]
        if teams:
            return teams[:1]
    if races:
        # One name has one place in a race. A few namesakes do not spoil that, but a column of teams must be perfect.
        most = 1e-9 if obvious and is_fallback else _OFTEN
        likely = [each for each in likely if each.repeats(races) < (most if each in obvious else _OFTEN)]
        candidates = likely or [each for each in texts if each.repeats(races) < _OFTEN]
        fewest = min((each.repeats(races) for each in candidates if not _has_codes(each)), default=0)
        candidates.sort(key=lambda each: (each.kind != "text", _has_codes(each), each.repeats(races) > fewest + 0.2))
        if len(candidates) > 1 and candidates[0].key and candidates[0].key == candidates[1].key:
            return []  # Two tables stand side by side.
        return candidates[:1] or (obvious if len(obvious) == 1 else texts if len(texts) == 1 else [])
    if likely or len(texts) < 2:
        return found if len(found := likely or texts) == 1 else []
    first = min(texts, key=_has_codes)
    return [first] if header.names and len(first.cells) > 1 and not first.repeats([range(len(first.cells))]) else []


def _whole_name(columns: Sequence[Column]) -> list[Column]:
    """A first name and a surname. Either may be headed just Name, unless its cells contain the other half."""
    firsts, surnames, names = (
        [each for each in columns if each.is_headed(kind) and each.kind in ("text", "empty")]
        for kind in (headings.FIRST_NAME, headings.SURNAME, headings.NAME)
    )
    if len(pair := (firsts or names) + (surnames or names)) != 2 or pair[0] is pair[1] or not (firsts or surnames):
        return []
    both = [(one, other) for one, other in zip(pair[0].cells, pair[1].cells, strict=True) if one and other]
    is_whole = both and all(one in other or other in one for one, other in both)
    return [] if is_whole and not (firsts and surnames) else pair


def _has_codes(column: Column) -> bool:
    """Such as countries' codes, age groups, licences and sail numbers."""
    codes = (any(map(str.isdigit, cell)) or (len(cell) < 4 and cell.isupper()) for cell in column.filled)
    return 2 * sum(codes) > len(column.filled)
