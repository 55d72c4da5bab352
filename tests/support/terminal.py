"""Runs the command in a real pseudo-terminal, and reads its screen through an emulator."""

import contextlib
import fcntl
import os
import pty
import select
import struct
import sys
import termios
from pathlib import Path

import psutil
import pyte

from tests.support.servers import until

RANKTOP = str(Path(sys.executable).with_name("ranktop"))


def limited(resource, limit, *arguments):
    """The command line that runs ranktop under a limit, such as "FSIZE" for the size of files."""
    setting = f"import os, resource, sys; resource.setrlimit(resource.RLIMIT_{resource}, ({limit}, {limit}))"
    return [sys.executable, "-c", f"{setting}; os.execv(sys.argv[1], sys.argv[1:])", RANKTOP, *map(str, arguments)]


class Terminal:
    def __init__(self, *arguments, size=(120, 36), env=None, controlling=True):
        """Unless the terminal is `controlling`, closing it sends no SIGHUP, as under `setsid`."""
        self.master, self.tty = pty.openpty()
        fcntl.ioctl(self.tty, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.modes = termios.tcgetattr(self.tty)
        self.screen, self.output = pyte.Screen(*size), b""
        self._stream = pyte.ByteStream(self.screen)
        attach = "os.login_tty(os.dup(0))" if controlling else "os.setsid(); os.dup2(0, 1); os.dup2(0, 2)"
        take_terminal = f"import os, sys; {attach}; os.execv(sys.argv[1], sys.argv[1:])"
        self.process = psutil.Popen(
            [sys.executable, "-c", take_terminal, RANKTOP, *arguments],
            stdin=self.tty,
            env=os.environ | {"TERM": "xterm-256color"} | (env or {}),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self.tty)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def text(self):
        with contextlib.suppress(OSError):
            for _ in range(50):
                if self.master is None or not select.select([self.master], [], [], 0)[0]:
                    break
                data = os.read(self.master, 1 << 16)
                self.output += data
                self._stream.feed(data)
        lines = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(line[x].data for x in range(self.screen.columns)) for line in lines)

    def shows(self, *texts):
        return until(lambda: (screen := self.text()) and all(text in screen for text in texts) and screen)

    def press(self, keys):
        os.write(self.master, keys.encode())

    def exit_status(self):
        until(lambda: self.text() and self.process.poll() is not None)
        self.text()
        return self.process.returncode


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
