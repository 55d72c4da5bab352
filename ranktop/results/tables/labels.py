"""Reads the text that goes with each row: its team and categories, a verdict, a joker, and what is only shown."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat

from ranktop.results import FileError, first_few, headings
from ranktop.results.choices import Choices
from ranktop.results.formats.source import locate
from ranktop.results.scores import has_no_result
from ranktop.results.tables.table import Table

VERDICT, JOKER = "verdict", "joker"
_OWN_NOTES = ("why", "members", "more", "unranked", VERDICT, JOKER)
_TICKS = ("x", "y", "yes", "true", "j", "joker", "*", "✓", "✔")


class Labels:
    def __init__(self, files: Sequence[Table], shown: Iterable[str], choices: Choices) -> None:
        """`shown` are the columns of teams, categories and other text, as the options name them."""
        self.names = {wanted: self._name(files, wanted) for wanted in shown}
        """Each column's key in the rows' data, which is its heading in the first file."""
        self._spellings = {} if choices.spellings is None else choices.spellings

    @staticmethod
    def _name(files: Sequence[Table], wanted: str) -> str:
        heading = files[0].header.heading(files[0].header.find("show", wanted)) if files else wanted
        return heading.capitalize() if heading in _OWN_NOTES else heading or wanted

    def of(self, table: Table, rounds: Sequence[str | None]) -> Iterable[Mapping[str, str] | None]:
        """The labels of each of the table's rows. `rounds` are from `resolve_rounds`."""
        columns = {name: self._spelt_alike(table, wanted) for wanted, name in self.names.items()}
        if table.choices.verdict:
            columns[VERDICT] = _texts(table, table.labels[table.choices.verdict])
        if table.choices.joker:
            columns[JOKER] = _jokers(table, table.labels[table.choices.joker], rounds)
        if not columns:
            return repeat(None)
        rows = list(zip(*columns.values(), strict=True))
        shared = {texts: dict(zip(columns, texts, strict=True)) for texts in set(rows)}
        return map(shared.__getitem__, rows)

    def _spelt_alike(self, table: Table, wanted: str) -> list[str]:
        """A team or a category keeps its first spelling, where a later one differs only in letter case or encoding."""
        texts = _texts(table, table.header.find("show", wanted))
        if wanted not in table.choices.labels:
            return texts
        keys = {text: (wanted, unicodedata.normalize("NFKC", text).casefold()) for text in dict.fromkeys(texts)}
        return list(map({text: self._spellings.setdefault(key, text) for text, key in keys.items()}.__getitem__, texts))


def _texts(table: Table, column: int) -> list[str]:
    """A dash, like an empty cell, is no team and no category."""
    cells = table.cells[column]
    texts = {cell: " ".join(table.text_of(cell).split())[:200] for cell in set(cells)}
    return [text if (text := texts[cell]).strip("-–—") else "" for cell in cells]


def _jokers(table: Table, column: int, rounds: Sequence[str | None]) -> list[str]:
    """For each row, the round of its player's joker. A cell has a round's name or number, or a tick for its row."""
    names = list(table.rounds or dict.fromkeys(filter(None, rounds)))
    if not names and table.players:
        raise FileError("--joker needs rounds; name their columns with --score, or each row's with --round")
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {headings.key(name): name for name in names}
    found: dict[str, str] = {}
    for player, cell, own, line in zip(table.players, _texts(table, column), rounds, table.lines, strict=True):
        key = headings.key(cell)
        name = own if own and key in _TICKS else known.get(key)
        if name is None and not (has_no_result(cell) or key in ("no", "n", "false", "0")):
            where = locate(table.unit, line, column)
            raise FileError(f"{where}: the joker {cell!r} is none of the rounds, which are {first_few(names)}")
        if name and found.setdefault(player, name) != name:
            where = locate(table.unit, line, column)
            raise FileError(f"{where}: {player!r} has played a joker on {found[player]!r} too")
    return [found.get(player, "") for player in table.players]
