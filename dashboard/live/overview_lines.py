"""Sorts and filters the overview's boards."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple

from dashboard.live.families import Family
from dashboard.live.overview import Board
from leaderboard import patterns

SortColumn = Literal["name", "size", "rate", "leader", "time_left"]
LARGEST_FIRST = ("size", "rate")


class Sort(NamedTuple):
    column: SortColumn = "rate"
    descending: bool = True

    def by(self, column: SortColumn) -> "Sort":
        """Choosing the same column again turns it round."""
        return Sort(column, not self.descending if column == self.column else column in LARGEST_FIRST)


def leader_name(board: Board) -> str | None:
    probe = board.probe
    return (probe.username or probe.leader[0]) if probe and probe.leader else None


def listed(boards: Iterable[Board], sort: Sort, text: str, now: float) -> list[Board]:
    """Sorts the boards whose name or title has `text`, or whose name matches it as a pattern. Empty cells come last."""
    keys: dict[SortColumn, Callable[[Board], Any]] = {
        "name": lambda board: board.sort_key,
        "size": lambda board: board.size,
        "rate": lambda board: board.rate.writes,
        "leader": lambda board: (name := leader_name(board)) and name.casefold(),
        "time_left": lambda board: board.time_left(now),
    }
    key, chosen = keys[sort.column], sorted(_matching(boards, text), key=keys["name"])
    filled = sorted((board for board in chosen if key(board) is not None), key=key, reverse=sort.descending)
    return filled + [board for board in chosen if key(board) is None]


def folded(boards: Iterable[Board], families: Mapping[str, str], opened: str | None) -> list[Board]:
    """With one line for each family, or only the boards of the family that is `opened`."""
    members: defaultdict[str | None, list[Board]] = defaultdict(list)
    for board in boards:
        members[families.get(board.name)].append(board)
    if opened is not None:
        return members[opened]
    return [*members[None], *(Family(pattern, each) for pattern, each in members.items() if pattern is not None)]


def _matching(boards: Iterable[Board], text: str) -> Iterable[Board]:
    if not (wanted := text.lower()):
        return boards
    matches = patterns.matcher([wanted]) if patterns.is_pattern(wanted) else lambda _: False

    def is_match(board: Board) -> bool:
        name, title = board.name.lower(), board.probe.rules.title if board.probe else None
        return bool(wanted in name or wanted in (title or "").lower() or matches(name))

    return filter(is_match, boards)
