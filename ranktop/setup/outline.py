"""What the set-up screen shows of a sheet. No other part of the screen uses the reader's internals."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from click import ClickException

from leaderboard import LeaderboardError
from ranktop.results import headings, reading
from ranktop.results.choices import Choices
from ranktop.results.formats import opening
from ranktop.results.formats.source import SAMPLE, Row, Rows, Source
from ranktop.results.layout import sheets
from ranktop.results.layout.header import Header, find_header
from ranktop.results.rules import Plan


class Column(NamedTuple):
    heading: str
    name: str
    """What an option calls it: its heading, or its number if the heading would not do."""
    role: str
    """Such as player, score or round. Empty if the column is not used, or that is in doubt."""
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
    found, wanted = Outline(), choices.sheet or choices.rows
    with suppress(ClickException, LeaderboardError, OSError):
        plan = Plan.new("", given, 0)
        choices = replace(choices, values=plan.rules.values, prefers_rounds=True)
        with opening.opened(path, replace(choices, sheet=None, rows=None)) as sources:
            option = "rows" if any(each.unit == "record" for each in sources) else "sheet"
            found = Outline(parts=[each.part for each in sources], part_option=option)
            tables = [] if wanted and wanted not in found.parts else _starts(sources, wanted)
        if not tables:
            with opening.opened(path, choices) as sources:
                tables = _starts(sources, None)
        source, sample = tables[0] if tables else (None, [])
        if len(tables) > 1:
            with suppress(ClickException):
                part = sheets._obvious(path, [(_alone(each), rows) for each, rows in tables], choices).part
                source, sample = next(each for each in tables if each[0].part == part)
        if source:
            found = found._replace(part=source.part, columns=_columns(source, sample, choices, plan))
    return found


def _starts(sources: Sequence[Source], wanted: str | None) -> list[tuple[Source, list[Row]]]:
    chosen = (each for each in sources if wanted in (None, each.part))
    return [(each, sample) for each in chosen if (sample := list(islice(each.rows, SAMPLE)))]


def _alone(source: Source) -> Source:
    """With no rows beyond the sample."""
    return replace(source, rows=Rows([]))


def _columns(source: Source, sample: list[Row], choices: Choices, plan: Plan) -> list[Column]:
    width = max(len(cells) for _, cells in sample)
    header, roles = Header([], width, 0), dict[int, str]()
    with suppress(ClickException):
        header = find_header(sample, *choices.main_columns)
        sheet = sheets.Sheet("", _alone(source), sample, choices)
        header, choices = sheet.header, sheet.choices
        players = header.candidates("player", None)
        roles = {column: "player" for column in players if len(players) == 1 and not (choices.player or choices.match)}
        table = reading.new_table(sheet, plan)
        roles = {table.score_column: "score", table.player_column: "player"}
    roles |= _named_roles(header, choices, plan)
    texts = [header.heading(n) if header.names else "" for n in range(header.width)]
    keys = list(map(headings.key, texts))
    return [
        Column(
            text or f"Column {n + 1}",
            text if text and text.isprintable() and keys.count(keys[n]) == 1 else str(n + 1),
            roles.get(n, ""),
            [cells[n] if n < len(cells) else "" for _, cells in sample[header.skip :]],
        )
        for n, text in enumerate(texts)
    ]


def _named_roles(header: Header, choices: Choices, plan: Plan) -> dict[int, str]:
    has_rounds = len(choices.score) > 1 or any(map(header.is_pattern, choices.score))
    match = list(choices.match or ())
    named: dict[str, Sequence[str | None]] = {
        "tie-break": [each.name for each in plan.rules.tiebreaks],
        "player": [choices.player],
        "round" if has_rounds else "score": choices.score,
        "side": match[:1] + match[-1:],
        "result": match[1:-1],
        "name": choices.name,
        "judge": choices.judges,
        "round name": [choices.round],
        "group": [choices.split],
        "date": [choices.time],
        **{
            option: [name for name, each in choices.labels.items() if each == option]
            for option in choices.labels.values()
        },
    }
    return {
        column: role
        for role, names in named.items()
        for name in filter(None, names)
        for column in header.candidates("", name) or header.matching(name)
    }
