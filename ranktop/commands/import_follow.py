"""`ranktop import --follow`."""

import fcntl
import hashlib
import os
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click
import platformdirs

from leaderboard import Server, checks
from ranktop import output
from ranktop.commands.event_options import Event
from ranktop.following.files import Follower, Update
from ranktop.following.pipe import PipeImport
from ranktop.remote import SharedSheet, export_address


def _is_pipe(path: str) -> bool:
    return path == "-" or Path(path).is_fifo() or Path(path).is_char_device() or Path(path).is_socket()


def follow(server: Server, board: str, event: Event, form: str, *, append: bool, replace: bool) -> int:
    """Returns the exit status."""
    paths, choices, given = event.files, event.choices, event.given
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if any(map(_is_pipe, paths)):
        if len(paths) > 1 or choices.split or choices.further:
            raise click.UsageError(
                "a pipe is followed on its own, and into one board; leave out other files and --split"
            )
        server.board(board).check_eviction()
        # A pipe's rows cannot be read twice, so keep retrying while the server restarts.
        server.retry_for = checks.MAX_RETRY_FOR
        job = PipeImport(server, board, choices, given, output.note, append=append, replace=replace)
        with suppress(KeyboardInterrupt):
            job.run(paths[0])
        output.record({"board": board, "rows": job.applied, "skipped": job.skipped, "errors": job.unreadable}, form)
        return 1 if job.unreadable else 0
    if append:
        raise click.UsageError("a file that is followed is never added twice, so --append does not go with it")
    server.board(board).check_eviction()
    with _only_follower(server, board, paths), suppress(KeyboardInterrupt):
        follower, log = Follower(server, board, paths, choices, given, replace=replace, event_file=event.file), _Log()
        log.report(follower.start())
        output.note(f"Following {', '.join(paths)}; Ctrl-C stops.")
        follower.run(log.report)
    return 0


class _Log:
    def __init__(self) -> None:
        self._problem: str | None = None

    def report(self, update: Update) -> None:
        for note in update.notes:
            output.note(note)
        if update.problem and update.problem != self._problem:
            output.note(f"{time.strftime('%H:%M:%S')}  Not applied: {update.problem}")
        elif not update.problem:
            output.note(f"{time.strftime('%H:%M:%S')}  {update.changed:,} player{'s' * (update.changed != 1)} changed")
        self._problem = update.problem


@contextmanager
def _only_follower(server: Server, board: str, paths: Sequence[str]) -> Iterator[None]:
    """Refuses to start beside another follower of the same file and board, which would apply each change twice."""
    folder = platformdirs.user_cache_path("ranktop", ensure_exists=True)
    with ExitStack() as locks:
        for path in paths:
            source = export_address(path.address) if isinstance(path, SharedSheet) else Path(path).resolve()
            subject = os.fsencode(f"{server.address}\0{board}\0{source}")
            lock = locks.enter_context((folder / f"follow-{hashlib.sha256(subject).hexdigest()[:32]}.lock").open("w"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise click.ClickException(f"another ranktop is following {path} into {board!r} already") from None
        yield
