"""A child process that cannot outlive this one."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

_MOST_OUTPUT = 1 << 14


class Guarded:
    def __init__(
        self,
        command: Sequence[str],
        log: Path,
        *,
        stdin: str = "",
        environment: Mapping[str, str] | None = None,
        inherit: Sequence[int] = (),
        disposable: bool = False,
        restores_terminal: bool = False,
    ) -> None:
        """Runs `command` in the log's folder. If `disposable`, stopping it sends SIGKILL and removes that folder.

        `environment` has variables to set besides this process's own.
        With `restores_terminal`, the guardian resets the terminal if this process exits without calling `stop`.
        """
        self.log = log
        terminal = os.dup(sys.stderr.fileno()) if restores_terminal else None
        config = {
            "command": list(command),
            "input": stdin,
            "inherit": list(inherit),
            "signal": signal.SIGKILL if disposable else signal.SIGTERM,
            "temp_folder": str(log.parent) if disposable else None,
            "terminal": terminal,
        }
        with log.open("wb") as log_file:
            config["log"] = log_file.fileno()
            self._guardian = subprocess.Popen(
                [sys.executable, "-I", "-S", str(Path(__file__).with_name("guardian.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                cwd=log.parent,
                env={**os.environ, **(environment or {})},
                pass_fds=[log_file.fileno(), *inherit, *([] if terminal is None else [terminal])],
                # So that neither the terminal's signals nor a kill of this process group reach the guardian.
                start_new_session=True,
            )
        assert self._guardian.stdin
        assert self._guardian.stdout
        self._pipe, self._output_pipe = self._guardian.stdin, self._guardian.stdout
        self._output = b""
        os.set_blocking(self._output_pipe.fileno(), False)
        self._pipe.write(json.dumps(config).encode() + b"\n")

    @property
    def running(self) -> bool:
        self._read_output()  # The guardian does not exit until its output has been taken.
        return self._guardian.poll() is None

    def output(self) -> str:
        """The program's latest output. It comes through a pipe, because on a full disk the log stays empty."""
        self._read_output()
        return self._output.decode(errors="replace")

    def _read_output(self) -> None:
        while not self._output_pipe.closed and (more := self._output_pipe.read(_MOST_OUTPUT)):
            self._output = self._output[-_MOST_OUTPUT:] + more

    def log_tail(self) -> str:
        """The last three lines of output, joined into one for an error message."""
        lines = self.output().strip().splitlines()
        return " / ".join(line.partition(" # ")[2] or line for line in lines[-3:])

    def stop(self) -> bool:
        """Stop the program and wait for it. Returns True if its exit status was 0."""
        if not self._pipe.closed:
            with contextlib.suppress(BrokenPipeError), self._pipe:
                self._pipe.write(b".")
        if not self._output_pipe.closed:
            with self._output_pipe:
                os.set_blocking(self._output_pipe.fileno(), True)
                self._read_output()
        return self._guardian.wait() == 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
