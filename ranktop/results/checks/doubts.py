"""Looks for evidence that the defaults would give the wrong winner. Each doubt names the option that settles it."""

import math
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress, product

from ranktop.results import headings
from ranktop.results.checks import repeats
from ranktop.results.checks.finishers import lowest_total_wins, marked
from ranktop.results.rules import Plan
from ranktop.results.scores import number_in
from ranktop.results.tables.matches import MatchTable
from ranktop.results.tables.submissions import Submissions, sides_of
from ranktop.results.tables.table import Table

_IS_CORRECT = re.compile(r"(?:is )?(?:correct|solved|accepted|valid)")
_ORDERS = "pass --order asc if the lowest wins, or --order desc if the highest does"


def about_each_file(tables: Sequence[Table], plan: Plan) -> list[str]:
    """Doubts about which score is the best, and about who is who."""
    found = [(table.name, doubt) for table in tables for doubt in _about(table, plan, tables)]
    return [f"{name}: {doubt}" for name, doubt in found if doubt]


def _about(table: Table, plan: Plan, files: Sequence[Table]) -> Iterator[str | None]:
    yield from (_direction(table, plan), _hours_for_minutes(table, plan), *repeats.doubts(table, plan, files))
    if plan.is_new and not table.choices.is_partial:
        yield from table.reading.doubts
        if not ({"order", "mode"} & plan.given.keys() or table.choices.split or table.choices.category):
            yield _several_contests(table)
        yield from (_unfinished(table, plan), _unused_tiebreak(table, plan))
        if not table.choices.all_rows:
            yield from (_failed_attempts(table), _unnamed_total(table))


def _hours_for_minutes(table: Table, plan: Plan) -> str | None:
    """A spreadsheet takes 19:58 for hours and minutes. A slower 1:02:03 would then rank ahead of it."""
    if table.unit != "row" or not table.has_times or table.header.is_export:
        return None
    times = [time for column in table.rounds.values() for time in column if time] or table.scores.values
    suspects = sum(time >= 10 * 3600 and time % 60 == 0 for time in times)
    if 2 * suspects < len(times):
        return None
    doubt = "a spreadsheet takes 19:58 for 19 hours and 58 minutes; for minutes and seconds, type 0:19:58"
    if "order" not in plan.given and any(time % 60 and time < 10 * 3600 for time in times):
        return f"its times seem to be in two units, since {doubt}. If they are right, pass --order asc"
    table.notes.append(doubt)
    return None


def about_mixed_files(tables: Sequence[Table]) -> list[str]:
    """One file's places may have chosen its times, and another's its points."""
    times, others = ([each for each in tables if each.players and each.has_times == kind] for kind in (True, False))
    if not (times and others and any(each.reading.places for each in times)) or tables[0].sheet.stated.score:
        return []
    one, other = times[0], others[0]
    finding = f"{one.name} is ranked by {one.score_title}, and {other.name} by {other.score_title}"
    return [f"{finding}; choose one with --score"] * (one.score_title != other.score_title and not one.choices.points)


def about_the_mode(tables: Sequence[Table], plan: Plan) -> list[str]:
    """A doubt if the scores would be added up by default, and a player could win by having fewer of them."""
    if not plan.is_new or "mode" in plan.given or not lowest_total_wins(plan.rules):
        return []
    if len(set(Counter(chain.from_iterable(table.players for table in tables)).values())) < 2:
        return []
    return [
        "some players have more rows than others, so the lowest total would favour those with the fewest; "
        "pass --mode best to count each player's lowest score, or --mode add to add them up"
    ]


def about_tiebreaks(tables: Sequence[Table], plan: Plan) -> list[str]:
    """Doubts about which way a tie-break runs, and about rows that would win one by lacking it."""
    found = []
    for name in plan.given.get("tiebreak") or ():
        if ":" not in name and headings.is_of(name, headings.PLACE, headings.DURATION, headings.PENALTY):
            found.append(
                f"the highest {name!r} would win a tie; write {name}:asc if the lowest should, or else {name}:desc"
            )
    lowest = [each.name for each in plan.rules.tiebreaks if each.lowest_wins and plan.rules.mode == "add"]
    for table, name in product(tables, lowest):
        if None in (numbers := table.values.get(name, [])):
            doubt = f"{table.where(numbers.index(None))} has no {name!r}, which counts as 0 and may win a tie"
            if "mode" in plan.given or headings.is_of(name, headings.PENALTY):
                table.notes.append(doubt)
            else:
                found.append(f"{table.name}: {doubt}; --mode set ranks such rows last, and --mode add accepts this")
    return found


