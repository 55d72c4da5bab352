"""Turns a table's rows into those of a batch, with their values, rounds and data, or into matches."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from leaderboard import InvalidInputError, MatchRow, Row, Rules
from leaderboard.model import checks
from leaderboard.model.rules import MAX_ROUNDS
from leaderboard.model.values import MATCH_VALUES
from ranktop.results import FileError, headings
from ranktop.results.exports import ExportTable
from ranktop.results.match_columns import MatchTable
from ranktop.results.number_columns import NumberColumns
from ranktop.results.rules import Plan
from ranktop.results.sheets import Sheet
from ranktop.results.tables import Table

Parts = Sequence[Row | MatchRow]
"""What one row of a file submits."""


def value_columns(sheet: Sheet, plan: Plan) -> dict[str, int]:
    """The column of each of the board's values that the file has. A match gives its values itself."""
    rules, header = plan.rules, sheet.header
    if sheet.choices.match:
        return {}
    stated = {
        name.removesuffix(":asc").removesuffix(":desc"): rule
        for rule in ("show", "tiebreak")
        for name in plan.given.get(rule) or ()
    }
    needed = {name: rule for name, rule in stated.items() if not (rules.matches and name in MATCH_VALUES)}
    return {
        name: header.find(needed.get(name, "show"), name) for name in rules.values if name in needed or header.has(name)
    }


def read_values(table: Table, columns: Mapping[str, int]) -> None:
    table.values = dict(zip(columns, NumberColumns.of(table, list(columns.values())).resolve(None), strict=True))


def check_values(table: Table, rules: Rules) -> None:
    """Where a row replaces the one before, a tie-break that the file lacks would be lost."""
    given = MATCH_VALUES if isinstance(table, MatchTable) else table.values
    if not (lacking := [name for name in rules.values if name not in given]):
        return
    lost = [each.name for each in rules.tiebreaks if each.name in lacking and rules.mode != "add"]
    if lost and not isinstance(table, MatchTable):
        raise FileError(
            f"the board breaks ties by {lost[0]!r}, and there is no such column; add it, even if it is empty"
        )
    table.notes.append(f"it has no column for the board's {', '.join(map(repr, lacking))}")


def names_in(table: Table) -> Iterator[tuple[str, str]]:
    """Each row's player and name, where it has one. Several columns, such as first and last name, are joined."""
    parts = zip(*(map(table.text_of, table.cells[column]) for column in table.name_columns), strict=True)
    named = zip(table.players, (" ".join(filter(None, each)) for each in parts), strict=False)
    return ((player, name) for player, name in named if name)


def round_names(table: Table, plan: Plan, *, is_one_of_several: bool) -> list[str | None]:
    """Each row's round, where it has just one."""
    if table.round_column is not None:
        names = list(map(table.text_of, table.cells[table.round_column]))
        if "" in names:
            raise FileError(f"{table.where(names.index(''))} has no round in {table.header.title(table.round_column)}")
        return [*names]
    if table.rounds or not plan.rules.rounds or not table.players:
        return [None] * len(table.players)
    heading = table.header.heading(table.score_column)
    if heading in plan.round_names or table.score_is(headings.NUMBERED_ROUND):
        name = heading
    elif is_one_of_several:
        name = Path(table.name).stem
    else:
        raise FileError(
            f"{plan.board!r} has rounds; name each row's with --round COL, give --score a column for each, "
            "or import several files at once, one for each"
        )
    table.notes.append(f"it is the round {name!r}")
    return [name] * len(table.players)


def check_rounds(names: Sequence[str]) -> None:
    if len(names) > MAX_ROUNDS:
        raise FileError(f"the input has {len(names):,} rounds, and a board may have {MAX_ROUNDS:,}")
    try:
        for name in names:
            checks.new_id(name, "a round's name")
    except InvalidInputError as error:
        raise FileError(str(error)) from None


def parts_of(table: Table, rounds: Sequence[str | None], rules: Rules) -> Iterator[Parts]:
    """For each row of the table. `rounds` are from `round_names`."""
    if isinstance(table, MatchTable):
        yield from ([MatchRow(*match, name)] for match, name in zip(table.matches(), rounds, strict=True))
        return
    kept = {name: numbers for name, numbers in table.values.items() if name in rules.values}
    for row, (player, score, data) in enumerate(zip(table.players, table.scores.values, _data(table), strict=False)):
        values = {name: number for name, numbers in kept.items() if (number := numbers[row]) is not None} or None
        if table.rounds and rules.rounds:
            scores = {name: each for name, column in table.rounds.items() if (each := column[row]) is not None}
            if not scores:
                raise FileError(f"{table.where(row)} has a score but no round")
            carriers = _carriers(scores, values or {}, rules)
            yield [
                Row(player, each, values if name in carriers else None, name, data if name in carriers else None)
                for name, each in scores.items()
            ]
        else:
            yield [Row(player, score, values, rounds[row], data)]


def _carriers(scores: Mapping[str, float], values: Mapping[str, float], rules: Rules) -> list[str]:
    """The rounds that take a row's values and data, so that exactly one of them counts. Usually it is the best."""
    best_first = sorted(scores, key=scores.__getitem__, reverse=rules.order == "desc")
    merits = (values.get(each.name, 0) * (-1 if each.lowest_wins else 1) for each in rules.tiebreaks)
    if not isinstance(rules.rounds, int) or rules.mode != "add" or next(filter(None, merits), 0) >= 0:
        return best_first[:1]
    # Under `add`, an equal round without values has tie-breaks of 0, which are better than these.
    return [best_first[0], *(name for name in best_first[rules.rounds :] if scores[name] == scores[best_first[0]])]


def _data(table: Table) -> Iterator[dict[str, Any] | None]:
    if not isinstance(table, ExportTable) or table.data_column is None:
        return repeat(None)
    return (_object(cell, table.where(row)) for row, cell in enumerate(table.cells[table.data_column]))


def _object(cell: str, where: str) -> dict[str, Any] | None:
    if not cell.lstrip().startswith("{"):
        return None
    try:
        data: dict[str, Any] = json.loads(cell)
        return data if checks.data(data) else None
    except (ValueError, RecursionError) as error:
        raise FileError(f"{where}: its data is unusable: {error}") from None


def sides_of(parts: Parts) -> Iterator[tuple[str, object]]:
    """The player and the round of each score that the parts make."""
    for part in parts:
        for player in (part.home, part.away) if isinstance(part, MatchRow) else (part.player,):
            yield str(player), part.round


def repeated_rounds(rows: Sequence[Parts]) -> list[tuple[str, object]]:
    """Each player and round that more than one row has."""
    return [pair for pair, count in Counter(chain.from_iterable(map(sides_of, rows))).items() if count > 1]
