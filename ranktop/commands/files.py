"""`ranktop import` and `ranktop export`."""

import codecs
import filecmp
import math
import sys
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leaderboard import LeaderboardError
from ranktop import near_matches, options, output
from ranktop.commands import rule_options

if TYPE_CHECKING:
    from ranktop.results.reading import Results
    from ranktop.results.tables import Choices


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not (column and equals):
        raise ValueError(f"{text!r} is not COLUMN=VALUE")
    return column, value


def _speed(text: str) -> float:
    if not 0.001 <= (speed := float(text.removesuffix("x"))) < math.inf:
        raise ValueError("the speed must be at least 0.001")
    return speed


def _delimiter(text: str) -> str:
    text = {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
    if len(text) != 1 or text in '"\r\n':
        raise ValueError("it must be one character, or tab")
    return text


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"{name!r} is not a text encoding") from None


@click.command(
    "import",
    epilog=options.example(
        "ranktop import season races.csv sprints.csv --player Driver --score Points",
        "ranktop import golf round1.csv round2.csv --score Strokes --order asc --mode add",
        "ranktop import ctf log.jsonl --ties first --time solved_at --where correct=true --replay 60",
    ),
)
@click.argument("board")
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@click.option("--player", metavar="COL", help="The column of ids, by name or number. Default: the obvious one.")
@click.option("--score", metavar="COL", help="The column of scores. Default: the obvious one.")
@click.option("--time", metavar="COL", help="Apply the rows in the order of this column, or with `none` as listed.")
@click.option(
    "--where", type=options.Parsed("COL=VALUE", _condition), multiple=True, help="Take only such rows. May be repeated."
)
@click.option("--append", is_flag=True, help="Add to the scores that the board holds.")
@click.option("--replace", is_flag=True, help="Replace the board's scores, all at once.")
@click.option("--dry-run", is_flag=True, help="Check everything and write nothing.")
@click.option("--replay", type=options.Parsed("speed", _speed), help="Play the log back this many times as fast.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where 1,234 could be either.")
@click.option("--dates", type=click.Choice(["dmy", "mdy", "ymd"]), help="The order of 01/02/2027.")
@click.option("--all-rows", is_flag=True, help="Also count rows named Total, and those that did not finish.")
@click.option("--delimiter", type=options.Parsed("char", _delimiter), help="Default: tab ; , or |, as found.")
@click.option("--encoding", type=options.Parsed("name", _encoding), help="For a file that is not Unicode.")
@rule_options.declare
@options.output_format
@options.url
def import_(
    board: str,
    files: tuple[str, ...],
    append: bool,
    replace: bool,
    dry_run: bool,
    form: str,
    url: str | None,
    **values: Any,
) -> None:
    """Load results from files or stdin.

    It reads CSV, TSV, JSON and JSON Lines. The options from --order to --weights are the rules of a new board.
    All of the input is checked before anything is written. An import that was cut short is safe to run again.
    """
    from ranktop.results import held, loading, reading
    from ranktop.results.rules import Plan
    from ranktop.results.tables import AS_LISTED, Choices

    given = rule_options.take(values)
    choices = Choices(**values)
    if append and replace:
        raise click.UsageError("--append and --replace exclude each other")
    if choices.replay and choices.time in (None, AS_LISTED):
        raise click.UsageError("--replay needs --time with a column")
    _check_files(board, files)
    server = options.connect(url)
    target = server.board(board)
    before = target.snapshot(count=0)
    plan = Plan.of(board, before, given, replacing=replace)
    with output.ProgressLine() as line:
        results = reading.read(files or ["-"], choices, plan, lambda n: line.show(f"read {n:,} rows"))
    for note in results.notes:
        output.note(note)
    total = len(results.players)
    if not total:
        why = f" (--where left out {results.filtered:,})" * bool(results.filtered)
        raise click.ClickException(f"the input has no rows with a score{why}; {board!r} is unchanged")
    _note_unused(results, choices)
    target.check_eviction()
    load = loading.Load(server, results, append=append, replace=replace, speed=choices.replay)
    if load.done:
        output.note(f"An earlier import of these rows stopped after {load.done:,}; only the rest is left to do.")
    elif not before.exists:
        output.note(near_matches.new_board(url, board))
    elif before.size and not replace:
        for note in held.compare(target, before.size, results, all_rows=choices.all_rows):
            output.note(note)
    summary = {"board": board, "rows": total, "skipped": results.skipped, "filtered": results.filtered}
    if dry_run:
        output.record(summary | {"players": len(set(results.players)), "dry_run": True}, form)
        return
    try:
        with output.ProgressLine() as line:
            batch = load.run(lambda done: line.show(f"wrote {done:,} of {total:,} rows"))
    except (KeyboardInterrupt, LeaderboardError):
        if load.is_atomic:
            output.note(f"The import was cut short. {board!r} has all of its rows or none of them.")
        else:
            output.note("The import was cut short. The same command finishes it, and counts nothing twice.")
        raise
    output.record(summary | {"players": target.size()} | ({"banned": batch.skipped} if batch.skipped else {}), form)


def _check_files(board: str, files: tuple[str, ...]) -> None:
    for one, other in combinations(files, 2):
        if one == other or ("-" not in (one, other) and filecmp.cmp(one, other, shallow=False)):
            raise click.UsageError(f"{one} and {other} are the same, which would count their scores twice")
    if not files and Path(board).is_file():
        raise click.UsageError(f"name the board first, as in `ranktop import results {board}`")
    if not files and sys.stdin.isatty():
        raise click.UsageError("name a file, or pipe one in")


def _note_unused(results: "Results", choices: "Choices") -> None:
    from ranktop.results import ordering

    rules = results.plan.rules
    rule_options.note_unused(rules)
    if not results.timestamps:
        options.no_effect("--dates", "no column of dates is used")
    elif not (ordering.can_matter(rules) or choices.replay or (rules.every and results.are_dated)):
        options.no_effect("--time", "the order of the rows matters only under --ties first, --mode set or --cap")
    if rules.mode != "add":
        options.no_effect("--append", f"the board's mode is {rules.mode}, which adds nothing up")


@click.command(epilog=options.example("ranktop export weekly --season -1 > last-week.csv"))
@click.argument("board")
@options.season
@click.option("--format", "form", type=click.Choice(["table", "json", "csv"]), default="csv", show_default=True)
@options.url
def export(board: str, season: str | None, form: str, url: str | None) -> None:
    """Print a whole board, in a form that `import` reads back."""
    found, snapshot = options.existing(options.connect(url), board, season)
    output.rows(output.PLACE_COLUMNS, map(output.place, found.standings()), form, snapshot.rules.display)
