"""Rows are compared by cell: all that one player has in one round and one season.

These are sums and choices over a caller's rows. What a board holds is folded only in Redis, and a property test keeps
the two in agreement.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Context, Decimal, localcontext
from itertools import repeat
from typing import Any, NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.results import Entry, Friend
from leaderboard.model.rules import Rules
from leaderboard.model.values import MATCH_VALUES


class Key(NamedTuple):
    player: str
    round: str | None


class Cell(NamedTuple):
    """One row, or what several come to."""

    score: float
    values: tuple[tuple[str, float], ...] = ()
    """In the order of their names."""
    data: str | None = None
    opponent: str | None = None


Grid = Mapping[Key, Sequence[Cell]]
"""The rows of each cell, in the order in which they apply."""


def keyed(rows: Columns, rules: Rules) -> Iterator[tuple[Key, Cell]]:
    """Each row, or each side of a match."""
    values, rounds, data = (rows.details.get(kind) or repeat(None) for kind in ("values", "rounds", "data"))
    cells: Iterable[Cell] = map(Cell, rows.scores, map(_in_order, values), data)
    if rows.are_matches:
        cells = (_side(goals, rows.scores[n ^ 1], rows.players[n ^ 1], rules) for n, goals in enumerate(rows.scores))
    return zip(map(Key, rows.players, rounds), cells, strict=False)


def grid_of(rows: Columns, rules: Rules) -> Grid:
    grid: defaultdict[Key, list[Cell]] = defaultdict(list)
    for key, cell in keyed(rows, rules):
        grid[key].append(cell)
    return dict(grid)


def _in_order(values: Mapping[str, Any] | None) -> tuple[tuple[str, float], ...]:
    return tuple(sorted(values.items())) if values else ()


def _side(scored: float, conceded: float, opponent: str, rules: Rules) -> Cell:
    """As lua/matches/batch_step.lua has it."""
    outcomes = [scored > conceded, scored == conceded, scored < conceded]
    numbers = 1, *map(int, outcomes), scored, conceded, _sum([scored, -conceded])
    values = _in_order(dict(zip(MATCH_VALUES, numbers, strict=True)))
    return Cell(rules.matches[outcomes.index(True)], values, None, opponent)


def _sum(numbers: Sequence[float]) -> float:
    """In decimal, as a board's sums are."""
    if not any(number % 1 for number in numbers):
        return sum(map(int, numbers))
    with localcontext(Context(prec=40)):
        return float(sum(Decimal(repr(number)) for number in numbers))


def total(added: Sequence[Cell], subtracted: Sequence[Cell] = ()) -> Cell:
    scores, values = list[float](), defaultdict[str, list[float]](list)
    for sign, cells in ((1, added), (-1, subtracted)):
        for cell in cells:
            scores.append(sign * cell.score)
            for name, number in cell.values:
                values[name].append(sign * number)
    data = next((cell.data for cell in reversed(added) if cell.data), None)
    return Cell(_sum(scores), tuple((name, _sum(values[name])) for name in sorted(values)), data)


def outcome(rows: Sequence[Cell], rules: Rules) -> Cell | None:
    """What the rows of one cell come to on an empty board."""
    if len(rows) < 2 or rules.mode == "set":
        return rows[-1] if rows else None
    if rules.mode == "add":
        return total(rows)
    return max(rows, key=lambda cell: merit(cell, rules))


def merit(cell: Cell, rules: Rules) -> list[float]:
    """The score and the tie-breaks, so that the better cell has the greater list."""
    values, omitted = dict(cell.values), 0 if rules.mode == "add" else None
    signed: list[tuple[float | None, bool]] = [(cell.score, rules.order == "asc")]
    signed += [(values.get(name, omitted), lowest) for name, lowest in rules.tiebreaks]
    return [-math.inf if number is None else -number if lowest else number for number, lowest in signed]


def is_same(one: Cell | None, other: Cell | None, rules: Rules) -> bool:
    """Under `add`, a value of 0 is as good as none."""
    if one is None or other is None or rules.mode != "add":
        return one == other
    return is_zero(total([one], [other])) and one.data == other.data


def is_zero(cell: Cell) -> bool:
    return not (cell.score or any(number for _, number in cell.values))


def cell_of(entry: Entry | Friend | None) -> Cell | None:
    """The player's total."""
    if entry is None or entry.score is None:
        return None
    data = json.dumps(entry.data, ensure_ascii=False, separators=(",", ":")) if entry.data else None
    return Cell(entry.score, _in_order(entry.values), data)
