"""Writes leaderboard/api/blocking from leaderboard/api/aio. With --check it only says whether that is up to date."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCE, TARGET = ROOT / "leaderboard/api/aio", ROOT / "leaderboard/api/blocking"

_REPLACEMENTS = (
    (r"\basync (def|for)\b", r"\1"),
    (r"\b__a(enter|exit|iter|next)__", r"__\1__"),
    (r"\bAsyncTransport\b", "BlockingTransport"),
    (r"\bAsync(?=[A-Z])", ""),
    (r"\b(api|transport)\.aio\b", r"\1.blocking"),
    (r"\bfor asyncio code\b", "for blocking code"),
    (r"# Blocking only: ", ""),
)


def _with_calls_for_awaits(source: str) -> str:
    """`await x` becomes `run(x)`, and `async for item in x` iterates over `iterate(x)`."""
    lines = [line.encode() for line in source.splitlines(keepends=True)]
    edits = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Await):
            wrapped, opening, replaced = node, b"run(", len("await ")
        elif isinstance(node, ast.AsyncFor):
            wrapped, opening, replaced = node.iter, b"iterate(", 0
        else:
            continue
        edits += [
            (wrapped.lineno, wrapped.col_offset, replaced, opening),
            (wrapped.end_lineno, wrapped.end_col_offset, 0, b")"),
        ]
    # From the end, so that each edit leaves the positions of the remaining ones as they are.
    for number, column, replaced, text in sorted(edits, reverse=True):
        line = lines[number - 1]
        lines[number - 1] = line[:column] + text + line[column + replaced :]
    return b"".join(lines).decode()


def blocking_twin(path: Path) -> str:
    text = _with_calls_for_awaits(path.read_text("utf-8"))
    for pattern, replacement in _REPLACEMENTS:
        text = re.sub(pattern, replacement, text)
    # ruff sorts this import into place, and drops what the file does not use.
    text = re.sub(r"(?m)^from ", "from leaderboard.transport.blocking import iterate, run\nfrom ", text, count=1)
    text = f"# Generated from ../aio/{path.name} by `make format`. Edit that file, not this one.\n{text}"
    for command in (["check", "--fix-only", "--unsafe-fixes", "--select", "I,F401,UP028"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", str(TARGET / path.name)]
        text = subprocess.check_output(ruff, input=text, encoding="utf-8", cwd=ROOT)
    return text


def main() -> None:
    twins = {TARGET / path.name: blocking_twin(path) for path in SOURCE.glob("*.py")}
    outdated = [path for path, text in twins.items() if not path.exists() or path.read_text("utf-8") != text]
    if "--check" not in sys.argv:
        for path in outdated:
            path.write_text(twins[path], "utf-8")
    elif outdated:
        sys.exit(f"{', '.join(str(path.relative_to(ROOT)) for path in outdated)}: out of date; run `make format`")


if __name__ == "__main__":
    main()
