"""The terminal closes, and no SIGHUP arrives."""

from pathlib import Path

from tests.support.servers import until
from tests.support.terminal import Terminal, is_gone


def test_watch_exits(ranktop, hundred):
    with Terminal("watch", "scores", controlling=False) as terminal:
        terminal.shows("● live", "Top ")
        terminal.hang_up()
        assert terminal.exit_status() == 0


def test_the_demo_exits_and_leaves_nothing():
    with Terminal("demo", controlling=False) as terminal:
        terminal.shows("● live", "Top ")
        family = terminal.process.children(recursive=True)
        folder = Path(family[0].cwd())
        terminal.hang_up()
        assert terminal.exit_status() == 0
        until(lambda: all(map(is_gone, family)) and not folder.exists())
