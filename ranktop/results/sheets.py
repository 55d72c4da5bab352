"""Opens a file, finds its header, and hands on the rows that pass --where."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice

from ranktop.results import FileError, sources
from ranktop.results.choices import Choices
from ranktop.results.columns import Header, Row, find_header
from ranktop.results.scores import ScoreColumn


class Sheet:
    def __init__(self, name: str, source: sources.Source, header: Header, choices: Choices) -> None:
        self.name, self.header, self.choices = name, header, choices
        self.unit, self.delimiter = source.unit, source.delimiter
        self.titles: list[Row] = []
        """The rows above the header."""
        self.filtered = 0
        """How many rows --where left out."""
        self.conditions_met: set[tuple[str, str]] = set()
        self.notation = ScoreColumn(self.unit, choices.decimal)
        """What the scores of the rows that were left out show of the file's notation."""
        self.notes: list[str] = []
        self._rows = source.rows

    def start_with(self, sample: list[Row]) -> None:
        """Takes back the rows that were read to find the header."""
        header = self.header
        self.titles, self._rows = sample[: header.skip - bool(header.names)], chain(sample[header.skip :], self._rows)
        if not header.names:
            self.notes.append(f"it has no header, so {self.unit} {sample[header.skip][0]} is a result")

    def rows(self, score: int) -> Iterator[Row]:
        """The rows that pass --where, each at least as wide as the header. `score` is a column of scores."""
        header = self.header
        allowed: defaultdict[int, dict[str, list[tuple[str, str]]]] = defaultdict(dict)
        for name, value in self.choices.where:
            allowed[header.find("where", name)].setdefault(value.strip().casefold(), []).append((name, value))
        width, heading = header.width, header.names[score] if header.names else None
        usual_width = None
        for line, cells in self._rows:
            usual_width = usual_width or len(cells)
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            elif len(cells) > width and (
                "".join(cells[width:]).strip() or (len(cells) != usual_width and score < width - 1)
            ):
                raise FileError(
                    f"{self.unit} {line} has {len(cells)} cells where {width} belong; "
                    f"a value with {self.delimiter or 'a comma'!r} in it needs quotation marks"
                )
            if cells[score] == heading and [cell.lstrip("\ufeff") for cell in cells] == header.names:
                continue  # Files that were joined repeat their header.
            if allowed:
                met = [values.get(cells[column].strip().casefold(), ()) for column, values in allowed.items()]
                self.conditions_met.update(*met)
                if not all(met):
                    self.filtered += 1
                    self.notation.observe(cells[score])
                    continue
            yield line, cells


@contextmanager
def opened(path: str, name: str, choices: Choices) -> Iterator[Sheet | None]:
    """None if the file is empty."""
    with sources.opened(path, choices.encoding, choices.delimiter) as source:
        sheet = None
        if sample := list(islice(source.rows, sources.SAMPLE)):
            sheet = Sheet(name, source, find_header(sample, *choices.main_columns), choices)
            sheet.start_with(sample)
        yield sheet
