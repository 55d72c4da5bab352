"""What docs/adopting.md promises, beside a program that writes with plain commands, and in a project with namesakes."""

import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from leaderboard import ConflictError
from tests.support.servers import until

PAGE = (Path(__file__).parents[2] / "docs" / "adopting.md").read_text("utf-8")
WARNING = "need a tie index"


class Writers:
    """Each adds one point at a time, with ZINCRBY until it has been moved to ranktop."""

    def __init__(self, raw, board, pool, number):
        self.raw, self.board, self.moved, self.stop = raw, board, 0, threading.Event()
        self.sent = [0] * number
        self.futures = [pool.submit(self.write, each) for each in range(number)]

    def write(self, writer):
        for turn in count():
            if self.stop.is_set():
                return
            if writer < self.moved:
                self.board.submit(f"p{turn % 700}", 1)
            else:
                self.raw.zincrby("points", 1, f"p{turn % 700}")
            self.sent[writer] += 1

    def go_on(self):
        before = list(self.sent)
        until(lambda: all(now > then + 20 for now, then in zip(self.sent, before, strict=True)))

    def total(self):
        self.stop.set()
        assert not any(each.exception() for each in self.futures)
        return sum(self.sent)


@pytest.fixture
def writers(raw, blocking):
    with ThreadPoolExecutor(2) as pool:
        started = Writers(raw, blocking.board("points"), pool, 2)
        started.go_on()
        yield started
        started.stop.set()


def test_the_guides_steps_lose_no_score(writers, url, monkeypatch):
    monkeypatch.setenv("REDIS_URL", url)
    first_rules, other_rules = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(first_rules, {})
    for writers.moved in range(3):
        writers.go_on()
    exec(other_rules, {})
    writers.go_on()
    assert writers.total() + 42 == sum(entry.score for entry in writers.board.entries())
    assert not writers.board.repair()
    assert writers.board.void(writers.board.submit("ana", 1))


def test_an_index_that_comes_too_early_loses_no_score(writers, caplog):
    with suppress(ConflictError):
        writers.board.create(ties="first")
    writers.go_on()
    total = writers.total()
    writers.board.repair()
    assert total == sum(entry.score for entry in writers.board.entries())
    assert WARNING in caplog.text


@pytest.mark.parametrize("rules", [{"ties": "first"}, {"ties": "dense"}, {"tiebreak": ["wins"]}], ids=str)
def test_create_warns_of_an_index_on_a_set_that_others_could_be_writing(blocking, raw, caplog, rules):
    blocking.board("weekly", rules={"every": "week"}).submit("ana", 1)
    for name in ("foreign", "mixed", "declared"):
        raw.zadd(name, {"ana": 1, "bo": 2})
    blocking.board("foreign").create(title="Ours", order="asc"), blocking.board("mixed").submit_many([("cy", 1)] * 9)
    assert caplog.messages == []
    for name in ("weekly", "empty", "foreign", "mixed") * 2:
        blocking.board(name).create(**rules)
    blocking.board("declared", rules=rules).submit("ana", 1)
    assert [each.split()[0] for each in caplog.messages] == ["'foreign'", "'mixed'", "'declared'"]
    assert {(each.name, each.levelname) for each in caplog.records} == {("leaderboard", "WARNING")}


def test_the_command_says_so(ranktop, raw):
    raw.zadd("my points", {"ana": 1})
    (line,) = ranktop("create", "my points", "--ties", "first").stderr.splitlines()
    assert WARNING in line
    assert "`ranktop repair 'my points'`" in line


TESTS = """
def test_their_own():
    import {0}
    assert {0}.MINE

def test_the_fixture(ranktop_server):
    from leaderboard import Leaderboard
    assert Leaderboard("b").submit("ana", 1).rank == 1
"""


@pytest.mark.parametrize("package", ["leaderboard", pytest.param("dashboard", marks=pytest.mark.long)])
def test_a_project_with_a_package_of_the_same_name(tmp_path, package):
    (tmp_path / package).mkdir()
    (tmp_path / package / "__init__.py").write_text("MINE = True")
    (tmp_path / "test_it.py").write_text(TESTS.format(package))

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [sys.executable, "-m", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout

    assert "Usage: ranktop" in python("ranktop", "--help")
    outcome = python("pytest", "-p", "ranktop.pytest_plugin")
    assert re.search("2 passed" if package == "dashboard" else "(?s)rename that one.*1 passed, 1 error", outcome)
