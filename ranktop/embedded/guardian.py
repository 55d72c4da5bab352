"""Runs a program for as long as its owner lives, even if the owner is killed with -9.

The owner holds the writing end of this script's stdin. The program is stopped when the owner writes a byte to that
pipe, or when the pipe closes. This file is run as a script, and may import only the standard library.
"""

import contextlib
import json
import os
import select
import shutil
import signal
import subprocess
import sys
import termios

# Mouse reports, focus reports, bracketed paste and the keyboard protocol off; cursor, wrapping and main screen on.
_RESET = b"\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[<u\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
_STDIN, _STDOUT = 0, 1
_MOST_UNSENT = 1 << 16


class Relay:
    """Copies the program's output to its log and to the owner. Neither a full disk nor a busy owner blocks it."""

    def __init__(self, source: int, log: int) -> None:
        self._source, self._log = source, log
        self._unsent = b""
        self._ended = False
        os.set_blocking(_STDOUT, False)

    def copy(self, seconds: float, *others: int) -> list[int]:
        """Wait up to `seconds` for output and copy it. Returns the readable descriptors, `others` included."""
        readable = select.select([*others, *([] if self._ended else [self._source])], [], [], seconds)[0]
        if self._source in readable:
            output = os.read(self._source, _MOST_UNSENT)
            self._ended, self._unsent = not output, (self._unsent + output)[-_MOST_UNSENT:]
            with contextlib.suppress(OSError):
                os.write(self._log, output)
        self._send()
        return readable

    def finish(self) -> None:
        """Copy what is left, and wait until the owner has taken it or has exited."""
        while self.copy(0):
            pass
        os.set_blocking(_STDOUT, True)
        self._send()

    def _send(self) -> None:
        with contextlib.suppress(OSError):
            while self._unsent:
                self._unsent = self._unsent[os.write(_STDOUT, self._unsent) :]


def main() -> int:
    config = json.loads(sys.stdin.readline())
    terminal = config["terminal"]
    modes = termios.tcgetattr(terminal) if terminal is not None else None
    child = subprocess.Popen(
        config["command"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=config["inherit"],
        # SIGXFSZ stays ignored, so that a file size limit is an error which the program can report.
        restore_signals=False,
    )
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    assert child.stdin
    assert child.stdout
    relay = Relay(child.stdout.fileno(), config["log"])
    with contextlib.suppress(BrokenPipeError), child.stdin:
        child.stdin.write(config["input"].encode())
    while child.poll() is None and _STDIN not in relay.copy(0.2, _STDIN):
        pass
    status = child.poll()
    if status is None and not os.read(_STDIN, 1) and modes:
        # The owner exited without writing to the pipe, so it has not restored the terminal.
        with contextlib.suppress(OSError, termios.error):
            os.write(terminal, _RESET)
            if not termios.tcgetattr(terminal)[3] & termios.ISIG:
                termios.tcsetattr(terminal, termios.TCSANOW, modes)
    child.send_signal(config["signal"])
    while child.poll() is None:
        relay.copy(0.005)
    if config["temp_folder"] and status is None:
        shutil.rmtree(config["temp_folder"], ignore_errors=True)
    relay.finish()
    return 0 if child.returncode == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
