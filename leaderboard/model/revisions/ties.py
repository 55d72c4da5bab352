"""The order that rows give their players under first-come ties."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from leaderboard.model.batches import Columns
from leaderboard.model.results import Entry
from leaderboard.model.revisions import cells
from leaderboard.model.revisions.cells import Cell
from leaderboard.model.rules import Rules


def out_of_order(standings: Sequence[Entry], rows: Columns, rules: Rules) -> Iterator[list[str]]:
    """Each group of level players whom the standings have in another order than the rows give, in the rows' order.

    A player whose score is not the one that the rows give got there in another way, and is left out.
    """
    numbers: defaultdict[str, list[int]] = defaultdict(list)
    for number, player in enumerate(rows.players):
        numbers[player].append(number)
    keyed = [(key.round, cell) for key, cell in cells.keyed(rows, rules)]

    def merit_after(some: Sequence[int]) -> list[float]:
        return _merit([keyed[number] for number in some], rules)

    def merit_on_board(entry: Entry) -> list[float]:
        counted = len(entry.rounds) - len(entry.dropped)
        return [*cells.merit(cells.cell_of(entry) or Cell(0), rules), counted * (rules.order == "asc")]

    for merit, group in groupby((entry for entry in standings if entry.player in numbers), merit_on_board):
        level, arrivals = [entry.player for entry in group], dict[str, int]()
        for player in level if len(level) > 1 else ():
            own = numbers[player]
            if all(map(math.isclose, final := merit_after(own), merit)):
                while len(own) > 1 and merit_after(own[:-1]) == final:
                    own.pop()
                arrivals[player] = own[-1]
        if (wanted := sorted(arrivals, key=arrivals.__getitem__)) != list(arrivals):
            yield wanted


def _merit(rows: Sequence[tuple[str | None, Cell]], rules: Rules) -> list[float]:
    """All that ranks a player who has these rows. Where the lowest wins, that includes the number of rounds."""
    by_round: defaultdict[str | None, list[Cell]] = defaultdict(list)
    for name, cell in rows:
        by_round[name].append(cell)
    outcomes = {name: cells.outcome(some, rules) or Cell(0) for name, some in by_round.items()}
    own = outcomes.pop(None, Cell(0))
    best = sorted(outcomes.values(), key=lambda cell: cells.merit(cell, rules), reverse=True)
    counted = best[: rules.rounds] if isinstance(rules.rounds, int) else best
    return [
        *cells.merit(cells.total([own, *counted]) if counted else own, rules),
        len(counted) * (rules.order == "asc"),
    ]
