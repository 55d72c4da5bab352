"""The program of docs/backends.md prints what the page says, and its test passes."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "backends.md").read_text("utf-8")


def test_the_guide(ranktop_server, capsys):
    program, names = "".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), {}
    exec(program, names)
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", program)
    names["test_the_week_turns"](ranktop_server)
