"""A file in which several columns make up each row's score, as rounds or judges' marks do."""

from collections.abc import Callable, Iterable, Sequence

from ranktop.results import FileError, first_few, headings
from ranktop.results.formats.source import Block, column_of
from ranktop.results.layout.sheets import Sheet
from ranktop.results.scores import has_no_result
from ranktop.results.tables.number_columns import NumberColumns
from ranktop.results.tables.table import Table


class SeveralColumns(Table):
    has_score_column = False
    part: str
    contents: str
    """For messages: what one such column is, and what the columns hold."""

    def __init__(self, sheet: Sheet, value_columns: Iterable[int]) -> None:
        self._value_columns = set(value_columns)
        super().__init__(sheet)

    def _find_parts(self, option: str, wanted: Sequence[str]) -> tuple[int, int]:
        """Sets `parts` to the columns that --`option` names. Returns the columns for `_find_columns`."""
        header, player = self.header, self._find_player()
        found = (
            self._matching(option, w, player) if header.is_pattern(w) else [header.find(option, w)] for w in wanted
        )
        self.parts = list(dict.fromkeys(column for columns in found for column in columns))
        self.keep(self.parts)
        # `Table` refuses a column that is both the player and the score.
        return player, player if player in self.parts else self.parts[0]

    def _describe_columns(self) -> str:
        parts = first_few(list(map(self.header.heading, self.parts)))
        return f"players from {self._player_title}, {self.contents} from {parts}"

    def _matching(self, option: str, pattern: str, player: int) -> list[int]:
        """A pattern passes over the columns that have another use, and over totals and places."""
        header, choices = self.header, self.choices
        named = [*self.sheet.filter.columns]
        named += [header.find("split", choices.split)] if choices.split else []
        matching = [column for column in header.matching(pattern) if column not in (player, *named, *self.cells)]
        derived = set(header.all_of(headings.SUMMARY, headings.PLACE))
        found = [column for column in matching if column not in derived and column not in self._value_columns]
        if not found:
            there = (
                f"they are {first_few(header.names)}"
                if header.names
                else "there is no header; give the columns' numbers"
            )
            raise FileError(f"no heading fits --{option} {pattern!r}; {there}")
        if passed := derived.intersection(matching) - self._value_columns:
            self.notes.append(f"not taken for a {self.part}: {', '.join(map(header.title, sorted(passed)))}")
        return found

    def _score_cells(self, block: Block) -> list[str]:
        def is_result(cell: str) -> bool:
            """An unreadable cell counts as one, so that its error is reported."""
            return bool(cell) and not (has_no_result(cell) or self.choices.means_no_result(cell))

        rows = zip(*(column_of(block, column) for column in self.parts), strict=True)
        return ["0" if any(map(is_result, cells)) else "" for cells in rows]

    def fill(self, blocks: Iterable[Block], progress: Callable[[int], object]) -> None:
        super().fill(blocks, progress)
        self._numbers = NumberColumns.of(self, self.parts)

    @property
    def has_times(self) -> bool:
        return self._numbers.has_times
