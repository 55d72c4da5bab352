"""Reads and checks whole files, and returns their rows in the order to apply them."""

import math
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise

from leaderboard import InvalidInputError, Rules
from leaderboard.model.checks import new_id
from leaderboard.model.notation import from_text_cell
from ranktop.results import FileError, sources, summaries
from ranktop.results.columns import Header, Row, find_header
from ranktop.results.scores import GAP, NO_RESULT, ScoreColumn, could_be_score
from ranktop.results.timestamps import TimestampColumn

MAX_ROWS = 20_000_000
_LINES_NAMED = 8
_MOST_COMPARED = 100_000


@dataclass(frozen=True)
class Choices:
    """The command's options for reading."""

    player: str | None = None
    score: str | None = None
    time: str | None = None
    where: Sequence[tuple[str, str]] = ()
    decimal: str | None = None
    dates: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    all_rows: bool = False


@dataclass
class Results:
    players: list[str] = field(default_factory=list)
    scores: "array[float]" = field(default_factory=lambda: array("d"))
    timestamps: "array[float]" = field(default_factory=lambda: array("d"))
    skipped: int = 0
    filtered: int = 0
    has_times: bool = False
    exported: bool = True
    """Whether every file has the header of `ranktop export`."""
    notes: list[str] = field(default_factory=list)

    def keep(self, order: Sequence[int]) -> None:
        self.players = [self.players[index] for index in order]
        self.scores = array("d", map(self.scores.__getitem__, order))
        self.timestamps = array("d", map(self.timestamps.__getitem__, order if self.timestamps else ()))


def read(names: Sequence[str], choices: Choices, rules: Rules, progress: Callable[[int], object]) -> Results:
    results, starts = Results(), [0]
    timestamps = TimestampColumn(choices.dates) if choices.time else None
    for name in names:
        shown = "standard input" if name == "-" else name
        try:
            with sources.opened(name, choices.encoding, choices.delimiter) as source:
                notes = _File(source, choices, results, timestamps).read(rules, progress)
            if timestamps:
                timestamps.check_no_wrap(starts[-1])
        except FileError as error:
            raise FileError(f"{shown}: {error.message}") from None
        results.notes += [f"{shown}: {note}" for note in notes]
        starts.append(len(results.players))
    if timestamps:
        results.timestamps = timestamps.resolve()
        rows = chain.from_iterable(_oldest_first(results.timestamps, *span) for span in pairwise(starts))
        results.keep(sorted(rows, key=results.timestamps.__getitem__))
    if any(map(math.isnan, results.scores)):
        results.keep([index for index, score in enumerate(results.scores) if not math.isnan(score)])
    if len(results.players) <= _MOST_COMPARED:
        results.notes += _look_alikes(results.players)
    return results


def _look_alikes(players: list[str]) -> list[str]:
    """A warning if two ids differ only in case, spacing or Unicode form. They still count as two players."""
    first: dict[str, str] = {}
    for player in dict.fromkeys(players):
        other = first.setdefault(" ".join(unicodedata.normalize("NFKC", player).casefold().split()), player)
        if other != player:
            return [f"{other!r} and {player!r} look alike and count as different players"]
    return []


def _oldest_first(timestamps: Sequence[float], start: int, end: int) -> range:
    """One file's row indexes, reversed if it lists the newest first. Rows with equal times keep this order."""
    steps = Counter((b > a) - (b < a) for a, b in pairwise(timestamps[start:end]))
    return range(end - 1, start - 1, -1) if steps[-1] > 4 * steps[1] else range(start, end)


