"""`ranktop demo` and `ranktop watch`."""

import gc
import os
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from leaderboard import DEFAULTS, Entry, changed_rules
from ranktop import options, standings_output
from ranktop.commands import web
from ranktop.commands.simulate import cohort_option

if TYPE_CHECKING:
    from dashboard.terminal.app import Dashboard
    from leaderboard import Leaderboard, Server
    from ranktop.web.site import Site

_HEAD_START = 6000
_DEMO_ON_THE_WEB = ("demo", "pub-quiz", "office-league", "ladder", "guilds", "hot-laps")

player_option = click.option("--player", metavar="ID", help="Start with this player selected.")
top_option = click.option("--top", type=click.IntRange(1), metavar="N", help="Rows to show. Default: all that fit.")
projector_option = click.option("--projector", is_flag=True, help="Start in the large view that cycles through tabs.")


def on_a_terminal() -> bool:
    return sys.stdout.isatty() and sys.stdin.isatty() and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def dashboard(
    url: str | None,
    boards: Sequence[str],
    view: Mapping[str, Any] | None = None,
    edit: Mapping[str, Any] | None = None,
    **settings: Any,
) -> "Dashboard":
    """`edit` has the fields of `Permission` that differ from their defaults. With None, the dashboard never writes."""
    from dashboard.terminal.app import Dashboard
    from leaderboard import AsyncServer

    server = AsyncServer(url)
    if edit is not None:
        from dashboard.live.editing.conventions import Permission
        from ranktop.results.typed import DashboardConventions

        settings["edits"] = Permission(server, **{"conventions": DashboardConventions(), **edit})
    return Dashboard(server, boards, view=view, **settings)


def run(app: "Dashboard", site: "Site | None" = None) -> int:
    import uvloop

    from dashboard.terminal.hangup import exit_when_terminal_closes

    if site:
        app.announce_page(site.addresses.urls()[0], is_local=site.addresses.is_local)
    # Frames make many short-lived objects, and few cycles.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    # A sudden exit is safe: each of the dashboard's writes is atomic, and a guardian cleans up any private server.
    with exit_when_terminal_closes():
        uvloop.run(app.run_async())
    return app.return_code or 0


def _top_and_player(board: "Leaderboard", top: int, player: str | None) -> list[Entry]:
    entries = board.page(1, top, profiles=True)
    if player is None or any(entry.player == player for entry in entries):
        return entries
    return [*entries, *board.around(player, 0, profiles=True)]


def note_unused_options() -> None:
    for option in ("--projector", "--edit"):
        options.no_effect(option, "the standings are printed once")


def print_once(server: "Server", boards: Sequence[str], top: int | None, form: str, player: str | None = None) -> None:
    note_unused_options()
    names = list(boards) or server.names()
    if not boards and len(names) != 1:
        found = f"the server has {len(names):,} boards" if names else "the server has no boards"
        raise click.ClickException(f"{found}; name one to print (`ranktop boards` lists them)")
    pages = []
    for name in names:
        snapshot = options.existing(server, name)[1]
        options.note_freeze(snapshot)
        leagues = [f"{name}/{league}" for league in snapshot.parts_of(name)]
        for each, state in [(each, server.board(each).info()) for each in leagues] or [(name, snapshot)]:
            pages.append((each, state, _top_and_player(server.board(each), top or 25, player)))
    standings_output.show_boards(pages, form)


