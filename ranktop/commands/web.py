"""`ranktop web`, and the options with which `demo` and `show` serve the page too."""

import ipaddress
import os
import signal
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from leaderboard import UnavailableError
from ranktop import options, output

if TYPE_CHECKING:
    import socket

    from leaderboard import Server
    from ranktop.web.addresses import Addresses
    from ranktop.web.scorekeepers import Scorekeepers
    from ranktop.web.site import Site

_SHORT_TOKEN = 16
_WAITING_PAUSE = 0.25


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        return ipaddress.ip_address("127.0.0.1" if text == "localhost" else text)
    except ValueError:
        raise ValueError(f"{text!r} is not an IP address, such as 0.0.0.0 for every network") from None


def _public_url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username or parts.query or parts.fragment:
        raise ValueError(f"{text!r} is not an address such as https://scores.example.org/")
    return text.removesuffix("/") + "/"


_OPTIONS: dict[str, dict[str, Any]] = {
    "port": {
        "type": click.IntRange(0, 65535),
        "default": 8000,
        "metavar": "N",
        "help": "The web server's port. 0 takes a free one. Default: 8000.",
    },
    "bind": {
        "type": options.Parsed("address", _address),
        "default": "127.0.0.1",
        "help": "The address to listen on. 0.0.0.0 lets in phones on your network. Default: only this computer.",
    },
    "public-url": {
        "type": options.Parsed("url", _public_url),
        "help": "The address that spectators use, behind a proxy, a tunnel or Docker.",
    },
    "max-viewers": {
        "type": click.IntRange(1, 1_000_000),
        "default": 5000,
        "metavar": "N",
        "help": "Refuse viewers beyond this many. Default: 5000.",
    },
}
_WEB = {"is_flag": True, "help": "Serve the spectators' page too. --port and --bind imply this."}
serving_options = options.several(_OPTIONS)
beside_options = options.several({"web": _WEB} | _OPTIONS)


class Listening(NamedTuple):
    listener: "socket.socket"
    addresses: "Addresses"
    most_viewers: int
    token: str

    @contextmanager
    def serve(
        self,
        url: str | None,
        names: Sequence[str] | None,
        view: Mapping[str, Any] | None = None,
        *,
        read_only: str = "",
        scorekeepers: "Scorekeepers | None" = None,
        access_log: bool = False,
    ) -> Iterator["Site"]:
        """Runs the site during the block.

        `read_only` is a reason to refuse all writes, even with a token. If `names` is None, the caller must publish
        the boards and call `announce`.
        """
        from leaderboard import AsyncServer
        from ranktop.web.site import Site
        from ranktop.web.writes import Writing

        view = view or {}
        reason = read_only or ("" if self.token else "the server was started without RANKTOP_TOKEN")
        reader = AsyncServer(url).view(**view, public=True)
        writing = reason or Writing(AsyncServer(url), self.token, view.get("names"), view.get("name_field"))
        site = Site(
            self.listener,
            self.addresses,
            reader,
            names,
            writing,
            self.most_viewers,
            scorekeepers,
            access_log=access_log,
        )
        if names is not None:
            self.announce(site, takes_scores=not reason)
        with site.running():
            yield site

    def announce(self, site: "Site", *, takes_scores: bool) -> None:
        first, *others = self.addresses.urls()
        print_address(first, with_code=not self.addresses.is_local)
        if self.addresses.is_local:
            output.note("Only this computer can open that. With --bind 0.0.0.0, phones on your network can too.")
        if others:
            output.note(f"On this computer's other networks: {' '.join(others)}")
        output.note(f"For a projector: {first}?view=projector")
        if site.most_viewers < self.most_viewers:
            output.note(f"The limit on open files allows {site.most_viewers:,} viewers; `ulimit -Hn` shows it.")
        if takes_scores:
            is_weak = len(self.token) < _SHORT_TOKEN and not self.addresses.is_local
            advice = f", which is short enough to guess; give it {_SHORT_TOKEN} random characters" * is_weak
            output.note(f"POST {first}api/scores takes scores from whoever has RANKTOP_TOKEN{advice}.")


