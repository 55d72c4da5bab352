"""`ranktop import` and `ranktop export`."""

import codecs
import csv
import dataclasses
import filecmp
import math
import sys
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from leaderboard import own_profiles
from ranktop import options, standings_output
from ranktop.commands import rule_options
from ranktop.results.choices import AS_LISTED, Choices


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not (column and equals):
        raise ValueError(f"{text!r} is not COLUMN=VALUE")
    return column, value


def _match_columns(text: str) -> list[str]:
    columns = [column.strip() for column in next(csv.reader([text], skipinitialspace=True), [])]
    if len(columns) not in (3, 4) or not all(columns):
        raise ValueError("it must name the columns HOME,RESULT,AWAY or HOME,FOR,AGAINST,AWAY")
    return columns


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
        "ranktop import quiz scores.csv --score 'Round *' --tiebreak 'Off by:asc'",
        "ranktop import cup matches.csv --match Home,Result,Away --split Group",
        "ranktop import ctf log.jsonl --ties first --time solved_at --where correct=true --replay 60",
    ),
)
@click.argument("board")
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@click.option("--player", metavar="COL", help="The column of ids, by name or number. Default: the obvious one.")
@click.option(
    "--score",
    metavar="COL",
    multiple=True,
    help="The column of scores. Default: the obvious one. Several, or a pattern such as 'Round *', are rounds.",
)
@click.option("--round", metavar="COL", help="The column that names each row's round.")
@click.option(
    "--match",
    type=options.Parsed("COLS", _match_columns),
    help="Each row is a match: HOME,RESULT,AWAY or HOME,FOR,AGAINST,AWAY.",
)
@click.option("--name", metavar="COL", multiple=True, help="The name to show beside the id. Several are joined.")
@click.option("--split", metavar="COL", help="Make a board BOARD:VALUE for each value in this column.")
@click.option("--time", metavar="COL", help="When each row counts, or with `none` take them as listed.")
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

    It reads CSV, TSV, JSON and JSON Lines. The options from --order on are the rules of a new board, and
    --tiebreak and --show name columns. All of the input is checked before anything is written.
    An import that was cut short is safe to run again.
    """
    from ranktop.commands.importing import Import

    given = rule_options.take(values)
    choices = Choices(**values)
    if append and replace:
        raise click.UsageError("--append and --replace exclude each other")
    _check_choices(choices)
    _check_files(board, files)
    job = Import(options.connect(url), url, choices, given, append=append, replace=replace)
    job.check(board, files or ["-"])
    job.run(form, dry_run=dry_run)


def _check_choices(choices: Choices) -> None:
    if choices.replay and choices.time in (None, AS_LISTED):
        raise click.UsageError("--replay needs --time with a column")
    if choices.replay and choices.split:
        raise click.UsageError("--replay plays one board back, so it cannot go with --split; use --where")
    if choices.match and (choices.player or choices.score or choices.name):
        raise click.UsageError("--match names the sides and the result, so it takes no --player, --score or --name")
    if len(set(choices.score)) < len(choices.score):
        raise click.UsageError("--score names the same column twice")


def _check_files(board: str, files: tuple[str, ...]) -> None:
    for one, other in combinations(files, 2):
        if one == other or ("-" not in (one, other) and filecmp.cmp(one, other, shallow=False)):
            raise click.UsageError(f"{one} and {other} are the same, which would count their scores twice")
    if not files and Path(board).is_file():
        raise click.UsageError(f"name the board first, as in `ranktop import results {board}`")
    if not files and sys.stdin.isatty():
        raise click.UsageError("name a file, or pipe one in")


@click.command(epilog=options.example("ranktop export weekly --season -1 > last-week.csv"))
@click.argument("board")
@options.unfrozen
@options.season
@click.option("--format", "form", type=click.Choice(["table", "json", "csv"]), default="csv", show_default=True)
@options.url
def export(board: str, unfrozen: bool, season: str | None, form: str, url: str | None) -> None:
    """Print a whole board, in a form that `import` reads back."""
    found, snapshot = options.existing(options.connect(url), board, season)
    entries, rules = found.standings(unfrozen=unfrozen), snapshot.rules
    if rules.profiles == own_profiles(snapshot.owner) and not rules.simulated:
        profiles = found.profiles([entry.player for entry in entries], ["username"])
        entries = [dataclasses.replace(entry, profile=profiles[entry.player]) for entry in entries]
    standings_output.show(entries, snapshot, form)
    if not unfrozen:
        options.note_freeze(snapshot)
