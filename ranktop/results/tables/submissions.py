"""Turns a table's rows into submissions: scores with their values, rounds and data, or matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from leaderboard import MatchRow, Row, Rules, batches
from leaderboard.scoring import scores_of
from ranktop.results import FileError
from ranktop.results.tables.matches import MatchTable
from ranktop.results.tables.table import Table

Submissions = Sequence[Row | MatchRow]
"""What one row of a file submits."""


def submissions_of(
    table: Table, rounds: Sequence[str | None], rules: Rules, labels: Iterable[Any] | None
) -> Iterator[Submissions]:
    """What each row of the table submits. `rounds` are from `resolve_rounds`. `labels` replace the rows' data."""
    if isinstance(table, MatchTable):
        yield from zip(table.matches(rounds))
        return
    kept = {name: numbers for name, numbers in table.values.items() if name in rules.values}
    for row, (player, score, data) in enumerate(
        zip(table.players, table.scores.values, labels or table.data(), strict=False)
    ):
        values = {name: number for name, numbers in kept.items() if (number := numbers[row]) is not None} or None
        if not (table.rounds and rules.rounds):
            yield [Row(player, score, values, rounds[row], data)]
            continue
        text, data = (data, None) if labels else (None, data)
        scores = ((name, column[row]) for name, column in table.rounds.items())
        submissions = [Row(player, each, None, name, text) for name, each in scores if each is not None]
        if score and not submissions:
            raise FileError(f"{table.where(row)} has a score but no round")
        if kept or data or not submissions:
            # Values sent without a round belong to the player, so correcting one round leaves them alone.
            submissions.append(Row(player, 0, values or {}, None, data))
        yield submissions


def sides_of(submissions: Submissions) -> Iterator[tuple[str, object]]:
    """The player and the round of each score that the submissions make."""
    for each in submissions:
        for player in (each.home, each.away) if isinstance(each, MatchRow) else (each.player,):
            if player != "":  # The opponent in a bye.
                yield str(player), each.round


def as_scores(rows: list[Any], rules: Rules) -> list[Row]:
    """The rows, with a row for each side of a match."""
    if not (rows and type(rows[0]) is MatchRow):
        return [Row(*row) for row in rows]
    sides = batches.checked(rows)
    return [
        Row(
            player,
            score.amount,
            dict(score.details.get("values", {})),
            score.details.get("round") or None,
            at=rows[n // 2].at,
        )
        for n, (player, score) in enumerate(zip(sides.players, scores_of(sides, rules), strict=True))
    ]


def repeated_rounds(rows: Sequence[Submissions]) -> list[tuple[str, object]]:
    """Each player and round that more than one row has."""
    counts = Counter(chain.from_iterable(map(sides_of, rows)))
    return [(player, round) for (player, round), count in counts.items() if count > 1 and round is not None]
