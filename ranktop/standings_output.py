"""Prints standings, with a column for each value and round. `import` reads the CSV and the JSON back."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from leaderboard import HALL, PLACE_COLUMNS, Entry, Snapshot, decimals_in, own_notes, printable, show_score
from ranktop import output
from ranktop.output import Numbers

if TYPE_CHECKING:
    from ranktop.results.standings import Ranked

Board: TypeAlias = "Snapshot | Ranked"
Column = tuple[str, Callable[[Entry], Any]]
Spelling = Callable[[str], str]
_LONG_NOTES = ("members", "why")
_MOST_MEMBERS = 8


class TextColumn(NamedTuple):
    """A column of a table for people."""

    heading: str
    cells: Sequence[str]
    is_numeric: bool = True


class _Extras(NamedTuple):
    """Which columns the entries need besides rank, player and score."""

    values: Sequence[str]
    rounds: Sequence[str]
    has_rounds: bool
    drops_rounds: bool
    has_names: bool
    has_data: bool
    waiting: Mapping[str, int] | None = None
    """On a frozen board, how many scores each player has waiting."""
    texts: Sequence[str] = ()
    """The notes that have a column each."""
    headings: Sequence[str] = ()

    @classmethod
    def of(cls, entries: Sequence[Entry], snapshots: Sequence[Board]) -> "_Extras":
        with_records = [each for each in snapshots if each.rules.has_records and each.league != HALL]
        detailed = entries if with_records else ()
        # A round may have come after the snapshot was taken.
        rounds = chain(*(each.rounds for each in with_records), chain.from_iterable(each.rounds for each in detailed))
        noted = entries if any(each.rules.has_notes for each in snapshots) else ()
        notes = [name for name in _LONG_NOTES if any(_note(entry, name) for entry in noted)]
        return cls(
            list(dict.fromkeys(name for each in with_records for name in each.rules.values)),
            list(dict.fromkeys(rounds)),
            any(each.rules.rounds or each.rounds for each in with_records),
            any(isinstance(each.rules.rounds, int) for each in with_records) or any(each.dropped for each in noted),
            any(map(_username, filter(attrgetter("profile"), entries))),
            any(entry.data for entry in detailed),
            texts=[*dict.fromkeys(chain(*(each.rules.notes for each in snapshots))), *notes],
            headings=snapshots[0].rules.headings if len({each.rules.headings for each in snapshots}) == 1 else (),
        )


def show(entries: Sequence[Entry], snapshot: Snapshot, form: str, waiting: Mapping[str, int] | None = None) -> None:
    """CSV leaves `waiting` out, since an import would take it for a value."""
    _show(entries, [snapshot], form, [], waiting)


def as_values(entries: Sequence[Entry], snapshot: Board) -> tuple[list[str], Iterable[Sequence[Any]]]:
    """The columns and the rows of the CSV."""
    return _columns_and_rows(entries, _Extras.of(entries, [snapshot]), "csv")


def as_json(entries: Sequence[Entry], snapshot: Snapshot, waiting: Mapping[str, int] | None) -> list[dict[str, Any]]:
    """The JSON objects that `show` prints, except that a guest's rank is a number and not null."""
    columns, rows = _columns_and_rows(entries, _Extras.of(entries, [snapshot])._replace(waiting=waiting), "json")
    objects = (output.json_object(dict(zip(columns, row, strict=True))) for row in rows)
    return [each | {"rank": entry.rank} for each, entry in zip(objects, entries, strict=True)]


def as_text(entries: Sequence[Entry], snapshot: Board, text: Spelling, heading: Spelling) -> list[TextColumn]:
    """The table for people. `text` is applied to users' text, and `heading` to each heading but a round's."""
    return _text_columns(entries, _Extras.of(entries, [snapshot]), snapshot.rules.display, [], text, heading)


def show_boards(pages: Sequence[tuple[str, Board, Sequence[Entry]]], form: str) -> None:
    """With several boards, each row begins with its board's name, and usernames are kept only if a file gave them."""
    entries, names = [entry for _, _, own in pages for entry in own], []
    if len(pages) > 1:
        if isinstance(pages[0][1], Snapshot):
            entries = [replace(entry, profile=None) if entry.profile else entry for entry in entries]
        names = [name for name, _, own in pages for _ in own]
    _show(entries, [board for _, board, _ in pages], form, names)


