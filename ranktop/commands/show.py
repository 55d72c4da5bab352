"""`ranktop show`."""

import threading
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leaderboard import Server
from ranktop import options, output
from ranktop.commands import live, reading_options, rule_options

if TYPE_CHECKING:
    from dashboard.terminal.app import Dashboard
    from ranktop.following.files import Follower, Update


@click.command(
    epilog=options.example(
        "ranktop show quiz.xlsx --projector",
        "ranktop show league.ods --sheet Fixtures --match Home,Result,Away",
        "ranktop show solves.csv --player team --score points --ties first",
    )
)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, readable=False))
@live.projector_option
@click.option("--edit", is_flag=True, help="Have z freeze the standings, and Space reveal them.")
@live.top_option
@reading_options.declare
@rule_options.declare
@options.output_format
def show(files: tuple[str, ...], projector: bool, edit: bool, top: int | None, form: str, **values: Any) -> int:
    """Put a spreadsheet on the screen, and follow each save.

    It needs no server, and leaves nothing behind. It reads files as `import` does, and the options from --order on are
    the board's rules. Outside a terminal, or with --format json or csv, it prints the standings once.
    """
    from ranktop.embedded import server
    from ranktop.following.files import Follower

    given = rule_options.take(values)
    choices = reading_options.choices_of(values, files)
    if pipes := [path for path in files if not Path(path).is_file()]:
        raise click.UsageError(f"{pipes[0]} is not a file; `ranktop import BOARD --follow` follows a pipe")
    is_live = form == "table" and live.on_a_terminal()
    if is_live:
        # Textual loads while this thread waits for the server.
        threading.Thread(target=import_module, args=["dashboard.terminal.app"], daemon=True).start()
    with server.private(restores_terminal=is_live) as (url, _), Server(url) as client:
        board = _board_name(files[0])
        follower = Follower(client, board, files, choices, given, is_private=True)
        first = follower.start()
        for note in first.notes:
            output.note(note)
        if not is_live:
            if not first.changed:
                raise click.ClickException("the input has no rows with a score")
            live.print_once(client, first.boards, top or max(1, *(client.board(n).size() for n in first.boards)), form)
            return 0
        names, freezing = first.boards or [board], {"takes_scores": False} if edit else None
        app = live.dashboard(url, names, None, freezing, top=top, projector=projector, address=Path(files[0]).name)
        app.call_later(_follow, app, follower, first, f"{files[0]}: " * (len(files) == 1))
        try:
            return live.run(app)
        finally:
            follower.stop.set()


def _board_name(path: str) -> str:
    """The file's, without the characters that would make it a league's or a season's."""
    return Path(path).stem.translate({ord("{"): "(", ord("}"): ")"})[:60]


def _follow(app: "Dashboard", follower: "Follower", first: "Update", prefix: str) -> None:
    """A note or a problem that starts with `prefix` loses that."""
    from dashboard.terminal.news import SourceNews

    def report(update: "Update") -> None:
        notes = [note.removeprefix(prefix) for note in update.notes]
        app.post_message(SourceNews(update.boards, notes, update.problem and update.problem.removeprefix(prefix)))

    def run() -> None:
        try:
            follower.run(report)
        except Exception as error:
            # The last good standings are worth more to a room than a traceback.
            app.post_message(SourceNews([], [], f"{error}. Saves are no longer followed; start again."))

    report(first)
    threading.Thread(target=run, name="follower", daemon=True).start()
