"""The examples in docs/tables.md and docs/history.md do what the pages say."""

import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGE = "".join((DOCS / name).read_text("utf-8") for name in ("tables.md", "history.md"))


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("session", blocks("console"), ids=lambda session: session.split()[3])
def test_the_commands(ranktop, tmp_path, monkeypatch, session):
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"`(\w+\.csv)`:\n\n```csv\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(content, "utf-8")
    for step in session.split("$ ranktop ")[1:]:
        command, _, shown = step.partition("\n")
        printed = ranktop(*shlex.split(command)).stdout
        assert shown in ("...\n", printed)


@pytest.mark.parametrize("program", blocks("python"), ids=lambda program: program.split('"')[1])
def test_the_programs(url, monkeypatch, capsys, program):
    monkeypatch.setenv("REDIS_URL", url)
    exec(program, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# (.*)", program)
