"""Turns a sheet that has its players across the top, and its rounds down the side."""

import re
from collections.abc import Sequence
from itertools import islice

from leaderboard import MAX_ROUNDS
from ranktop.results import FileError, headings, summaries
from ranktop.results.choices import Choices
from ranktop.results.formats.source import Row, Rows, Source
from ranktop.results.layout.columns import Column, numbered
from ranktop.results.layout.header import Header

_MOST_ROWS = 2 * MAX_ROUNDS


def looks_so(header: Header, rows: Sequence[Row], choices: Choices) -> bool:
    """Whether there is only a heading for each player, and the first column lists rounds, perhaps with their total."""
    named = {n for name in (*choices.main_columns, choices.round) if name for n in header.named(name)}
    if header.width < 3 or not header.names or not rows or named - {0} or header.obvious("score"):
        return False
    first, *others = (Column(header, n, rows, None) for n in range(header.width))
    if numbered(others) or any(each.kind not in ("number", "empty") for each in others):
        return False
    names = [headings.key(cell) for cell in first.filled]
    rounds = [name for name in names if not summaries.NAME.fullmatch(name)]
    are_rounds = all(headings.ADDED_ROUND.fullmatch(name) and not name.isdecimal() for name in rounds)
    # The last may be a total, in whatever language.
    stems = [re.sub(r"\d+", "#", name) for name in rounds[:-1]]
    are_numbered = len(stems) > 1 and len(set(stems)) == 1 and "#" in stems[0]
    if not rounds or any(each.is_headed(headings.SUMMARY, headings.AMOUNT, headings.DURATION) for each in others):
        return False
    return are_rounds or first.is_headed(headings.ROUND) or (not first.key and (are_numbered or rounds != names))


def turned(header: Header, source: Source, rows: Sequence[Row]) -> Source:
    """`rows` are those below the header that have been taken from the source. A cell keeps its address in messages."""
    rows = [*rows, *islice(source.rows, _MOST_ROWS)]
    if source.unit == "record":
        # JSON's keys are a header that takes no record, so each record moves down by one.
        rows = [(number + 1, cells) for number, cells in rows]
    if not header.names or not rows or rows[-1][0] > _MOST_ROWS:
        raise FileError(f"players across the top need a row of names, and at most {_MOST_ROWS:,} rows below it")
    corner, *names = header.names
    columns = [[""] * rows[-1][0] for _ in header.names]
    columns[0][0] = corner if headings.is_heading(corner) else "Player"
    for column, name in zip(columns[1:], names, strict=True):
        column[0] = name
    for line, cells in rows:
        for column, cell in zip(columns, cells, strict=False):
            column[line - 1] = cell
        if cells[0].strip().isdecimal():
            columns[0][line - 1] = f"{corner} {cells[0]}".strip()
    return Source(Rows([enumerate(columns, 1)]), "column", source.delimiter, source.part)
