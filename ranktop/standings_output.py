"""Prints standings, with a column for each value and round. `import` reads the CSV and the JSON back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from leaderboard import HALL, PLACE_COLUMNS, Entry, Ranking, Snapshot, decimals_in, printable, show_score
from ranktop import output
from ranktop.output import Numbers

if TYPE_CHECKING:
    from ranktop.results.standings import Ranked

Board: TypeAlias = "Snapshot | Ranked"
Column = tuple[str, Callable[[Entry], Any]]
Spelling = Callable[[str], str]


class TextColumn(NamedTuple):
    """A column of a table for people."""

    heading: str
    cells: Sequence[str]
    is_numeric: bool = True


class _Extras(NamedTuple):
    """What the entries have beyond their places."""

    values: Sequence[str]
    rounds: Sequence[str]
    has_rounds: bool
    drops_rounds: bool
    has_names: bool
    has_data: bool
    waiting: Mapping[str, int] | None = None
    """On a frozen board, how many scores each player has waiting."""

    @classmethod
    def of(cls, entries: Sequence[Entry], snapshots: Sequence[Board]) -> "_Extras":
        with_records = [each for each in snapshots if each.rules.has_records and each.league != HALL]
        detailed = entries if with_records else ()
        # A round may have come after the snapshot was taken.
        rounds = chain(*(each.rounds for each in with_records), chain.from_iterable(each.rounds for each in detailed))
        return cls(
            list(dict.fromkeys(name for each in with_records for name in each.rules.values)),
            list(dict.fromkeys(rounds)),
            any(each.rules.rounds for each in with_records),
            any(isinstance(each.rules.rounds, int) for each in with_records),
            any(map(_username, filter(attrgetter("profile"), entries))),
            any(entry.data for entry in detailed),
        )


def show(entries: Sequence[Entry], snapshot: Snapshot, form: str, waiting: Mapping[str, int] | None = None) -> None:
    """CSV leaves `waiting` out, since an import would take it for a value."""
    _show(entries, [snapshot], form, [], waiting)


def show_places(rankings: Iterable[Ranking], form: str) -> None:
    """As `show` in CSV or JSON, for a board that has nothing but places. It holds only a few rows at a time."""
    output.places(PLACE_COLUMNS, ((each.ranks, each.players, each.scores) for each in rankings), form)


def as_values(entries: Sequence[Entry], snapshot: Snapshot) -> tuple[list[str], Iterable[Sequence[Any]]]:
    """The columns and the rows of the CSV."""
    return _columns_and_rows(entries, _Extras.of(entries, [snapshot]), "csv")


def as_json(entries: Sequence[Entry], snapshot: Snapshot, waiting: Mapping[str, int] | None) -> list[dict[str, Any]]:
    """The objects that `show` prints."""
    columns, rows = _columns_and_rows(entries, _Extras.of(entries, [snapshot])._replace(waiting=waiting), "json")
    return [output.json_object(dict(zip(columns, row, strict=True))) for row in rows]


def as_text(entries: Sequence[Entry], snapshot: Snapshot, text: Spelling, heading: Spelling) -> list[TextColumn]:
    """The table for people. `text` spells users' text, and `heading` the names of the columns before the rounds."""
    return _text_columns(entries, _Extras.of(entries, [snapshot]), snapshot.rules.display, [], text, heading)


def show_boards(pages: Sequence[tuple[str, Board, Sequence[Entry]]], form: str) -> None:
    """If there are several boards, each entry has its board's name, and no username."""
    entries, names = [entry for _, _, own in pages for entry in own], []
    if len(pages) > 1:
        entries = [replace(entry, profile=None) if entry.profile else entry for entry in entries]
        names = [name for name, _, own in pages for _ in own]
    _show(entries, [board for _, board, _ in pages], form, names)


