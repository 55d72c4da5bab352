"""Reads and checks whole files, and returns their rows in the order to apply them."""

import unicodedata
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ranktop.results import FileError, doubts, finishers, headings, in_file, ordering, tables
from ranktop.results.rules import Plan
from ranktop.results.tables import Choices, Table

MAX_ROWS = 20_000_000
_MOST_COMPARED = 100_000


@dataclass
class Results:
    plan: Plan
    """The board's rules, with those that the files imply."""
    players: list[str] = field(default_factory=list)
    scores: "array[float]" = field(default_factory=lambda: array("d"))
    timestamps: "array[float]" = field(default_factory=lambda: array("d"))
    without_result: set[str] = field(default_factory=set)
    """The players who have a row that gives no result."""
    skipped: int = 0
    filtered: int = 0
    are_rounds: bool = False
    """Whether the lowest total wins, and each finisher must have as many rows as the others."""
    are_dated: bool = False
    """Whether dates put the rows in order."""
    exported: bool = True
    """Whether every file has the header of `ranktop export`."""
    notes: list[str] = field(default_factory=list)

    def keep(self, order: Sequence[int]) -> None:
        self.players = [self.players[index] for index in order]
        self.scores = array("d", map(self.scores.__getitem__, order))
        self.timestamps = array("d", map(self.timestamps.__getitem__, order if self.timestamps else ()))


def read(paths: Sequence[str], choices: Choices, plan: Plan, progress: Callable[[int], object]) -> Results:
    """Raises FileError if a row is unreadable, or if the files leave in doubt who wins on a new board."""
    files, notes = _read_files(paths, choices, plan, progress)
    has_times = any(table.scores.has_times for table in files)
    if any(finishers.are_times(table, plan.rules) for table in files):
        plan = plan.for_times(as_clock=has_times)
    for table in files:
        with in_file(table.name):
            table.settle_scores(plan.rules)
            if not choices.all_rows:
                finishers.leave_out_unfinished(table, plan.rules)

    # Namesakes come first, since two people's rows under one name would make everyone else's total look incomplete.
    _raise_or_note(doubts.about_each_file(files, plan), plan, notes)
    if not choices.all_rows:
        notes += finishers.leave_out_incomplete(files, plan.rules)
    _raise_or_note(doubts.about_the_mode(files, plan), plan, notes)

    order = ordering.find(files, choices, plan)
    results = _joined(files, plan)
    if order:
        results.timestamps, results.are_dated = order.timestamps, order.are_dates
        results.keep(order.rows)
    results.notes += [*notes, *_look_alikes(results.players), *plan.notes(has_times=has_times)]
    return results


def _read_files(
    paths: Sequence[str], choices: Choices, plan: Plan, progress: Callable[[int], object]
) -> tuple[list[Table], list[str]]:
    """The tables of the files that are not empty, and notes."""
    kinds = [headings.PLACE, headings.STATUS, headings.NUMBERED_ROUND]
    kinds += [] if choices.player else [headings.START_NUMBER, headings.ANY_NUMBER]
    kinds += [headings.WHEN] if ordering.can_matter(plan.rules) and choices.time is None else []
    files: list[Table] = []
    notes = []

    def count(rows: int) -> None:
        progress(total := rows + sum(len(table.players) for table in files))
        if total > MAX_ROWS:
            raise FileError(f"there are more rows than the limit of {MAX_ROWS:,}; split them")

    for path in paths:
        name = "standard input" if path == "-" else path
        with in_file(name):
            if table := tables.read(path, name, choices, kinds, count):
                files.append(table)
            else:
                notes.append(f"{name}: it is empty")
    unmet = [each for each in choices.where if not any(each in table.conditions_met for table in files)]
    return files, notes + [f"No row matches --where {column}={value}." for column, value in unmet]


def _raise_or_note(found: list[str], plan: Plan, notes: list[str]) -> None:
    if found and plan.is_new:
        raise FileError(found[0])
    notes += found


def _joined(files: Sequence[Table], plan: Plan) -> Results:
    results = Results(plan)
    for table in files:
        results.players += table.players
        results.scores += table.scores.values
        results.without_result |= table.without_result
        results.skipped += sum(map(len, table.skipped.values()))
        results.filtered += table.filtered
        results.exported &= table.header.is_export
        results.notes += table.report()
    results.are_rounds = finishers.lowest_total_wins(plan.rules) and finishers.are_rounds(files, plan.rules)
    return results


def _look_alikes(players: list[str]) -> list[str]:
    """A warning if two ids differ only in case, spacing or Unicode form. They still count as two players."""
    first: dict[str, str] = {}
    for player in dict.fromkeys(players if len(players) <= _MOST_COMPARED else ()):
        other = first.setdefault(" ".join(unicodedata.normalize("NFKC", player).casefold().split()), player)
        if other != player:
            return [f"{other!r} and {player!r} look alike and count as different players"]
    return []