def show_sections(pages: Sequence[tuple[str, Board, Sequence[Entry]]]) -> None:
    """A table for people of each board, under its name if there are several."""
    for number, (name, board, entries) in enumerate(pages):
        if len(pages) > 1:
            sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
            sys.stdout.write("\n" * bool(number) + printable(name) + "\n")
        _show(entries, [board], "table", [])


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
    has_notes = any(map(own_notes, entries))
    more += [("notes", _json_notes)] * (has_notes and form == "json")
    rows: Iterable[Sequence[Any]] = map(attrgetter("place" if has_notes else "rank", "player", "score"), entries)
    if more:
        rows = ((*row, *(cell(entry) for _, cell in more)) for row, entry in zip(rows, entries, strict=True))
    return [*PLACE_COLUMNS, *(name for name, _ in more)], rows


def _username(entry: Entry) -> str | None:
    return (entry.profile or {}).get("username")


def _json_notes(entry: Entry) -> dict[str, Any]:
    members = [output.json_object(each) for each in entry.notes.get("members", ())]
    return {**own_notes(entry), "members": members} if members else dict(own_notes(entry))


def _note(entry: Entry, name: str) -> str:
    """A note as a cell's text. In a team's list, the members who do not count are in parentheses."""
    if name not in entry.notes:
        return ""
    if name != "members":
        # Leave out the reason for a place if one of the table's columns already shows it.
        is_plain = name == "why" and any(entry.notes[name].endswith(f" on {value}") for value in entry.values)
        return "" if is_plain else str(entry.notes[name])
    members = entry.notes[name]
    listed = [each["name"] if each["counts"] else f"({each['name']})" for each in members[:_MOST_MEMBERS]]
    more = len(members) - len(listed) + entry.notes.get("more", 0)
    return ", ".join(listed) + f" and {more:,} more" * bool(more)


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

    columns: list[Column] = [(name, partial(_note, name=name)) for name in extras.texts]
    columns += [item("values", name) for name in extras.values]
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
    value_display = "rounded" if display == "rounded" else "number"
    margin = " " * any(entry.dropped for entry in entries)

    def value_cell(entry: Entry, name: str) -> str:
        return show_score(entry.values[name], value_display) if name in entry.values else "-"

    def round_cell(entry: Entry, name: str) -> str:
        shown = show_score(entry.rounds[name], display, decimals) if name in entry.rounds else "-"
        return f"({shown})" if name in entry.dropped else shown + margin

    def column(name: str, cells: list[str], *, is_numeric: bool = True) -> TextColumn:
        return TextColumn(text(heading(name)), cells, is_numeric)

    def notes(names: Iterable[str]) -> list[TextColumn]:
        return [column(name, [text(_note(entry, name)) for entry in entries], is_numeric=False) for name in names]

    players, usernames = *extras.headings, *("player", "username")[len(extras.headings) :]
    names = [column(usernames, [text(_username(e) or "") for e in entries], is_numeric=False)] * extras.has_names
    # A name that the file gives goes beside its id.
    beside, after = (names, []) if len(extras.headings) > 1 else ([], names)
    scores = [show_score(entry.score, display, decimals) for entry in entries]
    columns = [
        column("rank", [f"{entry.rank:,}" if entry.place else "-" for entry in entries]),
        column(players, [text(entry.player) for entry in entries], is_numeric=False),
        *beside,
        *notes(name for name in extras.texts if name not in _LONG_NOTES),
        column("score", _aligned(scores) if display == "rounded" else scores),
        *after,
    ]
    for name in extras.values:
        cells = [value_cell(entry, name) for entry in entries]
        columns.append(column(name, _aligned(cells) if display == "rounded" and "-" not in cells else cells))
    columns += [TextColumn(text(name) + margin, [round_cell(e, name) for e in entries]) for name in extras.rounds]
    if extras.waiting is not None:
        columns.append(TextColumn("WAITING", [str(extras.waiting.get(entry.player, "")) for entry in entries]))
    return columns + notes(name for name in extras.texts if name in _LONG_NOTES)


def _aligned(numbers: Sequence[str]) -> list[str]:
    """Pads the numbers with zeros, so that all have the same number of decimals."""
    parts = [number.partition(".") for number in numbers]
    most = max((len(fraction) for _, _, fraction in parts), default=0)
    return [f"{whole}.{fraction:0<{most}}" if most else whole for whole, _, fraction in parts]
