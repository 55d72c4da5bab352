"""Finds the header, and in it the columns that were asked for or are obvious."""

import fnmatch
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from leaderboard import from_text_cell
from ranktop.results import DoubtError, FileError, headings
from ranktop.results.formats.source import Row
from ranktop.results.scores import could_be_score, has_no_result, meaning_of

_MOST_TITLES, _MOST_COMPARED = 30, 100
_OTHER_SHAPES = {
    "player": ", or if each row is a match, name its columns with --match SIDE,RESULT,SIDE or SIDE,FOR,AGAINST,SIDE",
    "score": ", or pass --score '*' if each is a round, or --transpose if each is a player",
}


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Empty for a file with no header."""
    width: int
    skip: int
    """How many rows come before the data."""
    titles: int = 0
    """How many rows come before the header."""
    inner: frozenset[int] = frozenset()
    """The fields of nested JSON objects, whose names say nothing about the row as a whole."""
    labels: frozenset[int] = frozenset()
    """The columns of teams, categories and the like, which are neither the obvious player nor the obvious score."""
    _by_kind: dict[headings.Kind, list[int]] = field(default_factory=dict, init=False, compare=False, repr=False)
    """A cache for `all_of`, which is called for each of up to a thousand rounds."""

    @property
    def is_export(self) -> bool:
        return self.names[:3] == ["rank", "player", "score"]

    @cached_property
    def _by_key(self) -> Mapping[str, list[int]]:
        return _columns_by_key(self.names)

    def title(self, column: int) -> str:
        return repr(self.names[column].strip()) if self.names else f"column {column + 1}"

    def all_of(self, *kinds: headings.Kind) -> list[int]:
        """The columns whose headings are of any of these kinds, from 0."""
        for kind in kinds:
            if kind not in self._by_kind:
                self._by_kind[kind] = [n for n, name in enumerate(self.names) if headings.is_of(name, kind)]
        return sorted({column for kind in kinds for column in self._by_kind[kind]} - self.inner)

    def heading(self, column: int) -> str:
        """What a round that has this column to itself is called."""
        return " ".join(from_text_cell(self.names[column]).split()) if self.names else str(column + 1)

    def option(self, column: int) -> str:
        """How an option names the column: by heading where that is unambiguous, and else by number."""
        name = self.names[column] if self.names else ""
        return name if name.strip() and self.named(name) == [column] else str(column + 1)

    def has(self, wanted: str) -> bool:
        return bool(self.named(wanted))

    def is_pattern(self, wanted: str) -> bool:
        return _has_wildcard(wanted) and not self.has(wanted)

    def matching(self, pattern: str) -> list[int]:
        return _matching(self._by_key, pattern)

    def named(self, wanted: str) -> list[int]:
        """The columns that an option's value could mean, as a heading or else as a number."""
        found = _named(self.names, self._by_key, wanted)
        is_number = wanted.isdecimal() and 1 <= int(wanted) <= self.width
        return [int(wanted) - 1] if is_number and not found else found

    def obvious(self, role: str) -> list[int]:
        """The columns with the likeliest headings for the `role`, which is "player" or "score"."""
        if not self.names and self.width == 2:
            return [("player", "score").index(role)]
        return _obvious(self._by_key, role, self.labels)

    def candidates(self, role: str, wanted: str | None) -> list[int]:
        """The columns that the option --`role` could mean, going by the header alone."""
        return self.obvious(role) if wanted is None else self.named(wanted)

    def find(self, role: str, wanted: str | None) -> int:
        """The column for the option --`role`, from 0."""
        found = self.candidates(role, wanted)
        if len(found) == 1:
            return found[0]
        raise self.doubt(role, wanted, found)

    def doubt(self, role: str, wanted: str | None, found: Sequence[int]) -> DoubtError:
        """The error for an option --`role` that could mean several columns, or none."""
        listed = ", ".join(f"{n + 1} {self.title(n)}" for n in found or range(min(60, len(self.names))))
        if found:
            return DoubtError(f"several columns fit ({listed}); choose one by name or number with --{role}")
        there = f"the columns are {listed}" if self.names else f"there are {self.width} columns and no header"
        missing = f"there is no column {wanted!r}" if wanted else f"no column is obviously the {role}"
        others = _OTHER_SHAPES.get(role, "") * (not wanted and self.width > 2)
        return DoubtError(f"{missing}; {there}; choose one by name or number with --{role}{others}")


def _columns_by_key(names: Sequence[str]) -> Mapping[str, list[int]]:
    """Each of thousands of rounds is looked up by its heading, so a look-up must not go through all the headings."""
    found: defaultdict[str, list[int]] = defaultdict(list)
    for column, name in enumerate(names):
        found[headings.key(name)].append(column)
    return dict(found)


def _obvious(by_key: Mapping[str, list[int]], role: str, excluded: frozenset[int] = frozenset()) -> list[int]:
    for group in headings.OBVIOUS[role]:
        if found := sorted(n for key in group if excluded.isdisjoint(columns := by_key.get(key, ())) for n in columns):
            return found
    return []


def _named(names: Sequence[str], by_key: Mapping[str, list[int]], wanted: str) -> list[int]:
    alike = by_key.get(headings.key(wanted), [])
    exact = [column for column in alike if names[column] == wanted]
    return exact if len(exact) == 1 else list(alike)


