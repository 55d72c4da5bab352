"""Reads files for one board, or with --split for a board for each group of rows."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from click import ClickException

from ranktop.results import FileError, Progress, headings, in_file, reading, summaries
from ranktop.results.choices import Choices
from ranktop.results.combined import Results
from ranktop.results.competitions.competition import Competition, owners, tables_of
from ranktop.results.formats.source import Row, in_blocks
from ranktop.results.layout.sheets import Sheet
from ranktop.results.rules import Plan
from ranktop.results.similar_names import look_alikes
from ranktop.results.standings import Ranked, Standings
from ranktop.results.tables.table import Table

MAX_GROUPS = 1000


class Input(NamedTuple):
    boards: list[Results]
    notes: list[str]
    filtered: int
    """How many rows --where left out."""

    @property
    def competitions(self) -> list[Competition]:
        """One for each of the `boards`, or none."""
        return [results.competition for results in self.boards if results.competition]

    def standings(self, event: str) -> dict[str, Ranked]:
        """The standings of each board that has rows, worked out with no server. `event` names the main board."""
        tables = tables_of(event, self.competitions)
        found = {name: Ranked(rules, entries, rules.round_names) for name, (rules, entries) in tables.items()}
        scored = (each for each in self.boards if each.players and not each.competition)
        return found | {each.plan.board: Standings(each).current() for each in scored}


def read_afresh(
    board: str, paths: Sequence[str], choices: Choices, given: Mapping[str, Any], progress: Progress
) -> Input:
    """Reads the files as `show` does when it starts, so that a print, a preview and the screen agree."""
    choices = replace(choices, prefers_rounds=True, is_followed=True)
    return read(board, paths, choices, given, partial(Plan.new, given=given, now=time.time()), progress)


def read(
    board: str,
    paths: Sequence[str],
    choices: Choices,
    given: Mapping[str, Any],
    plan_for: Callable[[str], Plan],
    progress: Progress,
) -> Input:
    """`given` are the rules on the command line, and `plan_for` takes a board's name."""

    def read_table(board: str, choices: Choices, given: Mapping[str, Any]) -> Input:
        plans = partial(Plan.new, given=given, now=time.time()) if choices.as_table else plan_for
        if choices.split:
            groups = _Groups(paths, choices, Plan.new(board, given, 0), progress)
            boards = groups.results(lambda group: plans(f"{board}:{group}"))
            return Input(boards, [*chain(*(each.notes for each in boards)), *groups.notes], groups.filtered)
        results = reading.read(paths, choices, plans(board), progress)
        return Input([results], results.notes, results.filtered)

    found = read_table(board, choices, given)
    if 0 < len(found.competitions) < len(found.boards):
        # The groups are one event, so if any needs a finished table they all get one.
        found = read_table(board, replace(choices, as_table=True), given)
    boards, notes = found.boards, found.notes
    for name, own_choices, own_rules in choices.further if found.competitions else ():
        own_choices = replace(own_choices, is_followed=choices.is_followed, earlier=choices.earlier)
        with in_file(f"table {name!r}"):
            further = read_table(f"{board}:{name}", own_choices, own_rules)
        for results in further.boards:
            results.competition = results.competition and results.competition.as_further()
        boards, notes = boards + further.boards, notes + further.notes
    found = Input(boards, list(dict.fromkeys(notes)), found.filtered)
    return found._replace(notes=found.notes + _check_named(found.competitions, choices))


def _check_named(competitions: Sequence[Competition], choices: Choices) -> list[str]:
    """Refuses a name under `[adjust]` or `unranked` that has no results. Returns notes.

    A guest may not have come yet, so a guest's name is refused only if it looks like a typo.
    """
    if not (choices.adjust or choices.unranked):
        return []
    known, notes = set[str](), []
    for competition in competitions:
        known.update(competition.format.names.values())
        for row in competition.rows:
            known.update(owners(row, None), owners(row, competition.team))
    for named in (*choices.adjust, *choices.unranked):
        if known and named.name not in known:
            by_case = {name.casefold(): name for name in known if name}
            message = f"{named.where}: the results have no {named.name!r}"
            if near := get_close_matches(named.name.casefold(), by_case, 1, 0.82):
                raise ClickException(f"{message}; did you mean {by_case[near[0]]!r}?")
            if named in choices.adjust:
                raise ClickException(message)
            notes.append(message)
    return notes


class _Groups:
    """Each group is read as if --where had left out the others, and so gets the rules that its own rows imply."""

    def __init__(self, paths: Sequence[str], choices: Choices, plan: Plan, progress: Progress) -> None:
        """`plan` is for any new board, and serves until the groups are known."""
        self._choices, self._plan = choices, plan
        self._rows: defaultdict[str, list[tuple[Sheet, list[Row]]]] = defaultdict(list)
        self.filtered = 0
        self.notes: list[str] = []
        self.notes += reading.for_each_file(paths, choices, plan, self._take, progress)

    def _take(self, sheet: Sheet, progress: Progress) -> int:
        column, table = sheet.header.find("split", self._choices.split), reading.new_table(sheet, self._plan)
        groups: defaultdict[str, list[Row]] = defaultdict(list)
        count = 0
        for count, (line, cells) in enumerate(chain.from_iterable(sheet.blocks(table.score_column)), 1):
            groups[table.text_of(cells[column])].append((line, cells))
            sheet.notation.observe(cells[table.score_column])
            if count % 20_000 == 0:
                progress(count)
        self._check_ungrouped(table, groups.pop("", []), column)
        for group, rows in groups.items():
            self._rows[group].append((sheet, rows))
        if len(self._rows) > MAX_GROUPS:
            raise FileError(f"--split would make {len(self._rows):,} boards, and the limit is {MAX_GROUPS:,}")
        self.filtered += sheet.filtered
        return count

    def _check_ungrouped(self, table: Table, rows: list[Row], column: int) -> None:
        """Refuses a row with no group, unless it is a total or has no result."""
        reading.fill(table, in_blocks(rows), self._plan, lambda _: None)
        for row, player in enumerate(table.players):
            if not summaries.NAME.fullmatch(player):
                raise FileError(f"{table.where(row)} has a result but nothing in {table.header.title(column)}")
        if rows:
            self.notes.append(
                f"{table.name}: skipped {len(rows):,} (no group): {table.name_lines([n for n, _ in rows])}"
            )

    def results(self, plan_for: Callable[[str], Plan]) -> list[Results]:
        """The results of each group that has a score, in the order of the groups' names."""
        found, orders = [], {headings.key(group): order for group, _, order in self._choices.group_order}
        for group in sorted(self._rows):
            plan, files = plan_for(group), []
            if order := orders.pop(headings.key(group), None):
                plan = reading.with_order(plan, order) if plan.is_new else plan
            for whole, rows in self._rows[group]:
                with in_file(whole.name):
                    sheet = whole.of_group(group, rows)
                    files.append(reading.new_table(sheet, plan))
                    reading.fill(files[-1], in_blocks(rows), plan, lambda _: None)
            with in_file(f"group {group!r}"):
                results = reading.checked(files, self._choices, plan)
            if results.players:
                found.append(results)
            else:
                self.notes.append(f"{group!r} has no rows with a score, so {plan.board!r} is left as it is.")
        self.notes += [f"There is no group {name!r} for --group-order." for name in orders]
        self.notes += look_alikes(list(self._rows), "groups")
        return found
