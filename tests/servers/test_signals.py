"""Signal handlers that raise, or call the library, in the middle of blocking calls."""

import dis
import subprocess
import sys
from pathlib import Path

import pytest

from leaderboard.transport.blocking_pool import BlockingPool
from tests.support import topologies


@pytest.fixture
def interrupt(request):
    def run(url, kind):
        rounds = 10_000 if request.config.getoption("--long") else 400
        command = [sys.executable, "-m", "tests.support.interrupted", url, kind, str(rounds)]
        done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
        return done.returncode, done.stdout or done.stderr

    return run


@pytest.mark.parametrize("kind", ["url", "client"])
def test_one_server(interrupt, url, kind):
    assert interrupt(url, kind) == (0, "done\n")


def test_a_cluster(interrupt, tmp_path):
    with topologies.cluster(tmp_path, masters=1) as (node,):
        assert [interrupt(node.url, kind) for kind in ("url", "cluster")] == [(0, "done\n")] * 2


def test_a_sentinel_group(interrupt, tmp_path):
    with topologies.sentinel_group(tmp_path) as (url, *_):
        assert [interrupt(url, kind) for kind in ("url", "client")] == [(0, "done\n")] * 2


def test_a_caller_who_is_interrupted_between_two_slots_leaves_the_line():
    """A caller who stayed would block the pool for good. Signals seldom hit that jump, so this reads the bytecode."""
    code = dis.Bytecode(BlockingPool.exchange)
    jumps = {each.offset for each in code if each.opname == "JUMP_BACKWARD"}
    guarded = {offset for entry in code.exception_entries for offset in range(entry.start, entry.end)}
    assert jumps
    assert jumps <= guarded