def _has_wildcard(wanted: str) -> bool:
    return "*" in wanted or "?" in wanted


def _matching(by_key: Mapping[str, list[int]], pattern: str) -> list[int]:
    """Only * and ? are special."""
    wanted = headings.key(pattern)
    keys = fnmatch.filter(by_key, wanted.replace("[", "[[]")) if _has_wildcard(wanted) else [wanted]
    return sorted(column for key in keys if key for column in by_key.get(key, ()))


def _names_column(cells: Sequence[str], role: str, wanted: str | None) -> bool:
    by_key = _columns_by_key(cells)
    if wanted is None:
        return bool(_obvious(by_key, role))
    return bool(_named(cells, by_key, wanted) or _matching(by_key, wanted))


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_header(sample: list[Row], player: str | None, score: str | None) -> Header:
    """The header is the row that names the wanted columns, or else has words above numbers. A file may have none."""
    rows = [cells for _, cells in sample]
    counts = [count for count in map(_filled, rows) if count > 1]
    if not counts:
        raise FileError("no row has two cells, a player and a score; if it has, name the separator with --delimiter")
    named = [each for each in (("player", player), ("score", score)) if not (each[1] or "").isdecimal()]
    words = _Words(rows)
    for position, cells in enumerate(rows):
        if named and _filled(cells) > 1 and all(_names_column(cells, *each) for each in named):
            return words.header_at(position)
    usual = max(set(counts), key=counts.count)
    # A lone cell before the table is skipped as a title. A player with no result would be skipped anyway.
    wide = [n for n, cells in enumerate(rows) if _filled(cells) >= min(usual, max(2, usual // 2 + 1))]
    first_result = next((n for n in wide if _filled(rows[n]) >= usual and words.lead(n) < 0), len(rows))
    position = max((n for n in wide[:_MOST_TITLES] if n < first_result), key=words.lead, default=wide[0])
    if words.lead(position) > 0:
        return words.header_at(position)
    cells, column = rows[position := wide[0]], int(score) - 1 if score and score.isdecimal() else -1
    is_result = could_be_score(cells[column]) if 0 <= column < len(cells) else words.has_scores(cells)
    if is_result and not any(map(headings.is_heading, cells)):
        return Header([], max(len(cells), usual) if any(cells[usual:]) else max(usual, column + 1), position, position)
    return words.header_at(position)


class _Words:
    """Compares rows with the columns of numbers that they stand in."""

    def __init__(self, rows: Sequence[list[str]]) -> None:
        self._rows = rows
        columns = zip_longest(*(cells[:_MOST_COMPARED] for cells in rows[:50]), fillvalue="")
        filled = ([cell for cell in cells if not has_no_result(cell)] for cells in columns)
        self._numeric = [
            n for n, cells in enumerate(filled) if 0 < len(cells) <= 2 * sum(map(bool, map(meaning_of, cells)))
        ]
        # E is even par only among scores with signs. Otherwise it is a heading like any other letter.
        self._has_par = any(cell.strip().startswith(("+", "-", "−")) for cells in rows for cell in cells[1:])

    def has_scores(self, cells: Sequence[str]) -> bool:
        filled = (cell.strip() for cell in cells if cell.strip())
        return any(could_be_score(cell) and (self._has_par or cell.upper() not in ("E", "EVEN")) for cell in filled)

    def lead(self, position: int) -> int:
        """How many more words than numbers the row has in the numeric columns. A run of 1, 2, 3 may be headings."""
        row = self._rows[position]
        cells = [row[n].strip() for n in self._numeric if n < len(row) and not has_no_result(row[n])]
        numbers = [cell for cell in cells if meaning_of(cell) and self.has_scores([cell])]
        counts = numbers == [str(n + 1) for n in range(len(numbers))] and len(numbers) > 1
        is_run = counts and (
            len(numbers) < len(cells)
            or len(numbers) > 5
            or not row[0].strip()
            or headings.is_of(row[0], headings.PERSON)
        )
        return len(cells) if is_run else len(cells) - 2 * len(numbers)

    def header_at(self, position: int) -> Header:
        """A header may take two rows, of which the upper has merged cells."""
        rows, names = self._rows, self._rows[position]
        below = rows[position + 1] if position + 1 < len(rows) else []
        texts = [n for n, name in enumerate(names) if name.strip() and n not in self._numeric]
        has_player = any(below[n].strip() for n in texts if n < len(below))
        if _filled(below) > 1 and self.lead(position + 1) > 0 and texts and not has_player:
            return Header(joined := _joined(names, below), len(joined), position + 2, position)
        lacks_some = any(n >= len(names) or not names[n].strip() or names.count(names[n]) > 1 for n in self._numeric)
        if position and lacks_some and _filled(rows[position - 1]) > 1 and self.lead(position - 1) > 0:
            return Header(joined := _joined(rows[position - 1], names), len(joined), position + 1, position - 1)
        return Header(names, len(names), position + 1, position)


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """A lower heading that is repeated, or is a number, is prefixed with the heading above it."""
    names, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above.strip() or group
        is_vague = below.strip() and (lower.count(below) > 1 or below.strip().isdecimal())
        names.append(f"{group} {below}".strip() if is_vague else below if below.strip() else above)
    return names
