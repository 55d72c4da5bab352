"""Finds the header, and in it the columns that were asked for or are obvious."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from leaderboard import from_text_cell
from ranktop.results import DoubtError, FileError, headings
from ranktop.results.formats.source import Row
from ranktop.results.headings import is_heading
from ranktop.results.scores import could_be_score

# A team or id column is taken as the player only if no other heading suggests a person.
_FALLBACK_HEADINGS = set.union(*headings.OBVIOUS["player"][2:])
_PERSON = re.compile(r"name|player(?!s)|user|runner|driver|rider|athlete|member|person|student|employee|first|last")


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Empty for a file with no header."""
    width: int
    skip: int
    """How many rows come before the data."""
    guessed: Mapping[str, int] = field(default_factory=dict)
    """The columns of the player, of any surname that goes with that, and of the score, where no heading names them."""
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

    def all_of(self, kind: headings.Kind) -> list[int]:
        """The columns whose headings are of this kind, from 0."""
        if kind not in self._by_kind:
            found = (n for n, name in enumerate(self.names) if kind.fullmatch(headings.key(name[:100])))
            self._by_kind[kind] = [column for column in found if column not in self.inner]
        return list(self._by_kind[kind])

    def heading(self, column: int) -> str:
        """What a round that has this column to itself is called."""
        return " ".join(from_text_cell(self.names[column]).split()) if self.names else str(column + 1)

    def has(self, wanted: str) -> bool:
        return bool(self.candidates("", wanted))

    def is_pattern(self, wanted: str) -> bool:
        return _has_wildcard(wanted) and not self.has(wanted)

    def matching(self, pattern: str) -> list[int]:
        return _matching(self._by_key, pattern)

    def candidates(self, role: str, wanted: str | None) -> list[int]:
        """The columns that the option --`role` could mean, going by the header alone."""
        by_key = self._by_key
        if self.labels and wanted is None:
            by_key = {key: columns for key, columns in by_key.items() if self.labels.isdisjoint(columns)}
        found = _matches(self.names, by_key, role, wanted)
        if role == "player" and wanted is None and found and headings.key(self.names[found[0]]) in _FALLBACK_HEADINGS:
            people = (n for n, name in enumerate(self.names) if _PERSON.search(headings.key(name)))
            found = sorted({*found, *people} - self.inner - self.labels)
        if not found and wanted and wanted.isdecimal() and 1 <= int(wanted) <= self.width:
            return [int(wanted) - 1]
        if not self.names and wanted is None and self.width == 2:
            return [("player", "score").index(role)]
        return found

    def find(self, role: str, wanted: str | None) -> int:
        """The column for the option --`role`, from 0."""
        found = self.candidates(role, wanted)
        if not found and wanted is None and role in self.guessed:
            return self.guessed[role]
        if len(found) == 1:
            return found[0]
        listed = ", ".join(f"{n + 1} {self.title(n)}" for n in found or range(min(60, len(self.names))))
        if found:
            raise DoubtError(f"several columns fit ({listed}); choose one by name or number with --{role}")
        there = f"the columns are {listed}" if self.names else f"there are {self.width} columns and no header"
        missing = f"there is no column {wanted!r}" if wanted else f"no column is obviously the {role}"
        rounds = ", or pass --score '*' if each is a round" * (role == "score" and not wanted and self.width > 2)
        raise DoubtError(f"{missing}; {there}; choose one by name or number with --{role}{rounds}")


def _columns_by_key(names: Sequence[str]) -> Mapping[str, list[int]]:
    """Each of thousands of rounds is looked up by its heading, so a look-up must not go through all the headings."""
    found: defaultdict[str, list[int]] = defaultdict(list)
    for column, name in enumerate(names):
        found[headings.key(name)].append(column)
    return dict(found)


def _matches(names: Sequence[str], by_key: Mapping[str, list[int]], role: str, wanted: str | None) -> list[int]:
    if wanted is None:
        found = (sorted(n for key in group for n in by_key.get(key, ())) for group in headings.OBVIOUS[role])
        return next(filter(None, found), [])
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
    return bool(_matches(cells, by_key, role, wanted) or (wanted and _matching(by_key, wanted)))


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_header(sample: list[Row], player: str | None, score: str | None) -> Header:
    """Skips title rows. If the table's first row has a score in place of a heading, the file has no header."""
    rows = [cells for _, cells in sample]
    named = [
        (role, wanted) for role, wanted in (("player", player), ("score", score)) if not (wanted or "").isdecimal()
    ]
    for position, cells in enumerate(rows):
        if named and _filled(cells) > 1 and all(_names_column(cells, *each) for each in named):
            return Header(cells, len(cells), position + 1)
    counts = [count for count in map(_filled, rows) if count > 1]
    if not counts:
        raise FileError("no row has two cells, a player and a score; if it has, name the separator with --delimiter")
    usual = max(set(counts), key=counts.count)
    # A lone cell before the table is skipped as a title. A player with no result would be skipped anyway.
    position = next(n for n, cells in enumerate(rows) if _filled(cells) >= min(usual, max(2, usual // 2 + 1)))
    cells = rows[position]
    column = int(score) - 1 if score and score.isdecimal() else None
    score_cells = cells if column is None or not 0 <= column < len(cells) else [cells[column]]
    if not any(cell.strip().startswith(("+", "-", "−")) for row in rows for cell in row[1:]):
        # E is even par only among scores with signs. Otherwise it is a heading like any other letter.
        score_cells = [cell for cell in score_cells if cell.strip().upper() not in ("E", "EVEN")]
    has_score = any(could_be_score(cell) for cell in score_cells if cell.strip() or column is not None)
    if has_score and not any(map(is_heading, cells)):
        return Header([], max(len(cells), usual) if any(cells[usual:]) else max(usual, (column or 0) + 1), position)
    return Header(cells, len(cells), position + 1)
