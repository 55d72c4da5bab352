"""A command that runs on collects its garbage, however little of it there is."""

import subprocess
import sys

PROGRAM = """
import threading, weakref
from ranktop import __main__, cli

def leave_a_cycle():
    cycle, collected = lambda: None, threading.Event()
    cycle.itself = cycle
    weakref.finalize(cycle, collected.set)
    del cycle
    return 0 if collected.wait(20) else 1

cli.run, __main__.SECONDS_BETWEEN_COLLECTIONS = leave_a_cycle, 0.01
__main__.main()
"""


def test_a_cycle_is_collected_while_the_command_waits():
    assert subprocess.run([sys.executable, "-c", PROGRAM], check=False).returncode == 0
