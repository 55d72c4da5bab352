"""`ranktop show`."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ranktop import handouts, options, output
from ranktop.commands import live, reading_options, rule_options, show_printing, sum_options, web
from ranktop.commands.event_options import Event, PathOrAddress, is_event_file
from ranktop.commands.show_settings import Settings
from ranktop.following import kept_freezes
from ranktop.following.copies import sources_of
from ranktop.following.kept_freezes import KeptFreeze
from ranktop.remote import SharedSheet
from ranktop.results import DoubtError

if TYPE_CHECKING:
    from dashboard.terminal.app import Dashboard
    from leaderboard import Server
    from ranktop.following.files import Update
    from ranktop.following.freezing import EventFollower
    from ranktop.web.site import Site

_HELP = {
    "Who wins": "player score order rounds tiebreak points",
    "More tables": "category team team-score table",
    "On the screen": "setup projector web edit fresh title save",
    "Other sums": "average precision judges trim joker matches scoring verdict mode ties",
    "Reading the files": "round match name show split group-order time where sheet rows transpose no-result decimal "
    "dates all-rows delimiter encoding display tz",
    "Printing and serving": "format top port bind public-url max-viewers",
}
"""The sections of `show --help`. The options for seasons and games work too, but are not listed here."""


class _Show(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {param.opts[0]: param.get_help_record(ctx) for param in self.params}
        for heading, names in _HELP.items():
            with formatter.section(heading):
                formatter.write_dl([record for name in names.split() if (record := records[f"--{name}"])], col_max=24)


@click.command(
    cls=_Show,
    epilog=options.example(
        "ranktop show quiz.xlsx --joker Joker --projector",
        "ranktop show race*.csv --points 10,8,6 --rounds 4 --category Age --team Club",
        "ranktop show league.ods --tiebreak head-to-head --web --bind 0.0.0.0",
        "ranktop show 'https://docs.google.com/spreadsheets/d/KEY/edit#gid=0' --setup",
        "ranktop show series.toml --format html > results.html",
    ),
)
@click.argument("files", nargs=-1, required=True, type=PathOrAddress(exists=True, dir_okay=False, readable=False))
@click.option("--setup", is_flag=True, help="Choose the columns and the rules on a screen, and save them.")
@live.projector_option
@click.option("--edit", is_flag=True, help="Turn on the keys z to freeze and Space to reveal.")
@click.option("--fresh", is_flag=True, help="Drop an earlier run's freeze, and show the files as they are.")
@click.option("--table", metavar="NAME", help="Show only this table: overall, teams, or a category.")
@click.option("--save", metavar="FILE.toml", help="Save these files' names and options as an event file.")
@live.top_option
@web.beside_options
@reading_options.declare
@sum_options.declare
@rule_options.declare
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", *handouts.FORMATS]),
    default="table",
    metavar="FORM",
    help="Print the standings once, as json or csv, or as an xlsx, html or md handout. Default: table.",
)
def show(
    files: tuple[str, ...],
    setup: bool,
    projector: bool,
    edit: bool,
    fresh: bool,
    table: str | None,
    save: str | None,
    top: int | None,
    form: str,
    **values: Any,
) -> int:
    """Put a spreadsheet on the screen, and follow each save.

    FILES are results files, their http or https addresses, or one event file that names them. `show` does the sums and
    needs no server. It asks you if a sheet can be read in more than one way. Outside a terminal it prints the standings
    once, or with --web it only serves the page.
    """
    is_live = form == "table" and live.on_a_terminal()
    if setup and not is_live:
        raise click.UsageError("--setup needs a terminal, and takes no --format")
    options.check_workbook_goes_to_a_file(form)
    listening = web.listen_if_asked(values)
    if pipes := [path for path in files if not (isinstance(path, SharedSheet) or Path(path).is_file())]:
        raise click.UsageError(f"{pipes[0]} is not a file; `ranktop import BOARD --follow` follows a pipe")
    if save and (is_event_file(files[0]) or not is_event_file(save)):
        raise click.UsageError("--save takes a name that ends in .toml, and goes with the results' own files")
    settings = Settings(files, values | {"may_freeze": edit}, save)
    event, board = settings.event(), settings.board
    sources, is_printed = sources_of(event.files, event.file), not (is_live or listening)
    kept = None if fresh else kept_freezes.find(sources)
    if fresh and is_printed and kept_freezes.folders_of(sources):
        output.note("This has any results that are held. The freeze stays for the screen.")
    # Only a server plays a game: it moves players between leagues, and seats them in cohorts.
    if is_printed and (kept or form in handouts.FORMATS or not event.given.get("leagues")):
        pages = show_printing.pages_of(board, show_printing.as_frozen(board, event, kept) if kept else event, table)
        settings.save_if_asked()
        show_printing.print_pages(board, pages, top, form)
        return 0
    from leaderboard import Server
    from ranktop.embedded import server

    if kept:
        settings.expect_a_freeze()
        event = settings.event()
    # Textual loads while this thread waits for the server.
    loading = threading.Thread(target=import_module, args=["dashboard.terminal.app"], daemon=True)
    if is_live:
        loading.start()
    with server.private(restores_terminal=is_live) as (url, _), Server(url) as client:
        started = None if setup else _start(client, board, event, kept, can_ask=is_live)
        while not started:
            loading.join()
            if not (answered := settings.ask(event, kept.steps[0].save if kept else None)):
                return 0
            started = _start(client, board, event := answered, kept, can_ask=True)
        follower, first = started
        is_chosen = partial(show_printing.is_called, board, table=table)
        first = first._replace(boards=show_printing.chosen(board, first.boards, table))
        settings.save_if_asked()
        news = [_resumed(kept, can_reveal=edit and is_live)] if kept else []
        if fresh and not is_printed and kept_freezes.discard(sources):
            news.append("Started afresh: the earlier freeze is over.")
        for note in [*news, *first.notes]:
            output.note(note)
        if is_printed:
            if not first.changed:
                raise click.ClickException(show_printing.NO_ROWS)
            live.print_once(client, first.boards, top or max(1, *(client.board(n).size() for n in first.boards)), form)
            return 0
        is_one_file = len(event.files) == 1 and not isinstance(event.files[0], SharedSheet)
        names, prefix = first.boards or [board], f"{event.files[0]}: " * is_one_file
        serving = listening.serve(url, names, read_only="the scores come from a file") if listening else nullcontext()
        with serving as site, ExitStack() as stack:
            stack.callback(follower.stop.set)
            if site:
                site.published.is_outdated = first.problem is not None
            if site and not is_live:
                options.no_effect("--format", "--web serves the standings, and prints none")
                options.no_effect("--edit", "there is no terminal to press its keys in")
                if first.problem:
                    _print_news(first._replace(notes=()))
                _follow(follower, site, is_chosen, _print_news)
                return web.until_stopped(site)
            freezing = {"takes_scores": False, "freezer": follower} if edit else None
            app = live.dashboard(url, names, None, freezing, top=top, projector=projector, address=Path(files[0]).name)
            report = partial(_post_news, app, prefix)
            app.call_later(report, first._replace(notes=[*news, *filter(None, [settings.note]), *first.notes]))
            app.call_later(_follow, follower, site, is_chosen, report)
            return live.run(app, site)


def _start(
    client: "Server", board: str, event: Event, kept: KeptFreeze | None, *, can_ask: bool
) -> "tuple[EventFollower, Update] | None":
    """Returns None if the files leave a doubt that the set-up screen can ask about."""
    from ranktop.following.freezing import EventFollower

    follower = EventFollower(client, board, *event)
    try:
        return follower, follower.resume(kept) if kept else follower.start(can_ask=can_ask)
    except DoubtError as error:
        if can_ask:
            return None
        raise kept.unreadable(error.message) if kept else error from None


def _resumed(kept: KeptFreeze, *, can_reveal: bool) -> str:
    count = sum(len(step.revealed) for step in kept.steps)
    how = "Space reveals" if can_reveal else "To reveal, start again with --edit"
    return f"Resumed, frozen since {kept.since}{f'; {count:,} revealed' * bool(count)}. {how}; --fresh starts afresh."


def _follow(
    follower: "EventFollower", site: "Site | None", is_chosen: Callable[[str], bool], report: Callable[["Update"], None]
) -> None:
    from ranktop.following.files import Update

    def publish(update: Update) -> None:
        update = update._replace(boards=list(filter(is_chosen, update.boards)))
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
    """Removes `prefix`, which is the only file's name, from the start of each note and problem."""
    from dashboard.terminal.news import SourceNews

    notes = [note.removeprefix(prefix) for note in update.notes]
    app.post_message(SourceNews(update.boards, notes, update.problem and update.problem.removeprefix(prefix)))


def _print_news(update: "Update") -> None:
    for note in update.notes:
        output.note(note)
    output.note(f"Not updated: {update.problem}" if update.problem else f"Players changed: {update.changed:,}")
