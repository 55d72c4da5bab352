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


def main() -> int:
    config = json.loads(sys.stdin.readline())
    terminal = config["terminal"]
    modes = termios.tcgetattr(terminal) if terminal is not None else None
    child = subprocess.Popen(config["command"], stdin=subprocess.PIPE, pass_fds=config["inherit"])
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    assert child.stdin
    with contextlib.suppress(BrokenPipeError), child.stdin:
        child.stdin.write(config["input"].encode())
    while child.poll() is None and not select.select([sys.stdin], [], [], 0.2)[0]:
        pass
    status = child.poll()
    if status is None and not os.read(0, 1) and modes:
        # The owner exited without writing to the pipe, so it has not restored the terminal.
        with contextlib.suppress(OSError, termios.error):
            os.write(terminal, _RESET)
            if not termios.tcgetattr(terminal)[3] & termios.ISIG:
                termios.tcsetattr(terminal, termios.TCSANOW, modes)
    child.send_signal(config["signal"])
    child.wait()
    if config["temp_folder"] and status is None:
        shutil.rmtree(config["temp_folder"], ignore_errors=True)
    return 0 if child.returncode == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
