"""Ends the process when its terminal closes. No SIGHUP says so under `setsid`, or if the shell does not pass it on."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_CHECK_SECONDS = 0.25
_STDIN, _STDERR = 0, 2


@contextmanager
def exit_when_terminal_closes() -> Iterator[None]:
    """Exits without any clean-up, so use it only around work that is safe to kill.

    An orderly exit is not possible. Textual's output thread dies at its first failed write, and the event loop then
    blocks for good on that thread's queue.
    """
    done = threading.Event()

    def check() -> None:
        while not done.wait(_CHECK_SECONDS):
            # A terminal that has hung up fails every request, so it no longer counts as a terminal.
            if not (os.isatty(_STDIN) and os.isatty(_STDERR)):
                os._exit(0)

    threading.Thread(target=check, name="hangup", daemon=True).start()
    try:
        yield
    finally:
        done.set()