@click.command(
    epilog=options.example(
        "ranktop watch weekly --player ana",
        "ranktop watch 'lb:country:*' --names 'user:{id}' --name-field name",
        "ranktop watch quiz --edit",
    )
)
@click.argument("boards", nargs=-1, metavar="[BOARD|PATTERN]...")
@player_option
@top_option
@projector_option
@click.option("--edit", is_flag=True, help="Turn on the keys that enter scores, undo, ban, freeze and reveal.")
@options.viewing
@options.output_format
@options.url
def watch(
    boards: Sequence[str],
    player: str | None,
    top: int | None,
    projector: bool,
    edit: bool,
    form: str,
    url: str | None,
    **view: Any,
) -> int:
    """Show boards, games or any sorted sets, live.

    With no name it opens an overview of all the boards, or the board itself if there is only one. A pattern opens an
    overview of the boards that match. Outside a terminal, or with --format json or csv, it prints the standings once.
    Without --edit it never writes.
    """
    if is_live := form == "table" and on_a_terminal():
        gc.disable()  # `run` enables it again. Collecting during the imports would only delay the first rows.
    server = options.viewed(options.connect(url), view)
    patterns = options.as_patterns(server, boards)
    if patterns and (projector or not is_live):
        boards, patterns = options.matching(server, patterns, boards), []
    boards = boards if patterns or not is_live else options.with_their_tables(server, boards)
    if not is_live:
        print_once(server, boards, top, form, player)
        return 0
    boards = [] if patterns else boards
    # Report a wrong address or name now, before the dashboard takes over the screen.
    for name in boards or ["leaderboard"]:
        server.board(name).rules()
    server.close()
    settings = {"patterns": patterns, "player": player, "top": top, "projector": projector}
    return run(dashboard(url, boards, view, {} if edit else None, **settings))


@click.command(epilog=options.example("ranktop demo --every 20s", "ranktop demo --web"))
@click.option("--every", default="5m", show_default=True, metavar="LENGTH", help="How long a season lasts.")
@click.option("--players", type=click.IntRange(10, 1_000_000), default=600, show_default=True, help="How many players.")
@click.option("--rate", type=click.IntRange(1), default=200, show_default=True, help="Updates a second.")
@click.option("--seed", type=int, help="The same seed gives the same race.")
@cohort_option
@top_option
@projector_option
@web.beside_options
def demo(
    every: str,
    players: int,
    rate: int,
    seed: int | None,
    cohort: int | None,
    top: int | None,
    projector: bool,
    **serving: Any,
) -> int:
    """Watch a simulated game on a private server. Nothing is left behind.

    Press b for its other boards: a league, a ladder, guilds, and a frozen quiz to reveal.
    """
    from leaderboard import Server
    from ranktop.embedded import process, server

    changed_rules(DEFAULTS, {"every": every}, 0)
    live, listening = on_a_terminal(), web.listen_if_asked(serving)
    with server.private() as (url, folder), Server(url) as client:
        simulate = [sys.executable, "-P", "-m", "ranktop", "simulate", f"--url={url}", f"--every={every}"]
        simulate += [f"--players={players}", f"--rate={rate}", f"--head-start={_HEAD_START}"]
        simulate += ["--showcase"] * bool(live or listening)
        simulate += [f"--seed={seed}"] * (seed is not None) + [f"--cohort={cohort}"] * (cohort is not None)
        with process.Guarded(simulate, folder / "simulator.log", disposable=True, restores_terminal=live) as simulator:
            if live:
                import_module("dashboard.terminal.app")  # Load Textual while the simulator starts.
            while not client.board("demo").size() or client.board("demo/hall").snapshot().updates < _HEAD_START / 2:
                if not simulator.running:
                    raise click.ClickException(f"the simulator did not start: {simulator.log_tail()}")
                time.sleep(0.01)
            if not (live or listening):
                print_once(client, ["demo"], top or 10, "table")
                return 0
            with listening.serve(url, _DEMO_ON_THE_WEB) if listening else nullcontext() as site:
                if site and not live:
                    return web.until_stopped(site)
                contender = client.board("demo/gold").page(1, 8)[-1:]
                player = contender[0].player if contender else None
                settings = {"top": top, "projector": projector, "address": "private server"}
                # The game itself takes no edits, so that the digit keys still choose a league there.
                return run(dashboard(url, ["demo"], None, {"except_boards": ["demo"]}, player=player, **settings), site)
