"""Names the round of each score: by a column of rounds, by the score's heading, or by the file's name."""

from collections.abc import Sequence
from pathlib import Path

from leaderboard import MAX_ROUNDS, InvalidInputError, checks
from ranktop.results import FileError, headings
from ranktop.results.rules import Plan
from ranktop.results.tables.table import Table


def has_round_columns(table: Table, plan: Plan) -> bool:
    """Whether the scores' headings name their rounds. A single column does unless it is called Points or the like."""
    if not plan.rules.rounds or table.round_column is not None or table.choices.match:
        return False
    heading = table.header.heading(table.score_column)
    is_a_name = bool(table.header.names) and not headings.is_heading(heading) and not table.is_one_of_several
    return bool(table.rounds) or heading in plan.round_names or table.score_is(headings.NUMBERED_ROUND) or is_a_name


def resolve_rounds(table: Table, plan: Plan) -> list[str | None]:
    """Each row's round, or None where the rounds have columns. A name is spelt as the board already has it."""
    known = {headings.key(name): name for name in plan.round_names}

    def spelt(name: str) -> str:
        other = known.get(headings.key(name), name)
        return name if name in plan.round_names or other in table.rounds else other

    if table.round_column is not None:
        names = list(map(table.text_of, table.cells[table.round_column]))
        if "" in names:
            raise FileError(f"{table.where(names.index(''))} has no round in {table.header.title(table.round_column)}")
        for name in dict.fromkeys(names):
            known.setdefault(headings.key(name), name)
        spellings = {name: spelt(name) for name in set(names)}
        return [spellings[name] for name in names]
    if has_round_columns(table, plan):
        columns = table.rounds or {table.header.heading(table.score_column): [*table.scores.values]}
        table.rounds = {spelt(name): scores for name, scores in columns.items()}
    elif plan.rules.rounds and table.players:
        if not table.is_one_of_several:
            raise FileError(
                f"{plan.board!r} has rounds; name each row's with --round COL, head the scores with the round's name, "
                "or import several files at once, one for each"
            )
        table.notes.append("the round is named after the file")
        return [spelt(Path(table.name).stem)] * len(table.players)
    return [None] * len(table.players)


def check_rounds(names: Sequence[str]) -> None:
    if len(names) > MAX_ROUNDS:
        raise FileError(f"the input has {len(names):,} rounds, and a board may have {MAX_ROUNDS:,}")
    try:
        for name in names:
            checks.new_id(name, "a round's name")
    except InvalidInputError as error:
        raise FileError(str(error)) from None