def about_chess_results(tables: Sequence[Table], plan: Plan) -> list[str]:
    """Among single games, a result such as 1-1 or ½-0 is probably a slip."""
    found = []
    for table in tables if "matches" not in plan.given else ():
        lines = table.lines_unlike_one_game() if isinstance(table, MatchTable) and table.is_chess else []
        if 0 < 2 * len(lines) < len(table.lines):
            finding = f"{table.name_lines(lines)}: the result is not that of one game, as the others are"
            if table.choices.is_rated:
                table.notes.append(finding)
            else:
                cure = "correct it, or pass --matches 1,0.5,0 to count it as a whole win or a draw"
                found.append(f"{table.name}, {finding}; {cure}")
    return found


def about_repeated_matches(
    tables: Sequence[Table], rows: Sequence[Submissions], twice: tuple[str, object], plan: Plan
) -> list[str]:
    """`twice` is a team and a round that have several of the tables' `rows`, of which `set` keeps only the last."""
    if "mode" in plan.given:
        return []
    is_meant = (twice in sides_of(row) for row in rows)
    lines = [(table, list(compress(table.lines, is_meant))) for table in tables]
    where = " and ".join(f"{table.name}, {table.name_lines(own)}" for table, own in lines if own)
    return [
        f"{where}: {twice[0]!r} has several matches in round {twice[1]!r}; correct any name that is mistyped, "
        "or pass --mode add if they all count, or --mode set if the last corrects the others"
    ]


def _direction(table: Table, plan: Plan) -> str | None:
    order, is_stated, places = plan.rules.order, "order" in plan.given, table.reading.places
    if places and places.order:
        if places.order == order or is_stated:
            return None
        best, title = "lowest" if places.order == "asc" else "highest", table.header.title(places.column)
        cure = _ORDERS if plan.is_new else f"{plan.board!r} ranks them the other way"
        return f"its places in {title} put the {best} {table.score_title.removeprefix('the ')} first; {cure}"
    if is_stated or not plan.is_new or not table.players:
        return None
    if order == "asc":
        is_amount = table.has_times and table.score_is(headings.AMOUNT)
        return f"{table.score_title} has cells that look like times; {_ORDERS}" if is_amount else None
    if table.score_is(headings.DURATION) or plan.rules.display == "time":
        return f"{table.score_title} looks like a time; {_ORDERS}"
    if table.score_is(headings.PLACE):
        return f"{table.score_title} looks like a place; {_ORDERS}"
    if table.score_is(headings.AMOUNT):
        return None
    for column in table.others(headings.PLACE)[:1]:
        # The places are written in words, or a pipe has given too few of them.
        cells = table.cells[column]
        if (table.choices.is_partial if places else len({*cells} - {""}) == len(cells) > 2) and not table.rounds:
            return f"its places in {table.header.title(column)} do not show which way wins; {_ORDERS}"
    parts = set(table.reading.parts).intersection(table.header.all_of(headings.STROKES))
    is_golf = headings.GOLF.fullmatch(headings.key(f"{table.sheet.title or ''} {table.sheet.group}"[:200]))
    is_card = table.others(headings.HANDICAP) or len(table.header.all_of(headings.HALF_OF_A_COURSE)) == 2
    if parts or is_golf or is_card or table.score_is(headings.STROKES, headings.NET):
        return f"{table.score_title} looks like a count of strokes; {_ORDERS}"
    group = table.sheet.group
    may_be_race = headings.is_of(group, headings.RACE) or table.sheet.is_beside_times
    if may_be_race and not headings.is_of(group, headings.FIELD_EVENT):
        options = (shlex.quote(f"{group}={each}") for each in ("asc", "desc"))
        cure = "pass --group-order {} if the lowest wins, or --group-order {}".format(*options)
        return f"{table.score_title} may be a time; {cure if table.choices.split else _ORDERS}"
    return None


