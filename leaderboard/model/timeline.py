"""Which of a player's entries a replay goes through, and in what order. scoring/replay.py then folds them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from leaderboard.model.log import BASE, REMOVE, Base, Logged, LogState, Secret
from leaderboard.model.records import from_kept

States = Mapping[int, LogState]
"""By log number. A log has the same number as its sorted set."""


class Table(NamedTuple):
    """Sets that are replayed together: a board's one, a game's leagues and hall, or one rolling window."""

    sets: tuple[int, ...]
    logs: tuple[int, ...]
    """The logs whose entries count in those sets."""
    is_game: bool = False

    def set_of(self, log: int) -> int:
        return log if self.is_game else self.sets[0]


def steps(table: Table, states: States, player: str, entries: Iterable[Logged]) -> list[Logged]:
    """The player's bases, and their entries that are neither void nor part of a base, in the order of counting."""
    logs = table.logs
    found = [entry for entry in entries if not entry.void and entry.log in logs]
    for number in dict.fromkeys((*table.logs, *table.sets)) if table.is_game else table.sets:
        base, floor = states[number].bases.get(player), states[number].floor
        if base or floor:
            found = [each for each in found if table.set_of(each.log) != number or _follows(each, base, floor)]
        if base and (base.record or base.stamp):
            found.append(Logged(base.at, 0, number, player, 0, BASE, from_kept(base.record), base.stamp))
    found.sort()
    return found


def without_secrets(found: list[Logged], secret: Secret | None) -> list[Logged]:
    return [each for each in found if each.mode == BASE or not secret.covers(each)] if secret else found


def count_waiting(found: Sequence[Logged], secret: Secret) -> int:
    count = 0
    for each in found:
        count = 0 if each.mode == REMOVE else count + (each.mode != BASE and secret.covers(each))
    return count


def is_before_base(table: Table, states: States, entry: Logged, entries: Iterable[Logged]) -> bool:
    """Whether the player's record has started afresh since `entry`. The entry can then be neither undone nor added."""
    if entry.log not in table.logs:
        return False
    number = table.set_of(entry.log)
    bases = (states[each].bases.get(entry.player) for each in (number, table.sets[-1]))
    if not all(_follows(entry, base, states[number].floor) for base in bases):
        return True
    starts = [each for each in entries if each.mode == REMOVE or (each.details and "merged" in each.details)]
    return any(
        each.log in table.logs and table.set_of(each.log) == number and each.place >= entry.place for each in starts
    )


def _follows(entry: Logged, base: Base | None, floor: int) -> bool:
    return entry.at >= floor and (base is None or entry.place > base.place)


def thinned(points: Sequence[tuple[int, float]], most: int) -> Sequence[tuple[int, float]]:
    """The first point, and the last one in each of equal spans of time. The very last always stays."""
    if len(points) <= most:
        return points
    if most == 1:
        return points[-1:]
    start, length = points[0][0], points[-1][0] - points[0][0] + 1
    return [points[0], *{(point[0] - start) * (most - 1) // length: point for point in points[1:]}.values()]
