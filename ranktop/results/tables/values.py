"""Reads the board's tie-breaks and shown values from their columns."""

from collections.abc import Mapping, Sequence

from leaderboard import MATCH_VALUES
from leaderboard.scoring import BUILT_IN_TIEBREAKS
from ranktop.results import FileError
from ranktop.results.layout.sheets import Sheet
from ranktop.results.rules import Plan
from ranktop.results.scores import has_no_result, number_in
from ranktop.results.tables.number_columns import NumberColumns
from ranktop.results.tables.round_names import has_round_columns
from ranktop.results.tables.table import Table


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
    worked_out = {*BUILT_IN_TIEBREAKS, *MATCH_VALUES * bool(rules.matches)}
    needed = {name: rule for name, rule in stated.items() if name not in worked_out}
    return {
        name: header.find(needed.get(name, "show"), name) for name in rules.values if name in needed or header.has(name)
    }


def read_values(table: Table, columns: Mapping[str, int], plan: Plan) -> None:
    """On a new board, a column of --show that is mostly text becomes one of the table's labels."""
    may_be_text = plan.given.get("show") or () if plan.is_new else ()
    table.labels |= {name: n for name, n in columns.items() if name in may_be_text and _is_text(table.cells[n])}
    columns = {name: column for name, column in columns.items() if name not in table.labels}
    table.values = dict(zip(columns, NumberColumns.of(table, list(columns.values())).resolve(None), strict=True))


def _is_text(cells: Sequence[str]) -> bool:
    filled = [cell for cell in set(cells) if not has_no_result(cell)]
    return 2 * sum(number_in(cell) is None for cell in filled) > len(filled)


def check_values(table: Table, plan: Plan) -> None:
    """Refuses a file that lacks a tie-break, if its rows would replace the board's and so lose that value."""
    rules, is_match = plan.rules, bool(table.choices.match)
    lacking = [name for name in rules.values if name not in (MATCH_VALUES if is_match else table.values)]
    if not lacking or rules.scoring:
        return
    if is_match and plan.is_new:
        raise FileError(f"a match gives no value {lacking[0]!r}; its values are {', '.join(MATCH_VALUES)}")
    is_untouched = is_match or (not table.values and has_round_columns(table, plan))
    lost = [each.name for each in rules.tiebreaks if each.name in lacking and rules.mode != "add"]
    if lost and not is_untouched:
        raise FileError(
            f"the board breaks ties by {lost[0]!r}, and there is no such column; add it, even if it is empty"
        )
    table.notes.append(f"it does not give the board's {', '.join(map(repr, lacking))}")
