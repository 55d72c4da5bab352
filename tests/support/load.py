"""The simulator as a judge: its ledger must match the server when a test has done its worst."""

import json
import subprocess
from contextlib import contextmanager

import psutil

from tests.support.terminal import RANKTOP


@contextmanager
def verified_load(url, *arguments):
    """Runs the simulator during the block, or with --updates or --duration to its own end."""
    arguments = [str(argument) for argument in arguments]
    command = [RANKTOP, "simulate", "--url", url, "--seed", "1", "--verify", "--format", "json", *arguments]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
            if not {"--updates", "--duration"} & set(arguments):
                process.terminate()
            printed, complaints = process.communicate()
        finally:
            if process.poll() is None:
                process.kill()
    assert process.returncode == 0, complaints
    process.summary = json.loads(printed)
    print(process.summary)
    assert process.summary["verified"]


def total(board):
    return sum(entry.score for entry in board.standings())
