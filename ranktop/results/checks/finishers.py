"""Where the lowest wins, leaves out the rows that would win by not finishing."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, filterfalse, pairwise

from leaderboard import Rules
from ranktop.results import FileError, first_few, headings
from ranktop.results.layout.totals import adds_up
from ranktop.results.scores import meaning_of, says_unfinished
from ranktop.results.tables.table import Table

_PLAIN = re.compile("dn[fs]|dsq|disq|did not|aufg|abandon", re.IGNORECASE)
_SHORT = re.compile("dq|wd", re.IGNORECASE)
_UNPLACED = {"R", "D", "W", "CUT", "MC", "EX"}
"""Marks that are too short or too common to trust outside a column of places."""


def lowest_total_wins(rules: Rules) -> bool:
    """Whether a player would gain by lacking a row. A board that has rounds ranks such a player last itself."""
    return rules.order == "asc" and rules.mode == "add" and not rules.rounds


def are_rounds(tables: Sequence[Table], rules: Rules) -> bool:
    """Whether each row is one part of an event, so that every finisher has as many rows as the others."""
    one_file_each = len(tables) > 1 and not any(table.has_repeats for table in tables)
    return one_file_each or any(table.are_times(rules) or table.others(headings.ROUND) for table in tables)


def leave_out_unfinished(table: Table, rules: Rules) -> None:
    """A row is unfinished if its place or status says so, if its total lacks a round, or if its time is 0 or less."""
    if rules.order == "desc":
        return
    table.leave_out(marked(table), "marked as not finished; --all-rows counts them")
    table.leave_out(_short_of_a_round(table, rules), "a total that lacks a round; --all-rows counts them")
    if table.are_times(rules) and not table.score_is(headings.DIFFERENCE) and not _is_true_export(table):
        untimed = [row for row, time in enumerate(table.scores.values) if time <= 0]
        table.leave_out(untimed, "a time of 0 or less; --all-rows counts them")


def _short_of_a_round(table: Table, rules: Rules) -> list[int]:
    """The rows whose total adds up fewer rounds than another's. A total with a penalty for the gap counts."""
    rows = list(zip(*(table.cells[column] for column in table.reading.parts), strict=True))
    if not any(all(map(meaning_of, cells)) for cells in rows):
        return []
    return [
        row
        for row, cells in enumerate(rows)
        if not all(map(meaning_of, cells))
        and (table.are_times(rules) or any(map(says_unfinished, cells)))
        and adds_up(str(table.scores.values[row]), cells, 0.1)
    ]


def _is_true_export(table: Table) -> bool:
    """Whether the file lists a lowest-wins board as `export` does, so that every row is a score that stood."""
    is_sorted = table.header.is_export and all(a <= b for a, b in pairwise(table.scores.values))
    return is_sorted and not table.scores.has_times


def marked(table: Table) -> set[int]:
    """The rows that say that the player did not finish."""
    rows: set[int] = set()
    places = [table.reading.places.column] if table.reading.places else []
    headed = [*places, *table.others(headings.PLACE, headings.STATUS)]
    for column in {*headed, *table.reading.statuses} & table.cells.keys():
        cells = table.cells[column]
        texts = set(filterfalse(str.isdecimal, cells))
        marks = {text for text in texts if says_unfinished(text) or (column in places and text.strip() in _UNPLACED)}
        # Under any other heading, NC may be a state, Retired an occupation, and WD one club among others.
        is_plain = any(map(_PLAIN.search, marks)) or (not {*texts - marks} - {""} and any(map(_SHORT.match, marks)))
        if marks and (column in headed or is_plain):
            rows.update(row for row, cell in enumerate(cells) if cell in marks)
    return rows


def leave_out_incomplete(tables: Sequence[Table], rules: Rules) -> list[str]:
    """Where the lowest total wins, leaves out each player who lacks a result that others have. Returns notes."""
    if not lowest_total_wins(rules):
        return []
    counts = Counter(chain.from_iterable(table.players for table in tables))
    most = max(counts.values(), default=0)
    short = [player for player, count in counts.items() if count < most]
    unexplained = set(short).difference(*(table.without_result for table in tables))
    if short and not are_rounds(tables, rules):
        # In a log of penalties, say, having fewer rows is a fair way to win. Only a row with no result is not.
        short = [player for player in short if player not in unexplained]
    elif unexplained and len(unexplained) >= 2 * (len(counts) - len(short)):
        # A row that was entered twice must not put everyone else out of the standings.
        complete = first_few([player for player, count in counts.items() if count == most])
        raise FileError(
            f"the lowest total wins, and most players have fewer results than the {most:,} of {complete}; "
            "write DNF for each missing result, or pass --all-rows to add up the results that there are"
        )
    if not short:
        return []
    left_out = set(short)
    for table in tables:
        table.leave_out([row for row, player in enumerate(table.players) if player in left_out], "an incomplete total")
    return [
        f"Left out for having fewer than {most:,} results, since the lowest total wins: {first_few(short)}. "
        "--all-rows counts such totals."
    ]
