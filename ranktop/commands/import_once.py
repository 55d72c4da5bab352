"""`ranktop import` without --follow. It checks all of the input against the boards, and only then writes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from typing import Any

import click

from leaderboard import ConflictError, LeaderboardError, Server, Snapshot
from leaderboard.scoring import Table
from ranktop import near_matches, options, output
from ranktop.commands import rule_options
from ranktop.results import first_few, groups
from ranktop.results.choices import Choices
from ranktop.results.combined import Results
from ranktop.results.dates import ordering
from ranktop.results.rules import Plan
from ranktop.results.writing import existing_scores
from ranktop.results.writing.loading import Load, with_profile_rules
from ranktop.results.writing.publishing import Publisher


class Import:
    def __init__(
        self,
        server: Server,
        url: str | None,
        choices: Choices,
        given: Mapping[str, Any],
        *,
        append: bool,
        replace: bool,
        correction: bool,
    ) -> None:
        """`given` are the rules on the command line."""
        self._server, self._url, self._choices, self._given = server, url, choices, given
        self._append, self._replace, self._correction = append, replace, correction
        self._before: dict[str, Snapshot] = {}
        self._loads: list[Load] = []
        self._finished: tuple[Publisher, Mapping[str, Table]] | None = None

    def check(self, board: str, files: Sequence[str]) -> None:
        """Reads the files, and tells the user what it has found."""
        with output.ProgressLine() as line:
            found, notes, filtered = read = groups.read(
                board, files, self._choices, self._given, self._plan, lambda rows: line.show(f"read {rows:,} rows")
            )
        for note in notes:
            output.note(note)
        if not any(results.players for results in found):
            why = f" (--where left out {filtered:,})" * bool(filtered)
            raise click.ClickException(f"the input has no rows with a score{why}; {board!r} is unchanged")
        self._server.board(found[0].plan.board).check_eviction()
        if read.competitions:
            if self._append:
                raise click.ClickException("this table is worked out whole, so import all of its files with --replace")
            tables = (publisher := Publisher(self._server, board)).tables_of(read.competitions)
            for note in publisher.check(tables, self._given, replace=self._replace):
                output.note(note)
            self._finished = publisher, tables
            return
        _note_unused(found[0], self._choices)
        self._loads = list(map(self._load, found))
        if self._choices.split and self._replace:
            written = {results.plan.board for results in found}
            if others := [
                name for name in self._server.names() if name.startswith(f"{board}:") and name not in written
            ]:
                output.note(f"The input has no rows for these boards, which stay as they are: {first_few(others)}")

    def _plan(self, board: str) -> Plan:
        self._before[board] = self._server.board(board).info()
        return Plan.of(board, self._before[board], self._given, replacing=self._replace)

    def _load(self, results: Results) -> Load:
        name, choices = results.plan.board, self._choices
        board, before = self._server.board(name), self._before[name]
        results = with_profile_rules(board, results)
        # The notes are about all the rows. `Load` may drop some, so keep a copy.
        whole = changed(results)
        load = Load(self._server, results, append=self._append, replace=self._replace, speed=choices.replay)
        about = f"{name}: " * bool(choices.split)
        if load.done:
            output.note(
                f"{about}An earlier import of these rows stopped after {load.done:,}; only the rest is left to do."
            )
        elif not before.exists and not choices.split:
            output.note(near_matches.new_board(self._url, name))
        elif before.size and not (self._replace or load.has_past_seasons):
            for note in existing_scores.compare(board, before.size, whole, all_rows=choices.all_rows):
                output.note(about + note)
        for note in existing_scores.discarded(board, before, whole) if self._replace else ():
            output.note(about + note)
        if self._replace and (others := load.seasons_left_alone()):
            output.note(f"{about}The input has no rows for these seasons, which stay as they are: {first_few(others)}")
        return load

    def run(self, form: str, *, dry_run: bool) -> None:
        if self._finished:
            publisher, tables = self._finished
            if not dry_run:
                publisher.publish(tables)
            output.rows(["board", "players"], ([name, len(table.entries)] for name, table in tables.items()), form)
            return
        summaries = [{**self._summary(load), **(_expected if dry_run else self._write)(load)} for load in self._loads]
        if not self._choices.split:
            output.record(summaries[0], form)
            return
        columns = list(dict.fromkeys(name for summary in summaries for name in summary))
        output.rows(columns, ([summary.get(name, 0) for name in columns] for summary in summaries), form)

    def _summary(self, load: Load) -> dict[str, object]:
        results = load.results
        summary: dict[str, object] = {
            "board": load.board.name,
            "rows": len(results.players),
            "skipped": results.skipped,
        }
        return summary if self._choices.split else summary | {"filtered": results.filtered}

    def _write(self, load: Load) -> Mapping[str, object]:
        name = load.board.name
        try:
            with output.ProgressLine() as line:
                batch = load.run(
                    lambda done: line.show(f"wrote {done:,} of {load.total:,} rows"), correction=self._correction
                )
        except (KeyboardInterrupt, LeaderboardError) as error:
            if load.is_atomic:
                whole = f"Each season of {name!r}" if len(load.seasons) > 1 else repr(name)
                output.note(f"The import was cut short. {whole} has all of its rows or none of them.")
            elif not isinstance(error, ConflictError):  # The board would refuse the same command again.
                output.note("The import was cut short. The same command finishes it, and counts nothing twice.")
            if load is not self._loads[0]:
                output.note(f"The boards before {name!r} are done; leave their rows out, or pass --replace.")
            raise
        if load.has_past_seasons:
            summary = {"players": len(set(load.results.everyone)), "seasons": len(load.seasons)}
        else:
            summary = {"players": load.board.size()}
        if load.snapshot.frozen:
            options.note_freeze(load.board.info())
        return summary | ({"banned": batch.skipped} if batch.skipped else {})


def _expected(load: Load) -> dict[str, object]:
    return {"players": len(set(load.results.everyone)), "dry_run": True}


def _note_unused(results: Results, choices: Choices) -> None:
    rules = results.plan.rules
    rule_options.note_unused(rules)
    if not (results.timestamps or any(each.comparison[0] in "<>" for each in choices.where)):
        options.no_effect("--dates", "no column of dates is used")
    elif results.timestamps and not (ordering.can_matter(rules) or choices.replay or results.are_backdated):
        options.no_effect("--time", "the order of the rows matters only under --ties first, --mode set or --cap")
    if rules.mode != "add":
        options.no_effect("--append", f"the board's mode is {rules.mode}, which adds nothing up")