def print_address(url: str, *, with_code: bool) -> None:
    from dashboard.live.qr_code import qr_lines

    click.echo(url)
    for line in qr_lines(url) if with_code else ():
        click.secho(line, fg="bright_white", bg="black")


def listen(values: dict[str, Any]) -> Listening:
    """Takes the serving options out of `values`. Call it first, so that a port in use is reported at once."""
    from ranktop.web import addresses

    port, bind, public_url, most_viewers = (values.pop(name.replace("-", "_")) for name in _OPTIONS)
    listener = click.get_current_context().with_resource(addresses.listen(bind, port))
    # Child processes must not inherit the token.
    token = os.environ.pop("RANKTOP_TOKEN", "").strip()
    return Listening(listener, addresses.Addresses(bind, listener.getsockname()[1], public_url), most_viewers, token)


def listen_if_asked(values: dict[str, Any]) -> Listening | None:
    """Calls `listen` if any of the `beside_options` was given. Either way, it takes them out of `values`."""
    names, source_of = [name.replace("-", "_") for name in _OPTIONS], click.get_current_context().get_parameter_source
    if values.pop("web") or ParameterSource.COMMANDLINE in map(source_of, names):
        return listen(values)
    for name in names:
        del values[name]
    return None


def until_stopped(site: "Site") -> int:
    """Waits for Ctrl-C or SIGTERM, where no dashboard runs beside the site. Returns the exit status."""
    with suppress(KeyboardInterrupt):
        _handle_logs_and_signals()
        output.note("Ctrl-C stops it.")
        site.stopped.wait()
        raise click.ClickException("the web server stopped unexpectedly")
    return 0


def _handle_logs_and_signals() -> None:
    from ranktop.web import monitoring

    monitoring.log_problems()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)


def _find_boards(server: "Server", given: Sequence[str], view: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """The boards as they are now, and the patterns among `given`."""
    names, patterns, notes = list[str](), list[str](), list[str]()
    for each in given:
        globs = options.as_patterns(server, [each])
        found = server.names(globs) if globs else options.with_their_tables(server, [each])
        if not found:
            notes.append(f"No board matches {each} yet. Each will show when it is made.")
        names += found
        patterns += globs
    for name in names:
        snapshot = server.board(name).info()
        if not snapshot.exists:
            notes.append(f"There is no board {name!r} yet. It will show with its first score.")
        elif snapshot.rules.has_application_profiles and not (view["names"] or view["name_field"]):
            notes.append(f"{name!r} shows ids. --name-field says which field of the application's hashes is public.")
    for note in notes:
        output.note(note)
    return names, patterns


def _wait_for_boards(server: "Server", given: Sequence[str], view: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """Retries `_find_boards` until Redis answers. A refusal, such as of a wrong password, is raised at once."""
    server.retry_for, has_said = 0, False
    while True:
        try:
            return _find_boards(server, given, view)
        except UnavailableError as error:
            if not has_said:
                output.note(f"Waiting for Redis: {error}. Ctrl-C stops it.")
            has_said = True
        time.sleep(_WAITING_PAUSE)


@click.command(
    epilog=options.example(
        "ranktop web quiz --bind 0.0.0.0",
        "ranktop web arena 'country:*' --port 9000",
        "RANKTOP_TOKEN=$(cat token) ranktop web weekly",
    )
)
@click.argument("boards", nargs=-1, required=True, metavar="BOARD...")
@serving_options
@click.option("--access-log", is_flag=True, help="Print a line for each request, without its query.")
@options.viewing
@options.url
def web(boards: Sequence[str], url: str | None, access_log: bool, **values: Any) -> int:
    """Serve boards to phones, projectors and programs.

    It serves a live page and a JSON API for the boards and games that you name, and for nothing else in Redis.
    A pattern also publishes the boards that are made later. With $RANKTOP_TOKEN set, the API also takes scores.
    It waits for Redis to start, and has /health and /metrics for monitoring.
    """
    listening = listen(values)
    _handle_logs_and_signals()
    with suppress(KeyboardInterrupt), listening.serve(url, None, values, access_log=access_log) as site:
        with options.viewed(options.connect(url), values) as server:
            site.published.rename(*_wait_for_boards(server, boards, values))
        listening.announce(site, takes_scores=bool(listening.token))
        return until_stopped(site)
    return 0
