"""Every command of docs/organising.md runs, in the page's order, and prints what the page says."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.servers import until
from tests.support.terminal import RANKTOP
from tests.support.workbooks import workbook

PAGE = (Path(__file__).parents[2] / "docs" / "organising.md").read_text("utf-8")


def steps():
    """Each command, with its output if the page has that."""
    for language, block in re.findall(r"```(sh|console)\n(.*?)```", PAGE, re.DOTALL):
        if language == "sh":
            yield from ((line, "...\n") for line in block.splitlines())
        else:
            yield from (step.split("\n", 1) for step in block.split("$ ")[1:])


@pytest.fixture
def in_background():
    processes = []
    yield lambda command: processes.append(subprocess.Popen(command, shell=True, start_new_session=True))
    for process in processes:
        assert process.poll() is None
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_every_job(blocking, url, in_background, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REDIS_URL", url)
    monkeypatch.setenv("PATH", f"{Path(RANKTOP).parent}:{os.environ['PATH']}")
    for name, content in re.findall(r"`(\w+\.(?:csv|toml))`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(content, "utf-8")
    Path("quiz.xlsx").write_bytes(workbook([["Team", "Points"], ["Owls", 1]]))

    for command, shown in steps():
        if "--follow" in command:
            in_background(command)
            board = blocking.board(re.search(r"import (\w+)", command)[1])
            until(lambda board=board: board.size() or any(each.size for each in board.season_snapshots()))
            continue
        assert shown in ("...\n", subprocess.check_output(command, shell=True, encoding="utf-8"))
        if "freeze quiz" in command:
            Path("quiz.csv").write_text(Path("quiz.csv").read_text("utf-8").replace(",,12.5", ",10,22.5"), "utf-8")
            until(blocking.board("quiz").waiting)

    assert re.search(r"Red Lion Quiz(.|\n)*Larks.*22.5(.|\n)*Bats", Path("quiz.html").read_text("utf-8"))
    assert blocking.board("live").get_top() == [("null pointers", 996), ("0xbeef", 496)]
    assert blocking.board("steps").season("2026-12-02").get_top() == [("Ana", 20_400), ("Bo", 13_600), ("Cy", 3000)]
    assert Path("series.xlsx").read_bytes().startswith(b"PK")
    assert blocking.board("quiz-2026").standings() == blocking.board("quiz").standings()
