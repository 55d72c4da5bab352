"""Reads and checks whole files, and returns their rows in the order to apply them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, filterfalse

from leaderboard import changed_rules
from ranktop.results import DoubtError, FileError, Progress, first_few, headings, in_file
from ranktop.results.captions import OWN_PLACE
from ranktop.results.checks import doubts, finishers, own_places
from ranktop.results.checks.own_places import PlacesCheck
from ranktop.results.choices import Choices, Condition
from ranktop.results.combined import Results, combine
from ranktop.results.competitions import series
from ranktop.results.competitions.sums import Sums, can_be_finished
from ranktop.results.dates import ordering
from ranktop.results.formats import opening
from ranktop.results.formats.source import Block
from ranktop.results.layout import sheet_choice
from ranktop.results.layout.sheets import Sheet
from ranktop.results.rules import Plan
from ranktop.results.similar_names import look_alikes
from ranktop.results.standings import caption_of
from ranktop.results.tables import exports, several_columns, values
from ranktop.results.tables.contests import SolvesTable, TimedTable
from ranktop.results.tables.exports import ExportTable
from ranktop.results.tables.matches import MatchTable
from ranktop.results.tables.several_columns import JudgesTable, RoundsTable, TotalsTable
from ranktop.results.tables.submissions import repeated_rounds
from ranktop.results.tables.table import Table

MAX_ROWS = 20_000_000


def read(paths: Sequence[str], choices: Choices, plan: Plan, progress: Progress) -> Results:
    """Raises FileError if a row is unreadable, or if the files leave in doubt who wins on a new board."""
    files: list[Table] = []

    def take(sheet: Sheet, count: Progress) -> int:
        table = new_table(sheet, plan)
        fill(table, sheet.blocks(table.score_column), plan, count)
        files.append(table)
        return len(table.players)

    notes = for_each_file(paths, choices, plan, take, progress)
    results = checked(files, choices, plan)
    results.filtered = sum(table.sheet.filtered for table in files)
    results.notes += notes
    return results


def for_each_file(
    paths: Sequence[str], choices: Choices, plan: Plan, take: Callable[[Sheet, Progress], int], progress: Progress
) -> list[str]:
    """Calls `take` for each file that is not empty, and returns notes. `take` returns the file's number of rows."""
    before, notes, met = 0, [], set[Condition]()
    # Among several files, each may be a round, or have rounds of the same names.
    wants_rounds = choices.prefers_rounds or choices.as_table or "countback" in plan.rules.values
    prefers_rounds = len(paths) == 1 and bool(plan.rules.rounds or (wants_rounds and plan.is_new))
    is_rated = bool(choices.scoring or plan.rules.scoring)
    choices = replace(choices, values=plan.rules.values, prefers_rounds=prefers_rounds, is_rated=is_rated)

    def count(rows: int) -> None:
        progress(before + rows)
        if before + rows > MAX_ROWS:
            raise FileError(f"there are more rows than the limit of {MAX_ROWS:,}; split them")

    for path in paths:
        name = opening.name_of(path)
        with in_file(name), sheet_choice.opened(path, name, choices) as sheet:
            if sheet:
                before += take(sheet, count)
                met |= sheet.filter.met
            else:
                notes.append(f"{name}: it is empty")
    unmet = (each for each in choices.where if each.comparison == "=" and each not in met)
    return notes + [f"No row matches --where {each}." for each in unmet]


def new_table(sheet: Sheet, plan: Plan) -> Table:
    if sheet.choices.match:
        return MatchTable(sheet)
    if sheet.choices.is_contest:
        return TimedTable(sheet) if sheet.choices.kind == "icpc" else SolvesTable(sheet)
    if sheet.choices.judges:
        return JudgesTable(sheet, values.value_columns(sheet, plan).values())
    if several_columns.has_rounds(sheet):
        return RoundsTable(sheet, values.value_columns(sheet, plan).values())
    if earlier := several_columns.earlier_rounds(sheet, plan):
        return TotalsTable(sheet, earlier)
    return ExportTable(sheet, takes_names=plan.has_own_profiles) if exports.fits(sheet) else Table(sheet)


