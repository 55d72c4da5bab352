"""Runs luacheck on every script as it is assembled for every combination of features."""

import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from leaderboard.model.rules import Rules
from leaderboard.storage import formats, parts, scripts
from leaderboard.storage.assembly import Assembled
from leaderboard.storage.binding import bind
from leaderboard.storage.layout import Layout

_OPTIONS = (
    *("--formatter", "plain", "--codes", "--no-max-line-length", "--std", "lua51"),
    *("--read-globals", "redis", "KEYS", "ARGV", "cjson", "cmsgpack", "struct"),
    "--ignore",
    "21./_.*",  # An argument that only another feature's version of the function uses.
    *("231", "241", "311"),  # State that this script does not read, or a function that a later part replaces.
    *("42.", "43."),  # A name inside a block that another part also uses at the top level.
    "511",  # A branch that a constant rules out.
)
_LONGEST_LINE = 120
_DAY = 86_400_000
_LARGEST = Rules(
    every="day", keep=1, ties="first", order="asc", rounds=2, matches=(3, 1, 0), history="all", ends=datetime.now(UTC)
)
_BACKDATED = scripts.SUBMIT_WITH_ID, scripts.MATCH, scripts.BATCH
_WITH_HISTORY = [
    Rules(history="all"),
    Rules(history="all", tiebreak=("wins",)),
    Rules(history="all", ties="first", frozen=True),
    Rules(every="day", span=2, cap=3, frozen=True),
    replace(_LARGEST, span=2, frozen=True),
    replace(_LARGEST, leagues=("low", "high"), promote=1000),
]


def layouts() -> Iterator[Layout]:
    """One for each combination of features that meet. Constants keep their defaults, as they change no name."""
    game = {"leagues": ("low", "high")}
    kinds = [{}, {"cap": 3}, game]
    seasonal_kinds = [kind | {"every": "day"} for kind in (*kinds, game | {"promote": 1}, game | {"promote": 1000})]
    seasonal_kinds += [{"every": "day", "keep": 1}, game | {"every": "day", "keep": 1, "promote": 1}]
    for kind, ties in itertools.product((*kinds, *seasonal_kinds), ("shared", "dense", "first")):
        layout = Layout.of("board", 0, formats.dump_rules(Rules(**kind, ties=ties)), 10 * _DAY)
        yield layout
        if layout.rules.leagues and layout.season:
            yield layout.in_season(-1)
    # Records are tried with a few kinds of board, since every combination would take minutes to check.
    records = [{"data": True}, {"tiebreak": ("wins",)}, {"rounds": 2, "order": "asc", "matches": (3, 1, 0)}]
    for kind, record, ties in itertools.product(({}, seasonal_kinds[4]), records, ("shared", "dense", "first")):
        yield Layout.of("board", 0, formats.dump_rules(Rules(**kind, **record, ties=ties)), 10 * _DAY)
    yield Layout.of("board", 0, formats.dump_rules(Rules(cap=3, tiebreak=("wins",))), 0)
    for rules in _WITH_HISTORY:
        layout = Layout.of("board", 0, formats.dump_rules(rules), 10 * _DAY)
        yield layout
        if rules.leagues:
            yield layout.in_season(-1)
    for rules in (Rules(**game, cohort=3), replace(_LARGEST, **game, cohort=3, promote=1)):
        layout = Layout.of("board", 0, formats.dump_rules(rules), 10 * _DAY)
        yield from (layout, replace(layout, league="low", cohort=1), *([layout.in_season(-1)] if rules.every else []))
    yield replace(Layout("a/b", 0), must_hold_scores=True)


def assembled_scripts() -> list[Assembled]:
    every_script = [script for script in vars(scripts).values() if isinstance(script, scripts.Script)]
    # REFUSE is bound only in the place of another script, which a `requires` brings about.
    every_script.remove(scripts.REFUSE)
    found = (bind(layout, script).script for layout in layouts() for script in every_script)
    # Backdating meets few features that the boards with history lack, and needs none of them.
    dated = [*itertools.islice(layouts(), 3), *(layout for layout in layouts() if layout.rules.history)]
    backdated = (bind(layout, script.backdated).script for layout in dated for script in _BACKDATED)
    return list({script.sha: script for script in itertools.chain(found, backdated)}.values())


def _long_lines() -> set[str]:
    return {
        f"{path}:{number}: the line is longer than {_LONGEST_LINE} characters"
        for path in parts.paths()
        for number, line in enumerate((parts.FOLDER / path).read_text("utf-8").splitlines(), 1)
        if len(line) > _LONGEST_LINE
    }


@cache
def _command() -> list[str]:
    """luacheck takes half the time on LuaJIT's interpreter, if that is installed and can load it."""
    on_luajit = ["luajit", "-joff", "-e", "collectgarbage('setpause', 400)", str(shutil.which("luacheck"))]
    if shutil.which("luajit") and subprocess.run([*on_luajit, "--version"], capture_output=True).returncode == 0:
        return on_luajit
    return ["luacheck"]


def _luacheck(paths: list[Path]) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*_command(), *paths, *_OPTIONS], capture_output=True, text=True)


def main() -> None:
    if not shutil.which("luacheck"):
        print("The Lua scripts were not linted, because luacheck (Debian's lua-check) is not installed.")
        return
    by_sha = {script.sha: script for script in assembled_scripts()}
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{sha}.lua") for sha in by_sha]
        for path, script in zip(paths, by_sha.values(), strict=True):
            path.write_text(script.source, "utf-8")
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = list(pool.map(_luacheck, (paths[at : at + 50] for at in range(0, len(paths), 50))))
    report = "".join(run.stdout + run.stderr for run in runs)
    findings = _long_lines() | {
        f"{by_sha[sha].origins[int(line) - 1]}: {finding}"
        for sha, line, finding in re.findall(r"(\w{40})\.lua:(\d+):\d+: (.*)", report)
        # Assembly has dropped the functions that nothing calls, so this is one that a later part replaces.
        if "unused function" not in finding
    }
    if findings or any(run.returncode > 1 for run in runs):
        sys.exit("\n".join(sorted(findings)) or report)
    print(f"luacheck passed {len(by_sha)} assembled scripts.")


if __name__ == "__main__":
    main()
