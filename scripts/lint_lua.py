"""Runs luacheck on each Lua file alone, and checks what it takes from the modules that it uses."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from leaderboard.storage import modules
from leaderboard.storage.modules import Module

_REDIS_GLOBALS = "redis", "KEYS", "cjson", "cmsgpack", "struct"
_INHERITS = {"order": ("shared_ties", "dense_ties", "first_ties", "sort_keys")}
"""The modules whose functions another one hands on as its own."""


def every_file() -> list[Module]:
    return [modules.load(f"{path.parent.name}/{path.name}") for path in sorted(modules.FOLDER.glob("*/*.lua"))]


def _code(module: Module) -> str:
    return re.sub(r"'[^'\n]*'|--.*", "", "\n".join(module.lines))


def _members(name: str) -> set[str]:
    sources = [modules.load(modules.paths()[each]) for each in (name, *_INHERITS.get(name, ()))]
    return {found for source in sources for found in re.findall(r"(\w+)(?:\(| =|, \w+\.\w+ =)", _code(source))}


def _wrong_uses(module: Module) -> Iterator[str]:
    code = _code(module)
    for name in (use.removesuffix("?") for use in module.uses):
        if name not in modules.paths():
            yield f"{module.path}: there is no module {name}"
        elif not re.search(rf"(?<![\w.]){name}\b|\.\. {name}\b", code):
            yield f"{module.path}: it does not use {name}"
        else:
            missing = set(re.findall(rf"(?<![\w.]){name}\.(\w+)", code)) - _members(name)
            yield from (f"{module.path}: {name} has no {member}" for member in missing)


def _luacheck(files: list[Module]) -> str:
    """Each file may use only its own name, Redis's globals, the modules that it uses and the names it is given."""
    with tempfile.TemporaryDirectory() as folder:
        lines = ["std = 'lua51'", "max_line_length = 120", "unused_args = false"]
        for module in files:
            names = (
                *_REDIS_GLOBALS,
                Path(module.path).stem,
                *module.names,
                *(use.removesuffix("?") for use in module.uses),
            )
            lines.append(f"files['**/{module.path}'] = {{globals = {{{', '.join(map(repr, names))}}}}}")
        (config := Path(folder, "luacheckrc")).write_text("\n".join(lines))
        command = ["luacheck", ".", "--config", config, "--formatter", "plain"]
        return subprocess.run(
            command, cwd=modules.FOLDER, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ).stdout


def main() -> None:
    files = every_file()
    findings = [finding for module in files for finding in _wrong_uses(module)]
    if shutil.which("luacheck"):
        findings += _luacheck(files).splitlines()
    else:
        print("luacheck (Debian's lua-check) is not installed, so only the uses of Lua modules are checked.")
    if findings:
        sys.exit("\n".join(findings))
    print(f"{len(files)} Lua files passed.")


if __name__ == "__main__":
    main()
