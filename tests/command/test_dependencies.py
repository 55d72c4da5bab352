"""What has broken under old versions of the dependencies. `make test-lowest` runs these on the oldest allowed."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from ranktop import cli

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("command", cli.ranktop.list_commands(click.Context(cli.ranktop)))
def test_every_subcommand_has_help(command):
    result = CliRunner().invoke(cli.ranktop, [command, "--help"], catch_exceptions=False)
    assert result.exit_code == 0
    assert f"ranktop {command}" in result.output


def test_a_seed_repeats_whatever_the_hash_seed(ranktop, blocking, monkeypatch):
    for name in "12":
        monkeypatch.setenv("PYTHONHASHSEED", name)
        ranktop("simulate", name, "--seed", 7, "--updates", 500, "--rate", 0)
    assert blocking.board("1").standings() == blocking.board("2").standings() != []


def test_cron_seasons_work_without_the_systems_time_zones(ranktop, blocking, monkeypatch):
    monkeypatch.setenv("PYTHONTZPATH", "")
    ranktop("create", "daily", "--every", "0 9 * * *", "--tz", "Asia/Kolkata")
    ranktop("submit", "daily", "ana", 1)
    (season,) = blocking.board("daily").seasons()
    assert season.end % 86_400 == 3.5 * 3600
    assert blocking.board("daily").get_score("ana") == 1


def test_every_package_that_is_imported_has_a_lower_bound():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    own = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    imported = set()
    for file in (file for package in own for file in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    needed = {providers[module][0].lower().replace("_", "-") for module in imported - {*own, *sys.stdlib_module_names}}
    bounded = {
        match[1] for line in project["project"]["dependencies"] if (match := re.match(r"([\w-]+)\S*?[>=]=", line))
    }
    # Only pytest itself imports the plugin.
    assert needed - bounded == {"pytest"}
