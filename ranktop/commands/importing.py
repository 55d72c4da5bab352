"""The options of `ranktop import`. The work is in `import_once.py` and `import_follow.py`, which load on demand."""

import sys
from pathlib import Path
from typing import Any

import click

from ranktop import options, remote
from ranktop.commands import event_options, reading_options, rule_options, sum_options


@click.command(
    "import",
    epilog=options.example(
        "ranktop import season races.csv sprints.csv --player Driver --score Points",
        "ranktop import quiz quiz.xlsx --score 'Round *' --tiebreak 'Off by:asc' --follow",
        "ranktop import cup matches.csv --match Home,Result,Away --split Group",
        "ranktop import ctf log.jsonl --ties first --time solved_at --where correct=true --replay 60",
        "tail -f scores.log | ranktop import live --follow",
    ),
)
@click.argument("board")
@click.argument("files", nargs=-1, type=event_options.PathOrAddress(allow_dash=True, readable=False))
@reading_options.declare
@sum_options.declare
@click.option("--append", is_flag=True, help="Add to the scores that the board holds.")
@click.option("--replace", is_flag=True, help="Replace the board's scores, all at once.")
@options.correction
@click.option("--follow", is_flag=True, help="Keep running, and apply each save of the files or each row of a pipe.")
@click.option("--dry-run", is_flag=True, help="Check everything and write nothing.")
@reading_options.replay
@rule_options.declare
@options.output_format
@options.url
def import_(
    board: str,
    files: tuple[str, ...],
    append: bool,
    replace: bool,
    correction: bool,
    follow: bool,
    dry_run: bool,
    form: str,
    url: str | None,
    **values: Any,
) -> int:
    """Load results from files or stdin.

    FILES may be CSV, TSV, JSON, JSON Lines, .xlsx, .xls or .ods, on disk or at an http or https address. Or give one
    event file that names them. All of the input is checked before anything is written, and an import that was cut
    short is safe to run again.

    The options from --order to --title are the rules of a new board. Here --tiebreak and --show name columns.
    """
    if remote.is_address(board):
        raise click.UsageError("name the board first, as in `ranktop import results URL`")
    event = event_options.Event.of(files, values, is_followed=follow)
    choices, given = event.choices, event.given
    if append and replace:
        raise click.UsageError("--append and --replace exclude each other")
    if choices.as_table and (append or correction or choices.replay):
        raise click.UsageError(
            "this table is worked out whole, so it cannot go with --append, --correction or --replay"
        )
    if follow and (dry_run or correction or choices.replay):
        raise click.UsageError("--follow cannot go with --dry-run, --correction or --replay")
    if not files and Path(board).is_file():
        raise click.UsageError(f"name the board first, as in `ranktop import results {board}`")
    if not files and sys.stdin.isatty():
        raise click.UsageError("name a file, or pipe one in")
    if follow:
        from ranktop.commands import import_follow

        return import_follow.follow(options.connect(url), board, event, form, append=append, replace=replace)
    from ranktop.commands.import_once import Import

    job = Import(options.connect(url), url, choices, given, append=append, replace=replace, correction=correction)
    job.check(board, event.files)
    job.run(form, dry_run=dry_run)
    return 0
