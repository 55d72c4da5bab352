"""What the set-up screen shows of a sheet. No other part of the screen uses the reader's internals."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from click import ClickException

from leaderboard import LeaderboardError
from ranktop.results import headings
from ranktop.results.choices import Choices
from ranktop.results.formats import opening
from ranktop.results.layout import sheet_choice
from ranktop.results.layout.sheets import Sheet
from ranktop.results.rules import Plan
from ranktop.results.tables.several_columns import has_rounds


class Column(NamedTuple):
    heading: str
    name: str
    """What an option calls it: its heading, or its number if the heading would not do."""
    role: str
    """Such as player, score or round. Empty if the column is not used, or its role is in doubt."""
    cells: Sequence[str]


class Outline(NamedTuple):
    columns: Sequence[Column] = ()
    part: str = ""
    """The workbook's sheet, or the JSON document's list, that the columns are from."""
    parts: Sequence[str] = ()
    part_option: str = "sheet"
    """The option that chooses among the `parts`."""


def outline_of(path: str, choices: Choices, given: Mapping[str, Any]) -> Outline:
    """As much as can be told from the first rows, also where the reading is in doubt."""
    found = Outline()
    with suppress(ClickException, LeaderboardError, OSError):
        plan = Plan.new("", given, 0)
        with opening.opened(path, replace(choices, sheet=None, rows=None)) as sources:
            option = "rows" if any(each.unit == "record" for each in sources) else "sheet"
            found = Outline(parts=[each.part for each in sources], part_option=option)
        choices = replace(choices, values=plan.rules.values, prefers_rounds=True)
        bare = Choices(delimiter=choices.delimiter, encoding=choices.encoding, sheet=choices.sheet, rows=choices.rows)
        # If the options or the choice of a sheet are in doubt, the first sheet that can be read at all is shown.
        for each in (choices, bare, *(replace(bare, **{option: part}) for part in found.parts)):  # type: ignore[arg-type]
            with suppress(ClickException), sheet_choice.opened(path, "", each) as sheet:
                if sheet:
                    return found._replace(part=sheet.part, columns=_columns(sheet, choices, plan))
    return found


def _columns(sheet: Sheet, choices: Choices, plan: Plan) -> list[Column]:
    header, reading = sheet.header, sheet.reading
    roles: dict[int | None, str] = {reading.score: "score", reading.places.column if reading.places else None: "place"}
    # Giving these columns a role keeps the screen from offering them as rounds.
    kinds = {headings.TIEBREAK: "tie-break", headings.JOKER: "joker", headings.START_NUMBER: "number"}
    kinds |= {headings.ANY_NUMBER: "number", headings.PLACE: "place"}
    roles = {n: role for kind, role in kinds.items() for n in header.all_of(kind)} | roles
    roles.update(dict.fromkeys(reading.players, "player").items())
    roles.update(_named_roles(sheet, choices, plan).items())
    return [
        Column(
            (header.heading(n) if header.names else "") or f"Column {n + 1}",
            name if (name := " ".join(header.option(n).split())).isprintable() else str(n + 1),
            roles.get(n, ""),
            [cells[n] for _, cells in sheet.sample],
        )
        for n in range(header.width)
    ]


def _named_roles(sheet: Sheet, choices: Choices, plan: Plan) -> dict[int, str]:
    """The roles that the options give. If the `choices` left a doubt, the sheet has been read without them."""
    header, match = sheet.header, list(sheet.choices.match or ())
    named: dict[str, Sequence[str | None]] = {
        "tie-break": [each.name for each in plan.rules.tiebreaks],
        "player": [choices.player],
        "round" if has_rounds(sheet) else "score": sheet.choices.score,
        "side": match[:1] + match[-1:],
        "result": match[1:-1],
        "name": choices.name,
        "judge": choices.judges,
        "round name": [choices.round],
        "group": [choices.split],
        "date": [choices.time],
    }
    for name, option in choices.labels.items():
        named[option] = [*named.get(option, ()), name]
    return {
        column: role
        for role, names in named.items()
        for name in filter(None, names)
        for column in header.named(name) or header.matching(name)
    }
