"""Applies each row of a pipe as it arrives. A row that cannot be read is reported and passed over."""

import codecs
import io
import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from click import ClickException

from leaderboard import Server
from ranktop.results import FileError, in_file, loading, reading
from ranktop.results.choices import AS_LISTED, Choices
from ranktop.results.formats import delimited, json_rows
from ranktop.results.formats.opening import WORKBOOK_STARTS, naming_the_encoding
from ranktop.results.formats.source import MAX_LINE, SAMPLE, Row
from ranktop.results.reading import Results
from ranktop.results.rules import Plan
from ranktop.results.sheets import Sheet

_MOST_WITH_OWN_EVENTS = 20
_LINES_FOR_A_HEADER = 4
"""A title, a header and a first row may arrive one by one. If so many lines show no columns, more will not help."""
_UNDECODABLE = re.compile("[\udc80-\udcff]")


def arrivals(path: str, encoding: str | None) -> Iterator[list[str]]:
    """The whole lines that have come, each time that there are any."""
    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as pipe:
        if (start := pipe.peek(4)[:4]) in WORKBOOK_STARTS:
            raise FileError("a workbook cannot be followed through a pipe; name its file")
        encoding, rest = encoding or json.detect_encoding(start), ""
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        with naming_the_encoding(encoding):
            while data := pipe.read1(1 << 18):
                lines = io.StringIO(rest + decoder.decode(data), newline="").readlines()
                # A line that ends in \r may yet get its \n, and would then count as two.
                rest = lines.pop() if lines and not lines[-1].endswith("\n") else ""
                if len(rest) > MAX_LINE:
                    raise FileError(f"a line is longer than the limit of {MAX_LINE:,} characters")
                if lines:
                    yield lines
            if rest := rest + decoder.decode(b"", final=True):
                yield [rest]


class PipeImport:
    def __init__(
        self, server: Server, board: str, choices: Choices, given: Mapping[str, Any], note: Callable[[str], None]
    ) -> None:
        """`given` are the rules on the command line."""
        self._server, self._board, self._given, self._note = server, server.board(board), dict(given), note
        self._choices = replace(choices, is_partial=True, time=choices.time or AS_LISTED)
        self._fields: json_rows.Fields | None = None
        self._must_empty = False
        self._has_written = False
        self.applied = self.skipped = self.unreadable = 0

    def run(self, path: str, *, append: bool, replace: bool) -> None:
        name, snapshot = "standard input" if path == "-" else path, self._board.snapshot(count=0)
        plan, self._must_empty = Plan.of(self._board.name, snapshot, self._given, replacing=replace), replace
        if plan.rules.mode == "add" and (snapshot.size or snapshot.players_waiting) and not (append or replace):
            raise ClickException(
                f"{self._board.name!r} adds scores up and already holds some; pass --replace to start it afresh, or "
                "--append if the pipe brings only new rows, as `tail -n 0 -f` does"
            )
        with in_file(name):
            batches, lines = arrivals(path, self._choices.encoding), list[str]()
            for more in chain(batches, [[]]):
                lines += more
                if found := self._sheet(name, lines, plan, is_last=not more):
                    break
            else:
                raise FileError("it has no rows")
            self._sheet_found, first = found
            for more in chain([lines[first - 1 :]], batches):
                self._apply(more, first)
                first += len(more)

    def _sheet(self, name: str, lines: list[str], plan: Plan, *, is_last: bool) -> tuple[Sheet, int] | None:
        """The sheet and the number of its first row's line, once the lines show the columns."""
        choices, filled = replace(self._choices, values=plan.rules.values), [line for line in lines if line.strip()]
        if filled and choices.delimiter is None and json_rows.START.match(filled[0]):
            self._fields = _fields_of(filled[:SAMPLE])
            source = self._fields.source(self._fields.sample)
        else:
            source = delimited.table(iter(lines[:SAMPLE]), choices.delimiter)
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

    def _apply(self, lines: list[str], first: int) -> None:
        """Lines that have a fault are halved until it is alone."""
        plan = Plan.of(self._board.name, self._board.snapshot(count=0), self._given, replacing=self._must_empty)
        sheet, table = self._sheet_found, None
        try:
            sheet.unread = self._rows(lines, first)
            unchecked = reading.new_table(sheet, plan)
            reading.fill(unchecked, sheet.rows(unchecked.score_column), plan, lambda _: None)
            table = unchecked
            results = reading.checked([table], self._choices, plan)
        except FileError as error:
            if table and plan.is_new and not self._has_written:
                raise  # It is in doubt which rules the board should get.
            if middle := len(lines) // 2:
                self._apply(lines[:middle], first)
                self._apply(lines[middle:], first + middle)
            else:
                self.unreadable += 1
                self._note(f"Passed over: {error.message.removeprefix(sheet.name + ': ')}")
            return
        sheet.notation.learn_from(table.scores)
        self.skipped += results.skipped
        if results.players:
            self._write(results)

    def _rows(self, lines: list[str], first: int) -> Iterator[Row]:
        if _UNDECODABLE.search("".join(lines)):
            raise FileError(f"line {first} is not Unicode text; name its encoding, such as --encoding cp1252")
        if self._fields is None:
            yield from delimited.rows(lines, self._sheet_found.delimiter or ",", first)
            return
        for number, line in enumerate(lines, first):
            yield from self._fields.rows(json_rows.records_of(line, number), number)

    def _write(self, results: Results) -> None:
        results = loading.with_room_for_names(self._board, results)
        for note in () if self._has_written else results.notes:
            self._note(note)
        if self._must_empty:
            loading.Load(self._server, results, append=False, replace=True, speed=None).run(lambda _: None)
        else:
            board, singly = results.plan.handle(self._server), len(results.players) <= _MOST_WITH_OWN_EVENTS
            board.submit_many(results.batch(), round_order=results.round_order, singly=singly)
            loading.store_names(board, results.names)
        self.applied += len(results.players)
        self._must_empty, self._has_written = False, True
        # The board has it now, and an end such as 2h would be another time at each row.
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
    return json_rows.Fields(records[:SAMPLE], may_go_on=True)


def _until_an_error(rows: Iterator[Row]) -> list[Row]:
    """A faulty row is reported later, when it is its turn."""
    found: list[Row] = []
    try:
        for row in islice(rows, SAMPLE):
            found.append(row)
    except FileError:
        if not found:
            raise
    return found
