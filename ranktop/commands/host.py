"""`ranktop host`."""

import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leaderboard import UnavailableError, checks, own_profiles
from ranktop import handouts, options, output
from ranktop.commands import live, rule_options, web
from ranktop.commands.exporting import export
from ranktop.event_folder import EventFolder

if TYPE_CHECKING:
    from leaderboard import Leaderboard


@click.command(
    epilog=options.example(
        "ranktop host quiz --title 'Red Lion Quiz' --bind 0.0.0.0",
        "ranktop host office --matches 3,1,0 --tiebreak head-to-head --bind 0.0.0.0",
        "ranktop host quiz --format xlsx > results.xlsx",
        "ranktop host laps --order asc --mode best --display time",
    )
)
@click.argument("name")
@web.serving_options
@click.option("--link", is_flag=True, help="Print the scorekeepers' secret link, and exit. The s key also shows it.")
@click.option("--new-link", is_flag=True, help="Print a new secret link, and exit. The old link stops working.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", *handouts.FORMATS]),
    help="Only print the standings, whether or not the event is running.",
)
@live.projector_option
@rule_options.declare
@click.option(
    "--dir",
    "path",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the event is kept. Default: your private data folder.",
)
@click.option(
    "--url", metavar="URL", envvar="REDIS_URL", help="Your Redis server. Default: $REDIS_URL, else a private one."
)
def host(
    name: str,
    link: bool,
    new_link: bool,
    form: str | None,
    projector: bool,
    path: Path | None,
    url: str | None,
    **values: Any,
) -> int:
    """Run an event: keep its scores, with phones as scorekeepers.

    It opens the dashboard for editing, and serves pages for spectators, a projector and scorekeepers. A score is
    on disk once it is acknowledged. Run it again with the same NAME to continue the event. Outside a terminal it only
    serves the pages.
    """
    from leaderboard import AsyncServer, Server

    folder = EventFolder(name, url and options.connect(url).address, path)
    if link or new_link or form:
        if not (address := folder.read("address")):
            raise click.ClickException(f"{name!r} has not been hosted yet; start it with `ranktop host` and its name")
        if form:
            _export(name, form, url, folder)
            return 0
        web.print_address(folder.scorekeepers_link(address, replace=new_link), with_code=sys.stdout.isatty())
        return 0
    from dashboard.live.editing.conventions import Permission
    from ranktop.results.typed import DashboardConventions
    from ranktop.web.scorekeepers import Scorekeepers

    is_live, listening, given = live.on_a_terminal(), web.listen(values), rule_options.take(values)
    with ExitStack() as stack:
        if not url:
            url = stack.enter_context(_own_server(folder.path, restores_terminal=is_live))
            folder.write("server", url)
            output.note(
                f"The scores are kept in {folder.path}. While this runs, other commands reach them with --url {url}"
            )
        with Server(url) as server:
            _prepare(server.board(name), given, folder)
        folder.write("address", listening.addresses.urls()[0])
        conventions = DashboardConventions(given)
        scorekeepers = Scorekeepers(name, Permission(AsyncServer(url), conventions), folder.secret)
        site = stack.enter_context(listening.serve(url, [name], scorekeepers=scorekeepers))
        if not is_live:
            output.note("The same command with --link prints the scorekeepers' secret link.")
            return web.until_stopped(site)

        def scorekeepers_link(replace: bool) -> str:
            return folder.scorekeepers_link(site.addresses.urls()[0], replace=replace)

        edit = {"conventions": conventions, "scorekeepers_link": scorekeepers_link}
        return live.run(live.dashboard(url, [name], None, edit, projector=projector), site)


def _export(name: str, form: str, url: str | None, folder: EventFolder) -> None:
    """The event's own server is started for this, unless it is running."""
    from leaderboard import Server

    with ExitStack() as stack:
        if not url and (running := folder.read("server")):
            with suppress(UnavailableError), Server(running, retry_for=0) as server:
                server.board(name).info()
                url = running
        url = url or stack.enter_context(_own_server(folder.path, restores_terminal=False))
        click.get_current_context().invoke(export, board=name, form=form, url=url)


@contextmanager
def _own_server(folder: Path, *, restores_terminal: bool) -> Iterator[str]:
    """Yields the URL. If the server stops or cannot write, this process gets SIGTERM, and leaving the block raises."""
    from ranktop.embedded import datastore, server

    stop = threading.Event()
    with (
        server.socket_for(folder) as (url, settings),
        datastore.serving(folder, "always", settings, restores_terminal=restores_terminal) as running,
    ):

        def watch() -> None:
            if datastore.fails_before(stop, running, folder, "always"):
                os.kill(os.getpid(), signal.SIGTERM)

        (watching := threading.Thread(target=watch, name="server", daemon=True)).start()
        try:
            yield url
        finally:
            stop.set()
            watching.join()


def _prepare(board: "Leaderboard", given: Mapping[str, Any], folder: EventFolder) -> None:
    """Stores the rules, with the history that scorekeepers need to see and undo each other's entries."""
    from dashboard.live.editing.cell_values import JOKER

    before = board.info()
    if before.rules.finished:
        raise click.ClickException(f"{board.name!r} is a finished table from files, which `ranktop show` is for")
    if before.rules.leagues or given.get("leagues"):
        raise click.ClickException("host keeps one table, and no leagues; run `watch --edit` and `web` for a game")
    if before.rules.members or given.get("members"):
        raise click.ClickException(
            "phones cannot name a team's member; send such scores with `ranktop submit --member`"
        )
    if not (history := given.get("history", before.rules.history or "all")):
        raise click.UsageError("host needs a history, for undo")
    rules = {**given, "history": history}
    if JOKER in before.rules.show and given.get("show") is not None:
        # The first joker added this value, so the command that started the event does not name it.
        rules["show"] = list(dict.fromkeys([*given["show"], JOKER]))
    if not (before.size or before.players_waiting) and before.rules.profiles == checks.SHARED_PROFILES:
        # Otherwise a scorekeeper could read and change the names of other boards' players.
        rules.setdefault("profiles", own_profiles(board.name))
    if before.rules.ends and given.get("ends") and given["ends"] == folder.read("ends"):
        # After a restart, 2h and 17:00 would mean a later time.
        del rules["ends"]
    rule_options.note_unused(board.create(**rules))
    if rules.get("ends"):
        folder.write("ends", rules["ends"])
    if before.size or before.frozen:
        state = f", frozen with {before.players_waiting:,} waiting" * before.frozen
        added = " It keeps a history from now on, for undo." * (not before.rules.history)
        output.note(f"Going on with {board.name}: {before.size:,} on the board{state}.{added}")
