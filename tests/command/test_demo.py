"""The whole demo, in a real pseudo-terminal."""

import os
import re
import signal
import sys
import termios
from pathlib import Path

import pytest

from ranktop.embedded import server
from tests.support.servers import until
from tests.support.terminal import Terminal, is_gone

ENDINGS = {
    "q": lambda terminal: terminal.press("q"),
    "ctrl-c": lambda terminal: terminal.press("\x03"),
    "sigterm": lambda terminal: terminal.process.terminate(),
    "kill": lambda terminal: terminal.process.kill(),
    "kill the group": lambda terminal: os.killpg(terminal.process.pid, signal.SIGKILL),
    "closed terminal": Terminal.hang_up,
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_nothing_is_left_however_it_ends(ending):
    with Terminal("demo") as terminal:
        terminal.shows("● live", "Top 31 of", "Around ")
        family = terminal.process.children(recursive=True)
        folder = Path(family[0].cwd())
        assert len(family) == 4
        ENDINGS[ending](terminal)
        status = terminal.exit_status()
        until(lambda: all(map(is_gone, family)) and not folder.exists())
        if ending in ("q", "ctrl-c", "sigterm"):
            assert status == 0
        if ending != "closed terminal":
            terminal.text()
            assert terminal.output.rfind(b"\x1b[?1049l") > terminal.output.rfind(b"\x1b[?1049h")
            # macOS revokes a terminal whose session has ended.
            assert sys.platform == "darwin" or termios.tcgetattr(terminal.tty) == terminal.modes


@pytest.mark.skipif(not server.bundled(), reason="no bundled server for this platform")
def test_a_whole_season_on_the_bundled_server():
    with Terminal("demo", "--every", "6s", env={"RANKTOP_SERVER": "bundled"}) as terminal:
        first = terminal.shows("Top ", "Around ")
        assert re.search(r"Around .* · #\d", first)
        until(lambda: re.search(r"kept \d", terminal.text()))
        terminal.press("3")
        terminal.shows("go up")
        terminal.shows("wins season", "goes up to Silver")
        until(lambda: re.search(r"Season 2 ends(.|\n)*kept \d", terminal.text()))
        terminal.press("[")
        terminal.shows("is over", "went up")
        terminal.press("?")
        terminal.shows("Find a player")
        terminal.press("q")
        assert terminal.exit_status() == 0


def test_outside_a_terminal_it_prints_the_standings(ranktop, raw):
    assert ranktop("demo").stdout.count("demo/gold") == 10
    assert raw.dbsize() == 0


def test_it_starts_under_a_locale_that_is_not_installed(ranktop, monkeypatch, tmp_path):
    """The script is as strict as Redis 8, whichever server it then runs."""
    strict = tmp_path / "server"
    strict.write_text(
        f"#!{sys.executable}\nimport locale, os, sys\nlocale.setlocale(locale.LC_COLLATE, '')\n"
        f"os.execv({server.find_program()!r}, sys.argv)\n"
    )
    strict.chmod(0o700)
    monkeypatch.setenv("RANKTOP_SERVER", str(strict))
    monkeypatch.setenv("LANG", "xx_XX.UTF-8")
    for name in ("LC_ALL", "LC_COLLATE"):
        monkeypatch.delenv(name, raising=False)
    assert "demo/gold" in ranktop("demo").stdout
