"""The manual's examples do what its pages say. Three guides, which each tell one story, have tests of their own."""

import re
import shlex
from pathlib import Path

import click
import pytest

from ranktop import cli

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
TESTED_WHOLE = "api.md", "backends.md", "organising.md"


def examples(language):
    return [
        pytest.param(page, block, id=f"{path.stem}-{number}")
        for path, page in PAGES.items()
        for number, block in enumerate(re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL), 1)
        if path.name not in TESTED_WHOLE
    ]


@pytest.mark.parametrize(("page", "session"), examples("console"))
def test_the_commands(ranktop, tmp_path, monkeypatch, page, session):
    """A line of three dots stands for any output."""
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"`(\w+\.(?:csv|toml))`:\n\n```\w+\n(.*?)```", page, re.DOTALL):
        Path(name).write_text(content, "utf-8")
    for step in session.split("$ ranktop ")[1:]:
        command, _, shown = step.partition("\n")
        done, pattern = ranktop(*shlex.split(command)), ".*".join(map(re.escape, shown.split("...\n")))
        assert any(re.fullmatch(pattern, each, re.DOTALL) for each in (done.stdout, done.stdout + done.stderr)), done


@pytest.mark.parametrize(("page", "program"), examples("python"))
def test_the_programs(url, monkeypatch, capsys, page, program):
    monkeypatch.setenv("REDIS_URL", url)
    exec(program, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*?\)  # ([^\n]*)", program, re.DOTALL)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_every_subcommand_and_option_that_is_named_exists(path):
    root = click.Context(cli.ranktop)
    blocks = "".join(re.findall(r"```(?:sh|console)\n(.*?)```", PAGES[path], re.DOTALL))
    lines = [*blocks.splitlines(), *re.findall(r"`(ranktop [^`]*)`", PAGES[path])]
    for name, rest in re.findall(r"(?:^|\$ |\| )ranktop ([a-z]*)([^|#\n]*)", "\n".join(lines), re.MULTILINE):
        command = cli.ranktop.get_command(root, name or "watch")
        assert command, name
        known = {option for param in command.params for option in param.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= {*known, "--help"}, name + rest


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_every_link_leads_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text() if anchor else "", re.MULTILINE)
        assert anchor in ("", *(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings)), file