def fill(table: Table, blocks: Iterable[Block], plan: Plan, progress: Progress) -> None:
    """Reads the rows into the table, keeping only the columns that the checks and the ordering may need."""
    choices = table.choices
    kinds = [] if choices.match else [headings.PLACE, headings.STATUS, headings.TIEBREAK]
    kinds += [] if choices.player else [headings.START_NUMBER, headings.ANY_NUMBER]
    may_get_rounds = choices.round or choices.points or isinstance(table, RoundsTable) or plan.rules.rounds
    may_use_dates = ordering.can_matter(plan.rules) or may_get_rounds or plan.rules.every or choices.scoring
    kinds += [headings.WHEN] if (may_use_dates or choices.match) and choices.time is None else []
    value_columns = {} if isinstance(table, ExportTable) else values.value_columns(table.sheet, plan)
    table.keep([*table.others(*kinds), *value_columns.values()])
    found = table.reading
    table.keep([found.places.column if found.places else None, found.date, found.task, *found.statuses, *found.parts])
    table.keep([*found.numbers, *found.texts])
    table.fill(blocks, progress)
    if isinstance(table, ExportTable):
        table.read_extras(plan.rules)
    else:
        values.read_values(table, value_columns, plan)


def checked(files: Sequence[Table], choices: Choices, plan: Plan) -> Results:
    """Checks tables that have been filled, settles the rules, and combines the rows in the order to apply them."""
    if with_matches := [table for table in files if table.choices.match]:
        if others := [table.name for table in files if not table.choices.match]:
            raise FileError(f"{with_matches[0].name} has matches and {others[0]} has scores; import them one by one")
        choices = replace(choices, match=with_matches[0].choices.match, round=with_matches[0].choices.round)
    before = dict(choices.earlier.orders).get(plan.board)
    is_settled = bool(before) or "order" in plan.given
    stored, stated = plan.rules, _as_its_places_show(files, plan, before)
    sums = Sums.needed_by(files, choices, stated)
    plan, notes = _with_implied_rules(files, choices, sums.plan if sums else stated), list[str]()
    has_scores, guests = not (choices.match or choices.is_contest), set[str]()
    if has_scores and choices.points and not (choices.name or "mode" in plan.given):
        notes += series.tell_namesakes_apart(files)
    for table in files:
        with in_file(table.name):
            table.resolve_scores(plan.rules)
            table.is_one_of_several = len(files) > 1 or bool(choices.points)
            if has_scores and not (choices.all_rows or _is_export_with_rounds(table)):
                finishers.leave_out_unfinished(table, plan.rules)
            if table.reading.places and not isinstance(table, ExportTable):
                check = PlacesCheck(table, plan, is_settled=is_settled)
                _raise_or_note(check.doubts, plan, table.notes)
                guests |= check.guests
                plan = plan if choices.scoring else plan.implying(check.rules)
            if OWN_PLACE in plan.rules.values and OWN_PLACE not in table.values:
                table.values[OWN_PLACE] = own_places.as_values(table)
            values.check_values(table, plan)
    if guests and can_be_finished(stated):
        sums, plan = sums or Sums(files, choices, stated), replace(plan, is_finished=True)
        sums.guests = guests

    if choices.match:
        _raise_or_note(doubts.about_chess_results(files, plan), plan, notes)
    if has_scores:
        # Namesakes come first, since two people's rows under one name would make everyone else's total look incomplete.
        _raise_or_note(doubts.about_each_file(list(filterfalse(_is_export_with_rounds, files)), plan), plan, notes)
        _raise_or_note(doubts.about_mixed_files(files) + doubts.about_tiebreaks(files, plan), plan, notes)
        if not (choices.all_rows or choices.is_partial or choices.average):
            notes += finishers.leave_out_incomplete(files, plan.rules)
        if not choices.average:
            _raise_or_note(doubts.about_the_mode(files, plan), plan, notes)

    for table in files:
        is_converted = isinstance(table, TotalsTable) or (isinstance(table, RoundsTable) and not plan.rules.rounds)
        if is_converted and (twice := [player for player, count in Counter(table.players).items() if count > 1]):
            raise FileError(f"{table.name}: {twice[0]!r} has more than one row; give each player one")

    results = combine(files, plan, sums.labels if sums else None)
    has_repeats: bool | None = None
    if choices.scoring or plan.rules.scoring:
        has_repeats = True
    elif plan.rules.rounds and plan.rules.mode == "set":
        has_repeats = _check_repeated_rounds(files, results, notes, are_matches=bool(choices.match))
    if choices.kind != "icpc" and (order := ordering.find(files, choices, plan, has_repeats=has_repeats)):
        results.timestamps, results.are_backdated = order.timestamps, order.backdates
        results.keep(order.rows)
    if results.players:
        results.columns_used = results.columns_used._replace(orders=frozenset([(plan.board, plan.rules.order)]))
    results.add_fixtures(chain.from_iterable(table.fixtures for table in files if isinstance(table, MatchTable)))
    results.competition = sums.competition(results) if sums else None
    results.notes += [*_reports(files), *notes]
    results.notes += look_alikes(results.everyone, "players", allows_slips=bool(choices.match))
    if not (sums or plan.has_caption) and (plan.has_assumptions or stated.rules != stored):
        results.notes.append(f"{caption_of(results)}.")
    elif not sums:
        results.notes += plan.notes(has_times=any(table.has_times for table in files))
    return results


