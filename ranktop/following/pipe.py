"""Applies each row of a pipe as it arrives. A row that cannot be read is reported and passed over."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace as changed
from itertools import chain, islice
from typing import Any

from click import ClickException

from leaderboard import Server
from ranktop.following import arrivals
from ranktop.following.arrivals import Record
from ranktop.results import DoubtError, FileError, in_file, reading
from ranktop.results.choices import AS_LISTED, Choices
from ranktop.results.combined import Results
from ranktop.results.competitions.competition import Competition
from ranktop.results.formats import delimited, json_rows, opening
from ranktop.results.formats.source import SAMPLE, Row, Rows
from ranktop.results.layout.sheets import Sheet
from ranktop.results.rules import Plan
from ranktop.results.writing import loading
from ranktop.results.writing.publishing import Publisher

_MOST_WITH_OWN_EVENTS = 20
_LINES_FOR_A_HEADER = 4
"""A title, a header and a first row may arrive one by one. If this many lines show no columns, more will not help."""
_UNDECODABLE = re.compile("[\udc80-\udcff]")
_FOLLOW_THE_FILE = "name the file in place of the pipe, which never counts a row twice"


class PipeImport:
    def __init__(
        self,
        server: Server,
        board: str,
        choices: Choices,
        given: Mapping[str, Any],
        note: Callable[[str], None],
        *,
        append: bool,
        replace: bool,
    ) -> None:
        """`given` are the rules on the command line."""
        self._server, self._board, self._given, self._note = server, server.board(board), dict(given), note
        self._choices = changed(choices, is_partial=True, time=choices.time or AS_LISTED, spellings={})
        self._append, self._replace = append, replace
        self._fields: json_rows.Fields | None = None
        self._with_old_scores: set[str | None] = set()
        """The seasons that held scores at the start, until a row has come for them. None is the board as it is now."""
        self._publisher = Publisher(server, board)
        self._competition: Competition | None = None
        """All the rows so far, if the table is worked out whole."""
        self.applied = self.skipped = self.unreadable = 0

    def run(self, path: str) -> None:
        name, snapshot, plan = opening.name_of(path), self._board.info(), self._plan()
        if self._replace and snapshot.frozen:
            raise ClickException(
                f"{plan.board!r} is frozen, and --replace would show the new scores; {_FOLLOW_THE_FILE}"
            )
        for each in self._board.season_snapshots() or [snapshot]:
            if each.size or each.players_waiting:
                self._with_old_scores.add(each.season.label if each.season else None)
                if each.season == snapshot.season:
                    self._with_old_scores.add(None)
        if self._choices.time == AS_LISTED and not (self._choices.as_table or plan.is_finished):
            self._check_old_scores({None}, plan)
        batches, lines = arrivals.lines_of(path, self._choices.encoding), list[str]()
        with in_file(name):
            for more in chain(batches, [[]]):
                lines += more
                if found := self._sheet(name, lines, plan, is_last=not more):
                    break
            else:
                raise FileError("it has no rows")
        sheet, first = found
        for records in arrivals.records_of(chain([lines[first - 1 :]], batches), first, sheet.delimiter):
            self._apply(sheet, records)

    def _plan(self) -> Plan:
        snapshot = self._board.info()
        if self._choices.as_table:
            return Plan.new(self._board.name, self._given, snapshot.now)
        return Plan.of(self._board.name, snapshot, self._given, replacing=self._replace and not self.applied)

    def _check_old_scores(self, seasons: set[str | None], plan: Plan) -> None:
        if plan.rules.mode == "add" and seasons & self._with_old_scores and not (self._append or self._replace):
            raise ClickException(
                f"{plan.board!r} adds scores up and already holds some; pass --replace to start it afresh, "
                f"pass --append if none of the pipe's rows has counted before, or {_FOLLOW_THE_FILE}"
            )

    def _sheet(self, name: str, lines: list[str], plan: Plan, *, is_last: bool) -> tuple[Sheet, int] | None:
        """The sheet and the number of its first row's line, once the lines show the columns."""
        choices = changed(
            self._choices, values=plan.rules.values, is_rated=bool(self._choices.scoring or plan.rules.scoring)
        )
        filled = [line for line in lines if line.strip()]
        if filled and choices.delimiter is None and json_rows.START.match(filled[0]):
            self._fields = _fields_of(filled[:SAMPLE])
            source = self._fields.source(self._fields.sample)
        else:
            source = delimited.table(iter(["".join(lines[:SAMPLE])]), choices.delimiter)
        try:
            sample = _until_an_error(source.rows)
            sheet = Sheet(name, source, sample, choices) if sample else None
            if not (sheet and (first := next(sheet.unread, None))):
                return None
            reading.new_table(sheet, plan)
        except FileError:
            if is_last or len(filled) >= _LINES_FOR_A_HEADER:
                raise
            self._note(f"{name}: waiting for more lines, since those so far do not show the players and the scores")
            return None
        return sheet, 1 if self._fields else first[0]

    def _apply(self, sheet: Sheet, records: list[Record]) -> None:
        """Applies the records together. On an error it bisects them, to skip only the faulty ones."""
        plan = self._plan()
        try:
            sheet.unread = Rows([self._rows(sheet, records)])
            table = reading.new_table(sheet, plan)
            reading.fill(table, sheet.blocks(table.score_column), plan, lambda _: None)
            results = reading.checked([table], self._choices, plan)
        except FileError as error:
            if isinstance(error, DoubtError) and not self.applied:
                raise
            if middle := len(records) // 2:
                self._apply(sheet, records[:middle])
                self._apply(sheet, records[middle:])
            else:
                self.unreadable += 1
                self._note(f"Passed over: {error.message.removeprefix(sheet.name + ': ')}")
            return
        sheet.notation.learn_from(table.scores)
        self.skipped += results.skipped
        if results.players and results.competition:
            self._publish(results, results.competition)
        elif results.players:
            self._write(loading.with_profile_rules(self._board, results))

    def _publish(self, results: Results, latest: Competition) -> None:
        whole = self._competition.followed_by(latest) if self._competition else latest
        tables = self._publisher.tables_of([whole])
        if not self._competition:
            for note in results.notes + self._publisher.check(tables, self._given, replace=self._replace):
                self._note(note)
        self._publisher.publish(tables)
        self._competition, self.applied = whole, self.applied + len(results.players)

    def _rows(self, sheet: Sheet, records: list[Record]) -> Iterator[Row]:
        lines, first = [line for record in records for line in record.lines], records[0].first
        if _UNDECODABLE.search("".join(lines)):
            raise FileError(f"line {first} is not Unicode text; name its encoding, such as --encoding cp1252")
        if self._fields:
            for number, line in enumerate(lines, first):
                yield from self._fields.rows(json_rows.records_of(line, number), number)
            return
        for record in records if any('"' in line for line in lines) else [Record(first, lines)]:
            yield from delimited.rows(record.lines, sheet.delimiter or ",", record.first)

    def _write(self, results: Results) -> None:
        loading.check_limits(results)
        seasons = loading.season_of_each_row(results)
        self._check_old_scores(set(seasons), results.plan)
        for note in () if self.applied else results.notes:
            self._note(note)
        replaced = self._with_old_scores.intersection(seasons) if self._replace else set()
        first_rows, later_rows = changed(results), changed(results)
        first_rows.keep([row for row, season in enumerate(seasons) if season in replaced])
        later_rows.keep([row for row, season in enumerate(seasons) if season not in replaced])
        if first_rows.players:
            loading.Load(self._server, first_rows, append=False, replace=True, speed=None).run(lambda _: None)
        if later_rows.players:
            board, singly = results.plan.handle(self._server), len(results.players) <= _MOST_WITH_OWN_EVENTS
            board.submit_many(later_rows.batch(), round_order=results.round_order, singly=singly)
            loading.store_names(board, results.names)
        self._with_old_scores.difference_update(seasons)
        self.applied += len(results.players)
        # The board stores the end now. An end such as 2h would otherwise mean a later time at each row.
        self._given.pop("ends", None)


def _fields_of(lines: list[str]) -> json_rows.Fields:
    records = []
    for line in lines:
        try:
            records += json_rows.records_of(line, 1)
        except FileError:
            continue
    if not records:
        raise FileError("a pipe that is followed needs a whole JSON record on each line, as `jq -c` writes them")
    return json_rows.Fields(records[:SAMPLE], has_more=True)


def _until_an_error(rows: Iterator[Row]) -> list[Row]:
    """The first rows, up to any faulty one. That row is reported later, when it is applied."""
    found: list[Row] = []
    try:
        for row in islice(rows, SAMPLE):
            found.append(row)
    except FileError:
        if not found:
            raise
    return found
