"""Works out the few writes that take a board from one version of some rows to another.

Rows are compared by cell: all that one player has in one round and one season. A board without rounds has one cell for
each player. These are sums and choices over the caller's rows; what the board holds is still folded only in Redis.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Context, Decimal, localcontext
from itertools import repeat
from typing import NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.results import Entry, Friend
from leaderboard.model.rules import Rules
from leaderboard.model.values import MATCH_VALUES

RETRACT = "retract"
"""The mode of lua/retractions/fold.lua."""


class Key(NamedTuple):
    player: str
    round: str | None


class Cell(NamedTuple):
    """One row, or what several come to."""

    score: float
    values: tuple[tuple[str, float], ...] = ()
    """In the order of their names."""
    data: str | None = None


class Change(NamedTuple):
    key: Key
    mode: str
    cell: Cell


Grid = Mapping[Key, Sequence[Cell]]
"""The rows of each cell, in the order in which they apply."""
_ZERO = Cell(0)


def grid_of(rows: Columns, rules: Rules) -> Grid:
    values, rounds, data = (rows.details.get(kind) or repeat(None) for kind in ("values", "rounds", "data"))
    cells: Iterable[Cell] = map(
        Cell, rows.scores, (tuple(sorted(each.items())) if each else () for each in values), data
    )
    if rows.are_matches:
        cells = (_side(goals, rows.scores[row ^ 1], rules) for row, goals in enumerate(rows.scores))
    grid: defaultdict[Key, list[Cell]] = defaultdict(list)
    for key, cell in zip(map(Key, rows.players, rounds), cells, strict=False):
        grid[key].append(cell)
    return dict(grid)


def _side(scored: float, conceded: float, rules: Rules) -> Cell:
    """As lua/matches/batch_step.lua has it."""
    outcomes = [scored > conceded, scored == conceded, scored < conceded]
    numbers = 1, *map(int, outcomes), scored, conceded, _sum([scored, -conceded])
    return Cell(rules.matches[outcomes.index(True)], tuple(sorted(zip(MATCH_VALUES, numbers, strict=True))))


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


def _outcome(rows: Sequence[Cell], rules: Rules) -> Cell | None:
    """What the rows of one cell come to on an empty board."""
    if len(rows) < 2 or rules.mode == "set":
        return rows[-1] if rows else None
    if rules.mode == "add":
        return total(rows)

    def merit(cell: Cell) -> list[float]:
        values = dict(cell.values)
        signed = [(cell.score, rules.order == "asc"), *((values.get(name), lowest) for name, lowest in rules.tiebreaks)]
        return [-math.inf if number is None else -number if lowest else number for number, lowest in signed]

    return max(rows, key=merit)


def _is_same(one: Cell | None, other: Cell | None, rules: Rules) -> bool:
    """Under `add`, a value of 0 is as good as none."""
    if one is None or other is None or rules.mode != "add":
        return one == other
    return is_zero(total([one], [other])) and one.data == other.data


def is_zero(cell: Cell) -> bool:
    return not (cell.score or any(number for _, number in cell.values))


def changes(before: Grid, after: Grid, rules: Rules) -> Iterator[Change]:
    """Takes the cells from `before` to `after`, and keeps what others have sent. Those that go come last.

    So a player whose only round gets a new name never leaves the board.
    """
    for key in (*after, *(key for key in before if key not in after)):
        old_rows, new_rows = before.get(key, ()), after.get(key, ())
        if old_rows == new_rows:
            continue
        old, new = _outcome(old_rows, rules), _outcome(new_rows, rules)
        if _is_same(old, new, rules):
            continue
        if rules.mode == "add":
            yield from by_difference(key, old, new, rules)
            continue
        # A worse score does not displace a best one, and a match's round takes only the same pairing.
        stands_in_the_way = rules.matches or (rules.mode == "best" and old not in new_rows)
        if old and (new is None or stands_in_the_way):
            yield Change(key, RETRACT, old)
        if new:
            yield Change(key, rules.mode, new)


def by_difference(key: Key, old: Cell | None, new: Cell | None, rules: Rules) -> Iterator[Change]:
    """Under `add`. A cell that goes is retracted if nothing else was added to it."""
    difference = total([new] if new else [], [old] if old else [])
    if new or not is_zero(difference):
        yield Change(key, "add", difference)
    if new is None:
        yield Change(key, RETRACT, Cell(0, tuple((name, 0) for name in rules.values)))


def added_rows(before: Columns, after: Columns) -> list[int] | None:
    """The positions of the rows that only `after` has. None if it lacks any row of `before`."""

    def identities(rows: Columns) -> Iterator[object]:
        values, rounds, data = (rows.details.get(kind) or repeat(None) for kind in ("values", "rounds", "data"))
        frozen = (each and frozenset(each.items()) for each in values)
        sides = zip(rows.players, rows.scores, frozen, rounds, data, rows.times or repeat(None), strict=False)
        return zip(sides, sides, strict=True) if rows.are_matches else sides

    left, added = Counter(identities(before)), list[int]()
    for number, row in enumerate(identities(after)):
        if left[row]:
            left[row] -= 1
        else:
            added += range(number * after.sides, (number + 1) * after.sides)
    return None if any(left.values()) else added


def cell_of(entry: Entry | Friend) -> Cell | None:
    """For a board without rounds."""
    if entry.score is None:
        return None
    data = json.dumps(entry.data, ensure_ascii=False, separators=(",", ":")) if entry.data else None
    return Cell(entry.score, tuple(sorted(entry.values.items())), data)


def corrections(
    present: Mapping[str, Entry | Friend], wanted: Grid, players: Iterable[str], rounds: Iterable[str], rules: Rules
) -> Iterator[Change]:
    """Gives each of the `players` just the `wanted` cells. On a board with rounds, only these `rounds` can go."""
    cells: defaultdict[str, dict[str | None, Cell]] = defaultdict(dict)
    for (player, name), rows in wanted.items():
        cells[player][name] = _outcome(rows, rules) or _ZERO
    named = set(rounds)
    for player in players:
        entry, own = present.get(player), cells[player]
        held = cell_of(entry) if entry else None
        if not rules.rounds:
            if not _is_same(held, new := own.get(None), rules):
                yield Change(Key(player, None), "set" if new else RETRACT, new or held or _ZERO)
        elif own or held:
            yield from _round_corrections(player, held, entry.rounds if entry else {}, own, named, rules)


def _round_corrections(
    player: str,
    held: Cell | None,
    scores: Mapping[str, float],
    wanted: Mapping[str | None, Cell],
    named: set[str],
    rules: Rules,
) -> Iterator[Change]:
    """A board tells only the total of a player's values. So if that is off, every cell is set anew."""
    whole = total(list(wanted.values()))
    can_hide_values = rules.rounds != "all" and any(cell.values for name, cell in wanted.items() if name)
    agrees = held and is_zero(total([whole], [held])._replace(score=0)) and whole.data == held.data
    for name, cell in wanted.items():
        if agrees and not can_hide_values and (name is None or scores.get(name) == cell.score):
            continue
        if rules.matches and name and name in scores:
            yield Change(Key(player, name), RETRACT, Cell(scores[name]))
        yield Change(Key(player, name), "set", cell)
    for name in named.intersection(scores).difference(wanted):
        yield Change(Key(player, name), RETRACT, Cell(scores[name]))
    if held and not wanted and named.issuperset(scores):
        yield Change(Key(player, None), RETRACT, _ZERO)


def as_columns(dated_changes: Sequence[tuple[Change, object]], rules: Rules) -> Columns:
    """Each change comes with its time, or with None for now."""
    rows = Columns()
    values, rounds, data = list[object](), list[object](), list[object]()
    for ((player, name), mode, cell), _ in dated_changes:
        rows.players.append(player)
        rows.scores.append(cell.score)
        rows.modes.append(mode)
        rows.value_names.update(name for name, _ in cell.values)
        values.append(dict(cell.values) if cell.values or (rules.rounds and name is None) else None)
        rounds.append(name)
        data.append(None if mode == RETRACT else cell.data)
    details = zip(("values", "rounds", "data"), (values, rounds, data), strict=True)
    rows.details = {kind: column for kind, column in details if any(each is not None for each in column)}
    rows.times = [at for _, at in dated_changes] if any(at for _, at in dated_changes) else []
    return rows
