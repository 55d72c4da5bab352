"""Puts the rows of all the files in time order, by --time or by an obvious column of dates."""

import re
from array import array
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from leaderboard import Rules
from ranktop.results import DoubtError, FileError, headings, in_file
from ranktop.results.choices import AS_LISTED, Choices
from ranktop.results.dates import backdating
from ranktop.results.dates.timestamp_column import TimestampColumn
from ranktop.results.dates.timestamps import is_date, with_numbered_days_as_dates
from ranktop.results.rules import Plan
from ranktop.results.tables.table import Table

_TIME_OF_DAY = re.compile(r"\s*([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d([.,]\d+)?)?( ?[ap]m)?\s*", re.IGNORECASE)
_HOW_TO_ORDER = f"name the column that orders the rows with --time, or pass --time {AS_LISTED} to take them as listed"


class Order(NamedTuple):
    rows: list[int]
    """The rows in the order to apply them, counted through all the files."""
    timestamps: "array[float]"
    """The time of each row, as listed."""
    backdates: bool
    """Whether the timestamps are the Unix times at which the rows count."""
    has_full_dates: bool


def can_matter(rules: Rules) -> bool:
    """Whether the order of the rows can change the standings under these rules."""
    return rules.ties == "first" or rules.mode == "set" or rules.cap is not None or bool(rules.scoring)


def find(tables: Sequence[Table], choices: Choices, plan: Plan, *, has_repeats: bool | None) -> Order | None:
    """The rows' order in time, or None if they apply as listed.

    Where each round has one score, `has_repeats` is whether a player has two rows for the same round.
    """
    tables = [table for table in tables if table.players]
    if choices.time == AS_LISTED or not tables:
        return None
    if choices.time is not None:
        columns = [_times(table, table.time_column) for table in tables if table.time_column is not None]
        return _by_time(tables, columns, choices, plan)
    if plan.rules.every:
        for table in tables:
            _check_unused_dates(table, plan.rules)
    if has_repeats is None or plan.rules.ties == "first":
        has_repeats = can_matter(plan.rules) and _has_repeats(tables, plan.rules)
    # Under `first`, rows that all differ can still make equal totals with the scores that the board holds.
    if not has_repeats and plan.rules.ties != "first":
        return _of_matches(tables, choices, plan) if choices.match else None
    try:
        return _by_obvious_dates(tables, choices, plan)
    except FileError as error:
        if not has_repeats:
            return None
        raise FileError(f"{error.message}. The order of the rows matters on this board; {_HOW_TO_ORDER}") from None


def _of_matches(tables: Sequence[Table], choices: Choices, plan: Plan) -> Order | None:
    """Matches are ordered only to show the latest results and the form, so in any doubt they stay as listed."""
    with suppress(FileError):
        if all(columns := [_obvious_dates(table)[1] for table in tables]):
            order = _by_time(tables, columns, choices, plan)
            return order if order.has_full_dates and _agrees_with_rounds(order, tables) else None
    return None


def _agrees_with_rounds(order: Order, tables: Sequence[Table]) -> bool:
    """Whether the rounds begin as they are listed, or newest first. Their order can decide tie-breaks."""
    rounds = [
        cell.strip() for table in tables if table.round_column is not None for cell in table.cells[table.round_column]
    ]
    if len(rounds) != len(order.rows):
        return not rounds
    listed = list(dict.fromkeys(rounds))
    return list(dict.fromkeys(rounds[row] for row in order.rows)) in (listed, listed[::-1])


def _check_unused_dates(table: Table, rules: Rules) -> None:
    """Without --time every row counts now. A season's own file may well have dates, but a rolling window needs them."""
    header = table.header
    if columns := _date_columns(table):
        cure = f"to count each in that of its date, pass --time {' or '.join(map(header.title, columns))}"
    elif sum(any(map(str.isdigit, name)) and is_date(name) for name in header.names) > 1:
        cure = "dates in the headings are not used, so give each player and day a row, and pass its column as --time"
    else:
        return
    if rules.span:
        raise DoubtError(
            f"{table.name}: every row would count in the current period; {cure}; "
            f"or pass --time {AS_LISTED} if that is meant"
        )
    table.notes.append(f"every row counts in the current season; {cure}")


def _has_repeats(tables: Sequence[Table], rules: Rules) -> bool:
    """Whether these rows have a player twice, or a tie that their order would decide."""
    rows = sum(len(table.players) for table in tables)
    if len(set(chain.from_iterable(table.players for table in tables))) < rows:
        return True
    return rules.ties == "first" and len(set(chain.from_iterable(table.scores.values for table in tables))) < rows


