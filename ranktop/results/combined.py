"""The rows of all the files together, as a board takes them."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

from click import ClickException

from leaderboard import MatchRow, scoring_rule
from leaderboard import Row as BatchRow
from ranktop.results import FileError, first_few, in_file
from ranktop.results.checks import finishers
from ranktop.results.choices import ColumnsUsed
from ranktop.results.rules import Plan
from ranktop.results.tables import round_names
from ranktop.results.tables.exports import ExportTable
from ranktop.results.tables.labels import Labels
from ranktop.results.tables.submissions import Submissions, submissions_of
from ranktop.results.tables.table import Table

if TYPE_CHECKING:
    from ranktop.results.competitions.competition import Competition


@dataclass
class Results:
    plan: Plan
    """The board's rules, including the rules that the files imply."""
    players: list[str] = field(default_factory=list)
    scores: "array[float]" = field(default_factory=lambda: array("d"))
    timestamps: "array[float]" = field(default_factory=lambda: array("d"))
    submissions: list[Submissions] = field(default_factory=list)
    """What each row submits. Empty if the rows have only players and scores."""
    round_names: list[str] = field(default_factory=list)
    round_order: list[str] | None = None
    """The order of the rounds, if each has a column. If None, the rounds are ordered as their rows come."""
    names: dict[str, str] = field(default_factory=dict)
    without_result: set[str] = field(default_factory=set)
    """The players who have a row that gives no result."""
    skipped: int = 0
    filtered: int = 0
    are_rounds: bool = False
    """Whether the lowest total wins, and each finisher must have as many rows as the others."""
    are_backdated: bool = False
    """Whether each row counts from its timestamp."""
    exported: bool = True
    """Whether every file has the header of `ranktop export`."""
    notes: list[str] = field(default_factory=list)
    title: str | None = None
    """What the first file says above its header."""
    columns_used: ColumnsUsed = field(default_factory=ColumnsUsed)
    headings: tuple[str, ...] = ()
    """What the first file calls its players, and their names."""
    score_heading: str = ""
    """What the first file calls its scores. Empty unless they are one column."""
    competition: "Competition | None" = None
    """Set where the standings are worked out whole, and published as finished rows."""

    def keep(self, order: Sequence[int]) -> None:
        self.players = [self.players[index] for index in order]
        self.scores = array("d", map(self.scores.__getitem__, order))
        self.timestamps = array("d", map(self.timestamps.__getitem__, order if self.timestamps else ()))
        self.submissions = [self.submissions[index] for index in (order if self.submissions else ())]

    def add_fixtures(self, fixtures: Iterable[MatchRow]) -> None:
        """Lists the teams that have fixtures and no result yet."""
        listed: set[object] = set()
        for fixture in fixtures:
            listed = listed or set(self.everyone)
            if not listed.issuperset(sides := (fixture.home, fixture.away)):
                listed.update(sides)
                self.players.append(str(fixture.home))
                self.scores.append(0)
                self.timestamps.extend(self.timestamps[-1:])
                self.submissions.append([fixture._replace(round=None)])

    def batch(self) -> Iterable[Any]:
        """The rows as `submit_many` takes them."""
        rows = (
            chain.from_iterable(self.submissions) if self.submissions else zip(self.players, self.scores, strict=True)
        )
        return map(_dated, rows, self.row_times) if self.are_backdated else rows

    @property
    def row_times(self) -> Sequence[float]:
        """The timestamp of each row of `batch`."""
        if not self.submissions:
            return self.timestamps
        return [at for at, submissions in zip(self.timestamps, self.submissions, strict=False) for _ in submissions]

    @property
    def has_repeats(self) -> bool:
        """Whether any player has several rows."""
        return len(set(self.players)) < len(self.players)

    @property
    def everyone(self) -> list[str]:
        """The players, with both sides of each match."""
        if not (self.submissions and self.submissions[0] and type(self.submissions[0][0]) is MatchRow):
            return self.players
        matches: Iterable[Any] = chain.from_iterable(self.submissions)
        return [side for match in matches for side in (match.home, match.away) if side]