def _several_contests(table: Table) -> str | None:
    """A sports day's events, or races one below the other, would be ranked as one."""
    if table.reading.events is not None:
        column = table.option(table.reading.events)
        finding = f"{table.header.title(table.reading.events)} has events that cannot be compared"
    elif table.sheet.has_sections and not (table.has_repeats or table.reading.places):
        column, finding = "section", "it has several sections, each with a title and its own players"
    else:
        return None
    return f"{finding}; pass --split {column} for a table of each, or --order for one of them all"


def _unfinished(table: Table, plan: Plan) -> str | None:
    """Where the highest wins, a row that is marked as not finished keeps its points, as in a series."""
    scores = table.scores.values
    rows = [row for row in marked(table) if scores[row] > 0] if plan.rules.order == "desc" else []
    if not rows or table.choices.all_rows:
        return None
    finding = f"{table.name_lines([table.lines[row] for row in rows])}: marked as not finished"
    is_one_race = not (table.is_one_of_several or table.has_repeats)
    if is_one_race and max(scores) in map(scores.__getitem__, rows):
        leader = table.players[max(rows, key=scores.__getitem__)]
        return f"{finding}, yet {leader!r} has the best score; {_counts_or_not(table, leader)}"
    table.notes.append(f"{finding}, and counted because the highest wins")
    return None


def _unused_tiebreak(table: Table, plan: Plan) -> str | None:
    """Only the user knows which way a tie-break's column runs. It is a doubt once the column could decide who wins."""
    places, scores = table.reading.places, table.scores.values
    unused = [n for n in table.others(headings.TIEBREAK) if table.header.heading(n) not in table.values]
    if not unused or "tiebreak" in plan.given or table.header.is_export or (places and places.is_proven):
        return None
    name, cells = table.header.heading(unused[0]), table.cells[unused[0]]
    finding = (
        f"{table.header.title(unused[0])} may decide a tie, either way; pass --tiebreak {shlex.quote(name + ':asc')} "
        "if its lowest wins, or :desc, or --tiebreak none"
    )
    best = (min if plan.rules.order == "asc" else max)(scores, default=0)
    if table.choices.can_ask or len({cell for cell, score in zip(cells, scores, strict=True) if score == best}) > 1:
        return finding
    table.notes.append(finding)
    return None


def _failed_attempts(table: Table) -> str | None:
    """A contest's log may list wrong answers with their task's points."""
    header, verdicts = table.header, table.header.all_of(_IS_CORRECT)
    rows = [cells for _, cells in table.sheet.sample if header.names and number_in(cells[table.score_column])]
    for column in sorted({*range(len(header.names))} - {*table.sheet.filter.columns, *header.labels}):
        marks = ("incorrect", "wrong", "rejected", *("false", "no", "0") * (column in verdicts))
        for mark in (cells[column].strip() for cells in rows):
            if mark.casefold() in marks:
                condition = shlex.quote(f"{header.names[column]}!={mark}")
                return (
                    f"rows with {mark!r} in {header.title(column)} have scores; "
                    f"--where {condition} leaves them out, and --all-rows counts them"
                )
    return None


def _unnamed_total(table: Table) -> str | None:
    """A last row that is the sum of all the others, in whatever language."""
    scores = table.scores.values
    if len(scores) < 5 or table.reading.places or not math.isclose(2 * scores[-1], math.fsum(scores)):
        return None
    if len(set(compress(table.players, scores))) < 5 or table.players.count(name := table.players[-1]) > 1:
        return None
    return f"{name!r} has the sum of all the other rows; {_counts_or_not(table, name)}"


def _counts_or_not(table: Table, player: str) -> str:
    condition = shlex.quote(f"{table.header.option(table.player_column)}!={player}")
    return f"--where {condition} leaves it out, and --all-rows counts it"