def _check_repeated_rounds(files: Sequence[Table], results: Results, notes: list[str], *, are_matches: bool) -> bool:
    """Returns whether a player has several rows in one round, of which `set` keeps only the last."""
    plan = results.plan
    if not ((plan.rules.matches or results.has_repeats) and (repeats := repeated_rounds(results.submissions))):
        return False
    if are_matches:
        _raise_or_note(doubts.about_repeated_matches(files, results.submissions, repeats[0], plan), plan, notes)
    notes.append(
        "A later row replaces an earlier one of the same player and round: "
        f"{first_few([f'{player} in {round}' for player, round in repeats[:9]])}. "
        "On a new board, --mode add adds them up and --mode best takes the best."
    )
    return True


def _reports(files: Sequence[Table]) -> list[str]:
    """Each note once, after the names of the files that it is about."""
    names: defaultdict[str, list[str]] = defaultdict(list)
    for table in files:
        for note in table.report():
            names[note].append(table.name)
    return [f"{', '.join(dict.fromkeys(each))}: {note}" for note, each in names.items()]


def with_order(plan: Plan, order: str) -> Plan:
    return replace(plan, given={**plan.given, "order": order}, rules=changed_rules(plan.rules, {"order": order}, 0))


def _as_its_places_show(files: Sequence[Table], plan: Plan, before: str | None) -> Plan:
    """The plan with the order, and the number of counted rounds, that the files' own places prove.

    `before` is the order of a followed file's last save. A mere count of the rows, or stale places, cannot change it.
    """
    for table in files:
        if not (places := table.reading.places) or before in (None, places.order) or not places.order:
            continue
        if not places.is_sure or table.sheet.hash_of_places in table.choices.earlier.places:
            table.reading = replace(
                table.reading, places=replace(places, order=None, is_proven=False) if places.is_sure else None
            )
        elif places.is_proven and "order" not in plan.given:
            winner = "lowest" if places.order == "asc" else "highest"
            raise FileError(f"{table.name}: its places now make the {winner} score win; if that is meant, start again")
    proven = [table.reading.places for table in files if table.reading.places and table.proven_order]
    if not plan.is_new:
        return plan
    if counted := next((each.counted for each in proven if each.counted), None):
        plan = plan.for_rounds(counted)
    order = next((each.order for each in proven), "asc" if before == "asc" else None)
    is_news = order == "asc" or any(table.has_times for table in files)
    return with_order(plan, order) if order and is_news and "order" not in plan.given else plan


def _with_implied_rules(files: Sequence[Table], choices: Choices, plan: Plan) -> Plan:
    for table in files:
        if isinstance(table, ExportTable) and (plan.can_grow if table.has_export_columns else plan.is_new):
            shown = exports.implied_rules(table, plan.rules)
            plan = plan.for_rounds(shown.pop("rounds")) if "rounds" in shown else plan
            plan = plan.implying(shown)
    # A followed file's rounds count as their sum on a board that can no longer get any.
    takes_sums = choices.is_followed and not plan.can_grow and plan.rules.order == "desc" and len(files) == 1
    has_rounds = any(isinstance(table, RoundsTable) for table in files)
    if choices.round or choices.points or choices.is_contest or plan.rules.rounds or (has_rounds and not takes_sums):
        plan = plan.for_rounds()
    if choices.match:
        return plan.for_matches(is_chess=any(isinstance(table, MatchTable) and table.is_chess for table in files))
    if choices.is_contest:
        return plan
    if choices.judges and plan.is_new:
        return plan.implying({"display": "rounded"} | ({} if plan.rules.rounds else {"mode": "best"}))
    if (choices.points or choices.scoring) and all(table.score_is(headings.PLACE) for table in files):
        return plan.implying({"order": "asc"})
    if any(table.are_times(plan.rules) for table in files):
        return plan.for_times(as_clock=any(table.has_times for table in files))
    return plan


def _is_export_with_rounds(table: Table) -> bool:
    """Such a file needs no checks: its scores agree with its rounds, and every row once stood on a board."""
    return isinstance(table, ExportTable) and bool(table.rounds)


def _raise_or_note(found: list[str], plan: Plan, notes: list[str]) -> None:
    if found and plan.is_new:
        raise DoubtError(found[0])
    notes += found