class _File:
    def __init__(
        self, source: sources.Source, choices: Choices, results: Results, timestamps: TimestampColumn | None
    ) -> None:
        self.source, self.choices, self.results, self.timestamps = source, choices, results, timestamps
        self.scores = ScoreColumn(source.unit, choices.decimal)
        self.skipped: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self.candidates: list[summaries.Candidate] = []

    def read(self, rules: Rules, progress: Callable[[int], object]) -> list[str]:
        """Add the file's rows to the results. Returns notes about the file for the user."""
        sample = list(islice(self.source.rows, sources.SAMPLE))
        if not sample:
            return ["it is empty"]
        header = find_header(sample, self.choices.player, self.choices.score)
        player, score = header.find("player", self.choices.player), header.find("score", self.choices.score)
        if self.timestamps and not self.choices.score and score == header.find("time", self.choices.time):
            raise FileError(f"{header.title(score)} is the --time column; choose the scores with --score")
        if player == score:
            raise FileError(f"{header.title(player)} cannot be both the player and the score")
        self._check_titles(sample[: header.skip - bool(header.names)], player, score)
        self._take(
            self._wanted(chain(sample[header.skip :], self.source.rows), header, score), header, player, score, progress
        )

        usual = "." if self.source.delimiter in (",", None) else None
        gaps = self.scores.resolve(usual, times=rules.display == "time", lowest_wins=rules.order == "asc")
        self.skipped[GAP].extend(gaps)
        summaries.blank_out(self.scores.values, self.candidates)
        notes = [f"players from {header.title(player)}, scores from {header.title(score)}"]
        notes += (
            [] if header.names else [f"it has no header, so {self.source.unit} {sample[header.skip][0]} is a result"]
        )
        notes += [self.scores.assumed] if self.scores.assumed and not header.is_export and self.source.delimiter else []
        added = self.results.players[len(self.results.scores) :]
        if not self.choices.player and header.has_id_beside(player) and len(set(added)) < len(added):
            notes.append("rows with the same name count as one player; if the id tells them apart, pass it as --player")
        for reason, lines in self.skipped.items():
            if lines:
                listed = ", ".join(map(str, sorted(lines)[:_LINES_NAMED])) + ", …" * (len(lines) > _LINES_NAMED)
                notes.append(f"skipped {len(lines):,} ({reason}): {self.source.unit}{'s' * (len(lines) > 1)} {listed}")
                self.results.skipped += len(lines)
        self.results.scores += self.scores.values
        self.results.has_times |= self.scores.has_times
        self.results.exported &= header.is_export
        return notes

    def _check_titles(self, titles: list[Row], player: int, score: int) -> None:
        for line, cells in titles:
            if len(cells) > max(player, score) and cells[score].strip() and could_be_score(cells[score]):
                self.skipped["above the header"].append(line)

    def _wanted(self, rows: Iterator[Row], header: Header, score: int) -> Iterator[Row]:
        """The rows that pass --where, each as wide as the header."""
        allowed: defaultdict[int, set[str]] = defaultdict(set)
        for name, value in self.choices.where:
            allowed[header.find("where", name)].add(value.strip().casefold())
        width, heading = header.width, header.names[score] if header.names else None
        usual_width = None
        for line, cells in rows:
            usual_width = usual_width or len(cells)
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            elif len(cells) > width and (
                "".join(cells[width:]).strip() or (len(cells) != usual_width and score < width - 1)
            ):
                raise FileError(
                    f"{self.source.unit} {line} has {len(cells)} cells where {width} belong; "
                    f"a value with {self.source.delimiter or 'a comma'!r} in it needs quotation marks"
                )
            if cells[score] == heading and [cell.lstrip("\ufeff") for cell in cells] == header.names:
                continue  # Files that were joined repeat their header.
            if allowed and not all(cells[column].strip().casefold() in values for column, values in allowed.items()):
                self.results.filtered += 1
                self.scores.observe(cells[score])
            else:
                yield line, cells

    def _take(
        self, rows: Iterator[Row], header: Header, player: int, score: int, progress: Callable[[int], object]
    ) -> None:
        players, unit, delimited = self.results.players, self.source.unit, self.source.delimiter
        time_column = header.find("time", self.choices.time) if self.timestamps else 0
        exported, when = header.is_export, ""
        trusted = exported or self.choices.all_rows
        for line, cells in rows:
            if reason := self.scores.add(cells[score], line):
                if reason != NO_RESULT or "".join(cells).strip():
                    self.skipped[reason].append(line)
                continue
            name = cells[player]
            if delimited:
                name = text if (text := from_text_cell(name)) is not name else name.strip()
                if not exported and ("\n" in name or "\r" in name) and delimited in name:
                    raise FileError(f"line {line} has a quotation mark that runs on into the next line")
            elif type(name) is sources.Nested:
                raise FileError(f"record {line}: the player is {name[:60]}, not a name or number")
            if is_total := len(name) < 20 and summaries.NAME.fullmatch(name) and not (trusted and name):
                self.candidates.append((len(self.scores.values) - 1, f"{unit} {line}", name))
                self.skipped["a total or average"].append(line)
            try:
                players.append(name and new_id(name))
            except InvalidInputError as error:
                raise FileError(f"{unit} {line}: {error}") from None
            if self.timestamps:
                # A row of totals has no time of its own.
                when = when if is_total and not cells[time_column].strip() else cells[time_column]
                self.timestamps.add(when, f"{unit} {line}")
            if len(players) % 20_000 == 0:
                progress(len(players))
                if len(players) > MAX_ROWS:
                    raise FileError(f"there are more rows than the limit of {MAX_ROWS:,}; split them")
