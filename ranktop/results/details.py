"""Turns a table's rows into those of a batch, with their values, rounds and data, or into matches."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from leaderboard import InvalidInputError, MatchRow, Row, Rules
from leaderboard.model import checks
from leaderboard.model.rules import MAX_ROUNDS
from leaderboard.model.values import MATCH_VALUES
from ranktop.results import FileError, headings
from ranktop.results.columns import is_heading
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


def check_values(table: Table, plan: Plan) -> None:
    """Where a row replaces the one before, a tie-break that the file lacks would be lost."""
    rules, is_match = plan.rules, bool(table.choices.match)
    if not (lacking := [name for name in rules.values if name not in (MATCH_VALUES if is_match else table.values)]):
        return
    if is_match and plan.is_new:
        raise FileError(f"a match gives no value {lacking[0]!r}; its values are {', '.join(MATCH_VALUES)}")
    is_untouched = is_match or (not table.values and _has_round_columns(table, plan))
    lost = [each.name for each in rules.tiebreaks if each.name in lacking and rules.mode != "add"]
    if lost and not is_untouched:
        raise FileError(
            f"the board breaks ties by {lost[0]!r}, and there is no such column; add it, even if it is empty"
        )
    table.notes.append(f"it does not give the board's {', '.join(map(repr, lacking))}")


def names_in(table: Table) -> Iterator[tuple[str, str]]:
    """Each row's player and name, where it has one. Several columns, such as first and last name, are joined."""
    parts = zip(*(map(table.text_of, table.cells[column]) for column in table.name_columns), strict=True)
    named = zip(table.players, (" ".join(filter(None, each)) for each in parts), strict=False)
    return ((player, name) for player, name in named if name)


def _has_round_columns(table: Table, plan: Plan) -> bool:
    """Whether the scores' headings name their rounds. A single column does unless it is called Points or the like."""
    if not plan.rules.rounds or table.round_column is not None or table.choices.match:
        return False
    heading = table.header.heading(table.score_column)
    is_a_name = bool(table.header.names) and not is_heading(heading) and not table.is_one_of_several
    return bool(table.rounds) or heading in plan.round_names or table.score_is(headings.NUMBERED_ROUND) or is_a_name


def settle_rounds(table: Table, plan: Plan) -> list[str | None]:
    """Each row's round, or None where the rounds have columns. A name is spelt as the board already has it."""
    known = {headings.key(name): name for name in plan.round_names}

    def spelt(name: str) -> str:
        other = known.get(headings.key(name), name)
        return name if name in plan.round_names or other in table.rounds else other

    if table.round_column is not None:
        names = list(map(table.text_of, table.cells[table.round_column]))
        if "" in names:
            raise FileError(f"{table.where(names.index(''))} has no round in {table.header.title(table.round_column)}")
        spellings = {name: spelt(name) for name in set(names)}
        return [spellings[name] for name in names]
    if _has_round_columns(table, plan):
        columns = table.rounds or {table.header.heading(table.score_column): [*table.scores.values]}
        table.rounds = {spelt(name): scores for name, scores in columns.items()}
    elif plan.rules.rounds and table.players:
        if not table.is_one_of_several:
            raise FileError(
                f"{plan.board!r} has rounds; name each row's with --round COL, head the scores with the round's name, "
                "or import several files at once, one for each"
            )
        table.notes.append(f"it is the round {(name := spelt(Path(table.name).stem))!r}")
        return [name] * len(table.players)
    return [None] * len(table.players)


def check_rounds(names: Sequence[str]) -> None:
    if len(names) > MAX_ROUNDS:
        raise FileError(f"the input has {len(names):,} rounds, and a board may have {MAX_ROUNDS:,}")
    try:
        for name in names:
            checks.new_id(name, "a round's name")
    except InvalidInputError as error:
        raise FileError(str(error)) from None


def parts_of(table: Table, rounds: Sequence[str | None], rules: Rules) -> Iterator[Parts]:
    """For each row of the table. `rounds` are from `settle_rounds`."""
    if isinstance(table, MatchTable):
        yield from ([MatchRow(*match, name)] for match, name in zip(table.matches(), rounds, strict=True))
        return
    kept = {name: numbers for name, numbers in table.values.items() if name in rules.values}
    for row, (player, score, data) in enumerate(zip(table.players, table.scores.values, table.data(), strict=False)):
        values = {name: number for name, numbers in kept.items() if (number := numbers[row]) is not None} or None
        if not (table.rounds and rules.rounds):
            yield [Row(player, score, values, rounds[row], data)]
            continue
        parts = [
            Row(player, each, None, name) for name, column in table.rounds.items() if (each := column[row]) is not None
        ]
        if score and not parts:
            raise FileError(f"{table.where(row)} has a score but no round")
        # The values of such a row are the player's own, so that correcting one round leaves them alone.
        yield [*parts, Row(player, 0, values or {}, None, data)] if kept or data or not parts else parts


def sides_of(parts: Parts) -> Iterator[tuple[str, object]]:
    """The player and the round of each score that the parts make."""
    for part in parts:
        for player in (part.home, part.away) if isinstance(part, MatchRow) else (part.player,):
            yield str(player), part.round


def repeated_rounds(rows: Sequence[Parts]) -> list[tuple[str, object]]:
    """Each player and round that more than one row has."""
    counts = Counter(chain.from_iterable(map(sides_of, rows)))
    return [(player, round) for (player, round), count in counts.items() if count > 1 and round is not None]
