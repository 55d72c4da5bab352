"""Where the lowest wins, leaves out the rows that would win by not finishing."""

import math
import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import chain, filterfalse, pairwise

from leaderboard import Rules
from ranktop.results import FileError, first_few, headings
from ranktop.results.checks import places
from ranktop.results.scores import number_in
from ranktop.results.tables.table import Table

_MARKS = (
    r"dn[fsqc]|dnpq|dq|dsq|dis|disq\w*|nc|ret|retired|rtd|wd|withdrawn|withdrew|otl|excluded|abandoned|mp|mispunch\w*"
    r"|no show|did not (?:finish|start|qualify)|not (?:classified|finished|started|ranked)"
)
# A mark may be followed by its reason or rule, as in "DQ (false start)" or "DQ TR17.3".
_UNFINISHED = re.compile(rf"\W*(?:{_MARKS})\.?(?:\s*[-(),:;*].*|\s+\S*\d\S*)?", re.IGNORECASE)
_UNPLACED = {"R", "D", "W", "CUT", "MC", "EX"}
"""Marks that are too short or too common to trust outside a column of places."""


def _says_unfinished(cell: str) -> bool:
    # The pattern takes quadratic time on a long cell.
    return bool(_UNFINISHED.fullmatch(cell.strip()[:200]))


def lowest_total_wins(rules: Rules) -> bool:
    """Whether a player would gain by lacking a row. A board that has rounds ranks such a player last itself."""
    return rules.order == "asc" and rules.mode == "add" and not rules.rounds


def are_times(table: Table, rules: Rules) -> bool:
    return table.has_times or rules.display == "time" or table.score_is(headings.DURATION)


def are_rounds(tables: Sequence[Table], rules: Rules) -> bool:
    """Whether each row is one part of an event, so that every finisher has as many rows as the others."""
    one_file_each = len(tables) > 1 and all(len(set(table.players)) == len(table.players) for table in tables)
    return one_file_each or any(are_times(table, rules) or table.others(headings.ROUND) for table in tables)


def leave_out_unfinished(table: Table, rules: Rules, guests: Container[str] = ()) -> None:
    """Goes by the places, the statuses, and times of 0 or less. Where the highest wins, such rows only get a note."""
    marked = _marked(table)
    if rules.order == "desc":
        if scoring := [table.lines[row] for row in marked if table.scores.values[row] > 0]:
            table.notes.append(
                f"{table.name_lines(scoring)}: marked as not finished, and counted because the highest wins"
            )
        return
    table.leave_out(marked, "marked as not finished; --all-rows counts them")
    table.leave_out(_short_of_a_round(table, rules), "a total that lacks a round; --all-rows counts them")
    if are_times(table, rules) and not table.score_is(headings.DIFFERENCE) and not _is_true_export(table):
        untimed = [row for row, time in enumerate(table.scores.values) if time <= 0]
        table.leave_out(untimed, "a time of 0 or less; --all-rows counts them")
    for column in [] if table.rounds else table.others(headings.PLACE)[:1]:
        unplaced = places.unplaced_yet_lower(table.cells[column], table.scores.values)
        unplaced = [row for row in unplaced if table.players[row] not in guests]
        if unplaced[:1] == [0]:
            # Those without a place are listed last, so this may be the winner with a cell missing.
            raise FileError(
                f"{table.where(0)} comes first and has no place; write its place or DNF, or pass --all-rows to count it"
            )
        table.leave_out(unplaced, "no place, but ahead of a row that has one; --all-rows counts them")


def _short_of_a_round(table: Table, rules: Rules) -> list[int]:
    """Where the score is the sum of a column for each round, the rows in which a round has no result."""
    rounds = [table.cells[column] for column in table.others(headings.NUMBERED_ROUND)]
    if len(rounds) < 2 or not table.score_is(headings.TOTAL):
        return []
    short, has_complete_row = [], False
    for row, (total, *cells) in enumerate(zip(table.scores.values, *rounds, strict=True)):
        results = [cell for cell in cells if number_in(cell) is not None]
        sums = (sum(number_in(cell, mark) or 0 for cell in results) for mark in ".,")
        # A total that is not the sum may have a penalty for a missed round in it, or may drop the worst round.
        is_sum = any(math.isclose(total, each, abs_tol=0.1) for each in sums)
        if len(results) == len(cells):
            if not (is_sum or has_complete_row):
                return []
            has_complete_row = True
        elif is_sum and (are_times(table, rules) or any(_says_unfinished(cell) for cell in cells)):
            short.append(row)
    return short if has_complete_row else []


def _is_true_export(table: Table) -> bool:
    """Whether the file lists a lowest-wins board as `export` does, so that every row is a score that stood."""
    is_sorted = table.header.is_export and all(a <= b for a, b in pairwise(table.scores.values))
    return is_sorted and not table.scores.has_times


def _marked(table: Table) -> set[int]:
    rows: set[int] = set()
    place_columns = table.others(headings.PLACE)
    for column in table.others(headings.PLACE, headings.STATUS):
        cells = table.cells[column]
        # A "position" with no numbers in it is one on the field, where D is a defender.
        short_marks = _UNPLACED if column in place_columns and any(map(str.isdecimal, cells)) else ()
        texts = set(filterfalse(str.isdecimal, cells))
        if marks := {text for text in texts if _says_unfinished(text) or text.strip() in short_marks}:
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