def _show(
    entries: Sequence[Entry],
    snapshots: Sequence[Board],
    form: str,
    boards: Sequence[str],
    waiting: Mapping[str, int] | None = None,
) -> None:
    extras = _Extras.of(entries, snapshots)._replace(waiting=waiting)
    if form == "table":
        display, *others = {each.rules.display for each in snapshots}
        leaders = [each.leader for each in snapshots if each.leader]
        texts = _text_columns(entries, extras, "number" if others else display, leaders, printable, str.upper)
        if boards:
            texts.insert(0, TextColumn("BOARD", list(map(printable, boards)), is_numeric=False))
        lines = zip(*([each.heading, *each.cells] for each in texts), strict=True)
        output.table(list(lines), [each.is_numeric for each in texts])
        return
    columns, rows = _columns_and_rows(entries, extras, form)
    if boards:
        rows = ((board, *row) for board, row in zip(boards, rows, strict=True))
    output.rows([*["board"] * (len(snapshots) > 1), *columns], rows, form)


def _columns_and_rows(
    entries: Sequence[Entry], extras: _Extras, form: str
) -> tuple[list[str], Iterable[Sequence[Any]]]:
    names: list[Column] = [("username", _username)] * extras.has_names
    more = names + (_json_columns(extras) if form == "json" else _csv_columns(extras))
    rows: Iterable[Sequence[Any]] = map(attrgetter(*PLACE_COLUMNS), entries)
    if more:
        rows = ((*row, *(cell(entry) for _, cell in more)) for row, entry in zip(rows, entries, strict=True))
    return [*PLACE_COLUMNS, *(name for name, _ in more)], rows


def _username(entry: Entry) -> str | None:
    return (entry.profile or {}).get("username")


def _json_columns(extras: _Extras) -> list[Column]:
    columns: list[tuple[object, Column]] = [
        (extras.values, ("values", lambda entry: Numbers(entry.values))),
        (extras.has_rounds, ("rounds", lambda entry: Numbers(entry.rounds))),
        (extras.drops_rounds, ("dropped", attrgetter("dropped"))),
        (extras.has_data, ("data", attrgetter("data"))),
        (extras.waiting is not None, ("waiting", lambda entry: (extras.waiting or {}).get(entry.player, 0))),
    ]
    return [column for is_present, column in columns if is_present]


def _csv_columns(extras: _Extras) -> list[Column]:
    def item(kind: str, name: str) -> Column:
        return name, lambda entry: getattr(entry, kind).get(name)

    columns = [item("values", name) for name in extras.values]
    if extras.has_data:
        columns.append(("data", lambda entry: entry.data or None))
    if extras.has_rounds:
        columns.append(("counted", attrgetter("counted")))
    return columns + [item("rounds", name) for name in extras.rounds]


def _text_columns(
    entries: Sequence[Entry], extras: _Extras, display: str, leaders: Sequence[Entry], text: Spelling, heading: Spelling
) -> list[TextColumn]:
    """A round that does not count is in parentheses."""
    times = (score for entry in chain(entries, leaders) for score in (entry.score, *entry.rounds.values()))
    decimals = decimals_in(times) if display == "time" else 0
    margin = " " * any(entry.dropped for entry in entries)

    def value_cell(entry: Entry, name: str) -> str:
        return show_score(entry.values[name]) if name in entry.values else "-"

    def round_cell(entry: Entry, name: str) -> str:
        shown = show_score(entry.rounds[name], display, decimals) if name in entry.rounds else "-"
        return f"({shown})" if name in entry.dropped else shown + margin

    def column(name: str, cells: list[str], *, is_numeric: bool = True) -> TextColumn:
        return TextColumn(text(heading(name)), cells, is_numeric)

    columns = [
        column("rank", [f"{entry.rank:,}" for entry in entries]),
        column("player", [text(entry.player) for entry in entries], is_numeric=False),
        column("score", [show_score(entry.score, display, decimals) for entry in entries]),
    ]
    if extras.has_names:
        columns.append(column("username", [text(_username(entry) or "") for entry in entries], is_numeric=False))
    columns += [column(name, [value_cell(entry, name) for entry in entries]) for name in extras.values]
    columns += [TextColumn(text(name) + margin, [round_cell(e, name) for e in entries]) for name in extras.rounds]
    if extras.waiting is not None:
        columns.append(TextColumn("WAITING", [str(extras.waiting.get(entry.player, "")) for entry in entries]))
    return columns
