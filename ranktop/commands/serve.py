"""`ranktop serve`."""

import ipaddress
import os
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import click
from platformdirs import user_data_path

from ranktop import options, output
from ranktop.embedded import datastore


@click.command(epilog=options.example("ranktop serve", "RANKTOP_PASSWORD=... ranktop serve --bind 0.0.0.0"))
@click.option("--port", type=click.IntRange(1, 65535), default=6379, show_default=True, help="The port to listen on.")
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the data lives. Default: your private data folder.",
)
@click.option(
    "--durability",
    type=click.Choice(list(datastore.DURABILITY)),
    default="always",
    show_default=True,
    help="When writes reach the disk: before each reply, each second, or each minute.",
)
@click.option(
    "--bind",
    type=options.Parsed("address", ipaddress.ip_address),
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any but a loopback address needs a password.",
)
@click.option(
    "--password-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file with the server's password. Default: the password in $RANKTOP_PASSWORD.",
)
def serve(
    port: int,
    folder: Path | None,
    durability: str,
    bind: ipaddress.IPv4Address | ipaddress.IPv6Address,
    password_file: Path | None,
) -> None:
    """Run a Redis server that keeps your boards, until Ctrl-C."""
    password = os.environ.pop("RANKTOP_PASSWORD", "")
    if password_file and not (password := os.fsdecode(password_file.read_bytes()).rstrip("\r\n")):
        raise click.UsageError(f"{password_file} holds no password")
    if not (password or bind.is_loopback):
        raise click.UsageError("listening beyond loopback needs a password, in $RANKTOP_PASSWORD or --password-file")
    folder = (folder or user_data_path("ranktop")).absolute()
    # Loading the data can take long, so until the server is ready a signal interrupts whatever is being done.
    _on_stop_signal(sys.exit)
    with datastore.serving(folder, durability, {"port": port, "bind": bind, "requirepass": password}) as running:
        stop = threading.Event()
        _on_stop_signal(stop.set)
        host = f"[{bind}]" if bind.version == 6 else bind
        output.note(f"Serving on redis://{host}:{port}, with the data in {folder} ({durability}). Ctrl-C stops it.")
        datastore.fails_before(stop, running, folder, durability)


def _on_stop_signal(action: Callable[[], object]) -> None:
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: action())
