"""Looks for evidence that the defaults would give the wrong winner. Each doubt names the option that settles it."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, product

from ranktop.results import first_few, headings
from ranktop.results.checks import places
from ranktop.results.checks.finishers import lowest_total_wins
from ranktop.results.rules import Plan
from ranktop.results.tables.table import Table

_MOST_RUNNERS = 100_000
_ORDERS = "pass --order asc if the lowest wins, or --order desc if the highest does"


def about_each_file(tables: Sequence[Table], plan: Plan) -> list[str]:
    """Doubts about which score is the best, and about who is who."""
    found = [(table.name, doubt) for table in tables for doubt in _about(table, plan)]
    return [f"{name}: {doubt}" for name, doubt in found if doubt]


def _about(table: Table, plan: Plan) -> tuple[str | None, ...]:
    _note_repeated_names(table, plan)
    return _direction(table, plan), _namesakes(table), _hours_for_minutes(table, plan)


def _note_repeated_names(table: Table, plan: Plan) -> None:
    """Where nearly everyone has one row and only one row counts, a name that comes twice may be two people."""
    if plan.rules.mode == "add" or plan.rules.rounds or table.choices.player or len(table.players) > _MOST_RUNNERS:
        return
    counts = Counter(table.players)
    if 0 < 3 * len(repeated := [name for name, count in counts.items() if count > 1]) <= len(counts):
        table.notes.append(f"rows with the same name count as one player: {first_few(repeated)}")


def _hours_for_minutes(table: Table, plan: Plan) -> str | None:
    """A spreadsheet takes 19:58 for hours and minutes. Beside a slower 1:02:03, that puts the wrong one first."""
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
        kinds = headings.PLACE, headings.DURATION, headings.PENALTY
        if ":" not in name and any(kind.fullmatch(headings.key(name)) for kind in kinds):
            found.append(
                f"the highest {name!r} would win a tie; write {name}:asc if the lowest should, or else {name}:desc"
            )
    lowest = [each.name for each in plan.rules.tiebreaks if each.lowest_wins and plan.rules.mode == "add"]
    for table, name in product(tables, lowest):
        if None in (numbers := table.values.get(name, [])):
            doubt = f"{table.where(numbers.index(None))} has no {name!r}, which counts as 0 and may win a tie"
            if "mode" in plan.given or headings.PENALTY.fullmatch(headings.key(name)):
                table.notes.append(doubt)
            else:
                found.append(f"{table.name}: {doubt}; --mode set ranks such rows last, and --mode add accepts this")
    return found


def about_repeated_matches(repeats: Sequence[tuple[str, object]], plan: Plan) -> list[str]:
    """`repeats` are the teams and rounds that have several rows, of which `set` would keep only the last."""
    team, round = repeats[0]
    cure = "pass --mode add if they all count, or --mode set if the last corrects the others"
    return [] if "mode" in plan.given else [f"{team!r} has several matches in round {round!r}; {cure}"]


def _direction(table: Table, plan: Plan) -> str | None:
    order, is_stated = plan.rules.order, "order" in plan.given
    for column in table.others(headings.PLACE)[:1]:
        title, cells, scores = table.header.title(column), table.cells[column], table.scores.values
        shown = places.order_shown(cells, scores)
        if shown not in (None, order) and not is_stated:
            best = "lowest" if shown == "asc" else "highest"
            cure = _ORDERS if plan.is_new else f"{plan.board!r} ranks them the other way"
            return f"its places in {title} put the {best} {table.score_title} first; {cure}"
        if places.first_is_beaten(cells, scores, order):
            table.notes.append(f"the row that is first in {title} does not have the best {table.score_title}")
        can_tie = not (plan.rules.has_sort_keys or plan.rules.ties == "first" or plan.rules.rounds)
        if can_tie and places.separate_equal_scores(cells, scores) and len(set(table.players)) == len(table.players):
            table.notes.append(
                f"{title} separates equal scores, which will tie; if another column decides, pass --tiebreak"
            )
        if shown:
            return None
    if is_stated or not plan.is_new or not table.players:
        return None
    if order == "asc":
        is_amount = table.has_times and table.score_is(headings.AMOUNT)
        return f"{table.score_title} has cells that look like times; {_ORDERS}" if is_amount else None
    if table.score_is(headings.DURATION) or plan.rules.display == "time":
        return f"{table.score_title} looks like a time; {_ORDERS}"
    return f"{table.score_title} looks like a place; {_ORDERS}" if table.score_is(headings.PLACE) else None


def _namesakes(table: Table) -> str | None:
    if table.choices.player or table.player_column in table.header.all_of(headings.TEAM):
        return None
    columns = table.others(headings.START_NUMBER, headings.ANY_NUMBER)
    if not columns or len(set(table.players)) == len(table.players):
        return None
    for column in columns:
        numbers = list(map(str.strip, table.cells[column]))
        may_number_rows = column not in table.others(headings.START_NUMBER) and len(set(numbers)) == len(numbers)
        if (may_number_rows and _are_in_order(numbers)) or not (shared := _shared_name(table.players, numbers)):
            continue
        number, player = table.header.title(column), table.header.title(table.player_column)
        if may_number_rows and headings.key(table.header.names[column]) == "id":
            # In a log, each row has an id of its own, so this is too little to stop for.
            table.notes.append(f"rows with the same name count as one player; if not, pass --player {number}")
            continue
        name, one, other = shared
        return (
            f"{name!r} has both {one} and {other} in {number}; "
            f"pass --player {number} if they are different players, or --player {player} if they are one"
        )
    return None


def _are_in_order(numbers: Sequence[str]) -> bool:
    """Whether the numbers only rise or only fall, as those of a row counter do."""
    rising = sorted(numbers, key=lambda number: (len(number), number))
    return numbers in (rising, rising[::-1])


def _shared_name(players: Sequence[str], numbers: Sequence[str]) -> tuple[str, str, str] | None:
    """A name with two of the numbers. None if a number has two names, since it is then no id."""
    owners: dict[str, str] = {}
    for number, player in zip(numbers, players, strict=True):
        if number and owners.setdefault(number, player) != player:
            return None
    first: dict[str, str] = {}
    for number, player in owners.items():
        if first.setdefault(player, number) != number:
            return player, first[player], number
    return None