def _dated(row: Any, at: float) -> BatchRow | MatchRow:
    return (row if isinstance(row, MatchRow) else BatchRow(*row))._replace(at=at)


def combine(files: Sequence[Table], plan: Plan, labels: Labels | None = None) -> Results:
    """With `labels`, the rows are for a finished table, and have their labels as their data."""
    results = Results(plan)
    if files:
        results.title, results.headings = files[0].sheet.title, files[0].player_headings
        results.score_heading = files[0].score_heading
    for table in files:
        results.columns_used = results.columns_used.joined(table.columns_used)
        results.players += table.players
        results.scores += table.scores.values
        results.without_result |= table.without_result
        results.skipped += sum(map(len, table.skipped.values()))
        results.exported &= table.header.is_export
        with in_file(table.name):
            _add_names(results, table)
    if results.names and plan.rules.has_application_profiles:
        raise ClickException(
            f"the profiles of {plan.board!r} are an application's own hashes, so an import does not write names"
        )
    results.are_rounds = finishers.lowest_total_wins(plan.rules) and finishers.are_rounds(files, plan.rules)
    if labels or plan.rules.has_records or any(isinstance(table, ExportTable) for table in files):
        _add_submissions(results, files, plan, labels)
    return results


def _add_names(results: Results, table: Table) -> None:
    """One id on two rows of a race is probably two people, of whom only one would be listed."""
    names: dict[str, str] = {}
    repeated, has_rounds = [], bool(results.plan.rules.rounds)
    for player, name in _names_in(table):
        if names.get(player, name) != name and results.plan.is_new:
            raise FileError(
                f"{player!r} is both {names[player]!r} and {name!r}; give each an id, or spell the name alike"
            )
        if player in names and not has_rounds:
            repeated.append(player)
        names[player] = name
    if repeated:
        table.notes.append(
            f"ids with several rows, each of which is one player: {first_few(list(dict.fromkeys(repeated)))}"
        )
    if renamed := [player for player, name in names.items() if results.names.get(player, name) != name]:
        if table.choices.points:
            raise FileError(
                f"{renamed[0]!r} is {names[renamed[0]]!r} here and {results.names[renamed[0]]!r} in an earlier file; "
                "if the numbers change from race to race, leave out --name and --player, so that names are matched"
            )
        table.notes.append(f"ids that have another name in an earlier file: {first_few(renamed)}")
    results.names |= names


def _add_submissions(results: Results, files: Sequence[Table], plan: Plan, labels: Labels | None) -> None:
    names: dict[str | None, None] = {}
    for table in files:
        with in_file(table.name):
            rounds = round_names.resolve_rounds(table, plan)
            if table.round_column is None and rounds and rounds[0] and rounds[0] in names:
                raise FileError(
                    f"another file is the round {rounds[0]!r} too; rename one, or name the rounds with --round"
                )
            results.submissions += submissions_of(
                table, rounds, plan.rules, labels.of(table, rounds) if labels else None
            )
        names |= dict.fromkeys([*table.rounds, *rounds])
    results.round_names = list(filter(None, names)) if plan.rules.rounds else []
    if not (files and files[0].choices.kind in scoring_rule.VALUES):  # A rating's rounds are games, and are not shown.
        round_names.check_rounds(results.round_names)
    if plan.rules.rounds and any(table.rounds for table in files):
        results.round_order = results.round_names


def _names_in(table: Table) -> Iterator[tuple[str, str]]:
    """Each row's player and name, where it has one. Several columns, such as first and last name, are joined."""
    words = zip(*(map(table.text_of, table.cells[column]) for column in table.name_columns), strict=True)
    named = zip(table.players, (" ".join(filter(None, each)) for each in words), strict=False)
    return ((player, name) for player, name in named if name)