def _by_obvious_dates(tables: Sequence[Table], choices: Choices, plan: Plan) -> Order | None:
    titles, columns = zip(*map(_obvious_dates, tables), strict=True)
    if not any(columns):
        for table, title in zip(tables, titles, strict=True):
            if title:
                table.notes.append(f"rows apply as listed; if {title} says when each happened, pass --time {title}")
        return None
    if not all(columns):
        raise FileError(f"{tables[columns.index([])].name} has no column of dates, and another file has one")
    order = _by_time(tables, columns, choices, plan)
    for table, title in zip(tables, titles, strict=True):
        table.notes.append(f"rows apply in the order of {title}")
    return order


def _times(table: Table, column: int) -> list[str]:
    titled = table.header.all_of(headings.DATE)
    if table.choices.time is None:
        # Dates that are used unasked only order the rows, and a count of seconds would give the same order.
        titled += table.header.all_of(headings.TIME_OF_EVENT)
    return with_numbered_days_as_dates(table.cells[column], titled_date=column in titled)


def _first(table: Table, column: int) -> str:
    return next(filter(str.strip, _times(table, column)), "").strip()


def _date_columns(table: Table) -> list[int]:
    return [column for column in table.others(headings.WHEN) if is_date(_first(table, column))]


def _obvious_dates(table: Table) -> tuple[str, list[str]]:
    """The title and cells of the column of dates. If there is none, the title of any column of times, and no cells."""
    dated = _date_columns(table)
    undated = set(table.others(headings.WHEN)).difference(dated)
    clocks = [n for n in table.others(headings.TIME_OF_DAY) if n in undated and ":" in _first(table, n)]
    if len(dated) > 1:
        raise FileError(f"{table.name}: several columns hold dates ({', '.join(map(table.header.title, dated))})")
    if not dated:
        return table.header.title(clocks[0]) if clocks else "", []
    title, days, first = table.header.title(dated[0]), _times(table, dated[0]), _first(table, dated[0])
    times = table.cells[clocks[0]] if len(clocks) == 1 and ":" not in first and not first.isdecimal() else []
    if times and all(map(_TIME_OF_DAY.fullmatch, times)):
        joined = [f"{day.strip()} {time.strip()}" for day, time in zip(days, times, strict=True)]
        return f"{title} and {table.header.title(clocks[0])}", joined
    return title, days


def _by_time(tables: Sequence[Table], columns: Sequence[list[str]], choices: Choices, plan: Plan) -> Order:
    times = TimestampColumn(choices.dates)
    spans = list(pairwise(accumulate(map(len, columns), initial=0)))
    for table, cells, (start, _) in zip(tables, columns, spans, strict=True):
        with in_file(table.name):
            for row, cell in enumerate(cells):
                times.add(cell, table.where(row))
            times.check_no_wrap(start)
    times.resolve_unit()

    def in_order(timestamps: Sequence[float]) -> list[int]:
        rows = chain.from_iterable(_oldest_first(timestamps, *span) for span in spans)
        return sorted(rows, key=timestamps.__getitem__)

    # Dates that are used unasked or replayed only order the rows. Otherwise a full date also says when a row counts.
    backdates = bool(choices.time and times.are_full_dates and not choices.replay) and backdating.can_matter(plan.rules)
    backdates &= not (choices.as_table or plan.is_finished)
    if backdates and (plan.rules.scoring or plan.rules.head_to_head):
        backdates = False
        tables[0].notes.append(
            "the dates only order the matches; a board with ratings or head-to-head dates each match as it arrives"
        )

    def outcome(timestamps: Sequence[float]) -> object:
        intervals = [round(time - timestamps[0]) for time in timestamps] if choices.replay else None
        return timestamps if backdates else (in_order(timestamps), intervals)

    def where(row: int) -> str:
        table, start = next((table, start) for table, (start, end) in zip(tables, spans, strict=True) if row < end)
        return f"{table.name}: {table.where(row - start)}"

    timestamps = times.resolve(outcome)
    if backdates:
        timestamps = backdating.in_zone(timestamps, plan.rules.tz) if times.are_local else timestamps
        backdating.check(timestamps, plan, where)
        tables[0].notes += backdating.about_zone_name(times.zone_name, timestamps[0], plan.rules.tz)
    return Order(in_order(timestamps), timestamps, backdates, times.are_full_dates)


def _oldest_first(timestamps: Sequence[float], start: int, end: int) -> range:
    """One file's row indexes, reversed if it lists the newest first. Rows with equal times keep this order."""
    steps = Counter((b > a) - (b < a) for a, b in pairwise(timestamps[start:end]))
    return range(end - 1, start - 1, -1) if steps[-1] > 4 * steps[1] else range(start, end)
