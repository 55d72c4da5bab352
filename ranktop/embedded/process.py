"""A child process that cannot outlive this one."""

import contextlib
import json
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Self


class Guarded:
    def __init__(
        self,
        command: Sequence[str],
        log: Path,
        *,
        stdin: str = "",
        inherit: Sequence[int] = (),
        disposable: bool = False,
        terminal: int | None = None,
    ) -> None:
        """Runs in the log's folder. A `disposable` one is killed outright, and its folder removed.

        `terminal` is a descriptor whose terminal is restored if this process dies unannounced.
        """
        self.log = log
        orders = {
            "command": list(command),
            "input": stdin,
            "inherit": list(inherit),
            "signal": signal.SIGKILL if disposable else signal.SIGTERM,
            "scratch": str(log.parent) if disposable else None,
            "terminal": terminal,
        }
        with log.open("wb") as output:
            self._guardian = subprocess.Popen(
                [sys.executable, "-I", "-S", str(Path(__file__).with_name("guardian.py"))],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                bufsize=0,
                cwd=log.parent,
                pass_fds=[*inherit, *([] if terminal is None else [terminal])],
                # Beyond the reach of the terminal's signals, and of a kill of the whole process group.
                start_new_session=True,
            )
        assert self._guardian.stdin
        self._lifeline = self._guardian.stdin
        self._lifeline.write(json.dumps(orders).encode() + b"\n")

    @property
    def running(self) -> bool:
        return self._guardian.poll() is None

    def last_words(self) -> str:
        lines = self.log.read_text(errors="replace").strip().splitlines()
        return " / ".join(line.partition(" # ")[2] or line for line in lines[-3:])

    def stop(self) -> bool:
        """End the program and wait for it. Gives whether it ended well."""
        if not self._lifeline.closed:
            with contextlib.suppress(BrokenPipeError), self._lifeline:
                self._lifeline.write(b".")
        return self._guardian.wait() == 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
