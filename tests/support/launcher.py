"""Runs the command in a fork of a process that has imported the library, which is most of what a start costs.

Each run is still a process of its own, with its own pipes, environment, working folder and exit status.
"""

import gc
import importlib
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path


def _startup_settings():
    """The variables that Python reads as it starts, which a fork is too late for."""
    return {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LANG", "LC_", "TZ"))}


class Launcher:
    def __init__(self, script):
        self._script, self._settings, self._sending = script, _startup_settings(), threading.Lock()
        self._requests, theirs = socket.socketpair()
        with theirs:
            # A fork inherits sys.stdin and the others, so they have to begin as pipes.
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, script, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )

    def close(self):
        self._requests.close()
        self._process.communicate()

    def run(self, arguments, stdin):
        """Like `subprocess.run` with captured text."""
        command = [self._script, *arguments]
        if _startup_settings() != self._settings:
            return subprocess.run(command, input=stdin, capture_output=True, text=True)
        with ExitStack() as stack:
            (read_in, write_in), (read_out, write_out), (read_err, write_err) = os.pipe(), os.pipe(), os.pipe()
            ours, theirs = socket.socketpair()
            with self._sending, theirs:
                socket.send_fds(self._requests, [b"."], [read_in, write_out, write_err, theirs.fileno()])
            for each in (read_in, write_out, write_err):
                os.close(each)
            stack.enter_context(ours).sendall(json.dumps([command, str(Path.cwd()), dict(os.environ)]).encode() + b"\n")
            replies, errors = stack.enter_context(ours.makefile()), []
            pid = int(replies.readline())
            try:
                threading.Thread(target=_write, args=(write_in, stdin), daemon=True).start()
                reader = threading.Thread(target=lambda: errors.append(_read(read_err)), daemon=True)
                reader.start()
                output = _read(read_out)
                reader.join()
                return subprocess.CompletedProcess(command, int(replies.readline()), output, *errors)
            except BaseException:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                raise


def _write(descriptor, text):
    with suppress(BrokenPipeError), os.fdopen(descriptor, "w") as pipe:
        pipe.write(text)


def _read(descriptor):
    with os.fdopen(descriptor) as pipe:
        return pipe.read()


def _fork_for_each(requests):
    """Returns only in a fork, with the descriptors of one request."""
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if not os.fork():
            return descriptors
        for each in descriptors:
            os.close(each)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(ChildProcessError):
        while os.wait():
            pass
    sys.exit()


def _fork_and_report(caller, pipes):
    """Returns only in a fork. The parent tells the caller its id, and then its exit status."""
    if not (pid := os.fork()):
        return
    try:
        for each in pipes:
            os.close(each)
        caller.sendall(b"%d\n" % pid)
        caller.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def _main(script, descriptor):
    sys.path.insert(0, str(Path(script).parent))
    for name in ("click", "leaderboard.api.aio.server", "leaderboard.api.blocking.server"):
        importlib.import_module(name)
    gc.freeze()  # Otherwise the collector would have each fork copy every page.
    with socket.socket(fileno=int(descriptor)) as requests:
        *pipes, reply = _fork_for_each(requests)
    with socket.socket(fileno=reply) as caller, caller.makefile() as lines:
        sys.argv, folder, environment = json.loads(lines.readline())
        _fork_and_report(caller, pipes)
    for number, each in enumerate(pipes):
        os.dup2(each, number)
        os.close(each)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    _main(*sys.argv[1:])
