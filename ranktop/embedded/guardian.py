"""Runs a program for as long as its owner lives, even if the owner is killed with -9.

The owner holds the writing end of a pipe, and its closing is the sign. This file is run as a script, with
the standard library alone.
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


def main() -> int:
    orders = json.loads(sys.stdin.readline())
    terminal = orders["terminal"]
    modes = termios.tcgetattr(terminal) if terminal is not None else None
    child = subprocess.Popen(orders["command"], stdin=subprocess.PIPE, pass_fds=orders["inherit"])
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    assert child.stdin
    with contextlib.suppress(BrokenPipeError), child.stdin:
        child.stdin.write(orders["input"].encode())
    while child.poll() is None and not select.select([sys.stdin], [], [], 0.2)[0]:
        pass
    status = child.poll()
    if status is None and not os.read(0, 1) and modes:
        # The owner died without its word of farewell, and so without restoring the terminal.
        with contextlib.suppress(OSError, termios.error):
            os.write(terminal, _RESET)
            if not termios.tcgetattr(terminal)[3] & termios.ISIG:
                termios.tcsetattr(terminal, termios.TCSANOW, modes)
    child.send_signal(orders["signal"])
    child.wait()
    if orders["scratch"] and status is None:
        shutil.rmtree(orders["scratch"], ignore_errors=True)
    return 0 if child.returncode == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
