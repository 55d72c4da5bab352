"""What points by place need of the files: the order within each race, and runners who are the same in all."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import Any, NamedTuple

from ranktop.results import DoubtError, first_few, headings
from ranktop.results.captions import OWN_PLACE
from ranktop.results.combined import Results
from ranktop.results.layout.columns import Numbers
from ranktop.results.layout.places import place_in
from ranktop.results.tables.submissions import repeated_rounds
from ranktop.results.tables.table import Table


class _Row(NamedTuple):
    table: Table
    number: int
    race: object


def add_own_places(files: Sequence[Table]) -> bool:
    """Two runners may have one time and different places. Returns whether that happens in any file."""
    is_used = False
    for table in files:
        table.values[OWN_PLACE] = [None] * len(table.players)
        cells = table.cells[table.reading.places.column] if table.reading.places and not table.rounds else []
        # A place that is left empty is shared with the row above.
        numbers: Numbers = []
        for cell in cells:
            numbers.append(place_in(cell) or (numbers[-1] if numbers else None))
        if any(a[0] == b[0] and a[1] != b[1] for a, b in pairwise(zip(table.scores.values, numbers, strict=False))):
            table.values[OWN_PLACE], is_used = numbers, True
    return is_used


def tell_namesakes_apart(files: Sequence[Table]) -> list[str]:
    """A name that is in one race twice is two runners, if a column such as Club parts them alike in every race.

    Each then gets that column's text after their name. Returns the notes.
    """
    if not any(table.has_repeats for table in files):
        return []
    rows_of: defaultdict[str, list[_Row]] = defaultdict(list)
    for table in files:
        races = repeat("") if table.round_column is None else table.cells[table.round_column]
        for row, (race, name) in enumerate(zip(races, table.players, strict=False)):
            rows_of[name].append(_Row(table, row, (table.name, race)))
    repeated = {name: own for name, own in rows_of.items() if len({each.race for each in own}) < len(own)}
    renamed: set[str] = set()
    # Where many names come twice, the rows are heats or races that nothing has named.
    for name, own in repeated.items() if len(repeated) <= max(len(rows_of) > 2, len(rows_of) // 5) else ():
        for (table, row, _), mark in zip(own, _marks(own), strict=False):
            table.players[row] = f"{name[:50]} ({mark})"
            renamed.add(table.players[row])
    note = f"one name is in a race twice, so these are different players: {first_few(sorted(renamed))}"
    return [note] * bool(renamed)


def _marks(rows: Sequence[_Row]) -> list[str]:
    """The text on each of one name's rows, from the first column, such as Club, that has one for each runner."""
    races, first = [each.race for each in rows], rows[0].table
    labels = (column for name in first.choices.labels for column in first.header.named(name))
    for column in (*first.header.all_of(headings.AFFILIATION), *labels):
        marks = [_text_under(first.header.names[column], table, row) for table, row, _ in rows]
        has_one_for_each = len(set(marks)) == max(Counter(races).values())
        if all(marks) and has_one_for_each and len(set(zip(races, marks, strict=True))) == len(rows):
            return marks
    return []


def _text_under(heading: str, table: Table, row: int) -> str:
    columns = [column for column in table.header.named(heading) if column in table.reading.texts]
    return " ".join(table.cells[columns[0]][row].split())[:40] if columns else ""


def check(results: Results, rows: Sequence[Any], *, is_order_proven: bool) -> None:
    """Raises DoubtError if the races, their order or their runners are unclear."""
    given, field = results.plan.given, len(set(results.players))
    if "mode" not in given and (repeats := repeated_rounds([rows])):
        cure = "if they are different players, change one of the names, alike in every sheet"
        cure = "name the column of races with --round" if 3 * len(repeats) > field else cure
        raise DoubtError(
            f"{repeats[0][0]!r} has several results in {repeats[0][1]!r}; {cure}, "
            "or pass --mode best if each player's best counts"
        )
    is_open = "order" not in given and not is_order_proven
    if is_open and results.plan.rules.order == "desc" and _look_like_places(rows, field):
        raise DoubtError("the scores look like places; pass --order asc if they are, or else --order desc")
    _check_numbers(results, rows)


def _look_like_places(rows: Sequence[Any], field: int) -> bool:
    """Whether every round has a 1, and no score lies outside the places of such a field."""
    scored = [row for row in rows if row.round]
    has_firsts = {row.round for row in scored if row.score == 1} == {row.round for row in scored}
    return bool(scored) and has_firsts and all(1 <= row.score <= field + 1 for row in scored)


def _check_numbers(results: Results, rows: Sequence[Any]) -> None:
    """One name under two ids that never meet in a race is probably one runner with two bibs."""
    rounds_of: dict[str, set[object]] = {}
    for row in rows if results.names else ():
        rounds_of.setdefault(row.player, set()).add(row.round)
    first: dict[str, str] = {}
    for player, name in results.names.items():
        other = first.setdefault(name, player)
        if other != player and rounds_of.get(player, set()).isdisjoint(rounds_of.get(other, ())):
            raise DoubtError(
                f"{name!r} is {other} in one round and {player} in another; if the numbers change from race to race, "
                "leave out --name and --player, so that names are matched"
            )
