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
from ranktop.embedded import datastore, disk, server
from ranktop.embedded.process import Guarded

_AFTER_A_FAILED_WRITE = {
    "always": "every acknowledged score is saved",
    "everysec": "the last second's scores may be lost",
    "snapshot": "scores since the last snapshot are lost",
}


@click.command(epilog=options.example("ranktop serve", "RANKTOP_PASSWORD=... ranktop serve --bind 0.0.0.0"))
@click.option("--port", type=click.IntRange(1, 65535), default=6379, show_default=True)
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
    help="Beyond loopback this needs a password.",
)
@click.option(
    "--password-file", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Or set $RANKTOP_PASSWORD."
)
def serve(
    port: int,
    folder: Path | None,
    durability: str,
    bind: ipaddress.IPv4Address | ipaddress.IPv6Address,
    password_file: Path | None,
) -> None:
    """Run a server that keeps your boards, until Ctrl-C."""
    password = os.environ.pop("RANKTOP_PASSWORD", "")
    if password_file and not (password := os.fsdecode(password_file.read_bytes()).rstrip("\r\n")):
        raise click.UsageError(f"{password_file} holds no password")
    if not (password or bind.is_loopback):
        raise click.UsageError("listening beyond loopback needs a password, in $RANKTOP_PASSWORD or --password-file")
    folder = (folder or user_data_path("ranktop")).absolute()
    os.umask(0o077)
    settings = datastore.DURABILITY[durability] | {"port": port, "bind": bind, "requirepass": password}
    # Loading the data can take long, so until the server is ready a signal interrupts whatever is being done.
    _on_stop_signal(sys.exit)
    with datastore.locked(folder) as lock:
        disk.check_writable(folder)
        datastore.convert(folder, durability, lock)
        with server.start(folder, settings, inherit=[lock]) as running:
            stop = threading.Event()
            _on_stop_signal(stop.set)
            host = f"[{bind}]" if bind.version == 6 else bind
            output.note(f"Serving on redis://{host}:{port}, with the data in {folder} ({durability}). Ctrl-C stops it.")
            _supervise(running, stop, folder, durability)


def _on_stop_signal(action: Callable[[], object]) -> None:
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: action())


def _supervise(running: Guarded, stop: threading.Event, folder: Path, durability: str) -> None:
    """Stop the server when `stop` is set or it cannot write its data. Raises unless it ended with its data saved."""
    failure = None
    while running.running and not failure and not stop.wait(0.2):
        failure = disk.write_failure(folder, durability, running.output())
    clean = running.stop()
    if failure := disk.write_failure(folder, durability, running.output()) or failure:
        raise click.ClickException(f"{failure}; {_AFTER_A_FAILED_WRITE[durability]}")
    if not clean:
        raise click.ClickException(f"the server stopped unexpectedly: {running.log_tail()}")
