"""`ranktop show`."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ranktop import options, output, standings_output
from ranktop.commands import live, reading_options, rule_options, web
from ranktop.results.choices import Choices

if TYPE_CHECKING:
    from dashboard.terminal.app import Dashboard
    from ranktop.following.files import Follower, Update
    from ranktop.web.site import Site

_NO_ROWS = "the input has no rows with a score"


@click.command(
    epilog=options.example(
        "ranktop show quiz.xlsx --projector",
        "ranktop show quiz.xlsx --web --bind 0.0.0.0",
        "ranktop show league.ods --sheet Fixtures --match Home,Result,Away",
        "ranktop show solves.csv --player team --score points --ties first",
    )
)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, readable=False))
@live.projector_option
@click.option("--edit", is_flag=True, help="Have z freeze the standings, and Space reveal them.")
@live.top_option
@web.beside_options
@reading_options.declare
@rule_options.declare
@options.output_format
def show(files: tuple[str, ...], projector: bool, edit: bool, top: int | None, form: str, **values: Any) -> int:
    """Put a spreadsheet on the screen, and follow each save.

    It needs no server, and leaves nothing behind. It reads files as `import` does, and the options from --order on are
    the board's rules. Outside a terminal, or with --format json or csv, it prints the standings once,
    or with --web only serves the page.
    """
    listening, given = web.listen_if_asked(values), rule_options.take(values)
    choices = reading_options.choices_of(values, files)
    if pipes := [path for path in files if not Path(path).is_file()]:
        raise click.UsageError(f"{pipes[0]} is not a file; `ranktop import BOARD --follow` follows a pipe")
    board, is_live = _board_name(files[0]), form == "table" and live.on_a_terminal()
    # Only a server plays a game: it moves players between leagues, and seats them in cohorts.
    if not (is_live or listening or given.get("leagues")):
        _print(board, files, choices, given, top, form)
        return 0
    from leaderboard import Server
    from ranktop.embedded import server
    from ranktop.following.files import Follower

    if is_live:
        # Textual loads while this thread waits for the server.
        threading.Thread(target=import_module, args=["dashboard.terminal.app"], daemon=True).start()
    with server.private(restores_terminal=is_live) as (url, _), Server(url) as client:
        follower = Follower(client, board, files, choices, given, is_private=True)
        first = follower.start()
        for note in first.notes:
            output.note(note)
        if not (is_live or listening):
            if not first.changed:
                raise click.ClickException(_NO_ROWS)
            live.print_once(client, first.boards, top or max(1, *(client.board(n).size() for n in first.boards)), form)
            return 0
        names, prefix = first.boards or [board], f"{files[0]}: " * (len(files) == 1)
        serving = listening.serve(url, names, read_only="the scores come from a file") if listening else nullcontext()
        with serving as site, ExitStack() as stack:
            stack.callback(follower.stop.set)
            if site and not is_live:
                _follow(follower, site, _print_news)
                return web.until_stopped(site)
            freezing = {"takes_scores": False, "is_one_event": True} if edit else None
            app = live.dashboard(url, names, None, freezing, top=top, projector=projector, address=Path(files[0]).name)
            report = partial(_post_news, app, prefix)
            app.call_later(report, first)
            app.call_later(_follow, follower, site, report)
            return live.run(app, site)


def _print(
    board: str, files: Sequence[str], choices: Choices, given: Mapping[str, Any], top: int | None, form: str
) -> None:
    from ranktop.results import groups
    from ranktop.results.rules import Plan
    from ranktop.results.standings import Standings

    # As a follower would read the files, so that the screen and the print agree.
    choices = replace(choices, prefers_rounds=True, is_followed=True)
    found = groups.read(board, files, choices, given, partial(Plan.new, given=given, now=time.time()), lambda _: None)
    pages = []
    for results in (each for each in found.boards if each.players):
        if not results.are_backdated:
            results.plan.check_has_not_ended()
        ranked = Standings(results).current()
        pages.append((results.plan.board, ranked, ranked.entries[:top]))
    for note in found.notes:
        output.note(note)
    if not pages:
        raise click.ClickException(_NO_ROWS)
    live.note_unused_options()
    standings_output.show_boards(pages, form)


def _board_name(path: str) -> str:
    """The file's, without the characters that would make it a league's or a season's."""
    return Path(path).stem.translate({ord("{"): "(", ord("}"): ")"})[:60]


def _follow(follower: "Follower", site: "Site | None", report: Callable[["Update"], None]) -> None:
    from ranktop.following.files import Update

    def publish(update: Update) -> None:
        if site:
            site.published.is_outdated = update.problem is not None
            site.published.rename(update.boards or list(site.published.names))
        report(update)

    def run() -> None:
        try:
            follower.run(publish)
        except Exception as error:
            # The last good standings are worth more to a room than a traceback.
            publish(Update([], problem=f"{error}. Saves are no longer followed; start again."))

    threading.Thread(target=run, name="follower", daemon=True).start()


def _post_news(app: "Dashboard", prefix: str, update: "Update") -> None:
    """A note or a problem that starts with `prefix` loses that."""
    from dashboard.terminal.news import SourceNews

    notes = [note.removeprefix(prefix) for note in update.notes]
    app.post_message(SourceNews(update.boards, notes, update.problem and update.problem.removeprefix(prefix)))


def _print_news(update: "Update") -> None:
    for note in update.notes:
        output.note(note)
    output.note(f"Not updated: {update.problem}" if update.problem else f"Players changed: {update.changed:,}")
