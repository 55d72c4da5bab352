"""Doubts about a name that comes twice: whether it is one player, and whether both rows count."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ranktop.results import first_few, headings
from ranktop.results.rules import Plan
from ranktop.results.similar_names import alike
from ranktop.results.tables.table import Table

_MOST_RUNNERS = 100_000


def doubts(table: Table, plan: Plan, files: Sequence[Table]) -> Iterator[str | None]:
    """`files` are all the tables of the input."""
    _note_repeated_names(table, plan)
    yield _namesakes(table, files)
    if plan.is_new and not table.choices.is_partial:
        yield _one_name_spelt_twice(table, plan)
        if "mode" not in plan.given:
            yield from (_rounds_twice(table, plan), _replaced_figures(table, plan), _entered_twice(table, plan))


def _note_repeated_names(table: Table, plan: Plan) -> None:
    """Where nearly everyone has one row and only one row counts, a name that comes twice may be two people."""
    if plan.rules.mode == "add" or plan.rules.rounds or table.choices.player or len(table.players) > _MOST_RUNNERS:
        return
    counts = Counter(table.players)
    if 0 < 3 * len(repeated := [name for name, count in counts.items() if count > 1]) <= len(counts):
        table.notes.append(f"rows with the same name count as one player: {first_few(repeated)}")


def _namesakes(table: Table, files: Sequence[Table]) -> str | None:
    if table.choices.player or table.player_column in table.header.all_of(headings.TEAM):
        return None
    columns = table.others(headings.START_NUMBER, headings.ANY_NUMBER)
    if not (columns and table.has_repeats):
        return None
    for column in columns:
        numbers = list(map(str.strip, table.cells[column]))
        may_number_rows = column not in table.others(headings.START_NUMBER) and len(set(numbers)) == len(numbers)
        if (may_number_rows and _are_in_order(numbers)) or not (shared := _shared_name(table.players, numbers)):
            continue
        number, player = table.header.title(column), table.header.title(table.player_column)
        if may_number_rows and headings.key(table.header.names[column]) == "id":
            # In a log, each row has an id of its own, so this is too little to stop for.
            table.notes.append(f"rows with the same name count as one player; if not, pass --player {number}")
            continue
        name, one, other = shared
        if _numbers_last(files, table.header.names[column]):
            cure = f"pass --player {number} if they are different players, or"
        else:
            cure = "if they are different players, change one of the names, alike in every sheet; pass"
        return f"{name!r} has both {one} and {other} in {number}; {cure} --player {player} if they are one"
    return None


def _numbers_last(files: Sequence[Table], heading: str) -> bool:
    """Whether the players keep their numbers from file to file. The first race of a series cannot show that."""
    if len(files) == 1:
        return not files[0].choices.points
    pairs, namesakes = set[tuple[str, str]](), set[str]()
    for table in files:
        if not (columns := [n for n in table.header.named(heading) if n in table.cells]):
            return False
        pairs |= (own := set(zip(map(str.strip, table.cells[columns[0]]), table.players, strict=True)))
        namesakes.update(name for name, count in Counter(name for _, name in own).items() if count > 1)
    others = [name for _, name in pairs if name not in namesakes]
    return len(dict(pairs)) == len(pairs) and len(set(others)) == len(others)


def _are_in_order(numbers: Sequence[str]) -> bool:
    """Whether the numbers only rise or only fall, as those of a row counter do."""
    rising = sorted(numbers, key=lambda number: (len(number), number))
    return numbers in (rising, rising[::-1])


def _shared_name(players: Sequence[str], numbers: Sequence[str]) -> tuple[str, str, str] | None:
    """A name and its two different numbers. None if any number has two names, since the numbers are then not ids."""
    owners: dict[str, str] = {}
    for number, player in zip(numbers, players, strict=True):
        if number and owners.setdefault(number, player) != player:
            return None
    first: dict[str, str] = {}
    for number, player in owners.items():
        if first.setdefault(player, number) != number:
            return player, first[player], number
    return None


def _one_name_spelt_twice(table: Table, plan: Plan) -> str | None:
    """Names that look alike are a question if, as one player, they would have the highest total."""
    if plan.rules.mode != "add" or plan.rules.order != "desc" or table.choices.player or table.header.is_export:
        return None
    if not (groups := alike(table.players)):
        return None
    totals = defaultdict[str, float](float)
    for player, score in zip(table.players, table.scores.values, strict=True):
        totals[player] += score
    best = max(totals.values())
    for names in groups:
        if sum(totals[name] for name in names) >= best > max(totals[name] for name in names):
            return (
                f"{names[0]!r} and {names[1]!r} look alike, and would win as one player; spell the name in one way, "
                f"or pass --player {table.option(table.player_column)} if they are different players"
            )
    return None


def _rounds_twice(table: Table, plan: Plan) -> str | None:
    if not (table.rounds and plan.rules.rounds) or table.reading.date is not None or not table.has_repeats:
        return None
    return (
        f"{Counter(table.players).most_common(1)[0][0]!r} has more than one row of rounds; pass --mode add if they "
        "all count, --mode best for the best of each round, or --mode set if the last corrects the others"
    )


def _replaced_figures(table: Table, plan: Plan) -> str | None:
    if plan.rules.mode != "add" or not table.score_is(headings.RATING) or not table.has_repeats:
        return None
    return f"{table.score_title} would be added up; pass --mode set for each player's latest, or --mode add"


def _entered_twice(table: Table, plan: Plan) -> str | None:
    """Asks about a rare second row in a dated log that otherwise has one row for each player and day, or task.

    A second row with another score is a doubt only in a daily log, where most players have a row on most days.
    """
    if plan.rules.mode != "add" or table.reading.date is None:
        return None
    tasks = None if table.reading.task is None else table.cells[table.reading.task]
    for column in (each for each in (table.reading.date, table.reading.task) if each is not None):
        if (distinct := len(set(cells := table.cells[column]))) == len(cells):
            continue
        first: dict[tuple[str, str], int] = {}
        scores, twice = table.scores.values, []
        is_daily = column == table.reading.date and 2 * len(cells) > distinct * len(set(table.players))
        for row, key in enumerate(zip(table.players, cells, strict=True)):
            if (earlier := first.setdefault(key, row)) != row:
                twice.append((earlier, row))
                is_other = (tasks and tasks[earlier] != tasks[row]) or (scores[earlier] != scores[row] and not is_daily)
                if is_other or len(twice) > max(scores[earlier] == scores[row], len(cells) // 10):
                    break
        else:
            if twice := [(a, b) for a, b in twice if scores[a] and scores[b] and cells[a].strip()]:
                lines, row = table.name_lines([table.lines[row] for row in twice[0]]), twice[0][0]
                also = f", and there are {len(twice):,} such pairs" * (len(twice) > 1)
                return (
                    f"{lines} have the same player and {table.header.title(column)} ({table.players[row]!r}, "
                    f"{cells[row].strip()[:40]}){also}; delete one if it was entered twice or the other corrects it, "
                    "or pass --mode add if both count"
                )
    return None
